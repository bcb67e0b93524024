// What a host object needs to reach the CUDA driver, which it loads at run time. Each object gets
// its own copy, compiled with the rest of it. Every failure stops the program with a message.
//
// Addresses and the driver's handles are i64s. `@"=text"` stands for that text as a C string.

!text = !fir.ref<i8>
!word = !fir.ref<i64>
!data = !fir.box<!fir.array<*:none>>

// These are called through their addresses, since the program may declare them in its own way.
func.func private @dlopen(!text, i32) -> i64
func.func private @dlsym(i64, !text) -> i64
func.func private @dlerror() -> !text
func.func private @strlen(!text) -> i64
func.func private @write(i32, !text, i64) -> i64
func.func private @exit(i32)
func.func private @pthread_mutex_lock(i64) -> i32
func.func private @pthread_mutex_unlock(i64) -> i32

func.func private @__firabi_cuda_say(%text: !text) {
  %strlen = fir.address_of(@strlen) : (!text) -> i64
  %write = fir.address_of(@write) : (i32, !text, i64) -> i64
  %stderr = arith.constant 2 : i32
  %length = fir.call %strlen(%text) : (!text) -> i64
  %written = fir.call %write(%stderr, %text, %length) : (i32, !text, i64) -> i64
  return
}

func.func private @__firabi_cuda_fail(%what: !text, %why: !text) {
  %start = fir.address_of(@"=GPU error: ") : !text
  %middle = fir.address_of(@"=: ") : !text
  %end = fir.address_of(@"=\0A") : !text
  fir.call @__firabi_cuda_say(%start) : (!text) -> ()
  fir.call @__firabi_cuda_say(%what) : (!text) -> ()
  fir.call @__firabi_cuda_say(%middle) : (!text) -> ()
  fir.call @__firabi_cuda_say(%why) : (!text) -> ()
  fir.call @__firabi_cuda_say(%end) : (!text) -> ()
  %exit = fir.address_of(@exit) : (i32) -> ()
  %status = arith.constant 1 : i32
  fir.call %exit(%status) : (i32) -> ()
  fir.unreachable
}

// Passes on what dlopen or dlsym gave, unless it is null.
func.func private @__firabi_cuda_found(%address: i64) -> i64 {
  %null = arith.constant 0 : i64
  %is_missing = arith.cmpi eq, %address, %null : i64
  fir.if %is_missing {
    %dlerror = fir.address_of(@dlerror) : () -> !text
    %why = fir.call %dlerror() : () -> !text
    %what = fir.address_of(@"=cannot load the CUDA driver") : !text
    fir.call @__firabi_cuda_fail(%what, %why) : (!text, !text) -> ()
  }
  return %address : i64
}

func.func private @__firabi_cuda_entry(%name: !text) -> i64 {
  %dlopen = fir.address_of(@dlopen) : (!text, i32) -> i64
  %dlsym = fir.address_of(@dlsym) : (i64, !text) -> i64
  %file = fir.address_of(@"=libcuda.so.1") : !text
  %rtld_now = arith.constant 2 : i32
  %opened = fir.call %dlopen(%file, %rtld_now) : (!text, i32) -> i64
  %driver = fir.call @__firabi_cuda_found(%opened) : (i64) -> i64
  %symbol = fir.call %dlsym(%driver, %name) : (i64, !text) -> i64
  %entry = fir.call @__firabi_cuda_found(%symbol) : (i64) -> i64
  return %entry : i64
}

func.func private @__firabi_cuda_check(%what: !text, %status: i32) {
  %success = arith.constant 0 : i32
  %has_failed = arith.cmpi ne, %status, %success : i32
  fir.if %has_failed {
    %name = fir.address_of(@"=cuGetErrorString") : !text
    %entry = fir.call @__firabi_cuda_entry(%name) : (!text) -> i64
    %describe = fir.convert %entry : (i64) -> ((i32, !word) -> i32)
    %slot = fir.alloca i64
    %outcome = fir.call %describe(%status, %slot) : (i32, !word) -> i32
    %is_known = arith.cmpi eq, %outcome, %success : i32
    %address = fir.load %slot : !word
    %known = fir.convert %address : (i64) -> !text
    %unknown = fir.address_of(@"=an error that the driver cannot describe") : !text
    %why = arith.select %is_known, %known, %unknown : !text
    fir.call @__firabi_cuda_fail(%what, %why) : (!text, !text) -> ()
  }
  return
}

// Calls a function of up to four integers or addresses. Each has a register of its own on every
// supported host, so the spare ones do no harm.
func.func private @__firabi_cuda_call(%name: !text, %a: i64, %b: i64, %c: i64, %d: i64) {
  %entry = fir.call @__firabi_cuda_entry(%name) : (!text) -> i64
  %function = fir.convert %entry : (i64) -> ((i64, i64, i64, i64) -> i32)
  %status = fir.call %function(%a, %b, %c, %d) : (i64, i64, i64, i64) -> i32
  fir.call @__firabi_cuda_check(%name, %status) : (!text, i32) -> ()
  return
}

// Calls a function that answers through its first parameter.
func.func private @__firabi_cuda_ask(%name: !text, %b: i64, %c: i64, %d: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %slot = fir.alloca i64
  fir.store %zero to %slot : !word
  %a = fir.convert %slot : (!word) -> i64
  fir.call @__firabi_cuda_call(%name, %a, %b, %c, %d) : (!text, i64, i64, i64, i64) -> ()
  %answer = fir.load %slot : !word
  return %answer : i64
}

// A thread that has no context gets the first device's primary one, which CUDA C uses too.
func.func private @__firabi_cuda_begin() {
  %0 = arith.constant 0 : i64
  %init = fir.address_of(@"=cuInit") : !text
  fir.call @__firabi_cuda_call(%init, %0, %0, %0, %0) : (!text, i64, i64, i64, i64) -> ()
  %get_current = fir.address_of(@"=cuCtxGetCurrent") : !text
  %current = fir.call @__firabi_cuda_ask(%get_current, %0, %0, %0) : (!text, i64, i64, i64) -> i64
  %has_none = arith.cmpi eq, %current, %0 : i64
  fir.if %has_none {
    %get_device = fir.address_of(@"=cuDeviceGet") : !text
    %device = fir.call @__firabi_cuda_ask(%get_device, %0, %0, %0) : (!text, i64, i64, i64) -> i64
    %retain = fir.address_of(@"=cuDevicePrimaryCtxRetain") : !text
    %context = fir.call @__firabi_cuda_ask(%retain, %device, %0, %0) : (!text, i64, i64, i64) -> i64
    %set_current = fir.address_of(@"=cuCtxSetCurrent") : !text
    fir.call @__firabi_cuda_call(%set_current, %context, %0, %0, %0) : (!text, i64, i64, i64, i64) -> ()
  }
  return
}

// The CUmodule that a handle leads to, loaded on first use, and the handle's name.
func.func private @__firabi_cuda_open(%handle: i64) -> (i64, i64) {
  fir.call @__firabi_cuda_begin() : () -> ()
  %at = fir.convert %handle : (i64) -> !fir.ref<tuple<i64, i64, i64>>
  %fields = fir.load %at : !fir.ref<tuple<i64, i64, i64>>
  %state = fir.extract_value %fields, [0 : index] : (tuple<i64, i64, i64>) -> i64
  %image = fir.extract_value %fields, [1 : index] : (tuple<i64, i64, i64>) -> i64
  %name = fir.extract_value %fields, [2 : index] : (tuple<i64, i64, i64>) -> i64
  %0 = arith.constant 0 : i64
  %room_for_lock = arith.constant 64 : i64
  %after_lock = arith.addi %state, %room_for_lock : i64
  %slot = fir.convert %after_lock : (i64) -> !word
  %lock = fir.address_of(@pthread_mutex_lock) : (i64) -> i32
  %unlock = fir.address_of(@pthread_mutex_unlock) : (i64) -> i32

  %locked = fir.call %lock(%state) : (i64) -> i32
  %before = fir.load %slot : !word
  %is_new = arith.cmpi eq, %before, %0 : i64
  fir.if %is_new {
    %load = fir.address_of(@"=cuModuleLoadData") : !text
    fir.call @__firabi_cuda_call(%load, %after_lock, %image, %0, %0) : (!text, i64, i64, i64, i64) -> ()
  }
  %module = fir.load %slot : !word
  %unlocked = fir.call %unlock(%state) : (i64) -> i32
  return %module, %name : i64, i64
}

func.func private @__firabi_cuda_address(%variable: i64) -> i64 {
  %module, %name = fir.call @__firabi_cuda_open(%variable) : (i64) -> (i64, i64)
  %null = arith.constant 0 : i64
  %get = fir.address_of(@"=cuModuleGetGlobal_v2") : !text
  %address = fir.call @__firabi_cuda_ask(%get, %null, %module, %name) : (!text, i64, i64, i64) -> i64
  return %address : i64
}

// Runs a kernel to its end, so that a fault in it is reported here, under its name.
func.func private @__firabi_cuda_launch(%kernel: i64, %gx: i64, %gy: i64, %gz: i64,
                                        %bx: i64, %by: i64, %bz: i64, %shared: i64, %parameters: i64) {
  %module, %name = fir.call @__firabi_cuda_open(%kernel) : (i64) -> (i64, i64)
  %what = fir.convert %name : (i64) -> !text

  // The driver takes each size in 32 bits.
  %1 = arith.ori %gx, %gy : i64
  %2 = arith.ori %1, %gz : i64
  %3 = arith.ori %2, %bx : i64
  %4 = arith.ori %3, %by : i64
  %5 = arith.ori %4, %bz : i64
  %all = arith.ori %5, %shared : i64
  %largest = arith.constant 2147483647 : i64
  %is_too_large = arith.cmpi ugt, %all, %largest : i64
  fir.if %is_too_large {
    %why = fir.address_of(@"=a size of its launch is negative or too large") : !text
    fir.call @__firabi_cuda_fail(%what, %why) : (!text, !text) -> ()
  }

  %0 = arith.constant 0 : i64
  %get = fir.address_of(@"=cuModuleGetFunction") : !text
  %function = fir.call @__firabi_cuda_ask(%get, %module, %name, %0) : (!text, i64, i64, i64) -> i64
  %launch_name = fir.address_of(@"=cuLaunchKernel") : !text
  %launch_entry = fir.call @__firabi_cuda_entry(%launch_name) : (!text) -> i64
  %launch = fir.convert %launch_entry : (i64) -> ((i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) -> i32)
  %started = fir.call %launch(%function, %gx, %gy, %gz, %bx, %by, %bz, %shared, %0, %parameters, %0)
      : (i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) -> i32
  fir.call @__firabi_cuda_check(%what, %started) : (!text, i32) -> ()

  %wait_name = fir.address_of(@"=cuCtxSynchronize") : !text
  %wait_entry = fir.call @__firabi_cuda_entry(%wait_name) : (!text) -> i64
  %wait = fir.convert %wait_entry : (i64) -> (() -> i32)
  %ended = fir.call %wait() : () -> i32
  fir.call @__firabi_cuda_check(%what, %ended) : (!text, i32) -> ()
  return
}

// The driver refuses to allocate no bytes.
func.func private @__firabi_cuda_allocate(%size: i64, %is_managed: i1) -> i64 {
  fir.call @__firabi_cuda_begin() : () -> ()
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %attach_global = arith.constant 1 : i64
  %asked = arith.maxsi %size, %1 : i64
  %plain = fir.address_of(@"=cuMemAlloc_v2") : !text
  %managed = fir.address_of(@"=cuMemAllocManaged") : !text
  %name = arith.select %is_managed, %managed, %plain : !text
  %address = fir.call @__firabi_cuda_ask(%name, %asked, %attach_global, %0) : (!text, i64, i64, i64) -> i64
  return %address : i64
}

func.func private @__firabi_cuda_free(%address: i64) {
  %0 = arith.constant 0 : i64
  %is_allocated = arith.cmpi ne, %address, %0 : i64
  fir.if %is_allocated {
    fir.call @__firabi_cuda_begin() : () -> ()
    %free = fir.address_of(@"=cuMemFree_v2") : !text
    fir.call @__firabi_cuda_call(%free, %address, %0, %0, %0) : (!text, i64, i64, i64, i64) -> ()
  }
  return
}

// The driver tells from each address which side it is on. A copy into managed memory must be over
// before the host reads it, and the driver does not wait for every kind of copy.
func.func private @__firabi_cuda_copy(%to: i64, %from: i64, %size: i64) {
  %0 = arith.constant 0 : i64
  %has_bytes = arith.cmpi sgt, %size, %0 : i64
  fir.if %has_bytes {
    fir.call @__firabi_cuda_begin() : () -> ()
    %copy = fir.address_of(@"=cuMemcpy") : !text
    fir.call @__firabi_cuda_call(%copy, %to, %from, %size, %0) : (!text, i64, i64, i64, i64) -> ()
    %wait = fir.address_of(@"=cuCtxSynchronize") : !text
    fir.call @__firabi_cuda_call(%wait, %0, %0, %0, %0) : (!text, i64, i64, i64, i64) -> ()
  }
  return
}

// A copy of some host memory on the device. An absent argument stays absent.
func.func private @__firabi_cuda_upload(%from: i64, %size: i64) -> i64 {
  %null = arith.constant 0 : i64
  %is_present = arith.cmpi ne, %from, %null : i64
  %address = fir.if %is_present -> i64 {
    %is_managed = arith.constant false
    %to = fir.call @__firabi_cuda_allocate(%size, %is_managed) : (i64, i1) -> i64
    fir.call @__firabi_cuda_copy(%to, %from, %size) : (i64, i64, i64) -> ()
    fir.result %to : i64
  } else {
    fir.result %null : i64
  }
  return %address : i64
}

// The bytes in all elements, and in each run of elements that follow each other in memory.
func.func private @__firabi_cuda_measure(%data: !data) -> (index, index) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %element = fir.box_elesize %data : (!data) -> index
  %rank = fir.box_rank %data : (!data) -> index
  %last = arith.subi %rank, %1 : index
  %sizes:2 = fir.do_loop %at = %0 to %last step %1 iter_args(%total = %element, %run = %element) -> (index, index) {
    %lower, %extent, %stride = fir.box_dims %data, %at : (!data, index) -> (index, index, index)
    %is_one_run = arith.cmpi eq, %run, %total : index
    %is_adjacent = arith.cmpi eq, %stride, %total : index
    %goes_on = arith.andi %is_one_run, %is_adjacent : i1
    %count = arith.maxsi %extent, %0 : index
    %next_total = arith.muli %total, %count : index
    %next_run = arith.select %goes_on, %next_total, %run : index
    fir.result %next_total, %next_run : index, index
  }
  return %sizes#0, %sizes#1 : index, index
}

// The address of the element that has `offset` bytes of elements before it.
func.func private @__firabi_cuda_locate(%data: !data, %offset: index) -> i64 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %element = fir.box_elesize %data : (!data) -> index
  %rank = fir.box_rank %data : (!data) -> index
  %last = arith.subi %rank, %1 : index
  %first = fir.box_addr %data : (!data) -> !fir.ref<!fir.array<*:none>>
  %base = fir.convert %first : (!fir.ref<!fir.array<*:none>>) -> index
  %position = arith.divsi %offset, %element : index
  %found:2 = fir.do_loop %at = %0 to %last step %1 iter_args(%address = %base, %left = %position) -> (index, index) {
    %lower, %extent, %stride = fir.box_dims %data, %at : (!data, index) -> (index, index, index)
    %subscript = arith.remsi %left, %extent : index
    %distance = arith.muli %subscript, %stride : index
    %next_address = arith.addi %address, %distance : index
    %next_left = arith.divsi %left, %extent : index
    fir.result %next_address, %next_left : index, index
  }
  %word = fir.convert %found#0 : (index) -> i64
  return %word : i64
}

// Copies all elements from or to a contiguous buffer, run by run.
func.func private @__firabi_cuda_exchange(%data: !data, %buffer: i64, %is_written: i1) {
  %0 = arith.constant 0 : index
  %total, %run = fir.call @__firabi_cuda_measure(%data) : (!data) -> (index, index)
  %last = arith.subi %total, %run : index
  %size = fir.convert %run : (index) -> i64
  fir.do_loop %offset = %0 to %last step %run {
    %scattered = fir.call @__firabi_cuda_locate(%data, %offset) : (!data, index) -> i64
    %distance = fir.convert %offset : (index) -> i64
    %packed = arith.addi %buffer, %distance : i64
    %to = arith.select %is_written, %scattered, %packed : i64
    %from = arith.select %is_written, %packed, %scattered : i64
    fir.call @__firabi_cuda_copy(%to, %from, %size) : (i64, i64, i64) -> ()
  }
  return
}

// Fortran's assignment. All but a plain copy goes through a buffer on the host.
func.func private @__firabi_cuda_transfer(%to: !data, %from: !data) {
  %0 = arith.constant 0 : index
  %what = fir.address_of(@"=an assignment to or from the device") : !text
  %total, %to_run = fir.call @__firabi_cuda_measure(%to) : (!data) -> (index, index)
  %given, %from_run = fir.call @__firabi_cuda_measure(%from) : (!data) -> (index, index)
  %rank = fir.box_rank %from : (!data) -> index
  %is_array = arith.cmpi ne, %rank, %0 : index
  %differs = arith.cmpi ne, %given, %total : index
  %is_wrong = arith.andi %is_array, %differs : i1
  fir.if %is_wrong {
    %why = fir.address_of(@"=the two sides differ in size") : !text
    fir.call @__firabi_cuda_fail(%what, %why) : (!text, !text) -> ()
  }
  %is_empty = arith.cmpi eq, %total, %0 : index
  cf.cond_br %is_empty, ^done, ^choose

^choose:
  %size = fir.convert %total : (index) -> i64
  %target = fir.call @__firabi_cuda_locate(%to, %0) : (!data, index) -> i64
  %source = fir.call @__firabi_cuda_locate(%from, %0) : (!data, index) -> i64
  %difference = arith.subi %target, %source : i64
  %distance = math.absi %difference : i64
  %is_apart = arith.cmpi uge, %distance, %size : i64
  %shorter_run = arith.minsi %to_run, %from_run : index
  %is_contiguous = arith.cmpi eq, %shorter_run, %total : index
  %is_plain = arith.andi %is_apart, %is_contiguous : i1
  cf.cond_br %is_plain, ^plain, ^buffered

^plain:
  fir.call @__firabi_cuda_copy(%target, %source, %size) : (i64, i64, i64) -> ()
  cf.br ^done

^buffered:
  %memory = fir.allocmem !fir.array<?xi8>, %total {fir.must_be_heap = true}
  %buffer = fir.convert %memory : (!fir.heap<!fir.array<?xi8>>) -> i64
  %null = arith.constant 0 : i64
  %is_refused = arith.cmpi eq, %buffer, %null : i64
  fir.if %is_refused {
    %why = fir.address_of(@"=the host is out of memory") : !text
    fir.call @__firabi_cuda_fail(%what, %why) : (!text, !text) -> ()
  }
  %read = arith.constant false
  %written = arith.constant true
  fir.call @__firabi_cuda_exchange(%from, %buffer, %read) : (!data, i64, i1) -> ()
  // A scalar is repeated until it fills the buffer.
  %last = arith.subi %total, %given : index
  %first = fir.convert %memory : (!fir.heap<!fir.array<?xi8>>) -> !llvm.ptr
  %length = fir.convert %given : (index) -> i64
  fir.do_loop %offset = %given to %last step %given {
    %byte = fir.coordinate_of %memory, %offset : (!fir.heap<!fir.array<?xi8>>, index) -> !fir.ref<i8>
    %next = fir.convert %byte : (!fir.ref<i8>) -> !llvm.ptr
    "llvm.intr.memcpy"(%next, %first, %length) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  }
  fir.call @__firabi_cuda_exchange(%to, %buffer, %written) : (!data, i64, i1) -> ()
  fir.freemem %memory : !fir.heap<!fir.array<?xi8>>
  cf.br ^done

^done:
  return
}
