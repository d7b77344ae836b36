# Leaves only the simulated GPU itself in `target`, if KBUDGET_TRACK_MEMORY is off or the project uses a sanitizer that
# needs the same hooks. Rules on hazards and waste are then refused.
function(kbudget_drop_memory_tracking_if_unwanted target)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  get_directory_property(options COMPILE_OPTIONS)
  if((DEFINED KBUDGET_TRACK_MEMORY AND NOT KBUDGET_TRACK_MEMORY) OR
     "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${options}" MATCHES "-fsanitize=[a-z,-]*(address|thread|memory|leak)")
    set_target_properties(${target} PROPERTIES INTERFACE_COMPILE_OPTIONS "" INTERFACE_COMPILE_DEFINITIONS ""
                          INTERFACE_LINK_LIBRARIES kbudget::callback_setters)
  endif()
endfunction()
