module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>, fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = "", firabi.passes = ["gpu-memory"], gpu.container_module, llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.ident = "Debian flang version 22.1.8", llvm.target_triple = "x86_64-pc-linux-gnu"} {
  fir.global @_QMoldEold_total {data_attr = #cuf.cuda<device>} : i32 {
    %0 = arith.constant 0 : i32
    fir.has_value %0 : i32
  }
  func.func private @_QMoldPold_add(i32 {fir.bindc_name = "amount"}) attributes {cuf.proc_attr = #cuf.cuda_proc<global>}
  func.func @_QMoldPadd_to_both() {
    %0 = arith.constant 2 : i32
    %1 = arith.constant 1 : i32
    %2 = fir.dummy_scope : !fir.dscope
    %3 = fir.address_of(@_QMnewEnew_total) : !fir.ref<i32>
    %4 = fir.declare %3 {data_attr = #cuf.cuda<device>, uniq_name = "_QMnewEnew_total"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %5 = fir.address_of(@_QMoldEold_total) : !fir.ref<i32>
    %6 = fir.declare %5 {data_attr = #cuf.cuda<device>, uniq_name = "_QMoldEold_total"} : (!fir.ref<i32>) -> !fir.ref<i32>
    gpu.launch_func @cuda_device_mod::@_QMoldPold_add blocks in (%1, %1, %1) threads in (%1, %1, %1) : i32 args(%1 : i32) {firabi.runtime = [@__firabi_cuda_launch, @__firabi_cuda_upload, @__firabi_cuda_free]}
    gpu.launch_func @cuda_device_mod::@_QMnewPnew_add blocks in (%1, %1, %1) threads in (%1, %1, %1) : i32 args(%0 : i32) {firabi.runtime = [@__firabi_cuda_launch, @__firabi_cuda_upload, @__firabi_cuda_free]}
    fir.call @_QMoldPdouble_old_total() fastmath<contract> : () -> ()
    return
  }
  func.func @_QMoldPdouble_old_total() {
    %0 = fir.alloca i32 {bindc_name = ".cuf_host_tmp"}
    %1 = arith.constant 2 : i32
    %2 = fir.dummy_scope : !fir.dscope
    %3 = fir.address_of(@_QMnewEnew_total) : !fir.ref<i32>
    %4 = fir.declare %3 {data_attr = #cuf.cuda<device>, uniq_name = "_QMnewEnew_total"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %5 = fir.address_of(@__firabi_device__QMoldEold_total) : !fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>
    %6 = fir.convert %5 : (!fir.ref<tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>>) -> i64
    %7 = fir.call @__firabi_cuda_address(%6) : (i64) -> i64
    %8 = fir.convert %7 : (i64) -> !fir.ref<i8>
    %9 = fir.convert %8 : (!fir.ref<i8>) -> !fir.ref<i32>
    %10 = fir.declare %9 {data_attr = #cuf.cuda<device>, uniq_name = "_QMoldEold_total"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %11 = fir.alloca i32 {bindc_name = "total", uniq_name = "_QMoldFdouble_old_totalEtotal"}
    %12 = fir.declare %11 {uniq_name = "_QMoldFdouble_old_totalEtotal"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %13 = fir.convert %12 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %14 = fir.embox %13 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %15 = fir.convert %10 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %16 = fir.embox %15 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %17 = fir.convert %14 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    %18 = fir.convert %16 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    fir.call @__firabi_cuda_transfer(%17, %18) : (!fir.box<!fir.array<*:none>>, !fir.box<!fir.array<*:none>>) -> ()
    %19 = fir.load %12 : !fir.ref<i32>
    %20 = arith.muli %19, %1 : i32
    fir.store %20 to %0 : !fir.ref<i32>
    %21 = arith.constant false
    %22 = fir.convert %10 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %23 = fir.embox %22 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %24 = fir.convert %0 : (!fir.ref<i32>) -> !fir.ref<!fir.char<1,4>>
    %25 = fir.embox %24 : (!fir.ref<!fir.char<1,4>>) -> !fir.box<!fir.char<1,4>>
    %26 = fir.convert %23 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    %27 = fir.convert %25 : (!fir.box<!fir.char<1,4>>) -> !fir.box<!fir.array<*:none>>
    fir.call @__firabi_cuda_transfer(%26, %27) : (!fir.box<!fir.array<*:none>>, !fir.box<!fir.array<*:none>>) -> ()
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
      %2 = arith.constant 0 : i32
      %3 = gpu.block_dim x
      %4 = gpu.block_dim y
      %5 = gpu.block_dim z
      %6 = fir.convert %3 : (index) -> i32
      %7 = arith.addi %6, %2 : i32
      %8 = fir.convert %4 : (index) -> i32
      %9 = arith.addi %8, %2 : i32
      %10 = fir.convert %5 : (index) -> i32
      %11 = arith.addi %10, %2 : i32
      %12 = fir.undefined !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %13 = fir.insert_value %12, %7, [0 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %14 = fir.insert_value %13, %9, [1 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %15 = fir.insert_value %14, %11, [2 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %16 = fir.alloca !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      fir.store %15 to %16 : !fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>
      %17 = arith.constant 1 : i32
      %18 = gpu.block_id x
      %19 = gpu.block_id y
      %20 = gpu.block_id z
      %21 = fir.convert %18 : (index) -> i32
      %22 = arith.addi %21, %17 : i32
      %23 = fir.convert %19 : (index) -> i32
      %24 = arith.addi %23, %17 : i32
      %25 = fir.convert %20 : (index) -> i32
      %26 = arith.addi %25, %17 : i32
      %27 = fir.undefined !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %28 = fir.insert_value %27, %22, [0 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %29 = fir.insert_value %28, %24, [1 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %30 = fir.insert_value %29, %26, [2 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %31 = fir.alloca !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      fir.store %30 to %31 : !fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>
      %32 = arith.constant 0 : i32
      %33 = gpu.grid_dim x
      %34 = gpu.grid_dim y
      %35 = gpu.grid_dim z
      %36 = fir.convert %33 : (index) -> i32
      %37 = arith.addi %36, %32 : i32
      %38 = fir.convert %34 : (index) -> i32
      %39 = arith.addi %38, %32 : i32
      %40 = fir.convert %35 : (index) -> i32
      %41 = arith.addi %40, %32 : i32
      %42 = fir.undefined !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %43 = fir.insert_value %42, %37, [0 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %44 = fir.insert_value %43, %39, [1 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %45 = fir.insert_value %44, %41, [2 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %46 = fir.alloca !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      fir.store %45 to %46 : !fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>
      %47 = arith.constant 1 : i32
      %48 = gpu.thread_id x
      %49 = gpu.thread_id y
      %50 = gpu.thread_id z
      %51 = fir.convert %48 : (index) -> i32
      %52 = arith.addi %51, %47 : i32
      %53 = fir.convert %49 : (index) -> i32
      %54 = arith.addi %53, %47 : i32
      %55 = fir.convert %50 : (index) -> i32
      %56 = arith.addi %55, %47 : i32
      %57 = fir.undefined !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %58 = fir.insert_value %57, %52, [0 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %59 = fir.insert_value %58, %54, [1 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %60 = fir.insert_value %59, %56, [2 : index] : (!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>, i32) -> !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      %61 = fir.alloca !fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>
      fir.store %60 to %61 : !fir.ref<!fir.type<_QM__fortran_builtinsT__builtin_dim3{x:i32,y:i32,z:i32}>>
      %62 = fir.load %0 : !fir.ref<i32>
      %63 = fir.load %1 : !fir.ref<i32>
      %64 = arith.addi %62, %63 : i32
      fir.store %64 to %0 : !fir.ref<i32>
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
    fir.if %1 {
      %2 = fir.address_of(@dlerror) : () -> !fir.ref<i8>
      %3 = fir.call %2() : () -> !fir.ref<i8>
      %4 = fir.address_of(@__firabi_cuda_text_3) : !fir.ref<i8>
      fir.call @__firabi_cuda_fail(%4, %3) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    }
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
    fir.if %1 {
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
    }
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
    fir.if %4 {
      %5 = fir.address_of(@__firabi_cuda_text_9) : !fir.ref<i8>
      %6 = fir.call @__firabi_cuda_ask(%5, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64) -> i64
      %7 = fir.address_of(@__firabi_cuda_text_10) : !fir.ref<i8>
      %8 = fir.call @__firabi_cuda_ask(%7, %6, %0, %0) : (!fir.ref<i8>, i64, i64, i64) -> i64
      %9 = fir.address_of(@__firabi_cuda_text_11) : !fir.ref<i8>
      fir.call @__firabi_cuda_call(%9, %8, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    }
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
    fir.if %13 {
      %14 = fir.address_of(@__firabi_cuda_text_12) : !fir.ref<i8>
      fir.call @__firabi_cuda_call(%14, %7, %3, %5, %5) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    }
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
    fir.if %9 {
      %10 = fir.address_of(@__firabi_cuda_text_14) : !fir.ref<i8>
      fir.call @__firabi_cuda_fail(%1, %10) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    }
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
  func.func private @__firabi_cuda_allocate(%arg0: i64, %arg1: i1) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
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
    fir.if %1 {
      fir.call @__firabi_cuda_begin() : () -> ()
      %2 = fir.address_of(@__firabi_cuda_text_20) : !fir.ref<i8>
      fir.call @__firabi_cuda_call(%2, %arg0, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    }
    return
  }
  func.func private @__firabi_cuda_copy(%arg0: i64, %arg1: i64, %arg2: i64) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = arith.cmpi sgt, %arg2, %0 : i64
    fir.if %1 {
      fir.call @__firabi_cuda_begin() : () -> ()
      %2 = fir.address_of(@__firabi_cuda_text_21) : !fir.ref<i8>
      fir.call @__firabi_cuda_call(%2, %arg0, %arg1, %arg2, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
      %3 = fir.address_of(@__firabi_cuda_text_22) : !fir.ref<i8>
      fir.call @__firabi_cuda_call(%3, %0, %0, %0, %0) : (!fir.ref<i8>, i64, i64, i64, i64) -> ()
    }
    return
  }
  func.func private @__firabi_cuda_upload(%arg0: i64, %arg1: i64) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : i64
    %1 = arith.cmpi ne, %arg0, %0 : i64
    %2 = fir.if %1 -> (i64) {
      %3 = arith.constant false
      %4 = fir.call @__firabi_cuda_allocate(%arg1, %3) : (i64, i1) -> i64
      fir.call @__firabi_cuda_copy(%4, %arg0, %arg1) : (i64, i64, i64) -> ()
      fir.result %4 : i64
    } else {
      fir.result %0 : i64
    }
    return %2 : i64
  }
  func.func private @__firabi_cuda_measure(%arg0: !fir.box<!fir.array<*:none>>) -> (index, index) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = fir.box_elesize %arg0 : (!fir.box<!fir.array<*:none>>) -> index
    %3 = fir.box_rank %arg0 : (!fir.box<!fir.array<*:none>>) -> index
    %4 = arith.subi %3, %1 : index
    %5:2 = fir.do_loop %arg1 = %0 to %4 step %1 iter_args(%arg2 = %2, %arg3 = %2) -> (index, index) {
      %6:3 = fir.box_dims %arg0, %arg1 : (!fir.box<!fir.array<*:none>>, index) -> (index, index, index)
      %7 = arith.cmpi eq, %arg3, %arg2 : index
      %8 = arith.cmpi eq, %6#2, %arg2 : index
      %9 = arith.andi %7, %8 : i1
      %10 = arith.maxsi %6#1, %0 : index
      %11 = arith.muli %arg2, %10 : index
      %12 = arith.select %9, %11, %arg3 : index
      fir.result %11, %12 : index, index
    }
    return %5#0, %5#1 : index, index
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
    %8:2 = fir.do_loop %arg2 = %0 to %4 step %1 iter_args(%arg3 = %6, %arg4 = %7) -> (index, index) {
      %9:3 = fir.box_dims %arg0, %arg2 : (!fir.box<!fir.array<*:none>>, index) -> (index, index, index)
      %10 = arith.remsi %arg4, %9#1 : index
      %11 = arith.muli %10, %9#2 : index
      %12 = arith.addi %arg3, %11 : index
      %13 = arith.divsi %arg4, %9#1 : index
      fir.result %12, %13 : index, index
    }
    %14 = fir.convert %8#0 : (index) -> i64
    return %14 : i64
  }
  func.func private @__firabi_cuda_exchange(%arg0: !fir.box<!fir.array<*:none>>, %arg1: i64, %arg2: i1) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline} {
    %0 = arith.constant 0 : index
    %1:2 = fir.call @__firabi_cuda_measure(%arg0) : (!fir.box<!fir.array<*:none>>) -> (index, index)
    %2 = arith.subi %1#0, %1#1 : index
    %3 = fir.convert %1#1 : (index) -> i64
    fir.do_loop %arg3 = %0 to %2 step %1#1 {
      %4 = fir.call @__firabi_cuda_locate(%arg0, %arg3) : (!fir.box<!fir.array<*:none>>, index) -> i64
      %5 = fir.convert %arg3 : (index) -> i64
      %6 = arith.addi %arg1, %5 : i64
      %7 = arith.select %arg2, %4, %6 : i64
      %8 = arith.select %arg2, %6, %4 : i64
      fir.call @__firabi_cuda_copy(%7, %8, %3) : (i64, i64, i64) -> ()
    }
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
    fir.if %7 {
      %8 = fir.address_of(@__firabi_cuda_text_24) : !fir.ref<i8>
      fir.call @__firabi_cuda_fail(%1, %8) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    }
    %9 = arith.cmpi eq, %2#0, %0 : index
    cf.cond_br %9, ^bb4, ^bb1
  ^bb1:
    %10 = fir.convert %2#0 : (index) -> i64
    %11 = fir.call @__firabi_cuda_locate(%arg0, %0) : (!fir.box<!fir.array<*:none>>, index) -> i64
    %12 = fir.call @__firabi_cuda_locate(%arg1, %0) : (!fir.box<!fir.array<*:none>>, index) -> i64
    %13 = arith.subi %11, %12 : i64
    %14 = math.absi %13 : i64
    %15 = arith.cmpi uge, %14, %10 : i64
    %16 = arith.minsi %2#1, %3#1 : index
    %17 = arith.cmpi eq, %16, %2#0 : index
    %18 = arith.andi %15, %17 : i1
    cf.cond_br %18, ^bb2, ^bb3
  ^bb2:
    fir.call @__firabi_cuda_copy(%11, %12, %10) : (i64, i64, i64) -> ()
    cf.br ^bb4
  ^bb3:
    %19 = fir.allocmem !fir.array<?xi8>, %2#0 {fir.must_be_heap = true}
    %20 = fir.convert %19 : (!fir.heap<!fir.array<?xi8>>) -> i64
    %21 = arith.constant 0 : i64
    %22 = arith.cmpi eq, %20, %21 : i64
    fir.if %22 {
      %23 = fir.address_of(@__firabi_cuda_text_25) : !fir.ref<i8>
      fir.call @__firabi_cuda_fail(%1, %23) : (!fir.ref<i8>, !fir.ref<i8>) -> ()
    }
    %24 = arith.constant false
    %25 = arith.constant true
    fir.call @__firabi_cuda_exchange(%arg1, %20, %24) : (!fir.box<!fir.array<*:none>>, i64, i1) -> ()
    %26 = arith.subi %2#0, %3#0 : index
    %27 = fir.convert %19 : (!fir.heap<!fir.array<?xi8>>) -> !llvm.ptr
    %28 = fir.convert %3#0 : (index) -> i64
    fir.do_loop %arg2 = %3#0 to %26 step %3#0 {
      %29 = fir.coordinate_of %19, %arg2 : (!fir.heap<!fir.array<?xi8>>, index) -> !fir.ref<i8>
      %30 = fir.convert %29 : (!fir.ref<i8>) -> !llvm.ptr
      "llvm.intr.memcpy"(%30, %27, %28) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    }
    fir.call @__firabi_cuda_exchange(%arg0, %20, %25) : (!fir.box<!fir.array<*:none>>, i64, i1) -> ()
    fir.freemem %19 : !fir.heap<!fir.array<?xi8>>
    cf.br ^bb4
  ^bb4:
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
  fir.global @__firabi_device__QMoldEold_total : tuple<!fir.ref<i8>, !fir.ref<i8>, !fir.ref<i8>>
}
