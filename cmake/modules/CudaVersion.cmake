# The release that the simulated GPU presents, which is CUDA_VERSION in its headers.
set(CUDAToolkit_VERSION_MAJOR 12)
set(CUDAToolkit_VERSION_MINOR 4)
set(CUDAToolkit_VERSION_PATCH 0)
set(CUDAToolkit_VERSION ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}.${CUDAToolkit_VERSION_PATCH})
