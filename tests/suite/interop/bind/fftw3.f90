program main
  use fftw3
  implicit none
  complex(fftw_complex), target :: signal(4), spectrum(4)
  real(c_double), target :: samples(4)
  type(c_ptr) :: plan
  integer :: i

  plan = fftw_plan_dft_1d(4, signal, spectrum, FFTW_FORWARD, FFTW_ESTIMATE)
  signal = [1, 2, 3, 4]
  call fftw_execute(plan)
  call fftw_destroy_plan(plan)
  print '(*(i0, :, 1x))', (nint(spectrum(i)%re), nint(spectrum(i)%im), i = 1, 4)

  plan = fftw_plan_r2r_1d(4, samples, samples, FFTW_R2HC, FFTW_ESTIMATE)
  samples = [1, 2, 3, 4]
  call fftw_execute(plan)
  call fftw_destroy_plan(plan)
  print '(*(i0, :, 1x))', nint(samples)
end program
