#include "mpi/hold.hpp"

#include <atomic>

namespace kbudget::detail {

Hold Hold::create() {
  static std::atomic<std::uint64_t> last_id{0};
  Hold hold;
  hold.id_ = ++last_id;
  return hold;
}

void Hold::add(const char* call, const std::vector<KbudgetMpiBuffer>& buffers) const {
  if (!buffers.empty()) find_sanitizer()->use_mpi_buffers(call, buffers.data(), buffers.size(), id_);
}

void Hold::release() const {
  if (id_ != 0) find_sanitizer()->finish_request(id_);
}

}  // namespace kbudget::detail
