! Stops at the end if a check has failed, after naming each one that did.
module checks
  implicit none
  integer, private :: failures = 0
contains
  subroutine check(name, holds)
    character(*), intent(in) :: name
    logical, intent(in) :: holds
    if (holds) return
    print '(2a)', 'wrong: ', name
    failures = failures + 1
  end subroutine

  subroutine check_near(name, found, expected)
    character(*), intent(in) :: name
    real(16), intent(in) :: found, expected
    call check(name, abs(found - expected) <= 4 * spacing(expected))
  end subroutine

  subroutine finish
    if (failures > 0) error stop
    print '(a)', 'ok'
  end subroutine
end module
