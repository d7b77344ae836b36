#include <cstdio>
#include <cstdlib>

#include "counting/callback_keeper.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/settings.hpp"
#include "simulated_gpu/instance.hpp"
#include "simulated_gpu/mixed_linking.hpp"
#include "simulated_gpu/tools.hpp"
#include "util/environment.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

constexpr Tools no_tools{[](Tools::Memory, std::size_t) {},
                         [](Tools::Memory, std::size_t) {},
                         [](Tools::Memory, Tools::Memory, std::size_t) {},
                         [] {},
                         [](const char*, StreamId) { return std::uint64_t{0}; },
                         [](std::uint64_t) {}};

const Tools* current_tools = &no_tools;

void refuse_mixed_linking() {
  if (environment("KBUDGET_ALLOW_MIXED_LINKING") == "1") return;
  const std::string explanation = explain_mixed_linking();
  if (explanation.empty()) return;
  std::fputs(explanation.c_str(), stderr);
  std::abort();
}

}  // namespace

const Tools& tools() { return *current_tools; }

void initialize(const Tools& tools, bool is_default_space) {
  if (is_default_space) refuse_mixed_linking();
  current_tools = &tools;
  default_instance().open();
}

void finalize() {
  fence(all_streams, nullptr);
  default_instance().close();
  current_tools = &no_tools;
}

bool is_initialized() { return current_tools != &no_tools; }

void assume_mpi_without_gpu() { sanitizer::assume_mpi_without_gpu(); }

bool are_hazards_reported() { return sanitizer::is_on() && sanitizer::has_subscribers(); }

}  // namespace kbudget::detail::gpu::driver

extern "C" kbudget::detail::CallbackKeeper** kbudget_callback_keepers() {
  static kbudget::detail::CallbackKeeper* latest = nullptr;
  return &latest;
}
