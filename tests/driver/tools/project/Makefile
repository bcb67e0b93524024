FFLAGS = -O2
CPPFLAGS = -DVERSION_NUMBER=20

main: main.o paths.o join.o twice.o successor.o
	$(FC) $^ -o $@

main.o join.o: paths.o

%.o: %.f90
	$(FC) $(FFLAGS) -c $<

%.o: %.F90
	$(FC) $(CPPFLAGS) $(FFLAGS) -c $<
