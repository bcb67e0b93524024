// REFUSE: opt
// CHECK: argument_list_length.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`f` has 1 argument attribute lists for 2 arguments
func.func private @f(i32, i32) attributes {arg_attrs = [{a}]}
