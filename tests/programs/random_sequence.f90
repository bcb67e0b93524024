! random_number gives flang's sequence, and shares its state with the other half, which flang compiles.
implicit none
real(4) :: single, singles(5)
real(8) :: double, doubles(4, 3), theirs
integer(8) :: digest
integer :: seed(1), i
call random_number(single)
call random_number(double)
call draw(theirs)
call random_number(doubles)
call random_number(singles(::2))
print '(*(z0, :, 1x))', single, double, theirs, doubles(4, 3), singles(5)
call random_seed(put=[-12345])
call random_number(double)
call random_seed(get=seed)
call random_number(single)
call random_number(singles)
print '(i0, *(1x, z0))', seed, double, single, singles
! The next word is the largest, which rounds to one, so another is drawn.
call random_seed(put=[247665088])
call random_number(singles(1:1))
call random_number(single)
digest = 0
do i = 1, 20000
  call random_number(double)
  digest = ieor(ishftc(digest, 7), transfer(double, digest))
end do
print '(z0, 1x, z0)', single, digest
end
