// The link would need a ninth register for reals.
// REFUSE: opt --passes procedures,closure-entries --target arm-linux-gnueabihf
// CHECK: if it takes more than seven reals by value

!link = !fir.ref<tuple<i32>>
!inner = (f64, f64, f64, f64, complex<f64>, complex<f64>, !link) -> ()

func.func private @inner(f64, f64, f64, f64, complex<f64>, complex<f64>, !link {fir.host_assoc})
func.func private @take(!fir.boxproc<() -> ()>)

func.func @host(%link: !link) {
  %0 = fir.address_of(@inner) : !inner
  %1 = fir.emboxproc %0, %link : (!inner, !link) -> !fir.boxproc<() -> ()>
  fir.call @take(%1) : (!fir.boxproc<() -> ()>) -> ()
  return
}
