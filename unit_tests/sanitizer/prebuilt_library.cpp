#include "sanitizer/prebuilt_library.hpp"

double sum_in_prebuilt_library(const double* values, int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i];
  return sum;
}

void fill_in_prebuilt_library(double* values, int count) {
  for (int i = 0; i < count; ++i) values[i] = i;
}
