// REFUSE: opt
// CHECK: repeated_name.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`f` repeats `sym_name`
func.func private @f() attributes {sym_name = "g"}
