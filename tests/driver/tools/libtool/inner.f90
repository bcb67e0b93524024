subroutine show(n)
  integer, save :: shown = 0
  !$omp threadprivate(shown)
  shown = shown + 1
  print '(i0, 1x, i0)', shown, n
end
