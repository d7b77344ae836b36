// A Tpetra node that runs on the simulated GPU. Link kbudget::tpetra_node.
//
// An installed Trilinos has compiled Tpetra only for its own nodes, so this header brings Tpetra's definitions, and
// each file that includes it compiles what it uses. Include it before other Tpetra or Kokkos headers.
#pragma once

#ifdef KBUDGET_SIMULATED_GPU
#error \
    "Trilinos was built for its own default execution space: link kbudget::tpetra_node without kbudget::simulated_gpu"
#endif

#include "kbudget/simulated_gpu.hpp"

// clang-format off
#include "kbudget/simulated_gpu/wrapping/enter_dual_view.hpp"
#include <Kokkos_DualView.hpp>
#include "kbudget/simulated_gpu/wrapping/leave_dual_view.hpp"
// clang-format on

// Tpetra's definitions expect these declarations.
#include <Tpetra_Core.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Details_ExecutionSpaces.hpp>
#include <Tpetra_Details_Random.hpp>
#include <Tpetra_Details_StaticView.hpp>
#include <Tpetra_Details_determineLocalTriangularStructure.hpp>
#include <Tpetra_LocalCrsMatrixOperator.hpp>
#include <Tpetra_RowMatrixTransposer.hpp>
#include <Tpetra_Vector.hpp>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

namespace kbudget::tpetra {
/// For the `Node` parameter of Tpetra's classes.
using SimulatedGPUNode = Tpetra::KokkosCompat::KokkosDeviceWrapperNode<SimulatedGPU>;
}  // namespace kbudget::tpetra

namespace kbudget::detail::gpu {

/// One value for the process, which is destroyed when Kokkos is finalized.
template <class Value>
std::optional<Value>& until_finalize() {
  static std::optional<Value>& value = *[] {
    auto* const made = new std::optional<Value>;
    Kokkos::push_finalize_hook([made] { made->reset(); });
    return made;
  }();
  return value;
}

}  // namespace kbudget::detail::gpu

// What Trilinos' library defines for each of its own backends.
template <>
inline std::string kbudget::tpetra::SimulatedGPUNode::name() {
  return "SimulatedGPU/Wrapper";
}

template <>
constexpr bool Tpetra::Details::Spaces::is_gpu_exec_space<kbudget::SimulatedGPU>() {
  return true;
}

template <>
class Tpetra::Details::Static_Random_XorShift64_Pool<kbudget::SimulatedGPU> {
  using Pool = Kokkos::Random_XorShift64_Pool<kbudget::SimulatedGPU>;

 public:
  /// The seed follows std::srand, and differs between ranks.
  static void resetPool(int rank) {
    // NOLINTNEXTLINE(misc-predictable-rand)
    const auto seed = (static_cast<std::uint64_t>(rank) << 32U) + static_cast<std::uint64_t>(std::rand()) + 1;
    kbudget::detail::gpu::until_finalize<Pool>().emplace(seed);
  }
  static bool isSet() { return kbudget::detail::gpu::until_finalize<Pool>().has_value(); }
  static Pool& getPool() {
    std::optional<Pool>& pool = kbudget::detail::gpu::until_finalize<Pool>();
    if (!pool) throw std::logic_error("Tpetra's pool of random numbers is used before resetPool()");
    return *pool;
  }
};

template <>
class Tpetra::Details::Impl::StaticKokkosAllocation<kbudget::SimulatedGPUSpace> {
  class Memory {
   public:
    explicit Memory(std::size_t size) : bytes(size), data(kbudget::SimulatedGPUSpace().allocate(size)) {}
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory() { kbudget::SimulatedGPUSpace().deallocate(data, bytes); }

    std::size_t bytes;
    void* data;
  };

 public:
  static void* resize(kbudget::SimulatedGPUSpace /*space*/, std::size_t bytes) {
    std::optional<Memory>& memory = kbudget::detail::gpu::until_finalize<Memory>();
    if (!memory || memory->bytes < bytes) return memory.emplace(bytes).data;
    return memory->data;
  }
};

#include <Tpetra_CrsGraph_def.hpp>
#include <Tpetra_CrsMatrix_def.hpp>
#include <Tpetra_Details_FixedHashTable_def.hpp>
#include <Tpetra_Details_Transfer_def.hpp>
#include <Tpetra_Details_getDiagCopyWithoutOffsets_def.hpp>
#include <Tpetra_Details_getGraphDiagOffsets_def.hpp>
#include <Tpetra_Details_getGraphOffRankOffsets_def.hpp>
#include <Tpetra_Details_makeColMap_def.hpp>
#include <Tpetra_Details_packCrsGraph_def.hpp>
#include <Tpetra_Details_packCrsMatrix_def.hpp>
#include <Tpetra_Details_unpackCrsGraphAndCombine_def.hpp>
#include <Tpetra_Details_unpackCrsMatrixAndCombine_def.hpp>
#include <Tpetra_DirectoryImpl_def.hpp>
#include <Tpetra_Directory_def.hpp>
#include <Tpetra_DistObject_def.hpp>
#include <Tpetra_Export_def.hpp>
#include <Tpetra_ImportExportData_def.hpp>
#include <Tpetra_Import_def.hpp>
#include <Tpetra_LocalCrsMatrixOperator_def.hpp>
#include <Tpetra_Map_def.hpp>
#include <Tpetra_MultiVector_def.hpp>
#include <Tpetra_RowGraph_def.hpp>
#include <Tpetra_RowMatrixTransposer_def.hpp>
#include <Tpetra_RowMatrix_def.hpp>
#include <Tpetra_Vector_def.hpp>
