#pragma once

#include <Kokkos_Core.hpp>

#include "kbudget/gtest.hpp"
#include "support/expectations.hpp"

using Host = Kokkos::DefaultHostExecutionSpace;
using HostView = Kokkos::View<double*, Kokkos::HostSpace>;
namespace tools = Kokkos::Tools::Experimental;

struct DoNothing {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};

template <class Space = Host>
void launch(const std::string& label = "k", const Space& space = {}) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(space, 0, 4), DoNothing());
}

template <class Work>
void in_kokkos_region(const std::string& label, const Work& work) {
  Kokkos::Profiling::pushRegion(label);
  work();
  Kokkos::Profiling::popRegion();
}

/// Puts Kokkos' callbacks back as they were.
class KeepsCallbacks : public ::testing::Test {
 protected:
  ~KeepsCallbacks() override { tools::set_callbacks(before_); }

 private:
  tools::EventSet before_ = tools::get_callbacks();
};
