program main
  use zlib
  implicit none
  integer(c_signed_char), target :: plain(1000), packed(1100), restored(1000)
  integer(uLong) :: packed_size
  type(z_stream) :: stream
  integer :: i

  print '(z8.8)', crc32(0_uLong, transfer('123456789', plain), 9)

  plain = [(int(mod(i, 7), c_signed_char), i = 1, size(plain))]
  packed_size = size(packed)
  if (compress2(packed, packed_size, plain, size(plain, kind=uLong), Z_BEST_COMPRESSION) /= Z_OK) error stop 1
  print '(l1)', packed_size < 100

  stream%zalloc = c_null_funptr
  stream%zfree = c_null_funptr
  stream%next_in = c_loc(packed)
  stream%avail_in = int(packed_size)
  stream%next_out = c_loc(restored)
  stream%avail_out = size(restored)
  ! zlib refuses a stream whose size differs from its own.
  if (inflateInit_(stream, ZLIB_VERSION // c_null_char, int(c_sizeof(stream))) /= Z_OK) error stop 2
  if (inflate(stream, Z_FINISH) /= Z_STREAM_END) error stop 3
  print '(i0, 1x, l1)', stream%total_out, all(restored == plain)
  if (inflateEnd(stream) /= Z_OK) error stop 4
end program
