> break calls.f90:@leaf
> run
> backtrace
#0
leaf (
calls.f90:@leaf
#1
middle (
calls.f90:@middle
#2
calls.f90:@top
