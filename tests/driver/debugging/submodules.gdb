> tbreak namesakes.f90:@own
> run
> print level
= 1

> tbreak namesakes.f90:@load
> continue
> print calls
= 10
> print level
= 2
> print tags
= ('read')

> tbreak namesakes.f90:@reading_helper
> continue
> print calls
= 10
> print level
= 2

> tbreak namesakes.f90:@borrow
> continue
> print calls
= 99
> print level
= 2

> tbreak namesakes.f90:@store
> continue
> print calls
= 70
> print level
= 1
> print tags
= ('write')

> tbreak namesakes.f90:@inner
> continue
> print calls
= 70

> tbreak namesakes.f90:@idle
> continue
> print calls
= 70

> tbreak namesakes.f90:@pack
> continue
> print calls
= 0.5
> print bytes
= 512
> print archive::reading::calls
= 10
