C     Fixed form, with an implicit interface.
      INTEGER FUNCTION TWICE(N)
      TWICE = 2 *
     &        N
      END
