// A main for GoogleTest that starts MPI, if built with it, and Kokkos, and prints one result for all ranks.

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "kbudget/error.hpp"
#include "kbudget/gtest_listener.hpp"
#include "testing/result_file.hpp"
#include "testing/skip_marker.hpp"
#include "util/environment.hpp"
#include "util/launcher_variables.hpp"
#include "util/text.hpp"

#ifdef KBUDGET_WITH_MPI
#include "testing/end_job.hpp"
#include "testing/rank_merger.hpp"
#endif

namespace kbudget::detail {
namespace {

using Arguments = std::vector<std::string>;

bool has_flag(const Arguments& arguments, const char* flag) {
  return std::any_of(arguments.begin(), arguments.end(), [&](const std::string& it) { return starts_with(it, flag); });
}

// Tells it before GoogleTest reads its flags, and by the same rules.
bool asks_for_list(const Arguments& arguments) {
  bool lists = false;
  for (const std::string& argument : arguments) {
    const std::string flag = "--gtest_list_tests";
    if (argument == flag || starts_with(argument, flag + "=")) {
      lists = !starts_with_any(argument.substr(flag.size()), {"=0", "=f", "=F"});
    }
  }
  return lists;
}

// GoogleTest fixes the file's name while it reads its flags, so this must come first.
void choose_result_file(Arguments& arguments, bool writes) {
  const std::string flag = "--gtest_output=";
  std::string output = ::testing::GTEST_FLAG(output);
  for (const std::string& argument : arguments) {
    if (starts_with(argument, flag)) output = argument.substr(flag.size());
  }
  if (writes && (output.empty() || asks_for_list(arguments))) return;
  arguments.push_back(flag + (writes ? claim_result_file(output, arguments[0]) : ""));
}

template <class Prepare>
int run_tests(Arguments arguments, bool reports, const Prepare& prepare) {
  choose_result_file(arguments, reports);
  std::vector<char*> words;
  for (std::string& argument : arguments) words.push_back(argument.data());
  auto count = static_cast<int>(words.size());
  words.push_back(nullptr);
  ::testing::InitGoogleTest(&count, words.data());
  // Tests are listed at build time, where there may be no GPU.
  if (::testing::GTEST_FLAG(list_tests)) return reports ? RUN_ALL_TESTS() : 0;
  ::testing::TestEventListeners& listeners = ::testing::UnitTest::GetInstance()->listeners();
  if (reports) {
    keep_skips_from_hiding_failures(listeners);
  } else {
    delete listeners.Release(listeners.default_result_printer());
  }
  prepare(listeners);
  add_test_listener();  // After the others, so that what they do between tests belongs to none.
  const Kokkos::ScopeGuard kokkos(count, words.data());
  return RUN_ALL_TESTS() == 0 ? 0 : 1;
}

#ifdef KBUDGET_WITH_MPI

double failure_wait_seconds() {
  constexpr double usual = 60;
  constexpr double longest = 1e6;
  const std::string text = environment("KBUDGET_FAILURE_WAIT");
  char* end = nullptr;
  const double seconds = text.empty() ? usual : std::strtod(text.c_str(), &end);
  if (seconds > 0 && seconds <= longest && (end == nullptr || *end == '\0')) return seconds;
  throw Error("KBUDGET_FAILURE_WAIT is " + quote(text) + "; give a number of seconds above 0 and up to 1000000");
}

// Tests are listed at build time, where MPI may be unable to start. Under a launcher it can, and it picks the one rank
// that lists.
bool needs_mpi(const Arguments& arguments) {
  const std::optional<PlaceInJob> place = place_from_launcher();
  return !asks_for_list(arguments) || (place && place->ranks != 1);
}

int run_on_all_ranks(int argc, char** argv) {
  const double wait_seconds = failure_wait_seconds();
  int provided = 0;
  int rank = 0;
  int size = 0;
  MPI_Comm own = MPI_COMM_NULL;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  PMPI_Comm_dup(MPI_COMM_WORLD, &own);
  PMPI_Comm_rank(own, &rank);
  PMPI_Comm_size(own, &size);
  int status = 1;
  try {
    status = run_tests({argv, argv + argc}, rank == 0, [&](::testing::TestEventListeners& listeners) {
      if (size == 1) return;
      auto& seed = ::testing::GTEST_FLAG(random_seed);
      if (seed == 0) seed = 1 + static_cast<int>(std::random_device()() % 99'999);
      PMPI_Bcast(&seed, 1, MPI_INT32_T, 0, own);
      listeners.Append(new RankMerger(own, wait_seconds));
    });
  } catch (const std::exception& error) {
    if (size == 1) throw;
    end_job(own, "kbudget: rank " + std::to_string(rank) + ": " + error.what() + "\n", MayCallMpi::yes);
  }
  PMPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, own);
  PMPI_Comm_free(&own);
  MPI_Finalize();
  return status;
}

#endif

}  // namespace
}  // namespace kbudget::detail

int main(int argc, char** argv) try {
  const kbudget::detail::Arguments arguments(argv, argv + argc);
  // The child of a death test is no rank of the job, and reports only to its parent.
  const bool is_child = kbudget::detail::has_flag(arguments, "--gtest_internal_run_death_test");
#ifdef KBUDGET_WITH_MPI
  if (!is_child && kbudget::detail::needs_mpi(arguments)) return kbudget::detail::run_on_all_ranks(argc, argv);
#endif
  return kbudget::detail::run_tests(arguments, !is_child, [](::testing::TestEventListeners& /*listeners*/) {});
} catch (const std::exception& error) {
  std::cerr << "kbudget: " << error.what() << '\n';
  return 1;
}
