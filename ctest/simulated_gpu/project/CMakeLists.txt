# A Kokkos project with a library and a program. It knows of kbudget only if an option says so.
cmake_minimum_required(VERSION 3.21)
project(sums CXX)

if(KOKKOS_FROM_TRILINOS)
  find_package(TeuchosCore REQUIRED)
else()
  find_package(Kokkos 4.4 REQUIRED)
endif()
add_library(sum sum.cpp)
target_link_libraries(sum PUBLIC Kokkos::kokkos)
add_executable(program program.cpp)
target_link_libraries(program PRIVATE sum)

if(WITH_TEST)
  find_package(kbudget REQUIRED COMPONENTS gtest_main)
  add_executable(sum_test sum_test.cpp)
  target_link_libraries(sum_test PRIVATE sum kbudget::gtest_main)
endif()

if(SIMULATED_TARGET)
  find_package(kbudget REQUIRED COMPONENTS simulated_gpu)
  target_link_libraries(${SIMULATED_TARGET} PUBLIC kbudget::simulated_gpu)
endif()
