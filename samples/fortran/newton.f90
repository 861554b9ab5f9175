! Finds the square root of 2, and writes newton.prv.
program newton
  use extrae_module
  implicit none
  integer, parameter :: phase = 1000
  integer :: step, estimate, iteration
  double precision :: root

  call extrae_start("newton.prv")
  call extrae_define_event_type(phase, "Phase", [0, 1, 2], ["End   ", "Solve ", "Report"])
  step = extrae_define_region("Newton step")
  estimate = extrae_define_counter("Estimate")

  call extrae_event(phase, 1)
  root = 1
  do iteration = 1, 4
    call extrae_enter(step)
    call extrae_attribute("iteration", iteration)
    root = (root + 2 / root) / 2
    call extrae_real_event(estimate, root)
    call extrae_leave(step)
  end do
  call extrae_mark("converged", "root", root)

  call extrae_event(phase, 2)
  print "(f8.6)", root
  call extrae_event(phase, 0)
  call extrae_stop()
end program
