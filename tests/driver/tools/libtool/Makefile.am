noinst_LTLIBRARIES = libinner.la
libinner_la_SOURCES = inner.f90

lib_LTLIBRARIES = libcounter.la
libcounter_la_SOURCES = counter.f90
libcounter_la_LIBADD = libinner.la
libcounter_la_LDFLAGS = -version-info 3:0:0 -export-symbols-regex '^count_'

bin_PROGRAMS = main from_c
main_SOURCES = main.f90
main_LDADD = libcounter.la
from_c_SOURCES = from_c.c inner.f90
from_c_FCFLAGS = $(AM_FCFLAGS)
from_c_LINK = $(CC) -o $@
from_c_LDADD = $(FCLIBS)
