module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>, fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = "", firabi.passes = ["dead-code", "gpu-device", "gpu-memory", "do-concurrent", "repack-arrays", "assumed-rank", "polymorphism", "characters", "procedures", "small-powers", "complex", "llvm-intrinsics", "math", "host-assumptions", "abstract-results", "control-flow", "reclaim-stack", "heap", "external-names", "target-rewrite"], llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.ident = "Debian flang version 22.1.8", llvm.target_triple = "x86_64-pc-linux-gnu"} {
  func.func @scaled(%arg0: f64 {fir.bindc_name = "p"}, %arg1: i32, %arg2: vector<2xf32> {fir.bindc_name = "z"}) -> f64 attributes {fir.bindc_name = "scaled", fir.proc_attrs = #fir.proc_attrs<bind_c>} {
    %0 = fir.alloca !fir.type<_QMpartsTpair{weight:f64,count:i32}>
    %1 = fir.convert %0 : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<!fir.array<?xi8>>
    %2 = arith.constant 0 : index
    %3 = fir.coordinate_of %1, %2 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %4 = fir.convert %3 : (!fir.ref<i8>) -> !fir.ref<f64>
    fir.store %arg0 to %4 {firabi.align = 8 : i64} : !fir.ref<f64>
    %5 = arith.constant 8 : index
    %6 = fir.coordinate_of %1, %5 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %7 = fir.convert %6 : (!fir.ref<i8>) -> !fir.ref<i32>
    fir.store %arg1 to %7 {firabi.align = 8 : i64} : !fir.ref<i32>
    %8 = fir.load %0 : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %9 = fir.alloca complex<f32>
    %10 = fir.convert %9 : (!fir.ref<complex<f32>>) -> !fir.ref<!fir.array<?xi8>>
    %11 = arith.constant 0 : index
    %12 = fir.coordinate_of %10, %11 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %13 = fir.convert %12 : (!fir.ref<i8>) -> !fir.ref<vector<2xf32>>
    fir.store %arg2 to %13 {firabi.align = 4 : i64} : !fir.ref<vector<2xf32>>
    %14 = fir.load %9 : !fir.ref<complex<f32>>
    %15 = fir.dummy_scope : !fir.dscope
    %16 = fir.alloca !fir.type<_QMpartsTpair{weight:f64,count:i32}>
    fir.store %8 to %16 : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %17 = fir.declare %16 dummy_scope %15 arg 1 {fortran_attrs = #fir.var_attrs<value>, uniq_name = "_QMpartsFscaledEp"} : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>, !fir.dscope) -> !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %18 = fir.alloca f64 {bindc_name = "scaled", uniq_name = "_QMpartsFscaledEscaled"}
    %19 = fir.declare %18 {uniq_name = "_QMpartsFscaledEscaled"} : (!fir.ref<f64>) -> !fir.ref<f64>
    %20 = fir.alloca complex<f32>
    fir.store %14 to %20 : !fir.ref<complex<f32>>
    %21 = fir.declare %20 dummy_scope %15 arg 2 {fortran_attrs = #fir.var_attrs<value>, uniq_name = "_QMpartsFscaledEz"} : (!fir.ref<complex<f32>>, !fir.dscope) -> !fir.ref<complex<f32>>
    %22 = fir.coordinate_of %17, weight : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<f64>
    %23 = fir.load %22 : !fir.ref<f64>
    %24 = fir.load %21 : !fir.ref<complex<f32>>
    %25 = fir.extract_value %24, [0 : index] : (complex<f32>) -> f32
    %26 = fir.extract_value %24, [1 : index] : (complex<f32>) -> f32
    %27 = fir.extract_value %24, [0 : index] : (complex<f32>) -> f32
    %28 = fir.extract_value %24, [1 : index] : (complex<f32>) -> f32
    %29 = arith.mulf %25, %27 fastmath<contract> : f32
    %30 = arith.mulf %26, %28 fastmath<contract> : f32
    %31 = arith.subf %29, %30 fastmath<contract> : f32
    %32 = arith.mulf %25, %28 fastmath<contract> : f32
    %33 = arith.mulf %26, %27 fastmath<contract> : f32
    %34 = arith.addf %32, %33 fastmath<contract> : f32
    %35 = fir.undefined complex<f32>
    %36 = fir.insert_value %35, %31, [0 : index] : (complex<f32>, f32) -> complex<f32>
    %37 = fir.insert_value %36, %34, [1 : index] : (complex<f32>, f32) -> complex<f32>
    %38 = fir.extract_value %37, [1 : index] : (complex<f32>) -> f32
    %39 = fir.convert %38 : (f32) -> f64
    %40 = arith.mulf %23, %39 fastmath<contract> : f64
    %41 = fir.coordinate_of %17, count : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<i32>
    %42 = fir.load %41 : !fir.ref<i32>
    %43 = fir.convert %42 : (i32) -> f64
    %44 = arith.addf %40, %43 fastmath<contract> : f64
    fir.store %44 to %19 : !fir.ref<f64>
    %45 = fir.load %19 : !fir.ref<f64>
    return %45 : f64
  }
  func.func @_QMpartsPtwice(%arg0: !fir.ref<!fir.char<1,?>>, %arg1: index, %arg2: !fir.ref<!fir.char<1,?>> {fir.bindc_name = "text"}, %arg3: i64) -> !fir.boxchar<1> {
    %0 = fir.emboxchar %arg2, %arg3 : (!fir.ref<!fir.char<1,?>>, i64) -> !fir.boxchar<1>
    %1 = fir.dummy_scope {firabi.scopes = array<i64: 0>} : !fir.dscope
    %2 = arith.constant 1 : index
    %3 = arith.constant 0 : i32
    %4 = arith.constant 2 : i32
    %5 = fir.dummy_scope : !fir.dscope
    %6:2 = fir.unboxchar %0 : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
    %7 = fir.declare %6#0 typeparams %6#1 dummy_scope %5 arg 1 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QMpartsFtwiceEtext"} : (!fir.ref<!fir.char<1,?>>, index, !fir.dscope) -> !fir.ref<!fir.char<1,?>>
    %8 = fir.convert %6#1 : (index) -> i32
    %9 = arith.muli %8, %4 : i32
    %10 = arith.cmpi sgt, %9, %3 : i32
    %11 = arith.select %10, %9, %3 : i32
    %12 = fir.declare %arg0 typeparams %11 {uniq_name = "_QMpartsFtwiceEtwice"} : (!fir.ref<!fir.char<1,?>>, i32) -> !fir.ref<!fir.char<1,?>>
    %13 = arith.addi %6#1, %6#1 : index
    %14 = fir.alloca !fir.char<1,?>(%13 : index) {bindc_name = ".chrtmp"}
    %15 = fir.convert %6#1 : (index) -> i64
    %16 = fir.convert %14 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    %17 = fir.convert %7 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    "llvm.intr.memmove"(%16, %17, %15) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %18 = arith.subi %13, %2 : index
    %19 = arith.subi %18, %6#1 : index
    %20 = arith.addi %19, %2 : index
    cf.br ^bb1(%6#1, %20 : index, index)
  ^bb1(%arg4: index, %arg5: index):
    %21 = arith.constant 0 : index
    %22 = arith.cmpi sgt, %arg5, %21 : index
    cf.cond_br %22, ^bb2, ^bb3
  ^bb2:
    %23 = arith.subi %arg4, %6#1 : index
    %24 = fir.convert %7 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
    %25 = fir.coordinate_of %24, %23 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
    %26 = fir.load %25 {firabi.alias_scope = array<i64: 0>} : !fir.ref<!fir.char<1>>
    %27 = fir.convert %14 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
    %28 = fir.coordinate_of %27, %arg4 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
    fir.store %26 to %28 {firabi.noalias = array<i64: 0>} : !fir.ref<!fir.char<1>>
    %29 = arith.addi %arg4, %2 overflow<nsw> : index
    %30 = arith.constant 1 : index
    %31 = arith.subi %arg5, %30 overflow<nsw> : index
    cf.br ^bb1(%29, %31 : index, index)
  ^bb3:
    %32 = fir.declare %14 typeparams %13 {uniq_name = "tmp"} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.ref<!fir.char<1,?>>
    %33 = fir.convert %11 : (i32) -> index
    %34 = arith.cmpi slt, %33, %13 : index
    %35 = arith.select %34, %33, %13 : index
    %36 = arith.constant 1 : i64
    %37 = fir.convert %35 : (index) -> i64
    %38 = arith.muli %36, %37 : i64
    %39 = fir.convert %12 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    %40 = fir.convert %32 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    "llvm.intr.memmove"(%39, %40, %38) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %41 = arith.constant 1 : i32
    %42 = arith.subi %11, %41 : i32
    %43 = arith.constant 32 : i8
    %44 = fir.undefined !fir.char<1>
    %45 = fir.insert_value %44, %43, [0 : index] : (!fir.char<1>, i8) -> !fir.char<1>
    %46 = arith.constant 1 : index
    %47 = fir.convert %42 : (i32) -> index
    %48 = arith.subi %47, %35 : index
    %49 = arith.addi %48, %46 : index
    cf.br ^bb4(%35, %49 : index, index)
  ^bb4(%arg6: index, %arg7: index):
    %50 = arith.constant 0 : index
    %51 = arith.cmpi sgt, %arg7, %50 : index
    cf.cond_br %51, ^bb5, ^bb6
  ^bb5:
    %52 = fir.convert %12 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
    %53 = fir.coordinate_of %52, %arg6 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
    fir.store %45 to %53 {firabi.noalias = array<i64: 0>} : !fir.ref<!fir.char<1>>
    %54 = arith.addi %arg6, %46 overflow<nsw> : index
    %55 = arith.constant 1 : index
    %56 = arith.subi %arg7, %55 overflow<nsw> : index
    cf.br ^bb4(%54, %56 : index, index)
  ^bb6:
    %57 = fir.convert %11 : (i32) -> index
    %58 = fir.emboxchar %12, %57 : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
    return %58 : !fir.boxchar<1>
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
    cf.cond_br %15, ^bb1, ^bb8
  ^bb1:
    %16 = fir.is_present %7 : (!fir.box<!fir.array<?xi32>>) -> i1
    cf.cond_br %16, ^bb2, ^bb3
  ^bb2:
    %17 = arith.constant 4 : index
    %18 = fir.box_addr %7 : (!fir.box<!fir.array<?xi32>>) -> !fir.ref<!fir.array<?xi32>>
    %19 = fir.convert %18 : (!fir.ref<!fir.array<?xi32>>) -> !fir.ref<i8>
    %20 = arith.constant 0 : index
    %21:3 = fir.box_dims %7, %20 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
    %22 = arith.cmpi eq, %21#2, %17 : index
    cf.br ^bb4(%22 : i1)
  ^bb3:
    %23 = arith.constant true
    cf.br ^bb4(%23 : i1)
  ^bb4(%arg2: i1):
    %24 = fir.is_present %5 : (!fir.box<!fir.array<?xi32>>) -> i1
    cf.cond_br %24, ^bb5, ^bb6
  ^bb5:
    %25 = arith.constant 4 : index
    %26 = fir.box_addr %5 : (!fir.box<!fir.array<?xi32>>) -> !fir.ref<!fir.array<?xi32>>
    %27 = fir.convert %26 : (!fir.ref<!fir.array<?xi32>>) -> !fir.ref<i8>
    %28 = arith.constant 0 : index
    %29:3 = fir.box_dims %5, %28 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
    %30 = arith.cmpi eq, %29#2, %25 : index
    cf.br ^bb7(%30 : i1)
  ^bb6:
    %31 = arith.constant true
    cf.br ^bb7(%31 : i1)
  ^bb7(%arg3: i1):
    %32 = arith.andi %arg2, %arg3 : i1
    cf.br ^bb9(%32 : i1)
  ^bb8:
    %33 = arith.constant true
    cf.br ^bb9(%33 : i1)
  ^bb9(%arg4: i1):
    cf.cond_br %arg4, ^bb10, ^bb14
  ^bb10:
    %34 = arith.subi %10, %1 : index
    %35 = arith.addi %34, %1 : index
    cf.br ^bb11(%1, %35 : index, index)
  ^bb11(%arg5: index, %arg6: index):
    %36 = arith.constant 0 : index
    %37 = arith.cmpi sgt, %arg6, %36 : index
    cf.cond_br %37, ^bb12, ^bb13
  ^bb12:
    %38 = fir.convert %arg5 : (index) -> i32
    fir.store %38 to %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
    %39 = fir.load %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
    %40 = fir.convert %39 : (i32) -> i64
    %41 = fir.array_coor %7 %40 {firabi.unit_stride} : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
    %42 = fir.load %41 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
    %43 = fir.array_coor %5 %40 {firabi.unit_stride} : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
    %44 = fir.load %43 {firabi.alias_scope = array<i64: 1>, firabi.noalias = array<i64: 0>} : !fir.ref<i32>
    %45 = arith.addi %42, %44 : i32
    fir.store %45 to %41 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
    %46 = arith.addi %arg5, %1 overflow<nsw> : index
    %47 = arith.constant 1 : index
    %48 = arith.subi %arg6, %47 overflow<nsw> : index
    cf.br ^bb11(%46, %48 : index, index)
  ^bb13:
    cf.br ^bb18
  ^bb14:
    %49 = arith.subi %10, %1 : index
    %50 = arith.addi %49, %1 : index
    cf.br ^bb15(%1, %50 : index, index)
  ^bb15(%arg7: index, %arg8: index):
    %51 = arith.constant 0 : index
    %52 = arith.cmpi sgt, %arg8, %51 : index
    cf.cond_br %52, ^bb16, ^bb17
  ^bb16:
    %53 = fir.convert %arg7 : (index) -> i32
    fir.store %53 to %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
    %54 = fir.load %12 {firabi.noalias = array<i64: 0, 1>} : !fir.ref<i32>
    %55 = fir.convert %54 : (i32) -> i64
    %56 = fir.array_coor %7 %55 : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
    %57 = fir.load %56 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
    %58 = fir.array_coor %5 %55 : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
    %59 = fir.load %58 {firabi.alias_scope = array<i64: 1>, firabi.noalias = array<i64: 0>} : !fir.ref<i32>
    %60 = arith.addi %57, %59 : i32
    fir.store %60 to %56 {firabi.alias_scope = array<i64: 0>, firabi.noalias = array<i64: 1>} : !fir.ref<i32>
    %61 = arith.addi %arg7, %1 overflow<nsw> : index
    %62 = arith.constant 1 : index
    %63 = arith.subi %arg8, %62 overflow<nsw> : index
    cf.br ^bb15(%61, %63 : index, index) {loop_annotation = #llvm.loop_annotation<vectorize = <disable = true>>}
  ^bb17:
    cf.br ^bb18
  ^bb18:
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
  func.func @run_(%arg0: !fir.ref<i32> {fir.bindc_name = "n"}) attributes {fir.internal_name = "_QPrun"} {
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
    %32 = arith.subi %25, %4 : index
    %33 = arith.addi %32, %4 : index
    cf.br ^bb1(%4, %33 : index, index)
  ^bb1(%arg1: index, %arg2: index):
    %34 = arith.constant 0 : index
    %35 = arith.cmpi sgt, %arg2, %34 : index
    cf.cond_br %35, ^bb2, ^bb3
  ^bb2:
    %36 = fir.array_coor %28(%27) %arg1 : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>, index) -> !fir.ref<i32>
    fir.store %3 to %36 : !fir.ref<i32>
    %37 = arith.addi %arg1, %4 overflow<nsw> : index
    %38 = arith.constant 1 : index
    %39 = arith.subi %arg2, %38 overflow<nsw> : index
    cf.br ^bb1(%37, %39 : index, index)
  ^bb3:
    %40 = fir.shape %25 : (index) -> !fir.shape<1>
    %41 = fir.embox %28(%40) : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
    %42 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %43 = arith.constant 40 : i32
    %44 = fir.convert %42 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %45 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %46 = arith.constant 4 : index
    %47 = fir.box_addr %45 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %48 = fir.convert %47 : (!fir.heap<!fir.array<?xi32>>) -> !fir.ref<i8>
    %49 = arith.constant 0 : index
    %50:3 = fir.box_dims %45, %49 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %51 = arith.constant 4 : index
    %52 = fir.box_addr %41 : (!fir.box<!fir.array<?xi32>>) -> !fir.ref<!fir.array<?xi32>>
    %53 = fir.convert %52 : (!fir.ref<!fir.array<?xi32>>) -> !fir.ref<i8>
    %54 = arith.constant 0 : index
    %55:3 = fir.box_dims %41, %54 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
    %56 = fir.is_present %53 : (!fir.ref<i8>) -> i1
    %57 = arith.constant true
    %58 = arith.xori %56, %57 : i1
    %59 = arith.constant true
    %60 = arith.xori %58, %59 : i1
    %61 = arith.cmpi eq, %46, %51 : index
    %62 = arith.andi %60, %61 : i1
    cf.cond_br %62 weights([2000, 1]), ^bb4, ^bb20
  ^bb4:
    %63 = fir.is_present %48 : (!fir.ref<i8>) -> i1
    %64 = arith.constant true
    %65 = arith.xori %63, %64 : i1
    cf.cond_br %65, ^bb5, ^bb6
  ^bb5:
    %66 = arith.constant false
    cf.br ^bb7(%66 : i1)
  ^bb6:
    %67 = arith.cmpi eq, %46, %51 : index
    %68 = arith.cmpi eq, %50#1, %55#1 : index
    %69 = arith.andi %67, %68 : i1
    cf.br ^bb7(%69 : i1)
  ^bb7(%arg3: i1):
    cf.cond_br %arg3, ^bb8, ^bb12
  ^bb8:
    %70 = arith.cmpi eq, %50#2, %46 : index
    %71 = arith.constant 1 : index
    %72 = arith.cmpi eq, %50#1, %71 : index
    %73 = arith.ori %70, %72 : i1
    %74 = arith.muli %50#1, %46 : index
    %75 = arith.constant 0 : index
    %76 = arith.cmpi eq, %74, %75 : index
    %77 = arith.ori %73, %76 : i1
    %78 = arith.cmpi eq, %55#2, %51 : index
    %79 = arith.constant 1 : index
    %80 = arith.cmpi eq, %55#1, %79 : index
    %81 = arith.ori %78, %80 : i1
    %82 = arith.muli %55#1, %51 : index
    %83 = arith.constant 0 : index
    %84 = arith.cmpi eq, %82, %83 : index
    %85 = arith.ori %81, %84 : i1
    %86 = arith.andi %77, %85 : i1
    cf.cond_br %86, ^bb9, ^bb10
  ^bb9:
    %87 = arith.muli %50#1, %46 : index
    %88 = fir.convert %53 : (!fir.ref<i8>) -> !llvm.ptr
    %89 = fir.convert %48 : (!fir.ref<i8>) -> !llvm.ptr
    %90 = fir.convert %87 : (index) -> i64
    "llvm.intr.memmove"(%89, %88, %90) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    cf.br ^bb11
  ^bb10:
    fir.call @firabi.move.rank1.size4(%48, %53, %46, %50#1, %50#2, %55#2) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
    cf.br ^bb11
  ^bb11:
    cf.br ^bb19
  ^bb12:
    %91 = arith.muli %55#1, %51 : index
    %92 = arith.constant 1 : i64
    %93 = fir.convert %91 : (index) -> i64
    %94 = arith.muli %92, %93 : i64
    %95 = arith.constant 1 : i64
    %96 = arith.cmpi slt, %94, %95 : i64
    %97 = arith.select %96, %95, %94 : i64
    %98 = fir.call @malloc(%97) : (i64) -> !fir.ref<i8>
    %99 = fir.convert %98 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi8>>
    %100 = fir.convert %99 : (!fir.heap<!fir.array<?xi8>>) -> !fir.ref<i8>
    %101 = arith.cmpi eq, %51, %51 : index
    %102 = arith.constant 1 : index
    %103 = arith.cmpi eq, %55#1, %102 : index
    %104 = arith.ori %101, %103 : i1
    %105 = arith.muli %55#1, %51 : index
    %106 = arith.constant 0 : index
    %107 = arith.cmpi eq, %105, %106 : index
    %108 = arith.ori %104, %107 : i1
    %109 = arith.cmpi eq, %55#2, %51 : index
    %110 = arith.constant 1 : index
    %111 = arith.cmpi eq, %55#1, %110 : index
    %112 = arith.ori %109, %111 : i1
    %113 = arith.muli %55#1, %51 : index
    %114 = arith.constant 0 : index
    %115 = arith.cmpi eq, %113, %114 : index
    %116 = arith.ori %112, %115 : i1
    %117 = arith.andi %108, %116 : i1
    cf.cond_br %117, ^bb13, ^bb14
  ^bb13:
    %118 = arith.muli %55#1, %51 : index
    %119 = fir.convert %53 : (!fir.ref<i8>) -> !llvm.ptr
    %120 = fir.convert %100 : (!fir.ref<i8>) -> !llvm.ptr
    %121 = fir.convert %118 : (index) -> i64
    "llvm.intr.memcpy"(%120, %119, %121) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    cf.br ^bb15
  ^bb14:
    fir.call @firabi.copy.rank1.size4(%100, %53, %51, %55#1, %51, %55#2) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
    cf.br ^bb15
  ^bb15:
    %122 = fir.is_present %48 : (!fir.ref<i8>) -> i1
    %123 = arith.constant true
    %124 = arith.xori %122, %123 : i1
    %125 = arith.constant true
    %126 = arith.xori %124, %125 : i1
    cf.cond_br %126, ^bb16, ^bb17
  ^bb16:
    %127 = fir.convert %48 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi8>>
    %128 = fir.convert %127 : (!fir.heap<!fir.array<?xi8>>) -> !fir.ref<i8>
    fir.call @free(%128) : (!fir.ref<i8>) -> ()
    cf.br ^bb18
  ^bb17:
    cf.br ^bb18
  ^bb18:
    %129 = fir.shape_shift %55#0, %55#1 : (index, index) -> !fir.shapeshift<1>
    %130 = fir.convert %100 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi32>>
    %131 = fir.embox %130(%129) : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>) -> !fir.box<!fir.heap<!fir.array<?xi32>>>
    fir.store %131 to %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    cf.br ^bb19
  ^bb19:
    cf.br ^bb21
  ^bb20:
    %132 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %133 = fir.alloca !fir.box<!fir.heap<!fir.array<?xi32>>>
    fir.store %132 to %133 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %134 = fir.convert %133 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<none>>
    %135 = fir.alloca !fir.box<!fir.array<?xi32>>
    fir.store %41 to %135 : !fir.ref<!fir.box<!fir.array<?xi32>>>
    %136 = fir.convert %41 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<none>
    fir.call @_FortranAAssign(%134, %136, %44, %43) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %137 = fir.load %133 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    fir.store %137 to %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    cf.br ^bb21
  ^bb21:
    %138 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %139:3 = fir.box_dims %138, %1 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %140 = arith.addi %139#0, %139#1 : index
    %141 = arith.subi %140, %4 : index
    %142 = fir.box_addr %138 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %143 = arith.constant 0 : index
    %144:3 = fir.box_dims %138, %143 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %145 = fir.shape_shift %144#0, %144#1 : (index, index) -> !fir.shapeshift<1>
    %146 = fir.slice %139#0, %141, %5 : (index, index, index) -> !fir.slice<1>
    %147 = fir.embox %142(%145) [%146] : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xi32>>
    fir.call @_QMpartsPadd(%147, %29) fastmath<contract> : (!fir.box<!fir.array<?xi32>>, !fir.box<!fir.array<?xi32>>) -> ()
    %148 = fir.address_of(@_QQclX28612C20332831782C2069302929) : !fir.ref<!fir.char<1,14>>
    %149 = fir.declare %148 typeparams %6 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQclX28612C20332831782C2069302929"} : (!fir.ref<!fir.char<1,14>>, index) -> !fir.ref<!fir.char<1,14>>
    %150 = fir.convert %149 : (!fir.ref<!fir.char<1,14>>) -> !fir.ref<i8>
    %151 = fir.convert %6 : (index) -> i64
    %152 = fir.zero_bits !fir.box<none>
    %153 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %154 = fir.convert %153 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %155 = fir.call @_FortranAioBeginExternalFormattedOutput(%150, %151, %152, %7, %154, %8) fastmath<contract> : (!fir.ref<i8>, i64, !fir.box<none>, i32, !fir.ref<i8>, i32) -> !fir.ref<i8>
    %156 = fir.address_of(@_QQclX616263) : !fir.ref<!fir.char<1,3>>
    %157 = fir.declare %156 typeparams %9 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQclX616263"} : (!fir.ref<!fir.char<1,3>>, index) -> !fir.ref<!fir.char<1,3>>
    %158 = fir.declare %14 typeparams %9 {uniq_name = ".tmp"} : (!fir.ref<!fir.char<1,3>>, index) -> !fir.ref<!fir.char<1,3>>
    %159 = arith.constant 1 : i64
    %160 = fir.convert %9 : (index) -> i64
    %161 = arith.muli %159, %160 : i64
    %162 = fir.convert %158 : (!fir.ref<!fir.char<1,3>>) -> !llvm.ptr
    %163 = fir.convert %157 : (!fir.ref<!fir.char<1,3>>) -> !llvm.ptr
    "llvm.intr.memmove"(%162, %163, %161) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %164 = fir.emboxchar %158, %9 : (!fir.ref<!fir.char<1,3>>, index) -> !fir.boxchar<1>
    %165 = fir.convert %9 : (index) -> i32
    %166 = arith.muli %165, %10 : i32
    %167 = fir.convert %166 : (i32) -> index
    %168 = arith.cmpi sgt, %167, %1 : index
    %169 = arith.select %168, %167, %1 : index
    %170 = llvm.intr.stacksave : !llvm.ptr
    %171 = fir.alloca !fir.char<1,?>(%169 : index) {bindc_name = ".result"}
    %172:2 = fir.unboxchar %164 : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, i64)
    %173 = fir.call @_QMpartsPtwice(%171, %169, %172#0, %172#1) fastmath<contract> : (!fir.ref<!fir.char<1,?>>, index, !fir.ref<!fir.char<1,?>>, i64) -> !fir.boxchar<1>
    %174 = fir.declare %171 typeparams %169 {uniq_name = ".tmp.func_result"} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.ref<!fir.char<1,?>>
    %175 = fir.convert %174 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<i8>
    %176 = fir.convert %169 : (index) -> i64
    %177 = fir.call @_FortranAioOutputAscii(%155, %175, %176) fastmath<contract> : (!fir.ref<i8>, !fir.ref<i8>, i64) -> (i1 {llvm.zeroext})
    llvm.intr.stackrestore %170 : !llvm.ptr
    %178 = fir.address_of(@_QQroX_QMpartsTpairX0) : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %179 = fir.declare %178 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQro._QMpartsTpair.0"} : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %180 = fir.undefined complex<f32>
    %181 = fir.insert_value %180, %11, [0 : index] : (complex<f32>, f32) -> complex<f32>
    %182 = fir.insert_value %181, %12, [1 : index] : (complex<f32>, f32) -> complex<f32>
    %183 = fir.load %179 : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %184 = fir.alloca !fir.type<_QMpartsTpair{weight:f64,count:i32}>
    fir.store %183 to %184 : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %185 = fir.convert %184 : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<!fir.array<?xi8>>
    %186 = arith.constant 0 : index
    %187 = fir.coordinate_of %185, %186 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %188 = fir.convert %187 : (!fir.ref<i8>) -> !fir.ref<f64>
    %189 = fir.load %188 {firabi.align = 8 : i64} : !fir.ref<f64>
    %190 = arith.constant 8 : index
    %191 = fir.coordinate_of %185, %190 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %192 = fir.convert %191 : (!fir.ref<i8>) -> !fir.ref<i32>
    %193 = fir.load %192 {firabi.align = 8 : i64} : !fir.ref<i32>
    %194 = fir.alloca complex<f32>
    fir.store %182 to %194 : !fir.ref<complex<f32>>
    %195 = fir.convert %194 : (!fir.ref<complex<f32>>) -> !fir.ref<!fir.array<?xi8>>
    %196 = arith.constant 0 : index
    %197 = fir.coordinate_of %195, %196 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %198 = fir.convert %197 : (!fir.ref<i8>) -> !fir.ref<vector<2xf32>>
    %199 = fir.load %198 {firabi.align = 4 : i64} : !fir.ref<vector<2xf32>>
    %200 = fir.call @scaled(%189, %193, %199) proc_attrs<bind_c> fastmath<contract> : (f64, i32, vector<2xf32>) -> f64
    %201 = math.absf %200 : f64
    %202 = arith.constant 4.611686018427388e18 : f64
    %203 = arith.cmpf olt, %201, %202 : f64
    cf.cond_br %203 weights([2000, 1]), ^bb22, ^bb23
  ^bb22:
    %204 = arith.fptosi %200 : f64 to i64
    %205 = arith.sitofp %204 : i64 to f64
    %206 = arith.subf %200, %205 : f64
    %207 = arith.constant 0.5 : f64
    %208 = arith.cmpf oge, %206, %207 : f64
    %209 = fir.convert %208 : (i1) -> i64
    %210 = arith.addi %204, %209 : i64
    %211 = arith.constant -0.5 : f64
    %212 = arith.cmpf ole, %206, %211 : f64
    %213 = fir.convert %212 : (i1) -> i64
    %214 = arith.subi %210, %213 : i64
    %215 = fir.convert %214 : (i64) -> i32
    cf.br ^bb24(%215 : i32)
  ^bb23:
    %216 = fir.call @llvm.lround.i32.f64(%200) fastmath<contract> : (f64) -> i32
    cf.br ^bb24(%216 : i32)
  ^bb24(%arg4: i32):
    %217 = fir.call @_FortranAioOutputInteger32(%155, %arg4) fastmath<contract> : (!fir.ref<i8>, i32) -> (i1 {llvm.zeroext})
    %218 = fir.address_of(@_QFrunPhosts) : (!fir.ref<tuple<!fir.ref<i32>>>) -> i32
    %219 = fir.alloca !fir.array<3xi64>
    %220 = fir.convert %219 : (!fir.ref<!fir.array<3xi64>>) -> !fir.ref<i8>
    %221 = fir.convert %218 : ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32) -> !fir.ref<i8>
    %222 = fir.convert %30 : (!fir.ref<tuple<!fir.ref<i32>>>) -> !fir.ref<i8>
    fir.call @llvm.init.trampoline(%220, %221, %222) : (!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>) -> ()
    %223 = fir.call @llvm.adjust.trampoline(%220) : (!fir.ref<i8>) -> !fir.ref<i8>
    %224 = fir.convert %223 : (!fir.ref<i8>) -> ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32)
    %225 = fir.emboxproc %224 : ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32) -> !fir.boxproc<() -> ()>
    %226 = fir.convert %0 : (!fir.ref<i32>) -> !llvm.ptr
    llvm.intr.lifetime.start %226 : !llvm.ptr
    %227 = fir.declare %0 {firabi.inlined, uniq_name = "_QMpartsFapplyEapply"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %228 = fir.box_addr %225 : (!fir.boxproc<() -> ()>) -> (() -> i32)
    %229 = fir.call %228() fastmath<contract> : () -> i32
    fir.store %229 to %227 : !fir.ref<i32>
    %230 = fir.load %227 : !fir.ref<i32>
    llvm.intr.lifetime.end %226 : !llvm.ptr
    %231 = fir.call @_FortranAioOutputInteger32(%155, %230) fastmath<contract> : (!fir.ref<i8>, i32) -> (i1 {llvm.zeroext})
    %232 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %233:3 = fir.box_dims %232, %1 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %234 = arith.subi %233#1, %4 : index
    %235 = arith.addi %234, %4 : index
    cf.br ^bb25(%4, %2, %235 : index, i32, index)
  ^bb25(%arg5: index, %arg6: i32, %arg7: index):
    %236 = arith.constant 0 : index
    %237 = arith.cmpi sgt, %arg7, %236 : index
    cf.cond_br %237, ^bb26, ^bb27(%arg6 : i32)
  ^bb26:
    %238 = arith.subi %233#0, %4 : index
    %239 = arith.addi %arg5, %238 : index
    %240 = fir.box_addr %232 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %241 = arith.constant 0 : index
    %242:3 = fir.box_dims %232, %241 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %243 = fir.shape_shift %242#0, %242#1 : (index, index) -> !fir.shapeshift<1>
    %244 = fir.array_coor %240(%243) %239 : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>, index) -> !fir.ref<i32>
    %245 = fir.load %244 : !fir.ref<i32>
    %246 = arith.addi %arg6, %245 : i32
    %247 = arith.addi %arg5, %4 overflow<nsw> : index
    %248 = arith.constant 1 : index
    %249 = arith.subi %arg7, %248 overflow<nsw> : index
    cf.br ^bb25(%247, %246, %249 : index, i32, index)
  ^bb27(%arg8: i32):
    %250 = fir.call @_FortranAioOutputInteger32(%155, %arg8) fastmath<contract> : (!fir.ref<i8>, i32) -> (i1 {llvm.zeroext})
    %251 = fir.call @_FortranAioEndIoStatement(%155) fastmath<contract> : (!fir.ref<i8>) -> i32
    %252 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %253 = fir.box_addr %252 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %254 = fir.convert %253 : (!fir.heap<!fir.array<?xi32>>) -> i64
    %255 = arith.cmpi ne, %254, %13 : i64
    cf.cond_br %255, ^bb28, ^bb29
  ^bb28:
    %256 = fir.load %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %257 = fir.box_addr %256 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %258 = fir.convert %257 : (!fir.heap<!fir.array<?xi32>>) -> !fir.ref<i8>
    fir.call @free(%258) : (!fir.ref<i8>) -> ()
    fir.store %19 to %20 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    cf.br ^bb29
  ^bb29:
    return
  }
  func.func private @_QFrunPhosts(%arg0: !fir.ref<tuple<!fir.ref<i32>>> {fir.host_assoc, llvm.nest}) -> i32 attributes {fir.host_symbol = @run_, llvm.linkage = #llvm.linkage<internal>} {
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
    fir.call @run_(%1) fastmath<contract> : (!fir.ref<i32>) -> ()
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
  func.func private @_FortranAioOutputAscii(!fir.ref<i8>, !fir.ref<i8>, i64) -> (i1 {llvm.zeroext}) attributes {fir.io, fir.runtime}
  fir.global linkonce @_QQclX616263 constant : !fir.char<1,3> {
    %0 = fir.string_lit "abc"(3) : !fir.char<1,3>
    fir.has_value %0 : !fir.char<1,3>
  }
  func.func private @_FortranAioOutputInteger32(!fir.ref<i8>, i32) -> (i1 {llvm.zeroext}) attributes {fir.io, fir.runtime}
  fir.global internal @_QQroX_QMpartsTpairX0 constant : !fir.type<_QMpartsTpair{weight:f64,count:i32}> {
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
    fir.call @run_(%0) fastmath<contract> : (!fir.ref<i32>) -> ()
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
    cf.cond_br %4, ^bb1, ^bb8
  ^bb1:
    %5 = arith.cmpi eq, %arg4, %0 : index
    %6 = arith.cmpi eq, %arg5, %0 : index
    %7 = arith.andi %5, %6 : i1
    cf.cond_br %7, ^bb2, ^bb3
  ^bb2:
    %8 = arith.muli %arg3, %0 : index
    %9 = fir.convert %arg1 : (!fir.ref<i8>) -> !llvm.ptr
    %10 = fir.convert %arg0 : (!fir.ref<i8>) -> !llvm.ptr
    %11 = fir.convert %8 : (index) -> i64
    "llvm.intr.memcpy"(%10, %9, %11) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    cf.br ^bb7
  ^bb3:
    %12 = arith.constant 0 : index
    %13 = arith.constant 1 : index
    %14 = arith.subi %arg3, %13 : index
    %15 = arith.constant 1 : index
    %16 = arith.subi %14, %12 : index
    %17 = arith.addi %16, %15 : index
    cf.br ^bb4(%12, %17 : index, index)
  ^bb4(%arg6: index, %arg7: index):
    %18 = arith.constant 0 : index
    %19 = arith.cmpi sgt, %arg7, %18 : index
    cf.cond_br %19, ^bb5, ^bb6
  ^bb5:
    %20 = arith.muli %arg6, %arg4 : index
    %21 = fir.convert %arg0 : (!fir.ref<i8>) -> !fir.ref<!fir.array<?xi8>>
    %22 = fir.coordinate_of %21, %20 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %23 = arith.muli %arg6, %arg5 : index
    %24 = fir.convert %arg1 : (!fir.ref<i8>) -> !fir.ref<!fir.array<?xi8>>
    %25 = fir.coordinate_of %24, %23 : (!fir.ref<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %26 = fir.convert %25 : (!fir.ref<i8>) -> !llvm.ptr
    %27 = fir.convert %22 : (!fir.ref<i8>) -> !llvm.ptr
    %28 = fir.convert %0 : (index) -> i64
    "llvm.intr.memcpy"(%27, %26, %28) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %29 = arith.addi %arg6, %15 overflow<nsw> : index
    %30 = arith.constant 1 : index
    %31 = arith.subi %arg7, %30 overflow<nsw> : index
    cf.br ^bb4(%29, %31 : index, index)
  ^bb6:
    cf.br ^bb7
  ^bb7:
    cf.br ^bb9
  ^bb8:
    cf.br ^bb9
  ^bb9:
    return
  }
  func.func private @firabi.move.rank1.size4(%arg0: !fir.ref<i8>, %arg1: !fir.ref<i8>, %arg2: index, %arg3: index, %arg4: index, %arg5: index) attributes {llvm.linkage = #llvm.linkage<internal>} {
    %0 = arith.constant 4 : index
    %1 = arith.muli %arg3, %0 : index
    %2 = arith.constant 0 : index
    %3 = arith.cmpi sgt, %1, %2 : index
    cf.cond_br %3, ^bb1, ^bb9
  ^bb1:
    %4 = fir.convert %arg0 : (!fir.ref<i8>) -> index
    %5 = arith.addi %4, %0 : index
    %6 = arith.constant 1 : index
    %7 = arith.subi %arg3, %6 : index
    %8 = arith.muli %7, %arg4 : index
    %9 = arith.constant 0 : index
    %10 = arith.minsi %8, %9 : index
    %11 = arith.addi %4, %10 : index
    %12 = arith.constant 0 : index
    %13 = arith.maxsi %8, %12 : index
    %14 = arith.addi %5, %13 : index
    %15 = fir.convert %arg1 : (!fir.ref<i8>) -> index
    %16 = arith.addi %15, %0 : index
    %17 = arith.constant 1 : index
    %18 = arith.subi %arg3, %17 : index
    %19 = arith.muli %18, %arg5 : index
    %20 = arith.constant 0 : index
    %21 = arith.minsi %19, %20 : index
    %22 = arith.addi %15, %21 : index
    %23 = arith.constant 0 : index
    %24 = arith.maxsi %19, %23 : index
    %25 = arith.addi %16, %24 : index
    %26 = arith.cmpi ule, %14, %22 : index
    %27 = arith.cmpi ule, %25, %11 : index
    %28 = arith.ori %26, %27 : i1
    cf.cond_br %28, ^bb2, ^bb3
  ^bb2:
    fir.call @firabi.copy.rank1.size4(%arg0, %arg1, %0, %arg3, %arg4, %arg5) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
    cf.br ^bb8
  ^bb3:
    %29 = arith.muli %arg3, %0 : index
    %30 = fir.alloca !fir.array<1024xi8> {firabi.align = 16 : i64}
    %31 = fir.convert %30 : (!fir.ref<!fir.array<1024xi8>>) -> !llvm.ptr
    llvm.intr.lifetime.start %31 : !llvm.ptr
    %32 = arith.constant 1 : index
    %33 = arith.muli %32, %29 : index
    %34 = arith.constant 1024 : index
    %35 = arith.cmpi ule, %33, %34 : index
    %36 = fir.convert %30 : (!fir.ref<!fir.array<1024xi8>>) -> !fir.heap<!fir.array<?xi8>>
    cf.cond_br %35, ^bb5(%36 : !fir.heap<!fir.array<?xi8>>), ^bb4
  ^bb4:
    %37 = arith.constant 1 : i64
    %38 = fir.convert %29 : (index) -> i64
    %39 = arith.muli %37, %38 : i64
    %40 = arith.constant 1 : i64
    %41 = arith.cmpi slt, %39, %40 : i64
    %42 = arith.select %41, %40, %39 : i64
    %43 = fir.call @malloc(%42) : (i64) -> !fir.ref<i8>
    %44 = fir.convert %43 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi8>>
    cf.br ^bb5(%44 : !fir.heap<!fir.array<?xi8>>)
  ^bb5(%arg6: !fir.heap<!fir.array<?xi8>>):
    %45 = fir.convert %arg6 : (!fir.heap<!fir.array<?xi8>>) -> !fir.ref<i8>
    fir.call @firabi.copy.rank1.size4(%45, %arg1, %0, %arg3, %0, %arg5) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
    fir.call @firabi.copy.rank1.size4(%arg0, %45, %0, %arg3, %arg4, %0) : (!fir.ref<i8>, !fir.ref<i8>, index, index, index, index) -> ()
    %46 = fir.convert %45 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi8>>
    cf.cond_br %35, ^bb7, ^bb6
  ^bb6:
    %47 = fir.convert %46 : (!fir.heap<!fir.array<?xi8>>) -> !fir.ref<i8>
    fir.call @free(%47) : (!fir.ref<i8>) -> ()
    cf.br ^bb7
  ^bb7:
    %48 = fir.convert %30 : (!fir.ref<!fir.array<1024xi8>>) -> !llvm.ptr
    llvm.intr.lifetime.end %48 : !llvm.ptr
    cf.br ^bb8
  ^bb8:
    cf.br ^bb10
  ^bb9:
    cf.br ^bb10
  ^bb10:
    return
  }
  func.func private @malloc(i64) -> !fir.ref<i8> attributes {fir.runtime}
  func.func private @free(!fir.ref<i8>) attributes {fir.runtime}
}
