// What each setting takes, the directives, and the removal of private functions.
// RUN-AUTO: opt --passes inline --inline auto
// RUN-ALL: opt --passes inline --inline all
// RUN-NEVER: opt --passes inline --inline never

func.func private @work()

// AUTO-NOT: func.func private @small
// ALL-NOT: func.func private @small
// NEVER: func.func private @small
func.func private @small(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// AUTO: func.func private @medium
// ALL-NOT: func.func private @medium
func.func private @medium() attributes {llvm.linkage = #llvm.linkage<internal>} {
  fir.call @work() : () -> ()
  fir.call @work() : () -> ()
  return
}

// Its address is still wanted.
// ALL: func.func private @bound
func.func private @bound() { return }
fir.global @table : () -> () {
  %0 = fir.address_of(@bound) : () -> ()
  fir.has_value %0 : () -> ()
}

// AUTO-LABEL: func.func @by_cost(
// AUTO-NEXT: arith.muli
// AUTO-NEXT: fir.call @medium
// AUTO-NEXT: fir.do_loop
// AUTO-NEXT: fir.call @work
// ALL-LABEL: func.func @by_cost(
// ALL-NOT: fir.call @medium
// NEVER-LABEL: func.func @by_cost(
// NEVER-NEXT: fir.call @small
func.func @by_cost(%x: i32, %n: index) {
  %0 = fir.call @small(%x) : (i32) -> i32
  fir.call @bound() : () -> ()
  fir.call @medium() : () -> ()
  fir.do_loop %i = %n to %n step %n {
    fir.call @medium() : () -> ()
  }
  return
}

// AUTO-LABEL: func.func @by_directive(
// AUTO-COUNT-4: fir.call @work
// AUTO-NEXT: return
// ALL-LABEL: func.func @by_directive(
// NEVER-LABEL: func.func @by_directive(
// NEVER-COUNT-2: fir.call @medium
func.func @by_directive(%x: i32) {
  fir.call @medium() {inline_attr = #fir.inline_attrs<inline_hint>} : () -> ()
  fir.call @medium() {inline_attr = #fir.inline_attrs<always_inline>} : () -> ()
  return
}
