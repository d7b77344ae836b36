// Each way to touch memory that a compiler or a library has.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>
#include <vector>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

struct Particle {
  std::array<double, 5> state;
};

template <class Value, class Copy>
void expect_both_ends_seen(const Copy& copy) {
  const Kokkos::View<Value*> device("device", length);
  const Kokkos::View<Value*, Kokkos::HostSpace> host("host", length);
  for (const bool is_upload : {false, true}) {
    Value* const to = is_upload ? device.data() : host.data();
    const Value* const from = is_upload ? host.data() : device.data();
    KBUDGET_EXPECT(run([&] { Kokkos::parallel_for(length, KOKKOS_LAMBDA(int i) { copy(to[i], from[i]); }); }),
                   hazards() == 1, hazards().wrong_side().named("host") == 1);
    KBUDGET_EXPECT(run([&] {
                     for (int i = 0; i < length; ++i) copy(to[i], from[i]);
                   }),
                   hazards() == 1, hazards().wrong_side().named("device") == 1);
  }
}

TEST(Accesses, OfAnyWidthAreSeen) {
  const auto scale = [](auto& to, const auto& from) { to = 2 * from; };
  expect_both_ends_seen<float>(scale);
  expect_both_ends_seen<double>(scale);
  expect_both_ends_seen<long double>(scale);
  expect_both_ends_seen<Particle>([](Particle& to, const Particle& from) { to = from; });
  expect_both_ends_seen<double>([](double& to, const double& from) { std::memcpy(&to, &from, sizeof(double)); });
}

TEST(Accesses, IncludeACopyWithinTheHost) {
  for (const int size : {length, 100'000}) {
    Dual charge("charge", static_cast<std::size_t>(size));
    const HostView kept("kept", static_cast<std::size_t>(size));
    write_on_gpu(charge.view_device());
    charge.modify_device();
    KBUDGET_EXPECT(run([&] { Kokkos::deep_copy(kept, charge.view_host()); }), hazards() == 1, hazards().stale() == 1);
    KBUDGET_EXPECT(run([&] { Kokkos::deep_copy(kept, HostView(charge.view_device().data(), kept.size())); }),
                   hazards() == 1, hazards().wrong_side().named("charge") == 1);
  }
}

TEST(Accesses, IncludeFilesThatAreReadAndWritten) {
  for (const int size : {length, 10'000}) {
    const std::size_t bytes = sizeof(double) * static_cast<std::size_t>(size);
    const auto read_into = [&](double* to) {
      const std::unique_ptr<std::FILE, int (*)(std::FILE*)> zeros(std::fopen("/dev/zero", "rb"), std::fclose);
      ASSERT_NE(zeros, nullptr);
      EXPECT_EQ(std::fread(to, 1, bytes, zeros.get()), bytes);
    };
    const auto write_out = [&](const double* from) {
      std::ofstream("/dev/null").write(reinterpret_cast<const char*>(from), static_cast<std::streamsize>(bytes));
    };
    Dual charge("charge", static_cast<std::size_t>(size));
    const PinnedView busy("busy", static_cast<std::size_t>(size));
    const auto use_each = [&](const auto& use) {
      return run([&] {
        write_on_gpu(charge.view_device());
        charge.modify_device();
        Kokkos::fence();
        write_on_gpu(busy);
        for (double* const data : {charge.view_host().data(), charge.view_device().data(), busy.data()}) use(data);
      });
    };
    KBUDGET_EXPECT(use_each(write_out), hazards().stale() == 1, hazards().wrong_side() == 1, hazards().races() == 1);
    KBUDGET_EXPECT(use_each(read_into), hazards().stale() == 0, hazards().wrong_side() == 1, hazards().races() == 1);
  }
}

TEST(Accesses, ThatReadInputOverAStaleSideMakeItFresh) {
  Dual charge("charge", length);
  const auto host = charge.view_host();
  const auto hazards_after = [&](const auto& input) {
    return hazards_in([&] {
      write_on_gpu(charge.view_device());
      for (int i = 0; i < length; ++i) input(host(i));
      sum_on_host(host);
    });
  };
  EXPECT_EQ(hazards_after([](double& /*to*/) {}), 1);
  EXPECT_EQ(hazards_after([](double& to) { std::istringstream("0.5") >> to; }), 0);
  // NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string-to-number-conversion)
  EXPECT_EQ(hazards_after([](double& to) { EXPECT_EQ(std::sscanf("1 0.5", "%*d %lf", &to), 1); }), 0);
  std::ifstream zeros("/dev/zero");
  EXPECT_EQ(hazards_after([&](double& to) { zeros.read(reinterpret_cast<char*>(&to), sizeof(to)); }), 0);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen("/dev/zero", "rb"), std::fclose);
  ASSERT_NE(file, nullptr);
  EXPECT_EQ(hazards_after([&](double& to) { EXPECT_EQ(std::fread(&to, sizeof(to), 1, file.get()), 1U); }), 0);
}

TEST(Accesses, OfAForkedChildLeaveTheParentsViewsAlone) {
  const DeviceView data("data", 10'000);
  const auto mirror = Kokkos::create_mirror_view(data);
  run([&] {
    write_on_gpu(data);
    Kokkos::deep_copy(mirror, data);
    const pid_t child = fork();
    if (child == 0) {
      mirror(5000) = -1;
      _exit(mirror(0) == 1 ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  });
  EXPECT_EQ(mirror(5000), 5001);
}

}  // namespace
}  // namespace programs
