# Stands in for CMake's module while the simulated GPU is presented as CUDA. The targets of vendor libraries exist too,
# so that a project gets as far as the error in their headers.

set(CUDAToolkit_FOUND TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/CudaVersion.cmake")
set(CUDAToolkit_INCLUDE_DIRS "${CMAKE_BINARY_DIR}/CMakeFiles/kbudget/cuda")
kbudget_write_cuda_headers("${CUDAToolkit_INCLUDE_DIRS}")
kbudget_load_driver()

foreach(_kbudget_library toolkit cudart cudart_static cuda_driver nvToolsExt nvtx3 cublas cublasLt cufft cupti curand
        cusolver cusparse nvml nvrtc)
  if(NOT TARGET CUDA::${_kbudget_library})
    add_library(CUDA::${_kbudget_library} INTERFACE IMPORTED)
    set_target_properties(CUDA::${_kbudget_library} PROPERTIES INTERFACE_COMPILE_OPTIONS "-I${CUDAToolkit_INCLUDE_DIRS}"
                          INTERFACE_LINK_LIBRARIES kbudget::simulated_gpu_driver)
  endif()
endforeach()
