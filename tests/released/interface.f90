! Uses every Fortran name that the released docs show.
program interface
  use gpucheck
  call check_cuda(0, "nothing")
  call check_cublas(0, "nothing")
  call check_cusparse(0, "nothing")
  call check_cufft(1, "planning")
end program
