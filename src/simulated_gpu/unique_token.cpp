#include "kokkos_internals.hpp"

namespace kbudget::detail::gpu {
namespace {

using Locks = Kokkos::View<std::uint32_t*, SimulatedGPUSpace>;

std::uint32_t* global_locks() {
  static const Locks* const locks = [] {
    auto* const made = new Locks("Kokkos::UniqueToken<SimulatedGPU>::m_locks", resident_threads);
    Kokkos::push_finalize_hook([made] { *made = {}; });
    return made;
  }();
  return locks->data();
}

}  // namespace

Tokens::Tokens() : locks_(global_locks()), size_(resident_threads) {}

Tokens::Tokens(size_type size, const SimulatedGPU* instance) : size_(size) {
  const std::string label = "Kokkos::UniqueToken::m_locks";
  const auto count = static_cast<std::size_t>(size);
  const Locks locks = instance == nullptr ? Locks(label, count) : Locks(Kokkos::view_alloc(*instance, label), count);
  owner_ = locks.impl_track();
  locks_ = locks.data();
}

}  // namespace kbudget::detail::gpu
