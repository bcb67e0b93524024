> break descriptors.f90:@loop
> run
> print self%name
= 'plate'
> print self%view
= 'seen'
> print self%words(:,2)
= ('t', 'w', 'o')
> print self%values
= (0.5, 1.5, 2.5)
> print plain%inner%name
= 'wrapped'
> print items(2)%name
= 'second'
> print pair(2)%name
= 'second'
> print w
= (1, 3, 5)
> print grid(0,2)
= 8
> print texts
= ('ab', 'cd')
> print held
= 'held'
> print word
= 'word'
> print kept%name
= ''
> print kept%n
= 1
> print never%name
= ''

> print maybe%name
> print scratch
> print scratch%name
> print scratches(1)%name
> print unused%name
> print lone%name
> print line
> print lines(1)
> info locals
> up
> print item%name
= 'plate'
