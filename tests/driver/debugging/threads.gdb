> break threads.f90:@second
> run
Thread 2
threads.f90:@second
> print grid
(7, 8, 9)
> print scale
= 10
> print seed
= 6
> print work
(2, 4)
> print i
= 2
> print total
= 2
> print own
= 71
> break threads.f90:@after
> continue
> print seed
= 5
> print total
= 1003
> print grid
(7, 64, 9)
