module rows
  use sqlite3
  implicit none
contains
  integer(c_int) function count_row(total, columns, values, names) bind(c)
    type(c_ptr), value :: total, values, names
    integer(c_int), value :: columns
    integer, pointer :: cells
    call c_f_pointer(total, cells)
    cells = cells + columns
    count_row = 0
  end function
end module

program main
  use rows
  implicit none
  character, parameter :: nul = c_null_char
  type(c_ptr) :: db, statement
  character(kind=c_char), pointer :: text(:)
  integer, target :: cells = 0

  call succeed(sqlite3_open(':memory:' // nul, db))
  call succeed(sqlite3_exec(db, 'create table t(name, mass)' // nul, c_null_funptr, c_null_ptr))
  call succeed(sqlite3_prepare_v2(db, "insert into t values (?, ?), ('Mars', 0.25)" // nul, -1, statement))
  call succeed(sqlite3_bind_text64(statement, 1, 'Earth', 5_sqlite3_uint64, SQLITE_TRANSIENT, SQLITE_UTF8))
  call succeed(sqlite3_bind_double(statement, 2, 1d0))
  if (sqlite3_step(statement) /= SQLITE_DONE) error stop 2
  call succeed(sqlite3_finalize(statement))

  call succeed(sqlite3_prepare_v2(db, 'select name, mass from t order by mass' // nul, -1, statement))
  do while (sqlite3_step(statement) == SQLITE_ROW)
    call c_f_pointer(sqlite3_column_text(statement, 0), text, [sqlite3_column_bytes(statement, 0)])
    print '(f4.2, 1x, *(a))', sqlite3_column_double(statement, 1), text
  end do
  call succeed(sqlite3_finalize(statement))

  call succeed(sqlite3_exec(db, 'select * from t' // nul, c_funloc(count_row), c_loc(cells)))
  print '(i0)', cells
  call succeed(sqlite3_close(db))
contains
  subroutine succeed(status)
    integer(c_int), intent(in) :: status
    if (status /= SQLITE_OK) error stop 1
  end subroutine
end program
