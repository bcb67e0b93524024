// clang returns this as {i64, i128}, which no FIR type is laid out like on AMDGPU.
// REFUSE: compile --device-only --gpu-arch gfx90a
gpu.module @device {
  // CHECK: packed_wide_integer.fir:[[@LINE+1]]:3: error: {{.*}}`!fir.type<t>`
  func.func private @f() -> !fir.type<t<{a:i64,b:i128}>> attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
}
