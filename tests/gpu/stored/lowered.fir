module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>, fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = "", firabi.passes = ["dead-code", "overflow-repairs", "openmp", "gpu-device", "gpu-memory", "c-descriptors", "gnu-procedures", "do-concurrent", "repack-arrays", "assumed-rank", "polymorphism", "characters", "procedures", "openmp-outlining", "complex", "llvm-intrinsics", "math", "bfloat", "host-assumptions", "abstract-results", "expand-checks", "component-sizes", "long-chains", "allocation-checks", "control-flow", "heap-arrays", "reclaim-stack", "heap", "external-names", "target-rewrite", "gpu-check", "gpu-launches", "function-attributes", "closure-entries", "alias-boundaries"], gpu.container_module, llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.ident = "Debian flang version 22.1.8", llvm.target_triple = "x86_64-pc-linux-gnu"} {
  fir.global @_QMoldEold_total {data_attr = #cuf.cuda<device>} : i32 {
    %0 = arith.constant 0 : i32
    fir.has_value %0 : i32
  }
  func.func private @_QMoldPold_add(i32 {fir.bindc_name = "amount"}) attributes {cuf.proc_attr = #cuf.cuda_proc<global>}
  func.func @_QMoldPadd_to_both() {
    %0 = arith.constant 2 : i32
    %1 = arith.constant 1 : i32
    %2 = fir.alloca !fir.array<1xi64>
    %3 = fir.alloca i32
    fir.store %1 to %3 : !fir.ref<i32>
    %4 = fir.convert %3 : (!fir.ref<i32>) -> i64
    %5 = arith.constant 0 : index
    %6 = fir.convert %2 : (!fir.ref<!fir.array<1xi64>>) -> !fir.ref<!fir.array<?xi64>>
    %7 = fir.coordinate_of %6, %5 : (!fir.ref<!fir.array<?xi64>>, index) -> !fir.ref<i64>
    fir.store %4 to %7 : !fir.ref<i64>
    %8 = arith.constant 0 : i64
    %9 = fir.address_of(@__firabi_device__QMoldPold_add) : !fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>
    %10 = fir.convert %9 : (!fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>) -> i64
    %11 = fir.convert %1 : (i32) -> i64
    %12 = fir.convert %1 : (i32) -> i64
    %13 = fir.convert %1 : (i32) -> i64
    %14 = fir.convert %1 : (i32) -> i64
    %15 = fir.convert %1 : (i32) -> i64
    %16 = fir.convert %1 : (i32) -> i64
    %17 = fir.convert %2 : (!fir.ref<!fir.array<1xi64>>) -> i64
    %18 = fir.address_of(@__firabi_cuda_launch) : (i64, i64, i64, i64, i64, i64, i64, i64, i64) -> ()
    fir.call %18(%10, %11, %12, %13, %14, %15, %16, %8, %17) : (i64, i64, i64, i64, i64, i64, i64, i64, i64) -> ()
    %19 = fir.alloca !fir.array<1xi64>
    %20 = fir.alloca i32
    fir.store %0 to %20 : !fir.ref<i32>
    %21 = fir.convert %20 : (!fir.ref<i32>) -> i64
    %22 = arith.constant 0 : index
    %23 = fir.convert %19 : (!fir.ref<!fir.array<1xi64>>) -> !fir.ref<!fir.array<?xi64>>
    %24 = fir.coordinate_of %23, %22 : (!fir.ref<!fir.array<?xi64>>, index) -> !fir.ref<i64>
    fir.store %21 to %24 : !fir.ref<i64>
    %25 = arith.constant 0 : i64
    %26 = fir.address_of(@__firabi_device__QMnewPnew_add) : !fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>
    %27 = fir.convert %26 : (!fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>) -> i64
    %28 = fir.convert %1 : (i32) -> i64
    %29 = fir.convert %1 : (i32) -> i64
    %30 = fir.convert %1 : (i32) -> i64
    %31 = fir.convert %1 : (i32) -> i64
    %32 = fir.convert %1 : (i32) -> i64
    %33 = fir.convert %1 : (i32) -> i64
    %34 = fir.convert %19 : (!fir.ref<!fir.array<1xi64>>) -> i64
    %35 = fir.address_of(@__firabi_cuda_launch) : (i64, i64, i64, i64, i64, i64, i64, i64, i64) -> ()
    fir.call %35(%27, %28, %29, %30, %31, %32, %33, %25, %34) : (i64, i64, i64, i64, i64, i64, i64, i64, i64) -> ()
    fir.call @_QMoldPdouble_old_total() fastmath<contract> : () -> ()
    return
  }
  func.func @_QMoldPdouble_old_total() {
    %0 = fir.alloca i32 {bindc_name = ".cuf_host_tmp"}
    %1 = arith.constant 2 : i32
    %2 = fir.address_of(@__firabi_device__QMoldEold_total) : !fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>
    %3 = fir.convert %2 : (!fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>) -> i64
    %4 = fir.call @__firabi_cuda_address(%3) : (i64) -> i64
    %5 = fir.convert %4 : (i64) -> !fir.ref<i8>
    %6 = fir.convert %5 : (!fir.ref<i8>) -> !fir.ref<i32>
    %7 = fir.declare %6 {data_attr = #cuf.cuda<device>, uniq_name = "_QMoldEold_total"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %8 = fir.alloca i32 {bindc_name = "total", uniq_name = "_QMoldFdouble_old_totalEtotal"}
    %9 = fir.declare %8 {uniq_name = "_QMoldFdouble_old_totalEtotal"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %10 = fir.convert %9 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %11 = fir.embox %10 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %12 = fir.convert %7 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %13 = fir.embox %12 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %14 = fir.convert %11 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    %15 = fir.convert %13 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    fir.call @__firabi_cuda_transfer(%14, %15) : (!fir.box<!fir.array<*:none>>, !fir.box<!fir.array<*:none>>) -> ()
    %16 = fir.load %9 : !fir.ref<i32>
    %17 = arith.muli %16, %1 : i32
    fir.store %17 to %0 : !fir.ref<i32>
    %18 = fir.convert %7 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %19 = fir.embox %18 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %20 = fir.convert %0 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %21 = fir.embox %20 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %22 = fir.convert %19 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    %23 = fir.convert %21 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    fir.call @__firabi_cuda_transfer(%22, %23) : (!fir.box<!fir.array<*:none>>, !fir.box<!fir.array<*:none>>) -> ()
    return
  }
  fir.global @_QMnewEnew_total {data_attr = #cuf.cuda<device>} : i32
  fir.global @_QM__fortran_builtinsE__builtin_blockdim : !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
  fir.global @_QM__fortran_builtinsE__builtin_blockidx : !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
  fir.global @_QM__fortran_builtinsE__builtin_griddim : !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
  fir.global @_QM__fortran_builtinsE__builtin_threadidx : !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
  func.func private @_QMnewPnew_add(i32) attributes {cuf.proc_attr = #cuf.cuda_proc<global>}
  gpu.module @cuda_device_mod {
    gpu.func @_QMoldPold_add(%arg0: i32 {fir.bindc_name = "amount"}) kernel attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
      %0 = fir.address_of(@_QMoldEold_total) : !fir.ref<i32>
      %1 = fir.alloca i32
      fir.store %arg0 to %1 : !fir.ref<i32>
      %2 = fir.load %0 : !fir.ref<i32>
      %3 = fir.load %1 : !fir.ref<i32>
      %4 = arith.addi %2, %3 : i32
      fir.store %4 to %0 : !fir.ref<i32>
      gpu.return
    }
    func.func private @_QMnewPnew_add(i32) attributes {cuf.proc_attr = #cuf.cuda_proc<global>, gpu.kernel}
    fir.global @_QMoldEold_total {data_attr = #cuf.cuda<device>} : i32 {
      %0 = arith.constant 0 : i32
      fir.has_value %0 : i32
    }
  }
  func.func private @dlopen(!fir.ref<i8>, i32) -> i64
  func.func private @dlsym(i64, !fir.ref<i8>) -> i64
  func.func private @dlerror() -> !fir.ref<i8>
  func.func private @strlen(!fir.ref<i8>) -> i64
  func.func private @write(i32, !fir.ref<i8>, i64) -> i64
  func.func private @exit(i32)
  func.func private @pthread_mutex_lock(i64) -> i32
  func.func private @pthread_mutex_unlock(i64) -> i32
  func.func private @__firabi_cuda_say(%arg0: !fir.ref<i8>) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = fir.address_of(@strlen) : (!fir.ref<i8>) -> i64
    %1 = fir.address_of(@write) : (i32, !fir.ref<i8>, i64) -> i64
    %2 = arith.constant 2 : i32
    %3 = fir.call %0(%arg0) : (!fir.ref<i8>) -> i64
    %4 = fir.call %1(%2, %arg0, %3) : (i32, !fir.ref<i8>, i64) -> i64
    return
  }
  func.func private @__firabi_cuda_fail(%arg0: !fir.ref<i8>, %arg1: !fir.ref<i8>) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = fir.address_of(@__firabi_cuda_text_0) : !fir.ref<i8>
    %1 = fir.address_of(@__firabi_cuda_text_1) : !fir.ref<i8>
    %2 = fir.address_of(@__firabi_cuda_text_2) : !fir.ref<i8>
    fir.call @__firabi_cuda_say(%0) : (!fir.ref<i8>) -> ()
    fir.call @__firabi_cuda_say(%arg0) : (!fir.ref<i8>) -> ()
    fir.call @__firabi_cuda_say(%1) : (!fir.ref<i8>) -> ()
    fir.call @__firabi_cuda_say(%arg1) : (!fir.ref<i8>) -> ()
    fir.call @__firabi_cuda_say(%2) : (!fir.ref<i8>) -> ()
    %3 = fir.address_of(@exit) : (i32) -> ()
    %4 = arith.constant 1 : i32
    fir.call %3(%4) : (i32) -> ()
    fir.unreachable
  }
  func.func private @__firabi_cuda_found(%arg0: i64) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = arith.cmpi eq, %arg0, %0 : i64
    cf.cond_br %1, ^bb1, ^bb2
  ^bb1:
    %2 = fir.address_of(@dlerror) : () -> !fir.ref<i8>
    %3 = fir.call %2() : () -> !fir.ref<i8>
    %4 = fir.address_of(@__firabi_cuda_text_3) : !fir.ref<i8>
    fir.call @__firabi_cuda_fail(%4, %3) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    cf.br ^bb2
  ^bb2:
    return %arg0 : i64
  }
  func.func private @__firabi_cuda_entry(%arg0: !fir.ref<i8>) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = fir.address_of(@dlopen) : (!fir.ref<i8>, i32) -> i64
    %1 = fir.address_of(@dlsym) : (i64, !fir.ref<i8>) -> i64
    %2 = fir.address_of(@__firabi_cuda_text_4) : !fir.ref<i8>
    %3 = arith.constant 2 : i32
    %4 = fir.call %0(%2, %3) : (!fir.ref<i8>, i32) -> i64
    %5 = fir.call @__firabi_cuda_found(%4) : (i64) -> i64
    %6 = fir.call %1(%5, %arg0) : (i64, !fir.ref<i8>) -> i64
    %7 = fir.call @__firabi_cuda_found(%6) : (i64) -> i64
    return %7 : i64
  }
  func.func private @__firabi_cuda_check(%arg0: !fir.ref<i8>, %arg1: i32) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i32
    %1 = arith.cmpi ne, %arg1, %0 : i32
    cf.cond_br %1, ^bb1, ^bb2
  ^bb1:
    %2 = fir.address_of(@__firabi_cuda_text_5) : !fir.ref<i8>
    %3 = fir.call @__firabi_cuda_entry(%2) : (!fir.ref<i8>) -> i64
    %4 = fir.convert %3 : (i64) -> ((i32, !fir.ref<i64>) -> i32)
    %5 = fir.alloca i64
    %6 = fir.call %4(%arg1, %5) : (i32, !fir.ref<i64>) -> i32
    %7 = arith.cmpi eq, %6, %0 : i32
    %8 = fir.load %5 : !fir.ref<i64>
    %9 = fir.convert %8 : (i64) -> !fir.ref<i8>
    %10 = fir.address_of(@__firabi_cuda_text_6) : !fir.ref<i8>
    %11 = arith.select %7, %9, %10 : !fir.ref<i8>
    fir.call @__firabi_cuda_fail(%arg0, %11) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    cf.br ^bb2
  ^bb2:
    return
  }
  func.func private @__firabi_cuda_call(%arg0: !fir.ref<i8>, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = fir.call @__firabi_cuda_entry(%arg0) : (!fir.ref<i8>) -> i64
    %1 = fir.convert %0 : (i64) -> ((i64, i64, i64, i64) -> i32)
    %2 = fir.call %1(%arg1, %arg2, %arg3, %arg4) : (i64, i64, i64, i64) -> i32
    fir.call @__firabi_cuda_check(%arg0, %2) : (!fir.ref<i8>, i32) -> ()
    return
  }
  func.func private @__firabi_cuda_ask(%arg0: !fir.ref<i8>, %arg1: i64, %arg2: i64, %arg3: i64) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = fir.alloca i64
    fir.store %0 to %1 : !fir.ref<i64>
    %2 = fir.convert %1 : (!fir.ref<i64>) -> i64
    fir.call @__firabi_cuda_call(%arg0, %2, %arg1, %arg2, %arg3) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    %3 = fir.load %1 : !fir.ref<i64>
    return %3 : i64
  }
  func.func private @__firabi_cuda_begin() attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = fir.address_of(@__firabi_cuda_text_7) : !fir.ref<i8>
    fir.call @__firabi_cuda_call(%1, %0, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    %2 = fir.address_of(@__firabi_cuda_text_8) : !fir.ref<i8>
    %3 = fir.call @__firabi_cuda_ask(%2, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64) -> i64
    %4 = arith.cmpi eq, %3, %0 : i64
    cf.cond_br %4, ^bb1, ^bb2
  ^bb1:
    %5 = fir.address_of(@__firabi_cuda_text_9) : !fir.ref<i8>
    %6 = fir.call @__firabi_cuda_ask(%5, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64) -> i64
    %7 = fir.address_of(@__firabi_cuda_text_10) : !fir.ref<i8>
    %8 = fir.call @__firabi_cuda_ask(%7, %6, %0, %0) : (!fir.ref<i8>, i64, i64, i64) -> i64
    %9 = fir.address_of(@__firabi_cuda_text_11) : !fir.ref<i8>
    fir.call @__firabi_cuda_call(%9, %8, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    cf.br ^bb2
  ^bb2:
    return
  }
  func.func private @__firabi_cuda_open(%arg0: i64) -> (i64, i64) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    fir.call @__firabi_cuda_begin() : () -> ()
    %0 = fir.convert %arg0 : (i64) -> !fir.ref<tuple<i64, i64, i64>>
    %1 = fir.load %0 : !fir.ref<tuple<i64, i64, i64>>
    %2 = fir.extract_value %1, [0 : index] : (tuple<i64, i64, i64>) -> i64
    %3 = fir.extract_value %1, [1 : index] : (tuple<i64, i64, i64>) -> i64
    %4 = fir.extract_value %1, [2 : index] : (tuple<i64, i64, i64>) -> i64
    %5 = arith.constant 0 : i64
    %6 = arith.constant 64 : i64
    %7 = arith.addi %2, %6 : i64
    %8 = fir.convert %7 : (i64) -> !fir.ref<i64>
    %9 = fir.address_of(@pthread_mutex_lock) : (i64) -> i32
    %10 = fir.address_of(@pthread_mutex_unlock) : (i64) -> i32
    %11 = fir.call %9(%2) : (i64) -> i32
    %12 = fir.load %8 : !fir.ref<i64>
    %13 = arith.cmpi eq, %12, %5 : i64
    cf.cond_br %13, ^bb1, ^bb2
  ^bb1:
    %14 = fir.address_of(@__firabi_cuda_text_12) : !fir.ref<i8>
    fir.call @__firabi_cuda_call(%14, %7, %3, %5, %5) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    cf.br ^bb2
  ^bb2:
    %15 = fir.load %8 : !fir.ref<i64>
    %16 = fir.call %10(%2) : (i64) -> i32
    return %15, %4 : i64, i64
  }
  func.func private @__firabi_cuda_address(%arg0: i64) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0:2 = fir.call @__firabi_cuda_open(%arg0) : (i64) -> (i64, i64)
    %1 = arith.constant 0 : i64
    %2 = fir.address_of(@__firabi_cuda_text_13) : !fir.ref<i8>
    %3 = fir.call @__firabi_cuda_ask(%2, %1, %0#0, %0#1) : (!fir.ref<i8>, i64, i64, i64) -> i64
    return %3 : i64
  }
  func.func private @__firabi_cuda_launch(%arg0: i64, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64, %arg6: i64, %arg7: i64, %arg8: i64) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0:2 = fir.call @__firabi_cuda_open(%arg0) : (i64) -> (i64, i64)
    %1 = fir.convert %0#1 : (i64) -> !fir.ref<i8>
    %2 = arith.ori %arg1, %arg2 : i64
    %3 = arith.ori %2, %arg3 : i64
    %4 = arith.ori %3, %arg4 : i64
    %5 = arith.ori %4, %arg5 : i64
    %6 = arith.ori %5, %arg6 : i64
    %7 = arith.ori %6, %arg7 : i64
    %8 = arith.constant 2147483647 : i64
    %9 = arith.cmpi ugt, %7, %8 : i64
    cf.cond_br %9, ^bb1, ^bb2
  ^bb1:
    %10 = fir.address_of(@__firabi_cuda_text_14) : !fir.ref<i8>
    fir.call @__firabi_cuda_fail(%1, %10) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    cf.br ^bb2
  ^bb2:
    %11 = arith.constant 0 : i64
    %12 = fir.address_of(@__firabi_cuda_text_15) : !fir.ref<i8>
    %13 = fir.call @__firabi_cuda_ask(%12, %0#0, %0#1, %11) : (!fir.ref<i8>, i64, i64, i64) -> i64
    %14 = fir.address_of(@__firabi_cuda_text_16) : !fir.ref<i8>
    %15 = fir.call @__firabi_cuda_entry(%14) : (!fir.ref<i8>) -> i64
    %16 = fir.convert %15 : (i64) -> ((i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) -> i32)
    %17 = fir.call %16(%13, %arg1, %arg2, %arg3, %arg4, %arg5, %arg6, %arg7, %11, %arg8, %11) : (i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) -> i32
    fir.call @__firabi_cuda_check(%1, %17) : (!fir.ref<i8>, i32) -> ()
    %18 = fir.address_of(@__firabi_cuda_text_17) : !fir.ref<i8>
    %19 = fir.call @__firabi_cuda_entry(%18) : (!fir.ref<i8>) -> i64
    %20 = fir.convert %19 : (i64) -> (() -> i32)
    %21 = fir.call %20() : () -> i32
    fir.call @__firabi_cuda_check(%1, %21) : (!fir.ref<i8>, i32) -> ()
    return
  }
  func.func private @__firabi_cuda_allocate(%arg0: i64, %arg1: i1 {llvm.zeroext}) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    fir.call @__firabi_cuda_begin() : () -> ()
    %0 = arith.constant 0 : i64
    %1 = arith.constant 1 : i64
    %2 = arith.constant 1 : i64
    %3 = arith.maxsi %arg0, %1 : i64
    %4 = fir.address_of(@__firabi_cuda_text_18) : !fir.ref<i8>
    %5 = fir.address_of(@__firabi_cuda_text_19) : !fir.ref<i8>
    %6 = arith.select %arg1, %5, %4 : !fir.ref<i8>
    %7 = fir.call @__firabi_cuda_ask(%6, %3, %2, %0) : (!fir.ref<i8>, i64, i64, i64) -> i64
    return %7 : i64
  }
  func.func private @__firabi_cuda_free(%arg0: i64) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = arith.cmpi ne, %arg0, %0 : i64
    cf.cond_br %1, ^bb1, ^bb2
  ^bb1:
    fir.call @__firabi_cuda_begin() : () -> ()
    %2 = fir.address_of(@__firabi_cuda_text_20) : !fir.ref<i8>
    fir.call @__firabi_cuda_call(%2, %arg0, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    cf.br ^bb2
  ^bb2:
    return
  }
  func.func private @__firabi_cuda_copy(%arg0: i64, %arg1: i64, %arg2: i64) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = arith.cmpi sgt, %arg2, %0 : i64
    cf.cond_br %1, ^bb1, ^bb2
  ^bb1:
    fir.call @__firabi_cuda_begin() : () -> ()
    %2 = fir.address_of(@__firabi_cuda_text_21) : !fir.ref<i8>
    fir.call @__firabi_cuda_call(%2, %arg0, %arg1, %arg2, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    %3 = fir.address_of(@__firabi_cuda_text_22) : !fir.ref<i8>
    fir.call @__firabi_cuda_call(%3, %0, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    cf.br ^bb2
  ^bb2:
    return
  }
  func.func private @__firabi_cuda_upload(%arg0: i64, %arg1: i64) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = arith.cmpi ne, %arg0, %0 : i64
    cf.cond_br %1, ^bb1, ^bb2
  ^bb1:
    %2 = arith.constant false
    %3 = fir.call @__firabi_cuda_allocate(%arg1, %2) : (i64, i1 {llvm.zeroext}) -> i64
    fir.call @__firabi_cuda_copy(%3, %arg0, %arg1) : (i64, i64, i64) -> ()
    cf.br ^bb3(%3 : i64)
  ^bb2:
    cf.br ^bb3(%0 : i64)
  ^bb3(%arg2: i64):
    return %arg2 : i64
  }
  func.func private @__firabi_cuda_measure(%arg0: !fir.box<!fir.array<*:none>>) -> (index, index) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = fir.box_elesize %arg0 : (!fir.box<!fir.array<*:none>>) -> index
    %3 = fir.box_rank %arg0 : (!fir.box<!fir.array<*:none>>) -> index
    %4 = arith.subi %3, %1 : index
    %5 = arith.subi %4, %0 : index
    %6 = arith.addi %5, %1 : index
    cf.br ^bb1(%0, %2, %2, %6 : index, index, index, index)
  ^bb1(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
    %7 = arith.constant 0 : index
    %8 = arith.cmpi sgt, %arg4, %7 : index
    cf.cond_br %8, ^bb2, ^bb3(%arg2, %arg3 : index, index)
  ^bb2:
    %9:3 = fir.box_dims %arg0, %arg1 : (!fir.box<!fir.array<*:none>>, index) -> (index, index, index)
    %10 = arith.cmpi eq, %arg3, %arg2 : index
    %11 = arith.cmpi eq, %9#2, %arg2 : index
    %12 = arith.andi %10, %11 : i1
    %13 = arith.maxsi %9#1, %0 : index
    %14 = arith.muli %arg2, %13 : index
    %15 = arith.select %12, %14, %arg3 : index
    %16 = arith.addi %arg1, %1 overflow<nsw> : index
    %17 = arith.constant 1 : index
    %18 = arith.subi %arg4, %17 overflow<nsw> : index
    cf.br ^bb1(%16, %14, %15, %18 : index, index, index, index)
  ^bb3(%arg5: index, %arg6: index):
    return %arg5, %arg6 : index, index
  }
  func.func private @__firabi_cuda_locate(%arg0: !fir.box<!fir.array<*:none>>, %arg1: index) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = fir.box_elesize %arg0 : (!fir.box<!fir.array<*:none>>) -> index
    %3 = fir.box_rank %arg0 : (!fir.box<!fir.array<*:none>>) -> index
    %4 = arith.subi %3, %1 : index
    %5 = fir.box_addr %arg0 : (!fir.box<!fir.array<*:none>>) -> !fir.ref<!fir.array<*:none>>
    %6 = fir.convert %5 : (!fir.ref<!fir.array<*:none>>) -> index
    %7 = arith.divsi %arg1, %2 : index
    %8 = arith.subi %4, %0 : index
    %9 = arith.addi %8, %1 : index
    cf.br ^bb1(%0, %6, %7, %9 : index, index, index, index)
  ^bb1(%arg2: index, %arg3: index, %arg4: index, %arg5: index):
    %10 = arith.constant 0 : index
    %11 = arith.cmpi sgt, %arg5, %10 : index
    cf.cond_br %11, ^bb2, ^bb3(%arg3, %arg4 : index, index)
  ^bb2:
    %12:3 = fir.box_dims %arg0, %arg2 : (!fir.box<!fir.array<*:none>>, index) -> (index, index, index)
    %13 = arith.remsi %arg4, %12#1 : index
    %14 = arith.muli %13, %12#2 : index
    %15 = arith.addi %arg3, %14 : index
    %16 = arith.divsi %arg4, %12#1 : index
    %17 = arith.addi %arg2, %1 overflow<nsw> : index
    %18 = arith.constant 1 : index
    %19 = arith.subi %arg5, %18 overflow<nsw> : index
    cf.br ^bb1(%17, %15, %16, %19 : index, index, index, index)
  ^bb3(%arg6: index, %arg7: index):
    %20 = fir.convert %arg6 : (index) -> i64
    return %20 : i64
  }
  func.func private @__firabi_cuda_exchange(%arg0: !fir.box<!fir.array<*:none>>, %arg1: i64, %arg2: i1 {llvm.zeroext}) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : index
    %1:2 = fir.call @__firabi_cuda_measure(%arg0) : (!fir.box<!fir.array<*:none>>) -> (index, index)
    %2 = arith.subi %1#0, %1#1 : index
    %3 = fir.convert %1#1 : (index) -> i64
    %4 = arith.subi %2, %0 : index
    %5 = arith.addi %4, %1#1 : index
    %6 = arith.divsi %5, %1#1 : index
    cf.br ^bb1(%0, %6 : index, index)
  ^bb1(%arg3: index, %arg4: index):
    %7 = arith.constant 0 : index
    %8 = arith.cmpi sgt, %arg4, %7 : index
    cf.cond_br %8, ^bb2, ^bb3
  ^bb2:
    %9 = fir.call @__firabi_cuda_locate(%arg0, %arg3) : (!fir.box<!fir.array<*:none>>, index) -> i64
    %10 = fir.convert %arg3 : (index) -> i64
    %11 = arith.addi %arg1, %10 : i64
    %12 = arith.select %arg2, %9, %11 : i64
    %13 = arith.select %arg2, %11, %9 : i64
    fir.call @__firabi_cuda_copy(%12, %13, %3) : (i64, i64, i64) -> ()
    %14 = arith.addi %arg3, %1#1 overflow<nsw> : index
    %15 = arith.constant 1 : index
    %16 = arith.subi %arg4, %15 overflow<nsw> : index
    cf.br ^bb1(%14, %16 : index, index)
  ^bb3:
    return
  }
  func.func private @__firabi_cuda_transfer(%arg0: !fir.box<!fir.array<*:none>>, %arg1: !fir.box<!fir.array<*:none>>) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : index
    %1 = fir.address_of(@__firabi_cuda_text_23) : !fir.ref<i8>
    %2:2 = fir.call @__firabi_cuda_measure(%arg0) : (!fir.box<!fir.array<*:none>>) -> (index, index)
    %3:2 = fir.call @__firabi_cuda_measure(%arg1) : (!fir.box<!fir.array<*:none>>) -> (index, index)
    %4 = fir.box_rank %arg1 : (!fir.box<!fir.array<*:none>>) -> index
    %5 = arith.cmpi ne, %4, %0 : index
    %6 = arith.cmpi ne, %3#0, %2#0 : index
    %7 = arith.andi %5, %6 : i1
    cf.cond_br %7, ^bb1, ^bb2
  ^bb1:
    %8 = fir.address_of(@__firabi_cuda_text_24) : !fir.ref<i8>
    fir.call @__firabi_cuda_fail(%1, %8) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    cf.br ^bb2
  ^bb2:
    %9 = arith.cmpi eq, %2#0, %0 : index
    cf.cond_br %9, ^bb11, ^bb3
  ^bb3:
    %10 = fir.convert %2#0 : (index) -> i64
    %11 = fir.call @__firabi_cuda_locate(%arg0, %0) : (!fir.box<!fir.array<*:none>>, index) -> i64
    %12 = fir.call @__firabi_cuda_locate(%arg1, %0) : (!fir.box<!fir.array<*:none>>, index) -> i64
    %13 = arith.subi %11, %12 : i64
    %14 = math.absi %13 : i64
    %15 = arith.cmpi uge, %14, %10 : i64
    %16 = arith.minsi %2#1, %3#1 : index
    %17 = arith.cmpi eq, %16, %2#0 : index
    %18 = arith.andi %15, %17 : i1
    cf.cond_br %18, ^bb4, ^bb5
  ^bb4:
    fir.call @__firabi_cuda_copy(%11, %12, %10) : (i64, i64, i64) -> ()
    cf.br ^bb11
  ^bb5:
    %19 = arith.constant 0 : i64
    %20 = fir.convert %2#0 : (index) -> i64
    %21 = arith.maxsi %20, %19 : i64
    %22 = arith.constant 1 : i64
    %23 = arith.maxsi %21, %22 : i64
    %24 = fir.zero_bits !fir.ref<i8>
    %25 = arith.constant 0 : index
    %26 = fir.address_of(@firabi.text.38252e7be3d319f8) : !fir.ref<!fir.char<1,33>>
    %27 = fir.convert %26 : (!fir.ref<!fir.char<1,33>>) -> !fir.ref<i8>
    %28 = fir.convert %25 : (index) -> i64
    %29 = fir.call @firabi_allocate(%23, %27, %24, %28) : (i64, !fir.ref<i8>, !fir.ref<i8>, i64) -> !fir.ref<i8>
    %30 = fir.convert %29 : (!fir.ref<i8>) -> !fir.heap<!fir.array<?xi8>>
    %31 = fir.convert %30 : (!fir.heap<!fir.array<?xi8>>) -> i64
    %32 = arith.constant 0 : i64
    %33 = arith.cmpi eq, %31, %32 : i64
    cf.cond_br %33, ^bb6, ^bb7
  ^bb6:
    %34 = fir.address_of(@__firabi_cuda_text_25) : !fir.ref<i8>
    fir.call @__firabi_cuda_fail(%1, %34) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    cf.br ^bb7
  ^bb7:
    %35 = arith.constant false
    %36 = arith.constant true
    fir.call @__firabi_cuda_exchange(%arg1, %31, %35) : (!fir.box<!fir.array<*:none>>, i64, i1 {llvm.zeroext}) -> ()
    %37 = arith.subi %2#0, %3#0 : index
    %38 = fir.convert %30 : (!fir.heap<!fir.array<?xi8>>) -> !llvm.ptr
    %39 = fir.convert %3#0 : (index) -> i64
    %40 = arith.subi %37, %3#0 : index
    %41 = arith.addi %40, %3#0 : index
    %42 = arith.divsi %41, %3#0 : index
    cf.br ^bb8(%3#0, %42 : index, index)
  ^bb8(%arg2: index, %arg3: index):
    %43 = arith.constant 0 : index
    %44 = arith.cmpi sgt, %arg3, %43 : index
    cf.cond_br %44, ^bb9, ^bb10
  ^bb9:
    %45 = fir.coordinate_of %30, %arg2 : (!fir.heap<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %46 = fir.convert %45 : (!fir.ref<i8>) -> !llvm.ptr
    "llvm.intr.memcpy"(%46, %38, %39) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %47 = arith.addi %arg2, %3#0 overflow<nsw> : index
    %48 = arith.constant 1 : index
    %49 = arith.subi %arg3, %48 overflow<nsw> : index
    cf.br ^bb8(%47, %49 : index, index)
  ^bb10:
    fir.call @__firabi_cuda_exchange(%arg0, %31, %36) : (!fir.box<!fir.array<*:none>>, i64, i1 {llvm.zeroext}) -> ()
    %50 = fir.convert %30 : (!fir.heap<!fir.array<?xi8>>) -> !fir.ref<i8>
    fir.call @free(%50) : (!fir.ref<i8>) -> ()
    cf.br ^bb11
  ^bb11:
    return
  }
  fir.global internal @__firabi_cuda_text_0("GPU error: \00") constant : !fir.char<1,12>
  fir.global internal @__firabi_cuda_text_1(": \00") constant : !fir.char<1,3>
  fir.global internal @__firabi_cuda_text_2("\0A\00") constant : !fir.char<1,2>
  fir.global internal @__firabi_cuda_text_3("cannot load the CUDA driver\00") constant : !fir.char<1,28>
  fir.global internal @__firabi_cuda_text_4("libcuda.so.1\00") constant : !fir.char<1,13>
  fir.global internal @__firabi_cuda_text_5("cuGetErrorString\00") constant : !fir.char<1,17>
  fir.global internal @__firabi_cuda_text_6("an error that the driver cannot describe\00") constant : !fir.char<1,41>
  fir.global internal @__firabi_cuda_text_7("cuInit\00") constant : !fir.char<1,7>
  fir.global internal @__firabi_cuda_text_8("cuCtxGetCurrent\00") constant : !fir.char<1,16>
  fir.global internal @__firabi_cuda_text_9("cuDeviceGet\00") constant : !fir.char<1,12>
  fir.global internal @__firabi_cuda_text_10("cuDevicePrimaryCtxRetain\00") constant : !fir.char<1,25>
  fir.global internal @__firabi_cuda_text_11("cuCtxSetCurrent\00") constant : !fir.char<1,16>
  fir.global internal @__firabi_cuda_text_12("cuModuleLoadData\00") constant : !fir.char<1,17>
  fir.global internal @__firabi_cuda_text_13("cuModuleGetGlobal_v2\00") constant : !fir.char<1,21>
  fir.global internal @__firabi_cuda_text_14("a size of its launch is negative or too large\00") constant : !fir.char<1,46>
  fir.global internal @__firabi_cuda_text_15("cuModuleGetFunction\00") constant : !fir.char<1,20>
  fir.global internal @__firabi_cuda_text_16("cuLaunchKernel\00") constant : !fir.char<1,15>
  fir.global internal @__firabi_cuda_text_17("cuCtxSynchronize\00") constant : !fir.char<1,17>
  fir.global internal @__firabi_cuda_text_18("cuMemAlloc_v2\00") constant : !fir.char<1,14>
  fir.global internal @__firabi_cuda_text_19("cuMemAllocManaged\00") constant : !fir.char<1,18>
  fir.global internal @__firabi_cuda_text_20("cuMemFree_v2\00") constant : !fir.char<1,13>
  fir.global internal @__firabi_cuda_text_21("cuMemcpy\00") constant : !fir.char<1,9>
  fir.global internal @__firabi_cuda_text_22("cuCtxSynchronize\00") constant : !fir.char<1,17>
  fir.global internal @__firabi_cuda_text_23("an assignment to or from the device\00") constant : !fir.char<1,36>
  fir.global internal @__firabi_cuda_text_24("the two sides differ in size\00") constant : !fir.char<1,29>
  fir.global internal @__firabi_cuda_text_25("the host is out of memory\00") constant : !fir.char<1,26>
  fir.global internal @firabi.text.38252e7be3d319f8 constant : !fir.char<1,33> {
    %0 = fir.string_lit "ALLOCATE found too little memory\00"(33) : !fir.char<1,33>
    fir.has_value %0 : !fir.char<1,33>
  }
  func.func private @firabi_allocate(i64, !fir.ref<i8>, !fir.ref<i8>, i64) -> !fir.ref<i8> attributes {fir.runtime}
  func.func private @free(!fir.ref<i8>) attributes {fir.runtime}
  fir.global @__firabi_device__QMoldPold_add constant : tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>> {
    %0 = fir.address_of(@__firabi_state_cuda_device_mod) : !fir.ref<i8>
    %1 = fir.address_of(@__firabi_image_cuda_device_mod) : !fir.ref<i8>
    %2 = fir.address_of(@__firabi_device__QMoldPold_add.name) : !fir.ref<i8>
    %3 = fir.undefined tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    %4 = fir.insert_value %3, %0, [0 : index] : (tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>, !fir.ref<i8>) -> tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    %5 = fir.insert_value %4, %1, [1 : index] : (tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>, !fir.ref<i8>) -> tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    %6 = fir.insert_value %5, %2, [2 : index] : (tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>, !fir.ref<i8>) -> tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    fir.has_value %6 : tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
  }
  fir.global internal @__firabi_device__QMoldPold_add.name("_QMoldPold_add\00") constant : !fir.char<1,15>
  fir.global @__firabi_device__QMoldEold_total constant : tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>> {
    %0 = fir.address_of(@__firabi_state_cuda_device_mod) : !fir.ref<i8>
    %1 = fir.address_of(@__firabi_image_cuda_device_mod) : !fir.ref<i8>
    %2 = fir.address_of(@__firabi_device__QMoldEold_total.name) : !fir.ref<i8>
    %3 = fir.undefined tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    %4 = fir.insert_value %3, %0, [0 : index] : (tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>, !fir.ref<i8>) -> tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    %5 = fir.insert_value %4, %1, [1 : index] : (tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>, !fir.ref<i8>) -> tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    %6 = fir.insert_value %5, %2, [2 : index] : (tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>, !fir.ref<i8>) -> tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
    fir.has_value %6 : tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
  }
  fir.global internal @__firabi_device__QMoldEold_total.name("_QMoldEold_total\00") constant : !fir.char<1,17>
  fir.global internal @__firabi_state_cuda_device_mod : !fir.array<9xi64>
  fir.global internal @__firabi_image_cuda_device_mod("\00") {firabi.image_of = @cuda_device_mod} constant : !fir.char<1>
  fir.global @__firabi_device__QMnewPnew_add : tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
}
