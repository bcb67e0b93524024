! The host's side of CUDA Fortran. `cuda.rs` makes this the module file, so it has only declarations.
! `src/llvm/runtime/cuda/cudafor.c` defines the procedures.
!
! An integer that programs give in several kinds, such as a count or the stream 0, has an assumed rank,
! so that its descriptor tells its kind. Kinds are stated, so that no flag changes them.
module cudafor
  use, intrinsic :: __fortran_builtins, only: dim3 => __builtin_dim3, c_devptr => __builtin_c_devptr, &
      c_devloc => __builtin_c_devloc
  implicit none

  integer(4), parameter :: cuda_stream_kind = 8, cuda_count_kind = 8

  integer(4), parameter :: cudaSuccess = 0, cudaErrorInvalidValue = 1, cudaErrorMemoryAllocation = 2, &
      cudaErrorInitializationError = 3, cudaErrorInvalidConfiguration = 9, cudaErrorInsufficientDriver = 35, &
      cudaErrorNoDevice = 100, cudaErrorInvalidDevice = 101, cudaErrorInvalidResourceHandle = 400, &
      cudaErrorNotReady = 600, cudaErrorIllegalAddress = 700, cudaErrorLaunchOutOfResources = 701, &
      cudaErrorLaunchTimeout = 702, cudaErrorAssert = 710, cudaErrorLaunchFailure = 719

  integer(4), parameter :: cudaMemcpyHostToHost = 0, cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2, &
      cudaMemcpyDeviceToDevice = 3, cudaMemcpyDefault = 4
  integer(4), parameter :: cudaStreamDefault = 0, cudaStreamNonBlocking = 1
  integer(4), parameter :: cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2
  integer(4), parameter :: cudaComputeModeDefault = 0, cudaComputeModeProhibited = 2, &
      cudaComputeModeExclusiveProcess = 3

  type :: cudaEvent
    integer(8), private :: handle
  end type

  ! Compiled programs have this layout, so it must not change.
  type :: cudaDeviceProp
    character(256) :: name
    integer(8) :: totalGlobalMem, sharedMemPerBlock, memPitch, totalConstMem, sharedMemPerMultiprocessor, &
        sharedMemPerBlockOptIn
    integer(4) :: regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim(3), maxGridSize(3), clockRate, &
        major, minor, deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, &
        canMapHostMemory, computeMode, concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, &
        tccDriver, asyncEngineCount, unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize, &
        maxThreadsPerMultiProcessor, streamPrioritiesSupported, regsPerMultiprocessor, managedMemory, &
        isMultiGpuBoard, singleToDoublePrecisionPerfRatio, pageableMemoryAccess, concurrentManagedAccess, &
        cooperativeLaunch, maxBlocksPerMultiProcessor
  end type

  interface cudaThreadSynchronize
    procedure cudaDeviceSynchronize
  end interface

  ! Errors
  interface
    integer(4) function cudaGetLastError() &
        bind(c, name="firabi_cudafor_get_last_error")
    end
    integer(4) function cudaPeekAtLastError() &
        bind(c, name="firabi_cudafor_peek_at_last_error")
    end
  end interface

  ! Devices
  interface
    integer(4) function cudaDriverGetVersion(version) &
        bind(c, name="firabi_cudafor_driver_version")
      integer(4), intent(out) :: version
    end
    integer(4) function cudaGetDeviceCount(numdev) &
        bind(c, name="firabi_cudafor_device_count")
      integer(4), intent(out) :: numdev
    end
    integer(4) function cudaSetDevice(devnum) &
        bind(c, name="firabi_cudafor_set_device")
      integer(4), value :: devnum
    end
    integer(4) function cudaGetDevice(devnum) &
        bind(c, name="firabi_cudafor_get_device")
      integer(4), intent(out) :: devnum
    end
    integer(4) function cudaGetDeviceProperties(prop, devnum) &
        bind(c, name="firabi_cudafor_properties")
      import :: cudaDeviceProp
      type(cudaDeviceProp), intent(out) :: prop
      integer(4), value :: devnum
    end
    integer(4) function cudaDeviceSynchronize() &
        bind(c, name="firabi_cudafor_synchronize")
    end
    integer(4) function cudaDeviceReset() &
        bind(c, name="firabi_cudafor_reset")
    end
  end interface

  ! Memory. A count, a pitch, a width and a height are in elements.
  interface
    integer(4) function cudaMemGetInfo(free, total) &
        bind(c, name="firabi_cudafor_memory_info")
      integer(8), intent(out) :: free, total
    end
    integer(4) function cudaMemcpy(dst, src, count, kdir) &
        bind(c, name="firabi_cudafor_copy")
      type(*), contiguous :: dst(..)
      type(*), contiguous, intent(in) :: src(..)
      integer(8), intent(in) :: count(..)
      integer(8), intent(in), optional :: kdir(..)
      !dir$ ignore_tkr (d) dst, (d) src, (k) count, (k) kdir
    end
    integer(4) function cudaMemcpyAsync(dst, src, count, kdir, stream) &
        bind(c, name="firabi_cudafor_copy_async")
      type(*), contiguous :: dst(..)
      type(*), contiguous, intent(in) :: src(..)
      integer(8), intent(in) :: count(..)
      integer(8), intent(in), optional :: kdir(..), stream(..)
      !dir$ ignore_tkr (d) dst, (d) src, (k) count, (k) kdir, (k) stream
    end
    integer(4) function cudaMemcpy2D(dst, dpitch, src, spitch, width, height, kdir) &
        bind(c, name="firabi_cudafor_copy_2d")
      type(*), contiguous :: dst(..)
      integer(8), intent(in) :: dpitch(..)
      type(*), contiguous, intent(in) :: src(..)
      integer(8), intent(in) :: spitch(..), width(..), height(..)
      integer(8), intent(in), optional :: kdir(..)
      !dir$ ignore_tkr (d) dst, (k) dpitch, (d) src, (k) spitch, (k) width, (k) height, (k) kdir
    end
    integer(4) function cudaMemset(devptr, value, count) &
        bind(c, name="firabi_cudafor_set")
      type(*), contiguous :: devptr(..)
      type(*), intent(in) :: value(..)
      integer(8), intent(in) :: count(..)
      !dir$ ignore_tkr (d) devptr, (d) value, (k) count
    end
  end interface

  ! Streams
  interface
    integer(4) function cudaStreamCreate(stream) &
        bind(c, name="firabi_cudafor_stream_create")
      integer(8), intent(out) :: stream
    end
    integer(4) function cudaStreamCreateWithFlags(stream, flags) &
        bind(c, name="firabi_cudafor_stream_create_with_flags")
      integer(8), intent(out) :: stream
      integer(4), value :: flags
    end
    integer(4) function cudaStreamDestroy(stream) &
        bind(c, name="firabi_cudafor_stream_destroy")
      integer(8), intent(in) :: stream(..)
      !dir$ ignore_tkr (k) stream
    end
    integer(4) function cudaStreamQuery(stream) &
        bind(c, name="firabi_cudafor_stream_query")
      integer(8), intent(in) :: stream(..)
      !dir$ ignore_tkr (k) stream
    end
    integer(4) function cudaStreamSynchronize(stream) &
        bind(c, name="firabi_cudafor_stream_synchronize")
      integer(8), intent(in), optional :: stream(..)
      !dir$ ignore_tkr (k) stream
    end
    integer(4) function cudaStreamWaitEvent(stream, event, flags) &
        bind(c, name="firabi_cudafor_stream_wait")
      import :: cudaEvent
      integer(8), intent(in) :: stream(..)
      type(cudaEvent), intent(in) :: event
      integer(8), intent(in), optional :: flags(..)
      !dir$ ignore_tkr (k) stream, (k) flags
    end
  end interface

  ! Events
  interface
    integer(4) function cudaEventCreate(event) &
        bind(c, name="firabi_cudafor_event_create")
      import :: cudaEvent
      type(cudaEvent), intent(out) :: event
    end
    integer(4) function cudaEventCreateWithFlags(event, flags) &
        bind(c, name="firabi_cudafor_event_create_with_flags")
      import :: cudaEvent
      type(cudaEvent), intent(out) :: event
      integer(4), value :: flags
    end
    integer(4) function cudaEventDestroy(event) &
        bind(c, name="firabi_cudafor_event_destroy")
      import :: cudaEvent
      type(cudaEvent), intent(in) :: event
    end
    integer(4) function cudaEventRecord(event, stream) &
        bind(c, name="firabi_cudafor_event_record")
      import :: cudaEvent
      type(cudaEvent), intent(in) :: event
      integer(8), intent(in), optional :: stream(..)
      !dir$ ignore_tkr (k) stream
    end
    integer(4) function cudaEventQuery(event) &
        bind(c, name="firabi_cudafor_event_query")
      import :: cudaEvent
      type(cudaEvent), intent(in) :: event
    end
    integer(4) function cudaEventSynchronize(event) &
        bind(c, name="firabi_cudafor_event_synchronize")
      import :: cudaEvent
      type(cudaEvent), intent(in) :: event
    end
    integer(4) function cudaEventElapsedTime(time, start, end) &
        bind(c, name="firabi_cudafor_event_time")
      import :: cudaEvent
      real(4), intent(out) :: time
      type(cudaEvent), intent(in) :: start, end
    end
  end interface

contains

  character(256) function cudaGetErrorString(errcode)
    integer(4), intent(in) :: errcode
  end
end
