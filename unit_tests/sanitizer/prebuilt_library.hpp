#pragma once

/// Stands for a library such as BLAS: it is compiled without the hooks.
double sum_in_prebuilt_library(const double* values, int count);
void fill_in_prebuilt_library(double* values, int count);
