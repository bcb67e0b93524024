// REFUSE: opt
// CHECK: repeated_type.fir:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}`k` repeats `function_type`
gpu.module @device {
  gpu.func @k() attributes {function_type = () -> ()} {
    gpu.return
  }
}
