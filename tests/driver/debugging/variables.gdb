> start
inspect () at
variables.f90:@start
> next
1	  total = total + 1
> next
do i = 1, 2
> next
total = total + i
> next
do i = 1, 2
> next
total = total + i
> print i
= 2

> break variables.f90:@filled
> continue
> print total
= 4
> print matrix
= ((1, 2, 3) (4, 5, 6))
> print plain(-2)
= 5
> print every_other
= (5, 7, 9)
> print every_other(5)
= 7
> print *chosen
= 7
> print dangling
= <not associated>
> print never
= <not allocated>
> print big
= 1099511627776
> print z
= (1.5,-2)
> print flag
= .TRUE.
> print fixed
= 'hello'
> print words
= ('first', 'other')
> print deferred
= 'as long as needed'
> print second
= 22
> print block_values
= (0.25, 0.75)
> info common shared
block_count = 11
> print item%weights
= (0.5, 1.5)
> print item%label
= 'heavy'
> print item%key(0)
= 1
> print item%node%next%key
= (3, 4)
> print blank
weights = <not allocated>, label = '' )
> whatis item
Type labelled
> print counter
= 7
> print renamed
= 8
> print extra
= 200
> print offsets(-1)
= 10
> print grid(0, 2)
= 2.5
> print titles
= ('one', 'two')
> print made
= 3
> print tables::answer
= 42
> print rival::counter
= 100

> step
shapes::weigh (n=4, window=..., rows=..., text=..., by_value=9, maybe=
variables.f90:@first
> break variables.f90:@call_inner
> continue
> print text
= 'some text'
> print window
= (5, 6, 7)
> print window(2)
= 5
> print rows
= ((1, 3) (4, 6))
> print rows(0, 2)
= 4
> print rest(1, 2)
= 3
> print &maybe
0x0
> print scratch
= (0.5, 0.5, 0.5, 0.5)
> print initials
= 'some'
> print calls
= 41
> print made
= 3
> step
variables.f90:@in_inner
> backtrace
#0
inner ()
#1
shapes::weigh (
variables.f90:@call_inner
#2
inspect ()
variables.f90:@filled
> print weight
= 1.5
> print window(4)
= 7
> print by_value
= 9
> up
> finish
Value returned is
= 8.5

> break shapes::generic
> continue
variables.f90:@generic
> print object%key
= (1, 2)
> print any_rank
= ((1, 2, 3) (4, 5, 6))
> print words
= ('first', 'other')
> break variables.f90:@guarded
> continue
> print object%label
= 'heavy'

> break variables.f90:@in_block
> continue
> print total
= 2.5
> break variables.f90:@associate
> continue
> print column
= (4, 5, 6)
> print total
= 4
> continue
254 9.5
