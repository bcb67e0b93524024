subroutine count
  common /total/ n
  n = n + 10
  call show(n)
end
