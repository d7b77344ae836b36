// A Kokkos program that does what its arguments say, for the whole-program tests. It is built with and without kbudget.
//
// Each argument is `[RANK@][TIMES*]ACTION[:LABEL]`. Kokkos starts at the first action that needs it.

#include <dlfcn.h>
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <thread>
#include <vector>

#ifdef WITH_MPI
#include <mpi.h>
#endif
#ifdef WITH_KBUDGET
#include <kbudget/kbudget.hpp>
#endif

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using View = Kokkos::View<char*, Kokkos::HostSpace>;
using Label = const std::string&;
using Actions = std::map<std::string, std::function<void(Label)>>;
namespace tools = Kokkos::Tools::Experimental;

std::vector<View> held;
int rank = 0;

struct Spin {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {
    for (volatile int i = 0; i < 100'000;) i = i + 1;
  }
};

View bare(Label label, std::size_t size = 8) {
  return View(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), size);
}

// As a library would that is loaded later: its calls cannot be intercepted.
template <class Callback>
void set_unseen(const char* symbol, void (*setter)(Callback), std::common_type_t<Callback> callback) {
  void* const found = dlsym(RTLD_DEFAULT, (std::string("_ZN6Kokkos5Tools12Experimental") + symbol).c_str());
  (found == nullptr ? setter : reinterpret_cast<void (*)(Callback)>(found))(callback);
}

void set_own_callbacks(Label /*label*/) {
  tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
    std::cout << "own allocation " << label << '\n';
  });
  tools::set_push_region_callback([](const char* label) { std::cout << "own region " << label << '\n'; });
  tools::set_finalize_callback([] { std::cout << "own finalize\n"; });
}

void finalize_kokkos() {
  held.clear();
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

Actions kokkos_actions() {
  return {
      {"start", [](Label) {}},
      {"fence", [](Label label) { Kokkos::fence(label); }},
      {"instance-fence", [](Label label) { Host().fence(label); }},
      {"kernel", [](Label label) { Kokkos::parallel_for(label, Kokkos::RangePolicy<Host>(0, 1), Spin()); }},
      {"copy", [](Label label) { Kokkos::deep_copy(bare(label), bare("source")); }},
      {"async-copy", [](Label label) { Kokkos::deep_copy(Host(), bare(label), bare("source")); }},
      {"fill", [](Label label) { Kokkos::deep_copy(bare(label), 'x'); }},
      {"hold", [](Label label) { held.push_back(bare(label, 2'000'000)); }},
      {"drop", [](Label) { held.clear(); }},
      {"push", [](Label label) { Kokkos::Profiling::pushRegion(label); }},
      {"pop", [](Label) { Kokkos::Profiling::popRegion(); }},
      {"mark", [](Label label) { Kokkos::Tools::markEvent(label); }},
      {"thread", [](Label label) { std::thread([&] { Kokkos::fence(label); }).join(); }},
      {"section",
       [](Label label) {
         std::uint32_t id = 0;
         Kokkos::Profiling::createProfileSection(label, &id);
       }},
      {"default-kernel", [](Label label) { Kokkos::parallel_for(label, 1, Spin()); }},
      {"own-callbacks", set_own_callbacks},
      {"pause", [](Label) { tools::pause_tools(); }},
      {"resume", [](Label) { tools::resume_tools(); }},
      {"steal-fences",
       [](Label) {
         set_unseen("24set_begin_fence_callbackEPFvPKcjPmE", tools::set_begin_fence_callback,
                    [](const char*, std::uint32_t, std::uint64_t*) {});
       }},
      {"steal-copies",
       [](Label) {
         set_unseen("26set_end_deep_copy_callbackEPFvvE", tools::set_end_deep_copy_callback, nullptr),
             set_unseen("28set_begin_deep_copy_callbackEPFv28Kokkos_Profiling_SpaceHandlePKcPKvS2_S4_S6_mE",
                        tools::set_begin_deep_copy_callback, nullptr);
       }},
  };
}

Actions other_actions() {
  return {
      {"early-callbacks", set_own_callbacks},
      {"finalize", [](Label) { finalize_kokkos(); }},
      {"exit", [](Label code) { std::_Exit(std::stoi(code)); }},
      {"kill", [](Label) { std::raise(SIGKILL); }},
      {"print", [](Label text) { std::cout << text << '\n'
                                           << std::flush; }},
      {"signal-parent", [](Label) { kill(getppid(), SIGTERM), sleep(60); }},
#ifdef WITH_MPI
      {"mpi-init", [](Label) { MPI_Init(nullptr, nullptr), MPI_Comm_rank(MPI_COMM_WORLD, &rank); }},
      {"mpi-finalize", [](Label) { MPI_Finalize(); }},
      {"barrier", [](Label) { MPI_Barrier(MPI_COMM_WORLD); }},
#endif
  };
}

}  // namespace

int main(int argc, char** argv) try {
  Actions needing_kokkos = kokkos_actions();
  Actions others = other_actions();
#ifdef WITH_KBUDGET
  kbudget::Counter counter;
  others["count"] = [&](Label) { counter.start(); };
  others["check"] = [&](Label path) {
    std::cout << "library: " << check(counter.counts(), kbudget::budget_file(path)) << '\n';
  };
#endif
  for (std::string word : std::vector<std::string>(argv + 1, argv + argc)) {
    const std::size_t colon = word.find(':');
    const std::string label = colon == std::string::npos ? "" : word.substr(colon + 1);
    word = word.substr(0, colon);
    if (word.find('@') != std::string::npos && std::stoi(word) != rank) continue;
    word.erase(0, word.find('@') + 1);
    const int times = word.find('*') == std::string::npos ? 1 : std::stoi(word);
    word.erase(0, word.find('*') + 1);
    if (others.count(word) == 0 && !Kokkos::is_initialized()) Kokkos::initialize();
    for (int i = 0; i < times; ++i) (others.count(word) != 0 ? others : needing_kokkos).at(word)(label);
  }
  finalize_kokkos();
} catch (const std::exception& error) {
  std::cerr << "workload: " << error.what() << '\n';
  return 9;
}
