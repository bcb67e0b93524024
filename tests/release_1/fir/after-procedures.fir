module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>, fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = "", firabi.passes = ["dead-code", "gpu-device", "gpu-memory", "do-concurrent", "repack-arrays", "assumed-rank", "polymorphism", "characters", "procedures"], llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.ident = "Debian flang version 22.1.8", llvm.target_triple = "x86_64-pc-linux-gnu"} {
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
    %10 = fir.mulc %9, %9 {fastmath = #arith.fastmath<contract>} : complex<f32>
    %11 = fir.extract_value %10, [1 : index] : (complex<f32>) -> f32
    %12 = fir.convert %11 : (f32) -> f64
    %13 = arith.mulf %8, %12 fastmath<contract> : f64
    %14 = fir.coordinate_of %2, count : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<i32>
    %15 = fir.load %14 : !fir.ref<i32>
    %16 = fir.convert %15 : (i32) -> f64
    %17 = arith.addf %13, %16 fastmath<contract> : f64
    fir.store %17 to %4 : !fir.ref<f64>
    %18 = fir.load %4 : !fir.ref<f64>
    return %18 : f64
  }
  func.func @_QMpartsPtwice(%arg0: !fir.ref<!fir.char<1,?>>, %arg1: index, %arg2: !fir.boxchar<1> {fir.bindc_name = "text"}) -> !fir.boxchar<1> {
    %0 = arith.constant 1 : index
    %1 = arith.constant 0 : i32
    %2 = arith.constant 2 : i32
    %3 = fir.dummy_scope : !fir.dscope
    %4:2 = fir.unboxchar %arg2 : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
    %5 = fir.declare %4#0 typeparams %4#1 dummy_scope %3 arg 1 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QMpartsFtwiceEtext"} : (!fir.ref<!fir.char<1,?>>, index, !fir.dscope) -> !fir.ref<!fir.char<1,?>>
    %6 = fir.convert %4#1 : (index) -> i32
    %7 = arith.muli %6, %2 : i32
    %8 = arith.cmpi sgt, %7, %1 : i32
    %9 = arith.select %8, %7, %1 : i32
    %10 = fir.declare %arg0 typeparams %9 {uniq_name = "_QMpartsFtwiceEtwice"} : (!fir.ref<!fir.char<1,?>>, i32) -> !fir.ref<!fir.char<1,?>>
    %11 = arith.addi %4#1, %4#1 : index
    %12 = fir.alloca !fir.char<1,?>(%11 : index) {bindc_name = ".chrtmp"}
    %13 = fir.convert %4#1 : (index) -> i64
    %14 = fir.convert %12 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    %15 = fir.convert %5 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    "llvm.intr.memmove"(%14, %15, %13) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %16 = arith.subi %11, %0 : index
    fir.do_loop %arg3 = %4#1 to %16 step %0 {
      %17 = arith.subi %arg3, %4#1 : index
      %18 = fir.convert %5 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
      %19 = fir.coordinate_of %18, %17 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
      %20 = fir.load %19 : !fir.ref<!fir.char<1>>
      %21 = fir.convert %12 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
      %22 = fir.coordinate_of %21, %arg3 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
      fir.store %20 to %22 : !fir.ref<!fir.char<1>>
    }
    %23 = fir.declare %12 typeparams %11 {uniq_name = "tmp"} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.ref<!fir.char<1,?>>
    %24 = fir.convert %9 : (i32) -> index
    %25 = arith.cmpi slt, %24, %11 : index
    %26 = arith.select %25, %24, %11 : index
    %27 = arith.constant 1 : i64
    %28 = fir.convert %26 : (index) -> i64
    %29 = arith.muli %27, %28 : i64
    %30 = fir.convert %10 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    %31 = fir.convert %23 : (!fir.ref<!fir.char<1,?>>) -> !llvm.ptr
    "llvm.intr.memmove"(%30, %31, %29) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %32 = arith.constant 1 : i32
    %33 = arith.subi %9, %32 : i32
    %34 = arith.constant 32 : i8
    %35 = fir.undefined !fir.char<1>
    %36 = fir.insert_value %35, %34, [0 : index] : (!fir.char<1>, i8) -> !fir.char<1>
    %37 = arith.constant 1 : index
    %38 = fir.convert %33 : (i32) -> index
    fir.do_loop %arg4 = %26 to %38 step %37 {
      %39 = fir.convert %10 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<!fir.array<?x!fir.char<1>>>
      %40 = fir.coordinate_of %39, %arg4 : (!fir.ref<!fir.array<?x!fir.char<1>>>, index) -> !fir.ref<!fir.char<1>>
      fir.store %36 to %40 : !fir.ref<!fir.char<1>>
    }
    %41 = fir.convert %9 : (i32) -> index
    %42 = fir.emboxchar %10, %41 : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
    return %42 : !fir.boxchar<1>
  }
  func.func @_QMpartsPadd(%arg0: !fir.box<!fir.array<?xi32>> {fir.bindc_name = "total"}, %arg1: !fir.box<!fir.array<?xi32>> {fir.bindc_name = "part"}) {
    %0 = arith.constant 1 : index
    %1 = arith.constant 0 : index
    %2 = fir.dummy_scope : !fir.dscope
    %3 = fir.declare %arg1 dummy_scope %2 arg 2 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QMpartsFaddEpart"} : (!fir.box<!fir.array<?xi32>>, !fir.dscope) -> !fir.box<!fir.array<?xi32>>
    %4 = fir.rebox %3 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<!fir.array<?xi32>>
    %5 = fir.declare %arg0 dummy_scope %2 arg 1 {fortran_attrs = #fir.var_attrs<intent_inout>, uniq_name = "_QMpartsFaddEtotal"} : (!fir.box<!fir.array<?xi32>>, !fir.dscope) -> !fir.box<!fir.array<?xi32>>
    %6 = fir.rebox %5 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<!fir.array<?xi32>>
    %7:3 = fir.box_dims %6, %1 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
    %8 = fir.convert %7#1 : (index) -> i32
    %9 = fir.convert %8 : (i32) -> index
    %10 = fir.alloca i32 {bindc_name = "i"}
    %11 = fir.declare %10 {uniq_name = "_QMpartsFaddEi"} : (!fir.ref<i32>) -> !fir.ref<i32>
    fir.do_loop %arg2 = %0 to %9 step %0 unordered {
      %12 = fir.convert %arg2 : (index) -> i32
      fir.store %12 to %11 : !fir.ref<i32>
      %13 = fir.load %11 : !fir.ref<i32>
      %14 = fir.convert %13 : (i32) -> i64
      %15 = fir.array_coor %6 %14 : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
      %16 = fir.load %15 : !fir.ref<i32>
      %17 = fir.array_coor %4 %14 : (!fir.box<!fir.array<?xi32>>, i64) -> !fir.ref<i32>
      %18 = fir.load %17 : !fir.ref<i32>
      %19 = arith.addi %16, %18 : i32
      fir.store %19 to %15 : !fir.ref<i32>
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
    %0 = arith.constant 0 : index
    %1 = arith.constant 0 : i32
    %2 = arith.constant 4 : i32
    %3 = arith.constant 1 : index
    %4 = arith.constant 2 : index
    %5 = arith.constant 14 : index
    %6 = arith.constant 6 : i32
    %7 = arith.constant 42 : i32
    %8 = arith.constant 3 : index
    %9 = arith.constant 2 : i32
    %10 = arith.constant 1.0 : f32
    %11 = arith.constant 2.0 : f32
    %12 = arith.constant 0 : i64
    %13 = fir.alloca !fir.char<1,3> {bindc_name = ".tmp"}
    %14 = fir.dummy_scope : !fir.dscope
    %15 = fir.alloca !fir.box<!fir.heap<!fir.array<?xi32>>> {bindc_name = "a", uniq_name = "_QFrunEa"}
    %16 = fir.zero_bits !fir.heap<!fir.array<?xi32>>
    %17 = fir.shape %0 : (index) -> !fir.shape<1>
    %18 = fir.embox %16(%17) : (!fir.heap<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xi32>>>
    fir.store %18 to %15 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %19 = fir.declare %15 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFrunEa"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %20 = fir.declare %arg0 dummy_scope %14 arg 1 {fortran_attrs = #fir.var_attrs<internal_assoc>, uniq_name = "_QFrunEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %21 = fir.load %20 : !fir.ref<i32>
    %22 = fir.convert %21 : (i32) -> index
    %23 = arith.cmpi sgt, %22, %0 : index
    %24 = arith.select %23, %22, %0 : index
    %25 = fir.alloca !fir.array<?xi32>, %24 {bindc_name = "b", uniq_name = "_QFrunEb"}
    %26 = fir.shape %24 : (index) -> !fir.shape<1>
    %27 = fir.declare %25(%26) {uniq_name = "_QFrunEb"} : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.ref<!fir.array<?xi32>>
    %28 = fir.embox %27(%26) : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
    %29 = fir.alloca tuple<!fir.ref<i32>>
    %30 = fir.coordinate_of %29, %1 : (!fir.ref<tuple<!fir.ref<i32>>>, i32) -> !fir.llvm_ptr<!fir.ref<i32>>
    fir.store %20 to %30 : !fir.llvm_ptr<!fir.ref<i32>>
    fir.do_loop %arg1 = %3 to %24 step %3 unordered {
      %31 = fir.array_coor %27(%26) %arg1 : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>, index) -> !fir.ref<i32>
      fir.store %2 to %31 : !fir.ref<i32>
    }
    %32 = fir.shape %24 : (index) -> !fir.shape<1>
    %33 = fir.embox %27(%32) : (!fir.ref<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
    %34 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %35 = arith.constant 40 : i32
    %36 = fir.convert %19 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<none>>
    %37 = fir.convert %33 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<none>
    %38 = fir.convert %34 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAAssign(%36, %37, %38, %35) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %39 = fir.load %19 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %40:3 = fir.box_dims %39, %0 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %41 = arith.addi %40#0, %40#1 : index
    %42 = arith.subi %41, %3 : index
    %43 = fir.box_addr %39 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %44 = arith.constant 0 : index
    %45:3 = fir.box_dims %39, %44 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %46 = fir.shape_shift %45#0, %45#1 : (index, index) -> !fir.shapeshift<1>
    %47 = fir.slice %40#0, %42, %4 : (index, index, index) -> !fir.slice<1>
    %48 = fir.embox %43(%46) [%47] : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xi32>>
    fir.call @_QMpartsPadd(%48, %28) fastmath<contract> : (!fir.box<!fir.array<?xi32>>, !fir.box<!fir.array<?xi32>>) -> ()
    %49 = fir.address_of(@_QQclX28612C20332831782C2069302929) : !fir.ref<!fir.char<1,14>>
    %50 = fir.declare %49 typeparams %5 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQclX28612C20332831782C2069302929"} : (!fir.ref<!fir.char<1,14>>, index) -> !fir.ref<!fir.char<1,14>>
    %51 = fir.convert %50 : (!fir.ref<!fir.char<1,14>>) -> !fir.ref<i8>
    %52 = fir.convert %5 : (index) -> i64
    %53 = fir.zero_bits !fir.box<none>
    %54 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %55 = fir.convert %54 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %56 = fir.call @_FortranAioBeginExternalFormattedOutput(%51, %52, %53, %6, %55, %7) fastmath<contract> : (!fir.ref<i8>, i64, !fir.box<none>, i32, !fir.ref<i8>, i32) -> !fir.ref<i8>
    %57 = fir.address_of(@_QQclX616263) : !fir.ref<!fir.char<1,3>>
    %58 = fir.declare %57 typeparams %8 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQclX616263"} : (!fir.ref<!fir.char<1,3>>, index) -> !fir.ref<!fir.char<1,3>>
    %59 = fir.declare %13 typeparams %8 {uniq_name = ".tmp"} : (!fir.ref<!fir.char<1,3>>, index) -> !fir.ref<!fir.char<1,3>>
    %60 = arith.constant 1 : i64
    %61 = fir.convert %8 : (index) -> i64
    %62 = arith.muli %60, %61 : i64
    %63 = fir.convert %59 : (!fir.ref<!fir.char<1,3>>) -> !llvm.ptr
    %64 = fir.convert %58 : (!fir.ref<!fir.char<1,3>>) -> !llvm.ptr
    "llvm.intr.memmove"(%63, %64, %62) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %65 = fir.emboxchar %59, %8 : (!fir.ref<!fir.char<1,3>>, index) -> !fir.boxchar<1>
    %66 = fir.convert %8 : (index) -> i32
    %67 = arith.muli %66, %9 : i32
    %68 = fir.convert %67 : (i32) -> index
    %69 = arith.cmpi sgt, %68, %0 : index
    %70 = arith.select %69, %68, %0 : index
    %71 = llvm.intr.stacksave : !llvm.ptr
    %72 = fir.alloca !fir.char<1,?>(%70 : index) {bindc_name = ".result"}
    %73 = fir.call @_QMpartsPtwice(%72, %70, %65) fastmath<contract> : (!fir.ref<!fir.char<1,?>>, index, !fir.boxchar<1>) -> !fir.boxchar<1>
    %74 = fir.declare %72 typeparams %70 {uniq_name = ".tmp.func_result"} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.ref<!fir.char<1,?>>
    %75 = fir.convert %74 : (!fir.ref<!fir.char<1,?>>) -> !fir.ref<i8>
    %76 = fir.convert %70 : (index) -> i64
    %77 = fir.call @_FortranAioOutputAscii(%56, %75, %76) fastmath<contract> : (!fir.ref<i8>, !fir.ref<i8>, i64) -> i1
    llvm.intr.stackrestore %71 : !llvm.ptr
    %78 = fir.address_of(@_QQro._QMpartsTpair.0) : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %79 = fir.declare %78 {fortran_attrs = #fir.var_attrs<parameter>, uniq_name = "_QQro._QMpartsTpair.0"} : (!fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>) -> !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %80 = fir.undefined complex<f32>
    %81 = fir.insert_value %80, %10, [0 : index] : (complex<f32>, f32) -> complex<f32>
    %82 = fir.insert_value %81, %11, [1 : index] : (complex<f32>, f32) -> complex<f32>
    %83 = fir.load %79 : !fir.ref<!fir.type<_QMpartsTpair{weight:f64,count:i32}>>
    %84 = fir.call @scaled(%83, %82) proc_attrs<bind_c> fastmath<contract> : (!fir.type<_QMpartsTpair{weight:f64,count:i32}>, complex<f32>) -> f64
    %85 = fir.call @llvm.lround.i32.f64(%84) fastmath<contract> : (f64) -> i32
    %86 = fir.call @_FortranAioOutputInteger32(%56, %85) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %87 = fir.address_of(@_QFrunPhosts) : (!fir.ref<tuple<!fir.ref<i32>>>) -> i32
    %88 = fir.alloca !fir.array<3xi64>
    %89 = fir.convert %88 : (!fir.ref<!fir.array<3xi64>>) -> !fir.ref<i8>
    %90 = fir.convert %87 : ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32) -> !fir.ref<i8>
    %91 = fir.convert %29 : (!fir.ref<tuple<!fir.ref<i32>>>) -> !fir.ref<i8>
    fir.call @llvm.init.trampoline(%89, %90, %91) : (!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>) -> ()
    %92 = fir.call @llvm.adjust.trampoline(%89) : (!fir.ref<i8>) -> !fir.ref<i8>
    %93 = fir.convert %92 : (!fir.ref<i8>) -> ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32)
    %94 = fir.emboxproc %93 : ((!fir.ref<tuple<!fir.ref<i32>>>) -> i32) -> !fir.boxproc<() -> ()>
    %95 = fir.call @_QMpartsPapply(%94) fastmath<contract> : (!fir.boxproc<() -> ()>) -> i32
    %96 = fir.call @_FortranAioOutputInteger32(%56, %95) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %97 = fir.load %19 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %98:3 = fir.box_dims %97, %0 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %99 = fir.do_loop %arg2 = %3 to %98#1 step %3 unordered iter_args(%arg3 = %1) -> (i32) {
      %100 = arith.subi %98#0, %3 : index
      %101 = arith.addi %arg2, %100 : index
      %102 = fir.box_addr %97 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
      %103 = arith.constant 0 : index
      %104:3 = fir.box_dims %97, %103 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
      %105 = fir.shape_shift %104#0, %104#1 : (index, index) -> !fir.shapeshift<1>
      %106 = fir.array_coor %102(%105) %101 : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>, index) -> !fir.ref<i32>
      %107 = fir.load %106 : !fir.ref<i32>
      %108 = arith.addi %arg3, %107 : i32
      fir.result %108 : i32
    }
    %109 = fir.call @_FortranAioOutputInteger32(%56, %99) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %110 = fir.call @_FortranAioEndIoStatement(%56) fastmath<contract> : (!fir.ref<i8>) -> i32
    %111 = fir.load %19 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %112 = fir.box_addr %111 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %113 = fir.convert %112 : (!fir.heap<!fir.array<?xi32>>) -> i64
    %114 = arith.cmpi ne, %113, %12 : i64
    fir.if %114 {
      %115 = fir.load %19 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
      %116 = fir.box_addr %115 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
      fir.freemem %116 : !fir.heap<!fir.array<?xi32>>
      fir.store %18 to %19 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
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
    %0 = arith.constant 0 : i32
    %1 = fir.zero_bits !fir.ref<tuple<i32, !fir.ref<!fir.array<0xtuple<!fir.ref<i8>, !fir.ref<i8>>>>>>
    fir.call @_FortranAProgramStart(%arg0, %arg1, %arg2, %1) fastmath<contract> : (i32, !llvm.ptr, !llvm.ptr, !fir.ref<tuple<i32, !fir.ref<!fir.array<0xtuple<!fir.ref<i8>, !fir.ref<i8>>>>>>) -> ()
    fir.call @_QQmain() fastmath<contract> : () -> ()
    fir.call @_FortranAProgramEndStatement() fastmath<contract> : () -> ()
    return %0 : i32
  }
  func.func private @_FortranAAssign(!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) attributes {fir.runtime}
  func.func private @llvm.init.trampoline(!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>) attributes {fir.runtime}
  func.func private @llvm.adjust.trampoline(!fir.ref<i8>) -> !fir.ref<i8> attributes {fir.runtime}
}
