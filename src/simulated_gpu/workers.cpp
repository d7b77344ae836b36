// The CPU threads that run kernels.
#include <memory>
#include <stdexcept>
#include <string>

#include "kokkos_internals.hpp"
#include "team_threads.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace kbudget::detail::gpu {
namespace {

thread_local int worker_rank = 0;

class KernelThread {
 public:
  explicit KernelThread(int rank) {
    worker_rank = rank;
    driver::begin_kernel_thread();
  }
  KernelThread(const KernelThread&) = delete;
  KernelThread& operator=(const KernelThread&) = delete;
  ~KernelThread() { driver::end_kernel_thread(); }

 private:
  // Views that are copied in a kernel count no references, as on a GPU.
  Kokkos::Impl::SharedAllocationDisableTrackingGuard untracked_;
};

}  // namespace

int worker_count() {
#ifdef KOKKOS_ENABLE_OPENMP
  if (omp_in_parallel() == 0) return std::min(omp_get_max_threads(), resident_threads / max_team_size);
#endif
  return 1;
}

void run_workers(int count, void (*work)(const void* context, Worker worker), const void* context) {
  const auto run = [&](int rank) {
    const KernelThread thread(rank);
    work(context, {rank, count});
  };
  if (count == 1) {
    run(0);
    return;
  }
#ifdef KOKKOS_ENABLE_OPENMP
#pragma omp parallel for num_threads(count) schedule(static, 1)
#endif
  for (int rank = 0; rank < count; ++rank) run(rank);
}

char* worker_scratch(std::size_t bytes) {
  struct alignas(256) Block {
    std::array<char, 256> bytes;
  };
  // It is left uninitialized, so that pages which no kernel touches cost nothing.
  thread_local std::unique_ptr<Block[]> blocks;  // NOLINT(modernize-avoid-c-arrays)
  thread_local std::size_t count = 0;
  if (const std::size_t needed = (bytes / sizeof(Block)) + 1; needed > count) {
    blocks.reset(new Block[needed]);  // NOLINT(modernize-make-unique)
    count = needed;
  }
  return reinterpret_cast<char*>(blocks.get());
}

League::League(const TeamSettings& settings, std::size_t fast_scratch)
    : size_(settings.league_size),
      team_size_(settings.team_size),
      fast_scratch_(fast_scratch),
      slow_scratch_(settings.team_scratch[1] + (static_cast<std::size_t>(team_size_) * settings.thread_scratch[1])) {
  if (team_size_ <= 0) return;
  if (fast_scratch > fast_scratch_limit(team_size_))
    throw std::runtime_error("Kokkos::TeamPolicy<SimulatedGPU>: insufficient shared memory: a team asks for " +
                             std::to_string(fast_scratch) + " bytes of level 0 scratch, and a GPU has " +
                             std::to_string(fast_scratch_limit(team_size_)) + "; use level 1 for the rest");
  const int resident_teams = std::clamp(size_, 0, resident_threads / (team_size_ * settings.vector_length));
  reserve_team_scratch(settings.space.impl_instance(), slow_scratch_ * static_cast<std::size_t>(resident_teams));
}

}  // namespace kbudget::detail::gpu

int kbudget::SimulatedGPU::impl_hardware_thread_id() noexcept {
  return (detail::gpu::worker_rank * detail::gpu::max_team_size) + detail::gpu::running_team_rank();
}
