! Attributes, spans and categories.
program attributes
  use, intrinsic :: iso_fortran_env
  use extrae_module
  implicit none
  character(20) :: padded = "Padded text"
  integer :: step, flush, filtered, request
  type(extrae_span) :: first, second, part, unused
  type(extrae_work) :: work
  logical :: entered

  step = extrae_define_region("step")
  flush = extrae_define_region("flush", category="io ")
  filtered = extrae_define_region("filtered")
  request = extrae_define_region("request")

  ! The thread has recorded nothing yet.
  call extrae_enter(flush)
  work = extrae_enter_span(unused)
  call extrae_enter(flush)
  call extrae_attribute("wrong", 0)
  call extrae_leave(flush)
  call extrae_leave_span(work)

  call extrae_enter(step)
  call extrae_attribute("short ", -1_int32)
  call extrae_attribute("long", 5000000000_int64)
  call extrae_attribute("float", 0.5_real32)
  call extrae_attribute("double", 0.1_real64)
  call extrae_attribute("logical", .true.)
  call extrae_attribute("padded", padded)
  call extrae_attribute("made", trim(padded(8:)) // "!" // char(0) // "junk")
  call extrae_attribute("part", padded(2:4))
  call descend(20)
  call extrae_enter(filtered, entered)
  call extrae_attribute("wrong", 1)
  if (entered) call extrae_leave(filtered)
  call extrae_shutdown()
  call extrae_enter(request, entered)
  if (entered) error stop 1
  call extrae_enter(request)
  call extrae_restart()
  call extrae_attribute("wrong", 2)
  call extrae_leave(request)
  call extrae_enter(flush)
  call extrae_enable("io", .true.)
  call extrae_enter(flush)
  call extrae_enable("io", .false.)
  call extrae_attribute("bytes", 8)
  call extrae_leave(flush)
  call extrae_attribute("wrong", 3)
  call extrae_leave(flush)
  work = extrae_enter_span(unused)
  call extrae_attribute("wrong", 6)
  call extrae_leave_span(work)
  call extrae_attribute("last", .false.)
  call extrae_leave(step)
  call extrae_leave(flush)
  call extrae_mark("done", "text", trim(padded), "count", 2, "other", "b", "real", 1.5)

  first = extrae_begin_span(request)
  second = extrae_begin_span(request)
  call extrae_attribute(first, "id", 1)
  call extrae_attribute(second, "id", "two")
  call extrae_end_span(first)
  work = extrae_enter_span(second)
  part = extrae_begin_span(step)
  call extrae_attribute(extrae_current_span(), "entered", 1)
  call extrae_attribute("nearest", 1)
  call extrae_leave_span(work)
  call extrae_end_span(second)
  call extrae_end_span(part)
  call extrae_end_span(first)
  call extrae_attribute(unused, "wrong", 4)

contains

  recursive subroutine descend(depth)
    integer, intent(in) :: depth
    call extrae_enter(flush)
    call extrae_enter(request)
    if (depth > 1) call descend(depth - 1)
    call extrae_attribute("depth", depth)
    call extrae_leave(request)
    call extrae_attribute("wrong", 5)
    call extrae_leave(flush)
  end subroutine
end program
