# Writes the headers that come before Kokkos' and in place of CUDA's.
include_guard(GLOBAL)

# Sets `result` to the folders of Kokkos' headers in this build.
function(kbudget_kokkos_folders result)
  set(folders "")
  foreach(part kokkos kokkoscore kokkoscontainers kokkosalgorithms kokkossimd)
    if(TARGET Kokkos::${part})
      get_property(given TARGET Kokkos::${part} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
      list(APPEND folders ${given})
    endif()
  endforeach()
  list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
  list(FILTER folders EXCLUDE REGEX "^\\$<")
  list(REMOVE_DUPLICATES folders)
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# Leaves a file alone that has this text already, so that nothing is compiled again.
function(_kbudget_write_header folder name text)
  string(MAKE_C_IDENTIFIER "KBUDGET_GENERATED_${name}" guard)
  file(CONFIGURE OUTPUT "${folder}/${name}" @ONLY CONTENT
       "// Written by kbudget.\n#ifndef @guard@\n#define @guard@\n#pragma GCC system_header\n@text@\n#endif\n")
endfunction()

# Has the header `name` read as the CPU build of its library saw it: without CUDA.
function(_kbudget_write_wrapper folder name)
  set(from "#include <kbudget/simulated_gpu/wrapping")
  set(sides "")
  # These count references or follow host pointers, which a kernel must not.
  if(name MATCHES "Kokkos_(SharedAlloc|HostSharedPtr|MemoryPool|OffsetView)\\.hpp$")
    set(sides "${from}/tell_sides_apart.hpp>\n")
  endif()
  _kbudget_write_header("${folder}" ${name}
                        "${from}/enter_kokkos.hpp>\n${sides}#include_next <${name}>\n${from}/leave_kokkos.hpp>")
endfunction()

function(kbudget_write_kokkos_wrappers folder)
  kbudget_kokkos_folders(sources)
  # An installation may share its folder with other packages.
  set(subfolders decl fwd impl setup sorting std_algorithms traits View HPX OpenMP Serial Threads)
  foreach(source IN LISTS sources)
    list(TRANSFORM subfolders REPLACE ".+" "${source}/\\0/Kokkos*.hpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE inner RELATIVE "${source}" ${patterns})
    file(GLOB outer RELATIVE "${source}" "${source}/Kokkos_*.hpp" "${source}/KokkosExp_*.hpp")
    list(FILTER outer EXCLUDE REGEX "^Kokkos_(Arith|InnerProductSpace)Traits")  # Kokkos Kernels'
    foreach(name IN LISTS outer inner)
      _kbudget_write_wrapper("${folder}" ${name})
    endforeach()
    file(GLOB of_backend RELATIVE "${source}" "${source}/Cuda/*.hpp")
    foreach(name IN LISTS of_backend)
      _kbudget_write_header("${folder}" ${name} "#include <Kokkos_Core.hpp>")
    endforeach()
  endforeach()
endfunction()

function(kbudget_write_cuda_headers folder)
  set(from "#include <kbudget/simulated_gpu/cuda")
  foreach(name cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h driver_types.h)
    _kbudget_write_header("${folder}" ${name} "${from}/language.hpp>\n${from}/runtime.hpp>")
  endforeach()
  foreach(name nvToolsExt.h nvToolsExtCudaRt.h nvtx3/nvToolsExt.h nvtx3/nvToolsExtCudaRt.h nvtx3/nvtx3.hpp)
    _kbudget_write_header("${folder}" ${name} "${from}/nvtx.hpp>")
  endforeach()
  foreach(name cub/version.cuh thrust/version.h thrust/device_ptr.h thrust/device_reference.h thrust/execution_policy.h
          thrust/functional.h thrust/memory.h thrust/system/cuda/execution_policy.h)
    _kbudget_write_header("${folder}" ${name} "${from}/thrust_basics.hpp>")
  endforeach()
  foreach(name sort scan transform_scan)
    _kbudget_write_header("${folder}" thrust/${name}.h "${from}/thrust_algorithms.hpp>")
  endforeach()
  _kbudget_write_header("${folder}" mpi-ext.h
    "#if __has_include_next(<mpi-ext.h>)\n#include_next <mpi-ext.h>\n#endif\n${from}/mpi_extensions.hpp>")

  set(thrust adjacent_difference binary_search complex copy count device_malloc device_vector equal extrema fill find
      for_each gather generate host_vector inner_product merge partition random reduce remove replace reverse scatter
      sequence transform transform_reduce tuple unique iterator/constant_iterator iterator/counting_iterator
      iterator/permutation_iterator iterator/transform_iterator iterator/zip_iterator)
  list(TRANSFORM thrust REPLACE ".+" "thrust/\\0.h")
  foreach(name IN LISTS thrust ITEMS cublas.h cublas_v2.h cublasLt.h cusparse.h cusparse_v2.h cusolverDn.h cusolverSp.h
          cufft.h cufftXt.h cufftMp.h curand.h curand_kernel.h cuComplex.h cudnn.h cutensor.h cupti.h nccl.h nvml.h nvrtc.h
          nvshmem.h cuda_fp16.h cuda_bf16.h cooperative_groups.h mma.h cub/cub.cuh cub/device/device_radix_sort.cuh
          cub/device/device_reduce.cuh cub/device/device_scan.cuh cub/device/device_select.cuh)
    _kbudget_write_header("${folder}" ${name}
      "#error \"kbudget's simulated GPU has no <${name}>; build with -DKBUDGET_AS_CUDA=OFF to take the portable path\"")
  endforeach()
endfunction()
