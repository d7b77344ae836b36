#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "kbudget/check.hpp"
#include "kbudget/error.hpp"

inline ::testing::AssertionResult has(const std::string& text, const std::string& part) {
  const bool found = text.find(part) != std::string::npos;
  return ::testing::AssertionResult(found) << (found ? "found \"" : "did not find \"") << part << "\" in:\n" << text;
}

inline ::testing::AssertionResult holds(const kbudget::Verdict& verdict) {
  return ::testing::AssertionResult(static_cast<bool>(verdict)) << verdict.message();
}

/// The message of a verdict that must fail.
inline std::string miss(const kbudget::Verdict& verdict) {
  EXPECT_FALSE(static_cast<bool>(verdict));
  return verdict.message();
}

/// The notes of a verdict that must hold, one a line.
inline std::string notes_of(const kbudget::Verdict& verdict) {
  EXPECT_TRUE(holds(verdict));
  std::string text;
  for (const std::string& note : verdict.notes()) text += note + "\n";
  return text;
}

/// The message of the `Error` that `work` must throw.
template <class Work>
std::string error_of(const Work& work) {
  try {
    (void)work();
  } catch (const kbudget::Error& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

inline long line_count(const std::string& text) { return std::count(text.begin(), text.end(), '\n'); }

#define EXPECT_HAS(text, part) EXPECT_TRUE(has(text, part))
#define EXPECT_LACKS(text, part) EXPECT_FALSE(has(text, part))
#define EXPECT_HOLDS(...) EXPECT_TRUE(holds(::kbudget::check(__VA_ARGS__)))
#define EXPECT_ERROR(expression, part) EXPECT_HAS(error_of([&] { return expression; }), part)
