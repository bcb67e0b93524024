// REFUSE: compile --target aarch64-linux-gnu
// CHECK: missing_type.fir:[[@LINE+1]]:1: error: {{.*}} has no f80 type; its floating-point types are
func.func private @take(f80)
