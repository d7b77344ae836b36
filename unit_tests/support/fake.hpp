#pragma once

#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "core/judge.hpp"
#include "core/recorder.hpp"

/// Made-up events, as Kokkos would send them.
namespace fake {

using namespace kbudget::detail;

constexpr std::uint32_t serial = 0;
constexpr std::uint32_t openmp = 1U << 24U;
constexpr std::uint32_t cuda = 2U << 24U;

inline void fence(const std::string& label = "f", std::uint32_t id = serial) {
  notify<fence_channel, &Observer::fence>(label.c_str(), id);
}
inline void kernel(const std::string& label = "k", std::uint32_t id = serial + 1) {
  notify<kernel_channel, &Observer::kernel>(label.c_str(), id);
}
inline void push(const std::string& label) { notify<region_channel, &Observer::push_region>(label.c_str()); }
inline void pop() { notify<region_channel, &Observer::pop_region>(); }
inline void mark(const std::string& label) { notify<mark_channel, &Observer::mark>(label.c_str()); }
inline void mpi_call(const char* name, std::int64_t bytes = 8) {
  notify<mpi_channel, &Observer::mpi_call>(name, bytes);
}
inline void release(const void* address) { notify<memory_channel, &Observer::deallocate>(address); }

inline void allocate(const std::string& label, std::int64_t bytes, const void* address, const char* space = "Host") {
  notify<memory_channel, &Observer::allocate>(Memory{space, label.c_str(), address}, bytes);
}

inline void copy(const std::string& to = "a", const std::string& from = "b", std::int64_t bytes = 8,
                 const char* to_space = "Host", const char* from_space = "Host") {
  notify<copy_channel, &Observer::copy>(Memory{to_space, to.c_str(), &to}, Memory{from_space, from.c_str(), &from},
                                        bytes);
}

inline void in_region(const std::string& label, const std::function<void()>& work) {
  push(label);
  work();
  pop();
}

inline void times(int count, const std::function<void()>& work) {
  for (int i = 0; i < count; ++i) work();
}

inline RecorderOptions untraced() {
  RecorderOptions options;
  options.capture_stacks = false;
  return options;
}

inline kbudget::Counts counts_of(const Recorder& recorder) {
  auto table = std::make_shared<Table>(recorder.snapshot());
  table->run.backend = "Serial";
  table->run.kokkos_version = "4.5.1";
  table->run.mpi_calls_observed = true;
  return kbudget::Counts(std::move(table));
}

inline kbudget::Counts record(const std::function<void()>& work, RecorderOptions options = untraced()) {
  Recorder recorder(std::move(options));
  recorder.start();
  work();
  recorder.stop();
  return counts_of(recorder);
}

/// A job whose ranks all ran here, one after the other.
class Job final : public Ranks {
 public:
  Job(int ranks, const std::function<void(int)>& work) {
    for (int rank = 0; rank < ranks; ++rank) counts_.push_back(record([&] { work(rank); }));
  }

  [[nodiscard]] std::int64_t size() const override { return static_cast<std::int64_t>(counts_.size()); }
  [[nodiscard]] NumberSet local() const override { return {0, size() - 1}; }
  [[nodiscard]] kbudget::Counts counts(std::int64_t rank) const override { return counts_[rank]; }
  kbudget::Verdict check(const std::vector<kbudget::Budget>& budgets) const { return check_ranks(*this, budgets); }

 private:
  std::vector<kbudget::Counts> counts_;
};

/// A label with all that could go wrong in some output.
inline std::string awkward_label() { return "q\"uo\\te\nline\t\x1b[31m\xff\xfe<&>|`# ]]> \xc3\xa9\xef\x9e\x80"; }

inline std::string random_bytes(std::mt19937& random) {
  std::string text(random() % 6, ' ');
  for (char& byte : text) {
    byte = static_cast<char>(random() % 3 == 0 ? 1 + (random() % 255) : "ab\"\\#,)"[random() % 7]);
  }
  return text;
}

/// Balanced regions with events of every kind in them.
inline void random_work(std::mt19937& random, int events) {
  int depth = 0;
  for (int i = 0; i < events; ++i) {
    const std::string label(1, static_cast<char>('a' + (random() % 3)));
    switch (random() % 9) {
      case 0:
        copy(label, "b", 8 * static_cast<std::int64_t>(random() % 3), "Host", random() % 2 == 0 ? "Host" : "Cuda");
        break;
      case 1: copy(label, "Scalar"); break;
      case 2: fence(label, random() % 3); break;
      case 3: kernel(label); break;
      case 4: allocate(label, 64, &"addresses"[random() % 8]); break;
      case 5: mark("m" + label); break;
      case 6: mpi_call("MPI_Send"); break;
      case 7: push(label), ++depth; break;
      default:
        if (depth > 0) pop(), --depth;
    }
  }
  times(depth, pop);
}

}  // namespace fake
