// A program that sets Kokkos' callbacks while a counter runs.

#include "simulated_gpu/support.hpp"

namespace {

namespace tools = Kokkos::Tools::Experimental;

int own_allocations = 0;
int wrapped_allocations = 0;
Kokkos::Tools::allocateDataFunction wrapped_callback = nullptr;

void count_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/, const void* /*address*/,
                      std::uint64_t /*bytes*/) {
  ++own_allocations;
}

void count_and_pass_on(Kokkos::Tools::SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
  ++wrapped_allocations;
  wrapped_callback(space, label, address, bytes);
}

TEST(OwnCallbacks, AndTheCounterBothGetEveryEvent) {
  const auto allocate = [] { Kokkos::deep_copy(Ints("to", 1), Ints("from", 1)); };
  const auto counts = kbudget::measure([&] {
    const tools::EventSet before = tools::get_callbacks();
    tools::set_allocate_data_callback(count_allocation);
    allocate();
    wrapped_callback = tools::get_callbacks().allocate_data;
    tools::set_allocate_data_callback(count_and_pass_on);
    allocate();
    tools::pause_tools();
    allocate();
    tools::resume_tools();
    allocate();
    tools::set_callbacks(before);
    allocate();
  });
  KBUDGET_EXPECT(counts, kbudget::allocations() == 10, kbudget::copies() == 5);
  EXPECT_EQ(own_allocations, 6);
  EXPECT_EQ(wrapped_allocations, 4);
  EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded());
}

}  // namespace
