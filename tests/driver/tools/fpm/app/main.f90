program main
  use doubling
  print '(i0)', twice(21)
end
