// REFUSE: opt
// CHECK: result_list_length.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`f` has 2 result attribute lists for 1 results
"func.func"() <{sym_name = "f", sym_visibility = "private", function_type = () -> i32, res_attrs = [{a}, {}]}> ({}) : () -> ()
