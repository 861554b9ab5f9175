! Uses only what Extrae's module has, so it links without the module's object.
subroutine inner()
  use extrae_module
  call extrae_user_function(1)
  call extrae_user_function_at_level(1, 0)
  call extrae_user_function_at_level(1, 1)
  call extrae_user_function(0)
end subroutine

subroutine outer()
  use extrae_module
  call inner()
  call extrae_event(extrae_type=1000, extrae_value=1_8)
end subroutine

program callers
  use extrae_module
  external :: outer
  integer :: types(2) = [1000, 1000]
  integer(8) :: values(2) = [2, 3]
  call outer()
  call extrae_function_from_address(60000019, outer)
  call extrae_nevent(2, types(1), values(1))
  call extrae_neventandcounters(1, 1000, 4_8)
end program
