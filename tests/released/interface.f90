! Uses every public Fortran name of release 1.0.
program interface
  use gpucheck
  call check_cuda(0, "nothing")
  call check_cublas(0, "nothing")
  call check_cusparse(0, "nothing")
  call check_cufft(1, "planning")
end program
