// The input of messages.jsonl.
func.func private @callee() {
  return
}
func.func @caller() {
  fir.call @callee() : () -> () loc("calls.f90":3:5)
  return
}
