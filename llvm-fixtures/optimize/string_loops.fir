// RUN: opt --passes string-loops
!text = !fir.ref<!fir.array<?x!fir.char<1>>>

// CHECK-LABEL: func.func @len_trim
// CHECK: fir.call @firabi.trimmed_length
func.func @len_trim(%text: !text, %last: index) -> index {
  %c0 = arith.constant 0 : index
  %back = arith.constant -1 : index
  %true = arith.constant true
  %blank = arith.constant 32 : i8
  %0:2 = fir.iterate_while (%i = %last to %c0 step %back) and (%more = %true) iter_args(%at = %last) -> (index) {
    %1 = fir.coordinate_of %text, %i : (!text, index) -> !fir.ref<!fir.char<1>>
    %2 = fir.convert %1 : (!fir.ref<!fir.char<1>>) -> !fir.ref<i8>
    %3 = fir.load %2 : !fir.ref<i8>
    %4 = arith.cmpi eq, %3, %blank : i8
    fir.result %4, %i : i1, index
  }
  return %0#1 : index
}

// The first loop skips another character, and the second has an effect on every trip.
// CHECK-LABEL: func.func @left_alone
// CHECK-NOT: fir.call
func.func @left_alone(%text: !text, %last: index) {
  %c0 = arith.constant 0 : index
  %back = arith.constant -1 : index
  %true = arith.constant true
  %blank = arith.constant 32 : i8
  %zero = arith.constant 48 : i8
  %a:2 = fir.iterate_while (%i = %last to %c0 step %back) and (%more = %true) iter_args(%at = %last) -> (index) {
    %1 = fir.coordinate_of %text, %i : (!text, index) -> !fir.ref<!fir.char<1>>
    %2 = fir.convert %1 : (!fir.ref<!fir.char<1>>) -> !fir.ref<i8>
    %3 = fir.load %2 : !fir.ref<i8>
    %4 = arith.cmpi eq, %3, %zero : i8
    fir.result %4, %i : i1, index
  }
  %b:2 = fir.iterate_while (%i = %last to %c0 step %back) and (%more = %true) iter_args(%at = %last) -> (index) {
    %1 = fir.coordinate_of %text, %i : (!text, index) -> !fir.ref<!fir.char<1>>
    %2 = fir.convert %1 : (!fir.ref<!fir.char<1>>) -> !fir.ref<i8>
    %3 = fir.load %2 : !fir.ref<i8>
    fir.store %zero to %2 : !fir.ref<i8>
    %4 = arith.cmpi eq, %3, %blank : i8
    fir.result %4, %i : i1, index
  }
  return
}
