> tbreak namesakes.f90:@first_block
> continue
> print calls
= 14

> tbreak namesakes.f90:@second_block
> continue
> print calls
= (5, 6)

> tbreak namesakes.f90:@using_block
> continue
> print calls
= 99

> tbreak namesakes.f90:@after_blocks
> continue
> print calls
= 3
