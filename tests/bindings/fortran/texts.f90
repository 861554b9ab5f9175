! Every way to give the module a text.
program texts
  use, intrinsic :: iso_c_binding
  use extrae_module
  implicit none
  character(20) :: padded = "Padded name"
  character(3), target :: old = "C1" // c_null_char, older = "C2" // c_null_char
  integer(c_long_long) :: values(2) = [1, 2]
  integer :: major, minor, revision, kind
  logical :: done

  if (extrae_is_recording()) error stop 1
  call extrae_start(settings=["output=out.prv    ", "program_name=MINE "], started=done)
  if (.not. done) error stop 2
  if (.not. extrae_is_recording()) error stop 2

  call extrae_define_event_type(1, padded, 2, values, [character(12) :: "one two", "caf" // char(195) // char(169)])
  call extrae_define_event_type(2, "Ended" // char(0) // "junk", 2, values, [c_loc(old), c_loc(older)])
  call extrae_define_event_type(3, "Numbers", 2, values, transfer([c_loc(old), c_loc(older)], [0_c_intptr_t]))
  call extrae_define_event_type(4, "No labels" // char(0), 0, values, 0)
  call extrae_define_event_type(5, "Placeholders", 0, 0, c_null_ptr)
  call extrae_define_event_type(6, "Single", 1, 7, "seven ")
  call extrae_define_event_type(7, "Too few", [1, 2], ["only"])
  call extrae_define_event_type(8, "Bare")
  call extrae_define_event_type(8, "Bare", 1_c_long_long, values, c_loc(old))
  call extrae_define_event_type(8, "Bare", 2, [3, 4], ["three", "four "])
  call extrae_define_value(8, -1, "minus  ")
  call extrae_set_thread_name(0, "Solver   ")

  kind = extrae_define_type(padded(:6))
  call extrae_version(major, minor, revision)
  call extrae_nevent(2, [kind, kind], values)
  call extrae_event(kind, major)
  call extrae_real_event(extrae_define_counter("Heat ", "K "), 2.0)
  call extrae_enter(extrae_define_region(padded, "texts.f90", 33), done)
  if (done) call extrae_leave(extrae_define_region(padded, "texts.f90", 33))
  call extrae_snapshot("so far.prv  ", 3600, done)
  if (.not. done) error stop 4
  call extrae_stop(done)
  if (.not. done) error stop 3
  if (extrae_is_recording()) error stop 6
  call extrae_snapshot("off.prv", written=done)
  if (done) error stop 5
  call extrae_stop(done)
  if (done) error stop 7
end program
