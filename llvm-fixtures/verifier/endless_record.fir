// REFUSE: opt
// CHECK: endless_record.fir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`t` contains itself
func.func private @f(!fir.type<t{a:!fir.array<2x!fir.type<t>>}>)
