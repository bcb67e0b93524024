// REFUSE: opt --passes polymorphism

fir.type_info @_QMmTt : !fir.type<_QMmTt{i:i32}>

func.func @call(%object: !fir.class<!fir.type<_QMmTt{i:i32}>>) {
  // CHECK: has no binding `absent`
  fir.dispatch "absent"(%object : !fir.class<!fir.type<_QMmTt{i:i32}>>)
  return
}
