> info frame
inlined into frame 1
> print twice
= 6
> continue
> print x
= 5
> up
> print a
= 3
