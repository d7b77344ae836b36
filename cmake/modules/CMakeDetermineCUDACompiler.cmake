# enable_language(CUDA) reads this in place of CMake's module, while the simulated GPU is presented as CUDA.
message(FATAL_ERROR "This project compiles CUDA code of its own, which kbudget's simulated GPU cannot run. "
  "Configure a new build folder with -DKBUDGET_AS_CUDA=OFF to take the portable path.")
