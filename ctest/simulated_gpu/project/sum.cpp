#include "sum.hpp"

#include <Kokkos_Core.hpp>

int sum_below(int count) {
  const Kokkos::View<int*> numbers("numbers", count);
  const auto mirror = Kokkos::create_mirror_view(numbers);
  for (int i = 0; i < count; ++i) mirror(i) = i;
  Kokkos::deep_copy(numbers, mirror);
  int sum = 0;
  Kokkos::parallel_reduce("add", count, KOKKOS_LAMBDA(int i, int& part) { part += numbers(i); }, sum);
  return sum;
}
