// REFUSE: opt
// CHECK: repeated_visibility.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`f` repeats `sym_visibility`
func.func private @f() attributes {sym_visibility = "private"}
