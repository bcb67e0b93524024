! A large COMMON block of which BLOCK DATA sets only parts.
block data seed_ledger
  implicit none
  integer :: used, ledger(30000)
  common /accounts/ used, ledger
  data used /4/
  data ledger(1:4) /31, -41, 59, -26/
end block data

program common_partial_data
  implicit none
  integer :: used, ledger(30000), i
  common /accounts/ used, ledger
  print '(*(i0, :, 1x))', used, ledger(:used)
  do i = used + 1, size(ledger)
    ledger(i) = mod(ledger(i - used) + i, 1000)
  end do
  print '(i0, 1x, i0)', ledger(size(ledger)), sum(ledger)
end program
