! Usage: mpi-job LIBRARY. Rank 2 fails while the others wait in a collective.
program job
  use gpucheck
  use mpi
  implicit none
  integer :: ierr, rank, unit
  character(16) :: library

  call get_command_argument(1, library)
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call check_cuda(0, "nothing")
  if (rank == 2) then
    open(newunit=unit, file="fortran")
    write(unit, "(a)") "kept"
    if (library == "cuda") call check_cuda(2, "allocating the field  ")
    if (library == "cublas") call check_cublas(7, "multiplying")
    if (library == "cufft") call check_cufft(1, "transforming")
    if (library == "cusparse") call check_cusparse(9, "factoring")
  end if
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  call MPI_Finalize(ierr)
end program
