module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>, fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = "", firabi.passes = ["dead-code", "gpu-device", "gpu-memory", "do-concurrent", "repack-arrays", "assumed-rank", "polymorphism", "characters", "procedures", "small-powers", "complex", "llvm-intrinsics", "math", "host-assumptions", "abstract-results"], llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.ident = "Debian flang version 22.1.8", llvm.target_triple = "x86_64-pc-linux-gnu"} {
  func.func @scaled(%arg0: !fir.type<_QMpartsTpair{weight:f64,count:i32}> {fir.bindc_name = "p"}, %arg1: complex<f32> {fir.bindc_name = "z"}) -> f64 attributes {fir.bindc_name = "scaled", fir.proc_attrs = #fir.proc_attrs<bind_c>} {
    %0 = fir.dummy_scope : !fir.dscope
    %1 = fir.alloca !fir.type<_QMpartsTpair{weight:f64,count:i32}>
    fir.store %arg0 to %1 : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %2 = fir.declare %1 dummy_scope %0 arg 1 {fortran_attrs = #fir.var_attrs<value>, uniq_name = "_QMpartsFscaledEp"} : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>, !fir.dscope) -> !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %3 = fir.alloca f64 {bindc_name = "scaled", uniq_name = "_QMpartsFscaledEscaled"}
    %4 = fir.declare %3 {uniq_name = "_QMpartsFscaledEscaled"} : (!fir.ref<f64>) -> !fir.ref<f64>
    %5 = fir.alloca complex<f32>
    fir.store %arg1 to %5 : !fir.ref<complex<f32>>
    %6 = fir.declare %5 dummy_scope %0 arg 2 {fortran_attrs = #fir.var_attrs<value>, uniq_name = "_QMpartsFscaledEz"} : (!fir.ref<complex<f32>>, !fir.dscope) -> !fir.ref<complex<f32>>
    %7 = fir.coordinate_of %2, weight : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<f64>
    %8 = fir.load %7 : !fir.ref<f64>
    %9 = fir.load %6 : !fir.ref<complex<f32>>
    %10 = fir.extract_value %9, [0 : index] : (complex<f32>) -> f32
    %11 = fir.extract_value %9, [1 : index] : (complex<f32>) -> f32
    %12 = fir.extract_value %9, [0 : index] : (complex<f32>) -> f32
    %13 = fir.extract_value %9, [1 : index] : (complex<f32>) -> f32
    %14 = arith.mulf %10, %12 fastmath<contract> : f32
    %15 = arith.mulf %11, %13 fastmath<contract> : f32
    %16 = arith.subf %14, %15 fastmath<contract> : f32
    %17 = arith.mulf %10, %13 fastmath<contract> : f32
    %18 = arith.mulf %11, %12 fastmath<contract> : f32
    %19 = arith.addf %17, %18 fastmath<contract> : f32
    %20 = fir.undefined complex<f32>
    %21 = fir.insert_value %20, %16, [0 : index] : (complex<f32>, f32) -> complex<f32>
    %22 = fir.insert_value %21, %19, [1 : index] : (complex<f32>, f32) -> complex<f32>
    %23 = fir.extract_value %22, [1 : index] : (complex<f32>) -> f32
    %24 = fir.convert %23 : (f32) -> f64
    %25 = arith.mulf %8, %24 fastmath<contract> : f64
    %26 = fir.coordinate_of %2, count : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<i32>
    %27 = fir.load %26 : !fir.ref<i32>
    %28 = fir.convert %27 : (i32) -> f64
    %29 = arith.addf %25, %28 fastmath<contract> : f64
    fir.store %29 to %4 : !fir.ref<f64>
    %30 = fir.load %4 : !fir.ref<f64>
    return %30 : f64
  }
  func.func @_QMpartsPtwice(%arg0: !fir.ref<!fir.char<1,?>>, %arg1: index, %arg2: !fir.boxchar<1> {fir.bindc_name = "text"}) -> !fir.boxchar<1> {
    %0 = fir.dummy_scope {firabi.scopes = array<i64: 0>} : !fir.dscope
    %1 = arith.constant 1 : index
    %2 = arith.constant 0 : i32
    %3 = arith.constant 2 : i32
    %4 = fir.dummy_scope : !fir.dscope
    %5:2 = fir.unboxchar %arg2 : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
    %6 = fir.declare %5#0 typeparams %5#1 dummy_scope %4 arg 1 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QMpartsFtwiceEtext"} : (!fir.ref<!fir.char<1,?>>, index, !fir.dscope) -> !fir.ref<!fir.char<1,?>>
    %7 = fir.convert %5#1 : (index) -> i32
    %8 = arith.muli %7, %3 : i32
    %9 = arith.cmpi sgt, %8, %2 : i32
    %10 = arith.select %9, %8, %2 : i32
    %11 = fir.declare %arg0 typeparams %10 {uniq_name = "_QMpartsFtwiceEtwice"} : (!fir.ref<!fir.char<1,?>>, i32) -> !fir.ref<!fir.char<1,?>>
    %12 = arith.addi %5#1, %5#1 : index
    %13 = fir.alloca !fir.char<1,?>(%12 : index) {bindc_name = ".chrtmp"}
    %14 = fir.convert %5#1 : (index) -> i64
    %15 = fir.convert %13 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    %16 = fir.convert %6 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    "llvm.intr.memmove"(%15, %16, %14) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %17 = arith.subi %12, %1 : index
    fir.do_loop %arg3 = %5#1 to %17 step %1 {
      %18 = arith.subi %arg3, %5#1 : index
      %19 = fir.convert %6 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
      %20 = fir.coordinate_of %19, %18 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
      %21 = fir.load %20 {firabi.alias_scope = array<i64: 0>} : !fir.ref<!fir.char<1>>
      %22 = fir.convert %13 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
      %23 = fir.coordinate_of %22, %arg3 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
      fir.store %21 to %23 {firabi.noalias = array<i64: 0>} : !fir.ref<!fir.char<1>>
    }
    %24 = fir.declare %13 typeparams %12 {uniq_name = "tmp"} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.ref<!fir.char<1,?>>
    %25 = fir.convert %10 : (i32) -> index
    %26 = arith.cmpi slt, %25, %12 : index
    %27 = arith.select %26, %25, %12 : index
    %28 = arith.constant 1 : i64
    %29 = fir.convert %27 : (index) -> i64
    %30 = arith.muli %28, %29 : i64
    %31 = fir.convert %11 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    %32 = fir.convert %24 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    "llvm.intr.memmove"(%31, %32, %30) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %33 = arith.constant 1 : i32
    %34 = arith.subi %10, %33 : i32
    %35 = arith.constant 32 : i8
    %36 = fir.undefined !fir.char<1>
    %37 = fir.insert_value %36, %35, [0 : index] : (!fir.char<1>, i8) -> !fir.char<1>
    %38 = arith.constant 1 : index
    %39 = fir.convert %34 : (i32) -> index
    fir.do_loop %arg4 = %27 to %39 step %38 {
      %40 = fir.convert %11 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
      %41 = fir.coordinate_of %40, %arg4 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
      fir.store %37 to %41 {firabi.noalias = array<i64: 0>} : !fir.ref<!fir.char<1>>
    }
    %42 = fir.convert %10 : (i32) -> index
    %43 = fir.emboxchar %11, %42 : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
    return %43 : !fir.boxchar<1>
  }
  func.func @_QMpartsPadd(%arg0: !fir.box<!fir.array<?xi32>> {fir.bindc_name = "total"}, %arg1: !fir.box<!fir.array<?xi32>> {fir.bindc_name = "part"}) {
    %0 = fir.dummy_scope {firabi.scopes = array<i64: 0, 1>} : !fir.dscope
    %1 = arith.constant 1 : index
    %2 = arith.constant 0 : index
    %3 = fir.dummy_scope : !fir.dscope
    %4 = fir.declare %arg1 dummy_scope %3 arg 2 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QMpartsFaddEpart"} : (!fir.box<!fir.array<?xi32>>, !fir.dscope) -> !fir.box<!fir.array<?xi32>>
    %5 = fir.rebox %4 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<!fir.array<?xi32>>
    %6 = fir.declare %arg0 dummy_scope %3 arg 1 {fortran_attrs = #fir.var_attrs<intent_inout>, uniq_name = "_QMpartsFaddEtotal"} : (!fir.box<!fir.array<?xi32>>, !fir.dscope) -> !fir.box<!fir.array<?xi32>>
    %7 = fir.rebox %6 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<!fir.array<?xi32>>
    %8:3 = fir.box_dims %7, %2 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
    %9 = fir.convert %8#1 : (index) -> i32
    %10 = fir.convert %9 : (i32) -> index
    %11 = fir.alloca i32 {bindc_name = "i"}
    %12 = fir.declare %11 {uniq_name = "_QMpartsFaddEi"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %13 = arith.cmpi slt, %10, %1 : index
    %14 = arith.constant true
    %15 = arith.xori %13, %14 : i1
    %16 = fir.if %15 -> (i1) {
      %17 = fir.is_present %7 : (!fir.box<!fir.array<?xi32>>) -> i1
      %18 = fir.if %17 -> (i1) {
        %19 = arith.constant 4 : index
        %20 = fir.box_addr %7 : (!fir.box<!fir.array<?xi32>>) -> !fir.ref<!fir.array<?xi32>>
        %21 = fir.convert %20 : (!fir.ref<!fir.array<?xi32>>) -> !fir.ref<i8>
        %22 = arith.constant 0 : index
        %23:3 = fir.box_dims %7, %22 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
        %24 = arith.cmpi eq, %23#2, %19 : index
        fir.result %24 : i1
      } else {
        %25 = arith.constant true
        fir.result %25 : i1
      }
      %26 = fir.is_present %5 : (!fir.box<!fir.array<?xi32>>) -> i1
      %27 = fir.if %26 -> (i1) {
        %28 = arith.constant 4 : index
        %29 = fir.box_addr %5 : (!fir.box<!fir.array<?xi32>>) -> !fir.ref<!fir.array<?xi32>>
        %30 = fir.convert %29 : (!fir.ref<!fir.array<?xi32>>) -> !fir.ref<i8>
        %31 = arith.constant 0 : index
        %32:3 = fir.box_dims %5, %31 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
        %33 = arith.cmpi eq, %32#2, %28 : index
        fir.result %33 : i1
      } else {
        %34 = arith.constant true
        fir.result %34 : i1
      }
      %35 = arith.andi %18, %27 : i1
      fir.result %35 : i1
    } else {
      %36 = arith.constant true
      fir.result %36 : i1
    }
    fir.if %16 {
      fir.do_loop %arg2 = %1 to %10 step %1 unordered {
        %37 = fir.convert %arg2 : (index) -> i32
        fir.store %37 to %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
        %38 = fir.load %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
        %39 = fir.convert %38 : (i32) -> i64
        %40 = fir.array_coor %7 %39 {firabi.unit_stride} : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
        %41 = fir.load %40 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
        %42 = fir.array_coor %5 %39 {firabi.unit_stride} : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
        %43 = fir.load %42 {firabi.alias_scope = array<i64: 1>, firabi.noalias = array<i64: 0>} : !fir.ref<i32>
        %44 = arith.addi %41, %43 : i32
        fir.store %44 to %40 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
      }
    } else {
      fir.do_loop %arg3 = %1 to %10 step %1 unordered attributes {loopAnnotation = #llvm.loop_annotation<vectorize = <disable = true>>} {
        %45 = fir.convert %arg3 : (index) -> i32
        fir.store %45 to %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
        %46 = fir.load %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
        %47 = fir.convert %46 : (i32) -> i64
        %48 = fir.array_coor %7 %47 : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
        %49 = fir.load %48 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
        %50 = fir.array_coor %5 %47 : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
        %51 = fir.load %50 {firabi.alias_scope = array<i64: 1>, firabi.noalias = array<i64: 0>} : !fir.ref<i32>
        %52 = arith.addi %49, %51 : i32
        fir.store %52 to %48 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
      }
    }
    return
  }
  func.func @_QMpartsPapply(%arg0: !fir.boxproc<() -> ()>) -> i32 {
    %0 = fir.alloca i32 {bindc_name = "apply", uniq_name = "_QMpartsFapplyEapply"}
    %1 = fir.declare %0 {uniq_name = "_QMpartsFapplyEapply"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %2 = fir.box_addr %arg0 : (!fir.boxproc<() -> ()>) -> (() -> i32)
    %3 = fir.call %2() fastmath<contract> : () -> i32
    fir.store %3 to %1 : !fir.ref<i32>
    %4 = fir.load %1 : !fir.ref<i32>
    return %4 : i32
  }
  func.func @_QPrun(%arg0: !fir.ref<i32> {fir.bindc_name = "n"}) {
    %0 = fir.alloca i32 {bindc_name = "apply", uniq_name = "_QMpartsFapplyEapply"}
    %1 = arith.constant 0 : index
    %2 = arith.constant 0 : i32
    %3 = arith.constant 4 : i32
    %4 = arith.constant 1 : index
    %5 = arith.constant 2 : index
    %6 = arith.constant 14 : index
    %7 = arith.constant 6 : i32
    %8 = arith.constant 42 : i32
    %9 = arith.constant 3 : index
    %10 = arith.constant 2 : i32
    %11 = arith.constant 1.0 : f32
    %12 = arith.constant 2.0 : f32
    %13 = arith.constant 0 : i64
    %14 = fir.alloca !fir.char<1,3> {bindc_name = ".tmp"}
    %15 = fir.dummy_scope : !fir.dscope
    %16 = fir.alloca !fir.box<!fir.heap<!fir.array<?xi32>>> {bindc_name = "a", uniq_name = "_QFrunEa"}
    %17 = fir.zero_bits !fir.heap<!fir.array<?xi32>>
    %18 = fir.shape %1 : (index) -> !fir.shape<1>
    %19 = fir.embox %17(%18) : (!fir.heap<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xi32>>>
    fir.store %19 to %16 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %20 = fir.declare %16 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFrunEa"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %21 = fir.declare %arg0 dummy_scope %15 arg 1 {fortran_attrs = #fir.var_attrs<internal_assoc>, uniq_name = "_QFrunEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %22 = fir.load %21 : !fir.ref<i32>
    %23 = fir.convert %22 : (i32) -> index
    %24 = arith.cmpi sgt, %23, %1 : index
    %25 = arith.select %24, %23, %1 : index
    %26 = fir.alloca !fir.array<?xi32>, %25 {bindc_name = "b", uniq_name = "_QFrunEb"}
    %27 = fir.shape %25 : (index) -> !fir.shape<1>
    %28 = fir.declare %26(%27) {uniq_name = "_QFrunEb"} : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.ref<!fir.array<?xi32>>
    %29 = fir.embox %28(%27) : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
    %30 = fir.alloca tuple<!fir.ref<i32>>
    %31 = fir.coordinate_of %30, %2 : (!fir.ref<tuple<!fir.ref<i32>>>, i32) -> !fir.llvm_ptr<!fir.ref<i32>>
    fir.store %21 to %31 : !fir.llvm_ptr<!fir.ref<i32>>
    fir.do_loop %arg1 = %4 to %25 step %4 unordered {
      %32 = fir.array_coor %28(%27) %arg1 : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>, index) -> !fir.ref<i32>
      fir.store %3 to %32 : !fir.ref<i32>
    }
    %33 = fir.shape %25 : (index) -> !fir.shape<1>
    %34 = fir.embox %28(%33) : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
    %35 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %36 = arith.constant 40 : i32
    %37 = fir.convert %20 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<none>>
    %38 = fir.convert %34 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<none>
    %39 = fir.convert %35 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %40 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %41 = arith.constant 4 : index
    %42 = fir.box_addr %40 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %43 = fir.convert %42 : (!fir.heap<!fir.array<?xi32>>) -> !fir.ref<i8>
    %44 = arith.constant 0 : index
    %45:3 = fir.box_dims %40, %44 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %46 = arith.constant 4 : index
    %47 = fir.box_addr %34 : (!fir.box<!fir.array<?xi32>>) -> !fir.ref<!fir.array<?xi32>>
    %48 = fir.convert %47 : (!fir.ref<!fir.array<?xi32>>) -> !fir.ref<i8>
    %49 = arith.constant 0 : index
    %50:3 = fir.box_dims %34, %49 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
    %51 = fir.is_present %48 : (!fir.ref<i8>) -> i1
    %52 = arith.constant true
    %53 = arith.xori %51, %52 : i1
    %54 = arith.constant true
    %55 = arith.xori %53, %54 : i1
    %56 = arith.cmpi eq, %41, %46 : index
    %57 = arith.andi %55, %56 : i1
    fir.if %57 weights([2000, 1]) {
      %58 = fir.is_present %43 : (!fir.ref<i8>) -> i1
      %59 = arith.constant true
      %60 = arith.xori %58, %59 : i1
      %61 = fir.if %60 -> (i1) {
        %62 = arith.constant false
        fir.result %62 : i1
      } else {
        %63 = arith.cmpi eq, %41, %46 : index
        %64 = arith.cmpi eq, %45#1, %50#1 : index
        %65 = arith.andi %63, %64 : i1
        fir.result %65 : i1
      }
      fir.if %61 {
        %66 = arith.muli %41, %45#1 : index
        %67 = arith.cmpi eq, %45#2, %41 : index
        %68 = arith.constant 1 : index
        %69 = arith.cmpi eq, %45#1, %68 : index
        %70 = arith.ori %67, %69 : i1
        %71 = arith.muli %45#1, %41 : index
        %72 = arith.constant 0 : index
        %73 = arith.cmpi eq, %71, %72 : index
        %74 = arith.ori %70, %73 : i1
        %75 = arith.muli %46, %50#1 : index
        %76 = arith.cmpi eq, %50#2, %46 : index
        %77 = arith.constant 1 : index
        %78 = arith.cmpi eq, %50#1, %77 : index
        %79 = arith.ori %76, %78 : i1
        %80 = arith.muli %50#1, %46 : index
        %81 = arith.constant 0 : index
        %82 = arith.cmpi eq, %80, %81 : index
        %83 = arith.ori %79, %82 : i1
        %84 = arith.andi %74, %83 : i1
        fir.if %84 {
          %85 = arith.muli %45#1, %41 : index
          %86 = fir.convert %48 : (!fir.ref<i8>) -> !llvm.ptr
          %87 = fir.convert %43 : (!fir.ref<i8>) -> !llvm.ptr
          %88 = fir.convert %85 : (index) -> i64
          "llvm.intr.memmove"(%87, %86, %88) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
        } else {
          fir.call @firabi.move.rank1.size4(%43, %48, %41, %45#1, %45#2, %50#2) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
        }
      } else {
        %89 = arith.muli %50#1, %46 : index
        %90 = fir.allocmem !fir.array<?xi8>, %89
        %91 = fir.convert %90 : (!fir.heap<!fir.array<?xi8>>) -> !fir.ref<i8>
        %92 = arith.muli %46, %50#1 : index
        %93 = arith.muli %46, %50#1 : index
        %94 = arith.cmpi eq, %46, %46 : index
        %95 = arith.constant 1 : index
        %96 = arith.cmpi eq, %50#1, %95 : index
        %97 = arith.ori %94, %96 : i1
        %98 = arith.muli %50#1, %46 : index
        %99 = arith.constant 0 : index
        %100 = arith.cmpi eq, %98, %99 : index
        %101 = arith.ori %97, %100 : i1
        %102 = arith.muli %46, %50#1 : index
        %103 = arith.cmpi eq, %50#2, %46 : index
        %104 = arith.constant 1 : index
        %105 = arith.cmpi eq, %50#1, %104 : index
        %106 = arith.ori %103, %105 : i1
        %107 = arith.muli %50#1, %46 : index
        %108 = arith.constant 0 : index
        %109 = arith.cmpi eq, %107, %108 : index
        %110 = arith.ori %106, %109 : i1
        %111 = arith.andi %101, %110 : i1
        fir.if %111 {
          %112 = arith.muli %50#1, %46 : index
          %113 = fir.convert %48 : (!fir.ref<i8>) -> !llvm.ptr
          %114 = fir.convert %91 : (!fir.ref<i8>) -> !llvm.ptr
          %115 = fir.convert %112 : (index) -> i64
          "llvm.intr.memcpy"(%114, %113, %115) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
        } else {
          fir.call @firabi.copy.rank1.size4(%91, %48, %46, %50#1, %46, %50#2) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
        }
        %116 = fir.is_present %43 : (!fir.ref<i8>) -> i1
        %117 = arith.constant true
        %118 = arith.xori %116, %117 : i1
        %119 = arith.constant true
        %120 = arith.xori %118, %119 : i1
        fir.if %120 {
          %121 = fir.convert %43 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi8>>
          fir.freemem %121 : !fir.heap<!fir.array<?xi8>>
        } else {
        }
        %122 = fir.shape_shift %50#0, %50#1 : (index, index) -> !fir.shapeshift<1>
        %123 = fir.convert %91 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi32>>
        %124 = fir.embox %123(%122) : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>) -> !fir.box<!fir.heap<!fir.array<?xi32>>>
        fir.store %124 to %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
      }
    } else {
      %125 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
      %126 = fir.alloca !fir.box<!fir.heap<!fir.array<?xi32>>>
      fir.store %125 to %126 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
      %127 = fir.convert %126 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<none>>
      %128 = fir.alloca !fir.box<!fir.array<?xi32>>
      fir.store %34 to %128 : !fir.ref<!fir.box<!fir.array<?xi32>>>
      %129 = fir.load %128 : !fir.ref<!fir.box<!fir.array<?xi32>>>
      %130 = fir.convert %129 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<none>
      fir.call @_FortranAAssign(%127, %130, %39, %36) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
      %131 = fir.load %126 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
      fir.store %131 to %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    }
    %132 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %133:3 = fir.box_dims %132, %1 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %134 = arith.addi %133#0, %133#1 : index
    %135 = arith.subi %134, %4 : index
    %136 = fir.box_addr %132 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %137 = arith.constant 0 : index
    %138:3 = fir.box_dims %132, %137 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %139 = fir.shape_shift %138#0, %138#1 : (index, index) -> !fir.shapeshift<1>
    %140 = fir.slice %133#0, %135, %5 : (index, index, index) -> !fir.slice<1>
    %141 = fir.embox %136(%139) [%140] : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xi32>>
    fir.call @_QMpartsPadd(%141, %29) fastmath<contract> : (!fir.box<!fir.array<?xi32>>, !fir.box<!fir.array<?xi32>>) -> ()
    %142 = fir.address_of(@_QQclX28612C20332831782C2069302929) : !fir.ref<!fir.char<1,14>>
    %143 = fir.declare %142 typeparams %6 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQclX28612C20332831782C2069302929"} : (!fir.ref<!fir.char<1,14>>, index) -> !fir.ref<!fir.char<1,14>>
    %144 = fir.convert %143 : (!fir.ref<!fir.char<1,14>>) -> !fir.ref<i8>
    %145 = fir.convert %6 : (index) -> i64
    %146 = fir.zero_bits !fir.box<none>
    %147 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %148 = fir.convert %147 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %149 = fir.call @_FortranAioBeginExternalFormattedOutput(%144, %145, %146, %7, %148, %8) fastmath<contract> : (!fir.ref<i8>, i64, !fir.box<none>, i32, !fir.ref<i8>, i32) -> !fir.ref<i8>
    %150 = fir.address_of(@_QQclX616263) : !fir.ref<!fir.char<1,3>>
    %151 = fir.declare %150 typeparams %9 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQclX616263"} : (!fir.ref<!fir.char<1,3>>, index) -> !fir.ref<!fir.char<1,3>>
    %152 = fir.declare %14 typeparams %9 {uniq_name = ".tmp"} : (!fir.ref<!fir.char<1,3>>, index) -> !fir.ref<!fir.char<1,3>>
    %153 = arith.constant 1 : i64
    %154 = fir.convert %9 : (index) -> i64
    %155 = arith.muli %153, %154 : i64
    %156 = fir.convert %152 : (!fir.ref<!fir.char<1,3>>) -> !llvm.ptr
    %157 = fir.convert %151 : (!fir.ref<!fir.char<1,3>>) -> !llvm.ptr
    "llvm.intr.memmove"(%156, %157, %155) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %158 = fir.emboxchar %152, %9 : (!fir.ref<!fir.char<1,3>>, index) -> !fir.boxchar<1>
    %159 = fir.convert %9 : (index) -> i32
    %160 = arith.muli %159, %10 : i32
    %161 = fir.convert %160 : (i32) -> index
    %162 = arith.cmpi sgt, %161, %1 : index
    %163 = arith.select %162, %161, %1 : index
    %164 = llvm.intr.stacksave : !llvm.ptr
    %165 = fir.alloca !fir.char<1,?>(%163 : index) {bindc_name = ".result"}
    %166 = fir.call @_QMpartsPtwice(%165, %163, %158) fastmath<contract> : (!fir.ref<!fir.char<1,?>>, index, !fir.boxchar<1>) -> !fir.boxchar<1>
    %167 = fir.declare %165 typeparams %163 {uniq_name = ".tmp.func_result"} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.ref<!fir.char<1,?>>
    %168 = fir.convert %167 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<i8>
    %169 = fir.convert %163 : (index) -> i64
    %170 = fir.call @_FortranAioOutputAscii(%149, %168, %169) fastmath<contract> : (!fir.ref<i8>, !fir.ref<i8>, i64) -> i1
    llvm.intr.stackrestore %164 : !llvm.ptr
    %171 = fir.address_of(@_QQro._QMpartsTpair.0) : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %172 = fir.declare %171 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQro._QMpartsTpair.0"} : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %173 = fir.undefined complex<f32>
    %174 = fir.insert_value %173, %11, [0 : index] : (complex<f32>, f32) -> complex<f32>
    %175 = fir.insert_value %174, %12, [1 : index] : (complex<f32>, f32) -> complex<f32>
    %176 = fir.load %172 : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %177 = fir.call @scaled(%176, %175) proc_attrs<bind_c> fastmath<contract> : (!fir.type<_QMpartsTpair{weight:f64,count:i32}>, complex<f32>) -> f64
    %178 = math.absf %177 : f64
    %179 = arith.constant 4.611686018427388e18 : f64
    %180 = arith.cmpf olt, %178, %179 : f64
    %181 = fir.if %180 weights([2000, 1]) -> (i32) {
      %182 = arith.fptosi %177 : f64 to i64
      %183 = arith.sitofp %182 : i64 to f64
      %184 = arith.subf %177, %183 : f64
      %185 = arith.constant 0.5 : f64
      %186 = arith.cmpf oge, %184, %185 : f64
      %187 = fir.convert %186 : (i1) -> i64
      %188 = arith.addi %182, %187 : i64
      %189 = arith.constant -0.5 : f64
      %190 = arith.cmpf ole, %184, %189 : f64
      %191 = fir.convert %190 : (i1) -> i64
      %192 = arith.subi %188, %191 : i64
      %193 = fir.convert %192 : (i64) -> i32
      fir.result %193 : i32
    } else {
      %194 = fir.call @llvm.lround.i32.f64(%177) fastmath<contract> : (f64) -> i32
      fir.result %194 : i32
    }
    %195 = fir.call @_FortranAioOutputInteger32(%149, %181) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %196 = fir.address_of(@_QFrunPhosts) : (!fir.ref<tuple<!fir.ref<i32>>>) -> i32
    %197 = fir.alloca !fir.array<3xi64>
    %198 = fir.convert %197 : (!fir.ref<!fir.array<3xi64>>) -> !fir.ref<i8>
    %199 = fir.convert %196 : ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32) -> !fir.ref<i8>
    %200 = fir.convert %30 : (!fir.ref<tuple<!fir.ref<i32>>>) -> !fir.ref<i8>
    fir.call @llvm.init.trampoline(%198, %199, %200) : (!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>) -> ()
    %201 = fir.call @llvm.adjust.trampoline(%198) : (!fir.ref<i8>) -> !fir.ref<i8>
    %202 = fir.convert %201 : (!fir.ref<i8>) -> ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32)
    %203 = fir.emboxproc %202 : ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32) -> !fir.boxproc<() -> ()>
    %204 = fir.convert %0 : (!fir.ref<i32>) -> !llvm.ptr
    llvm.intr.lifetime.start %204 : !llvm.ptr
    %205 = fir.declare %0 {firabi.inlined, uniq_name = "_QMpartsFapplyEapply"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %206 = fir.box_addr %203 : (!fir.boxproc<() -> ()>) -> (() -> i32)
    %207 = fir.call %206() fastmath<contract> : () -> i32
    fir.store %207 to %205 : !fir.ref<i32>
    %208 = fir.load %205 : !fir.ref<i32>
    llvm.intr.lifetime.end %204 : !llvm.ptr
    %209 = fir.call @_FortranAioOutputInteger32(%149, %208) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %210 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %211:3 = fir.box_dims %210, %1 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %212 = fir.do_loop %arg2 = %4 to %211#1 step %4 unordered iter_args(%arg3 = %2) -> (i32) {
      %213 = arith.subi %211#0, %4 : index
      %214 = arith.addi %arg2, %213 : index
      %215 = fir.box_addr %210 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
      %216 = arith.constant 0 : index
      %217:3 = fir.box_dims %210, %216 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
      %218 = fir.shape_shift %217#0, %217#1 : (index, index) -> !fir.shapeshift<1>
      %219 = fir.array_coor %215(%218) %214 : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>, index) -> !fir.ref<i32>
      %220 = fir.load %219 : !fir.ref<i32>
      %221 = arith.addi %arg3, %220 : i32
      fir.result %221 : i32
    }
    %222 = fir.call @_FortranAioOutputInteger32(%149, %212) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %223 = fir.call @_FortranAioEndIoStatement(%149) fastmath<contract> : (!fir.ref<i8>) -> i32
    %224 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %225 = fir.box_addr %224 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %226 = fir.convert %225 : (!fir.heap<!fir.array<?xi32>>) -> i64
    %227 = arith.cmpi ne, %226, %13 : i64
    fir.if %227 {
      %228 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
      %229 = fir.box_addr %228 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
      fir.freemem %229 : !fir.heap<!fir.array<?xi32>>
      fir.store %19 to %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    }
    return
  }
  func.func private @_QFrunPhosts(%arg0: !fir.ref<tuple<!fir.ref<i32>>> {fir.host_assoc}) -> i32 attributes {fir.host_symbol = @_QPrun, llvm.linkage = #llvm.linkage<internal>} {
    %0 = arith.constant 0 : i32
    %1 = fir.coordinate_of %arg0, %0 : (!fir.ref<tuple<!fir.ref<i32>>>, i32) -> !fir.llvm_ptr<!fir.ref<i32>>
    %2 = fir.load %1 : !fir.llvm_ptr<!fir.ref<i32>>
    %3 = fir.declare %2 {fortran_attrs = #fir.var_attrs<host_assoc>, uniq_name = "_QFrunEn"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %4 = fir.alloca i32 {bindc_name = "hosts", uniq_name = "_QFrunFhostsEhosts"}
    %5 = fir.declare %4 {uniq_name = "_QFrunFhostsEhosts"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %6 = fir.load %3 : !fir.ref<i32>
    fir.store %6 to %5 : !fir.ref<i32>
    %7 = fir.load %5 : !fir.ref<i32>
    return %7 : i32
  }
  func.func @_QQmain() {
    %0 = arith.constant 5 : i32
    %1 = fir.alloca i32 {adapt.valuebyref}
    fir.store %0 to %1 : !fir.ref<i32>
    fir.call @_QPrun(%1) fastmath<contract> : (!fir.ref<i32>) -> ()
    return
  }
  func.func private @_FortranAioBeginExternalFormattedOutput(!fir.ref<i8>, i64, !fir.box<none>, i32, !fir.ref<i8>, i32) -> !fir.ref<i8> attributes {fir.io, fir.runtime}
  fir.global linkonce @_QQclX28612C20332831782C2069302929 constant : !fir.char<1,14> {
    %0 = fir.string_lit "(a, 3(1x, i0))"(14) : !fir.char<1,14>
    fir.has_value %0 : !fir.char<1,14>
  }
  fir.global linkonce @_QQclX2F7374616E6461726420696E70757400 constant : !fir.char<1,16> {
    %0 = fir.string_lit "/standard input\00"(16) : !fir.char<1,16>
    fir.has_value %0 : !fir.char<1,16>
  }
  func.func private @_FortranAioOutputAscii(!fir.ref<i8>, !fir.ref<i8>, i64) -> i1 attributes {fir.io, fir.runtime}
  fir.global linkonce @_QQclX616263 constant : !fir.char<1,3> {
    %0 = fir.string_lit "abc"(3) : !fir.char<1,3>
    fir.has_value %0 : !fir.char<1,3>
  }
  func.func private @_FortranAioOutputInteger32(!fir.ref<i8>, i32) -> i1 attributes {fir.io, fir.runtime}
  fir.global internal @_QQro._QMpartsTpair.0 constant : !fir.type<_QMpartsTpair{weight:f64,count:i32}> {
    %0 = arith.constant 3 : i32
    %1 = arith.constant 6.5 : f64
    %2 = fir.undefined !fir.type<_QMpartsTpair{weight:f64,count:i32}>
    %3 = fir.insert_value %2, %1, ["weight", !fir.type<_QMpartsTpair{weight:f64,count:i32}>] : (!fir.type<_QMpartsTpair{weight:f64,count:i32}>, f64) -> !fir.type<_QMpartsTpair{weight:f64,count:i32}>
    %4 = fir.insert_value %3, %0, ["count", !fir.type<_QMpartsTpair{weight:f64,count:i32}>] : (!fir.type<_QMpartsTpair{weight:f64,count:i32}>, i32) -> !fir.type<_QMpartsTpair{weight:f64,count:i32}>
    fir.has_value %4 : !fir.type<_QMpartsTpair{weight:f64,count:i32}>
  }
  func.func private @llvm.lround.i32.f64(f64) -> i32 attributes {fir.bindc_name = "llvm.lround.i32.f64", fir.runtime}
  func.func private @_FortranAioEndIoStatement(!fir.ref<i8>) -> i32 attributes {fir.io, fir.runtime}
  fir.type_info @_QMpartsTpair noinit nodestroy nofinal : !fir.type<_QMpartsTpair{weight:f64,count:i32}>
  func.func private @_FortranAProgramStart(i32, !llvm.ptr, !llvm.ptr, !llvm.ptr)
  func.func private @_FortranAProgramEndStatement()
  func.func @main(%arg0: i32, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %0 = fir.alloca i32 {adapt.valuebyref}
    %1 = arith.constant 0 : i32
    %2 = fir.zero_bits !fir.ref<tuple<i32, !fir.ref<!fir.array<0xtuple<!fir.ref<i8>, !fir.ref<i8>>>>>>
    fir.call @_FortranAProgramStart(%arg0, %arg1, %arg2, %2) fastmath<contract> : (i32, !llvm.ptr, !llvm.ptr, !fir.ref<tuple<i32, !fir.ref<!fir.array<0xtuple<!fir.ref<i8>, !fir.ref<i8>>>>>>) -> ()
    %3 = fir.convert %0 : (!fir.ref<i32>) -> !llvm.ptr
    llvm.intr.lifetime.start %3 : !llvm.ptr
    %4 = arith.constant 5 : i32
    fir.store %4 to %0 : !fir.ref<i32>
    fir.call @_QPrun(%0) fastmath<contract> : (!fir.ref<i32>) -> ()
    llvm.intr.lifetime.end %3 : !llvm.ptr
    fir.call @_FortranAProgramEndStatement() fastmath<contract> : () -> ()
    return %1 : i32
  }
  func.func private @_FortranAAssign(!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) attributes {fir.runtime}
  func.func private @llvm.init.trampoline(!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>) attributes {fir.runtime}
  func.func private @llvm.adjust.trampoline(!fir.ref<i8>) -> !fir.ref<i8> attributes {fir.runtime}
  func.func private @firabi.copy.rank1.size4(%arg0: !fir.ref<i8>, %arg1: !fir.ref<i8>, %arg2: index, %arg3: index, %arg4: index, %arg5: index) attributes {llvm.linkage = #llvm.linkage<internal>} {
    %0 = arith.constant 4 : index
    %1 = arith.constant 1 : index
    %2 = arith.muli %arg3, %0 : index
    %3 = arith.constant 0 : index
    %4 = arith.cmpi sgt, %2, %3 : index
    fir.if %4 {
      %5 = arith.cmpi eq, %arg4, %0 : index
      %6 = arith.cmpi eq, %arg5, %0 : index
      %7 = arith.andi %5, %6 : i1
      fir.if %7 {
        %8 = arith.muli %arg3, %0 : index
        %9 = fir.convert %arg1 : (!fir.ref<i8>) -> !llvm.ptr
        %10 = fir.convert %arg0 : (!fir.ref<i8>) -> !llvm.ptr
        %11 = fir.convert %8 : (index) -> i64
        "llvm.intr.memcpy"(%10, %9, %11) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
      } else {
        %12 = arith.constant 0 : index
        %13 = arith.constant 1 : index
        %14 = arith.subi %arg3, %13 : index
        %15 = arith.constant 1 : index
        fir.do_loop %arg6 = %12 to %14 step %15 {
          %16 = arith.muli %arg6, %arg4 : index
          %17 = fir.convert %arg0 : (!fir.ref<i8>) -> !fir.ref<!fir.array<?xi8>>
          %18 = fir.coordinate_of %17, %16 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
          %19 = arith.muli %arg6, %arg5 : index
          %20 = fir.convert %arg1 : (!fir.ref<i8>) -> !fir.ref<!fir.array<?xi8>>
          %21 = fir.coordinate_of %20, %19 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
          %22 = fir.convert %21 : (!fir.ref<i8>) -> !llvm.ptr
          %23 = fir.convert %18 : (!fir.ref<i8>) -> !llvm.ptr
          %24 = fir.convert %0 : (index) -> i64
          "llvm.intr.memcpy"(%23, %22, %24) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
        }
      }
    } else {
    }
    return
  }
  func.func private @firabi.move.rank1.size4(%arg0: !fir.ref<i8>, %arg1: !fir.ref<i8>, %arg2: index, %arg3: index, %arg4: index, %arg5: index) attributes {llvm.linkage = #llvm.linkage<internal>} {
    %0 = arith.constant 4 : index
    %1 = arith.constant 1 : index
    %2 = arith.muli %arg3, %0 : index
    %3 = arith.constant 0 : index
    %4 = arith.cmpi sgt, %2, %3 : index
    fir.if %4 {
      %5 = fir.convert %arg0 : (!fir.ref<i8>) -> index
      %6 = arith.addi %5, %0 : index
      %7 = arith.constant 1 : index
      %8 = arith.subi %arg3, %7 : index
      %9 = arith.muli %8, %arg4 : index
      %10 = arith.constant 0 : index
      %11 = arith.minsi %9, %10 : index
      %12 = arith.addi %5, %11 : index
      %13 = arith.constant 0 : index
      %14 = arith.maxsi %9, %13 : index
      %15 = arith.addi %6, %14 : index
      %16 = fir.convert %arg1 : (!fir.ref<i8>) -> index
      %17 = arith.addi %16, %0 : index
      %18 = arith.constant 1 : index
      %19 = arith.subi %arg3, %18 : index
      %20 = arith.muli %19, %arg5 : index
      %21 = arith.constant 0 : index
      %22 = arith.minsi %20, %21 : index
      %23 = arith.addi %16, %22 : index
      %24 = arith.constant 0 : index
      %25 = arith.maxsi %20, %24 : index
      %26 = arith.addi %17, %25 : index
      %27 = arith.cmpi ule, %15, %23 : index
      %28 = arith.cmpi ule, %26, %12 : index
      %29 = arith.ori %27, %28 : i1
      fir.if %29 {
        fir.call @firabi.copy.rank1.size4(%arg0, %arg1, %0, %arg3, %arg4, %arg5) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
      } else {
        %30 = arith.muli %arg3, %0 : index
        %31 = fir.allocmem !fir.array<?xi8>, %30
        %32 = fir.convert %31 : (!fir.heap<!fir.array<?xi8>>) -> !fir.ref<i8>
        %33 = arith.muli %0, %arg3 : index
        fir.call @firabi.copy.rank1.size4(%32, %arg1, %0, %arg3, %0, %arg5) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
        fir.call @firabi.copy.rank1.size4(%arg0, %32, %0, %arg3, %arg4, %0) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
        %34 = fir.convert %32 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi8>>
        fir.freemem %34 : !fir.heap<!fir.array<?xi8>>
      }
    } else {
    }
    return
  }
}
