#pragma once

#include <gtest/gtest.h>

#include "kbudget/gtest_listener.hpp"
#include "kbudget/kbudget.hpp"

// Defined by the targets kbudget::mpi and, in a build with MPI, kbudget::gtest_main.
#ifdef KBUDGET_WITH_MPI
#include "kbudget/mpi.hpp"
#endif

namespace kbudget::detail {

inline void name_current_test() {
  const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
  set_current_test(test == nullptr ? "" : std::string(test->test_suite_name()) + "." + test->name());
}

inline ::testing::AssertionResult to_assertion(const char* /*expression*/, const Verdict& verdict) {
  return verdict ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << verdict.message();
}

}  // namespace kbudget::detail

#define KBUDGET_DETAIL_NOTED(verdict) \
  ::kbudget::detail::with_notes_shown((::kbudget::detail::name_current_test(), verdict), __FILE__, __LINE__)

/// `KBUDGET_EXPECT(counts, budgets...) << "more"` fails the test at this line if a budget is missed, and prints the
/// notes of a pass.
#define KBUDGET_EXPECT(...) \
  EXPECT_PRED_FORMAT1(::kbudget::detail::to_assertion, KBUDGET_DETAIL_NOTED(::kbudget::check(__VA_ARGS__)))
/// The same, and leaves the function.
#define KBUDGET_ASSERT(...) \
  ASSERT_PRED_FORMAT1(::kbudget::detail::to_assertion, KBUDGET_DETAIL_NOTED(::kbudget::check(__VA_ARGS__)))

/// `KBUDGET_EXPECT_ALL(comm, counts, budgets...)` is collective, and fails on all ranks or on none.
#define KBUDGET_EXPECT_ALL(...) \
  EXPECT_PRED_FORMAT1(::kbudget::detail::to_assertion, KBUDGET_DETAIL_NOTED(::kbudget::mpi::check(__VA_ARGS__)))
/// The same, and leaves the function on all ranks or on none.
#define KBUDGET_ASSERT_ALL(...) \
  ASSERT_PRED_FORMAT1(::kbudget::detail::to_assertion, KBUDGET_DETAIL_NOTED(::kbudget::mpi::check(__VA_ARGS__)))
