// The input of messages.jsonl.
func.func @caller() {
  fir.call @missing() : () -> () loc("calls.f90":3:5)
  return
}
