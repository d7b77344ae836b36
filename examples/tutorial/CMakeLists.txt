# The tutorial's application. It knows nothing of kbudget.
cmake_minimum_required(VERSION 3.21)
project(heat CXX)
find_package(Kokkos REQUIRED)
find_package(MPI REQUIRED)
add_executable(heat heat.cpp)
target_link_libraries(heat PRIVATE Kokkos::kokkos MPI::MPI_CXX)
