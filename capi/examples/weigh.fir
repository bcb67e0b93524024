// double weigh(struct point p, const double *weight, double *sum): scales p.x + p.y by *weight, adds
// that to *sum, and returns it.
!point = !fir.type<point{x:f64,y:f64}>

func.func @weigh(%p: !point, %weight: !fir.ref<f64> {example.draft}, %sum: !fir.ref<f64>) -> f64
    attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>} {
  %x = fir.extract_value %p, [0 : index] : (!point) -> f64
  %y = fir.extract_value %p, [1 : index] : (!point) -> f64
  %both = arith.addf %x, %y : f64
  %factor = fir.load %weight : !fir.ref<f64>
  %weighed = arith.mulf %both, %factor : f64
  %before = fir.load %sum : !fir.ref<f64>
  %after = arith.addf %before, %weighed : f64
  fir.store %after to %sum : !fir.ref<f64>
  return %weighed : f64
}
