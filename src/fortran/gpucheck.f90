! Checks for CUDA calls made from Fortran: call check_cuda(ierr, "allocating the field")
! A failed check reports, ends the MPI job if there is one, and aborts.
module gpucheck
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_char
  implicit none
  private
  public :: check_cuda, check_cublas, check_cufft, check_cusparse

  ! The numbers of GpucheckLibrary.
  integer(c_int), parameter :: cuda = 1, cublas = 3, cufft = 4, cusparse = 5

  interface
    subroutine abort_with(library, status, operation) bind(c, name="gpucheckDetailFortranAbort")
      import :: c_char, c_int
      integer(c_int), value :: library, status
      character(kind=c_char), intent(in) :: operation(*)
    end subroutine
  end interface

contains

  subroutine check(library, ierr, operation)
    integer(c_int), intent(in) :: library, ierr
    character(*), intent(in) :: operation
    if (ierr == 0) return
    call abort_with(library, ierr, trim(operation)//c_null_char)
  end subroutine

  subroutine check_cuda(ierr, operation)
    integer(c_int), intent(in) :: ierr
    character(*), intent(in) :: operation
    call check(cuda, ierr, operation)
  end subroutine

  subroutine check_cublas(ierr, operation)
    integer(c_int), intent(in) :: ierr
    character(*), intent(in) :: operation
    call check(cublas, ierr, operation)
  end subroutine

  subroutine check_cufft(ierr, operation)
    integer(c_int), intent(in) :: ierr
    character(*), intent(in) :: operation
    call check(cufft, ierr, operation)
  end subroutine

  subroutine check_cusparse(ierr, operation)
    integer(c_int), intent(in) :: ierr
    character(*), intent(in) :: operation
    call check(cusparse, ierr, operation)
  end subroutine

end module
