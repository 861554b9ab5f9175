! Every public name of the module in the first release, with its keywords. Never edit it: a later release adds a
! file of its own.
program first_release
  use extrae_module
  use iso_c_binding
  implicit none
  integer(extrae_type_kind) :: types(2) = 1000
  integer(extrae_value_kind) :: values(2) = [4, 5]
  character(5), target :: four = "four" // char(0)
  type(c_ptr) :: pointers(1)
  integer(c_intptr_t) :: addresses(1)
  integer :: region, number, major, minor, revision
  logical :: yes

  if (any([extrae_disable_all_options, extrae_caller_option, extrae_hwc_option, extrae_mpi_hwc_option, &
           extrae_mpi_option, extrae_omp_option, extrae_omp_hwc_option, extrae_uf_hwc_option, extrae_pthread_option, &
           extrae_pthread_hwc_option, extrae_sampling_option, extrae_enable_all_options] &
          /= [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1023])) error stop "constants"

  call extrae_start(output="frozen.prv", settings=["dir=raw"], started=yes)
  if (.not. (yes .and. extrae_is_recording())) error stop "start"
  call extrae_init()
  call extrae_is_initialized(state=number)
  call extrae_get_version(major=major, minor=minor, revision=revision)
  call extrae_version(major, minor, revision)
  call extrae_set_options(options=extrae_enable_all_options)
  call extrae_change_num_threads(count=1)
  call extrae_set_thread_name(thread=0, name="Solver")
  call extrae_tracing_mode(threshold=0_8)
  call extrae_shutdown()
  call extrae_restart()
  call extrae_flush()
  call extrae_counters()
  call extrae_next_hwc_set()
  call extrae_previous_hwc_set()
  call extrae_user_function(enter=1)
  call extrae_user_function_at_level(enter=0, lvl=0)

  call extrae_event(extrae_type=1000, extrae_value=1)
  call extrae_event(extrae_type=1000, extrae_value=2_8)
  call extrae_eventandcounters(extrae_type=1000, extrae_value=3_8)
  call extrae_nevent(num=2, extrae_types=types, extrae_values=values)
  call extrae_nevent(1, types(1), values(1))
  call extrae_neventandcounters(num=2, extrae_types=types, extrae_values=values)
  call extrae_neventandcounters(1, types(1), values(1))

  pointers = c_loc(four)
  addresses = transfer(pointers(1), addresses(1))
  call extrae_define_event_type(type=1000, name="Name alone")
  call extrae_define_event_type(type=1001, name="Long", values=[4_8], labels=["four"])
  call extrae_define_event_type(1002, "Short", [4], ["four"])
  call extrae_define_event_type(type=1003, name="Counted", count=1, values=values, labels=["four"])
  call extrae_define_event_type(1004, "Counted short", 1_8, [4], ["four"])
  call extrae_define_event_type(1005, "Pointers", 1, values, pointers)
  call extrae_define_event_type(1006, "Addresses", 1, values, addresses)
  call extrae_define_event_type(1009, "Placeholders", 0, 0, 0)
  call extrae_define_event_type(1007, "Later")
  call extrae_define_event_type(1008, "Later too")
  call extrae_define_value(type=1007, value=4, label="four")
  call extrae_define_value(1008, 4_8, "four")

  region = extrae_define_region("bare")
  call extrae_enter(region)
  call extrae_leave(region)
  region = extrae_define_region(name="step", file="first_release.f90", line=1)
  call extrae_enter(region=region, entered=yes)
  call extrae_leave(region=region)
  call extrae_event(extrae_define_type(name="Phase"), 1)
  call extrae_real_event(extrae_define_counter("Bare"), 0.5)
  call extrae_real_event(type=extrae_define_counter(name="Heat", unit="K"), value=0.5d0)
  call extrae_mark(text="done")

  call extrae_fini()
  call extrae_stop(written=yes)
  if (.not. yes) error stop "stop"
  call extrae_start()
  call extrae_stop()
end program
