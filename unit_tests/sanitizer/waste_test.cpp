#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <vector>

#include "sanitizer/instrumentation/page_probe.hpp"
#include "sanitizer/prebuilt_library.hpp"
#include "sanitizer/programs.hpp"
#include "support/folder.hpp"

namespace programs {
namespace {

using namespace kbudget;

TEST(Waste, IsThreeOfFourSyncsWhenOneIsRead) {
  const auto simulate = [](std::size_t synced) {
    return run([&] {
      std::array fields{Dual("x", length), Dual("v", length), Dual("f", length), Dual("q", length)};
      for (int step = 0; step < 5; ++step) {
        Kokkos::Profiling::pushRegion("step");
        for (std::size_t i = 0; i < fields.size(); ++i) {
          write_on_gpu(fields[i].view_device());
          fields[i].modify_device();
          if (i < synced) fields[i].sync_host();
        }
        sum_on_host(fields[0].view_host());
        Kokkos::Profiling::popRegion();
      }
    });
  };
  KBUDGET_EXPECT(simulate(4), copies().per("step") == 4, copies().wasted().per("step") == 3,
                 copies().wasted().in("step").bytes() == 15 * 8 * length, copies().wasted().named("x") == 0,
                 hazards() == 0);
  KBUDGET_EXPECT(simulate(1), copies() == 5, copies().wasted() == 0, hazards() == 0);
}

TEST(Waste, IsChargedToTheLineAndStepOfTheCopy) {
  const DeviceView data("data", length);
  const HostView mirror("mirror", length);
  std::string needless;
  std::string needed;
  const Counts counts = run([&] {
    for (int step = 0; step < 6; ++step) {
      Kokkos::Profiling::pushRegion("step");
      write_on_gpu(data);
      if (step == 3) {
        AT(needless, Kokkos::deep_copy(mirror, data));
      } else {
        AT(needed, Kokkos::deep_copy(mirror, data));
        sum_on_host(mirror);
      }
      Kokkos::Profiling::popRegion();
    }
  });
  KBUDGET_EXPECT(counts, copies() == 6, copies().per("step") == 1, copies().wasted() == 1);
  const std::string text = miss(check(counts, copies().wasted().per("step") == 0));
  EXPECT_HAS(text, needless);
  EXPECT_LACKS(text, needed);
  EXPECT_HAS(text, "overwritten before it is read");
  EXPECT_HAS(text, "visit 4");
}

TEST(Waste, IsARepeatedCopyButNotTheFirst) {
  const DeviceView data("data", length);
  const HostView source("source", length);
  const auto upload_thrice = [&](const auto& between) {
    return run([&] {
      write_on_host(source);
      for (int step = 0; step < 3; ++step) {
        Kokkos::deep_copy(data, source);
        between();
      }
      read_on_gpu(data);
    })[copies().wasted()];
  };
  EXPECT_EQ(upload_thrice([] {}), 2);
  EXPECT_EQ(upload_thrice([&] { read_on_gpu(data); }), 2);
  EXPECT_EQ(upload_thrice([&] {
              read_on_gpu(data);
              source(9) += 1;
            }),
            0);
  EXPECT_EQ(upload_thrice([&] { Kokkos::parallel_for(1, KOKKOS_LAMBDA(int) { data(0) += 1; }); }), 0);
}

TEST(Waste, IsNotTheReadingBackOfACounterWhateverItHolds) {
  for (const int size : {1, 1000}) {
    const Kokkos::View<int*> counters("counters", static_cast<std::size_t>(size));
    const auto found = Kokkos::create_mirror_view(counters);
    const auto zeros = Kokkos::create_mirror(counters);
    for (const int period : {1, 3, 100}) {
      const Counts counts = run([&] {
        for (int step = 1; step <= 6; ++step) {
          Kokkos::parallel_for(
              4, KOKKOS_LAMBDA(int i) {
                const bool is_full = size == 1 && counters(0) > 100;
                if (step % period == 0 && i == 2 && !is_full) Kokkos::atomic_inc(&counters(0));
              });
          Kokkos::deep_copy(found, counters);
          EXPECT_EQ(found(0), step % period == 0 ? 1 : 0);
          Kokkos::deep_copy(counters, zeros);
        }
      });
      KBUDGET_EXPECT(counts, copies() == 12, copies().wasted() == 0);
    }
  }
}

TEST(Waste, MayGrowByChanceInARecordButNotMore) {
  const Folder folder;
  const DeviceView data("data", length);
  const HostView mirror("mirror", length);
  const auto simulate = [&](int unread_steps, bool reads_result) {
    return check(run([&] {
                   for (int step = 0; step < 100; ++step) {
                     write_on_gpu(data);
                     Kokkos::deep_copy(mirror, data);
                     if (step >= unread_steps) sum_on_host(mirror);
                   }
                   const HostView result(Kokkos::view_alloc("result", Kokkos::WithoutInitializing), length);
                   Kokkos::deep_copy(result, data);
                   if (reads_result) sum_on_host(result);
                 }),
                 budget_file(folder / "b"));
  };
  setenv("KBUDGET_UPDATE", "1", 1);
  EXPECT_TRUE(holds(simulate(30, true)));
  unsetenv("KBUDGET_UPDATE");
  const Verdict by_chance = simulate(40, true);
  EXPECT_TRUE(holds(by_chance));
  EXPECT_HAS(testing::PrintToString(by_chance), "other data can explain");
  EXPECT_HAS(miss(simulate(60, true)), "wasted write to \"mirror\"  30 -> 60");
  EXPECT_HAS(miss(simulate(30, false)), "wasted write to \"result\"  0 -> 1");
  folder.write("b", folder.read("b").replace(folder.read("b").find("to \"mirror\" 30"), 14, "to \"mirror\" 0"));
  EXPECT_TRUE(holds(simulate(2, true)));
  EXPECT_HAS(miss(simulate(6, true)), "0 -> 6");
}

TEST(Waste, IsASecondDownloadThatNoKernelCanHaveChanged) {
  const DeviceView data("data", length);
  const Kokkos::View<int*> flag("flag", 1);
  const auto download_twice = [](const auto& view, const auto& between) {
    const auto mirror = Kokkos::create_mirror_view(view);
    return run([&] {
      write_on_gpu(view);
      for (int step = 0; step < 2; ++step) {
        Kokkos::deep_copy(mirror, view);
        sum_on_host(mirror);
        between();
      }
    })[copies().wasted()];
  };
  EXPECT_EQ(download_twice(data, [&] { read_on_gpu(data); }), 1);
  EXPECT_EQ(download_twice(flag, [&] { read_on_gpu(data); }), 1);
}

TEST(Waste, IsAnInitializationOrFillThatAKernelOverwrites) {
  const auto fill_by = [](const auto& kernel) {
    return run([&] {
      const DeviceView data("data", length);
      Kokkos::parallel_for(length, KOKKOS_LAMBDA(int i) { kernel(data, i); });
      read_on_gpu(data);
    });
  };
  KBUDGET_EXPECT(fill_by([](const DeviceView& data, int i) { data(i) = 0; }), initializations() == 1,
                 initializations().wasted() == 1, initializations().wasted().to("SimulatedGPU").bytes() == 8 * length);
  KBUDGET_EXPECT(fill_by([](const DeviceView& data, int i) { data(i) += 1; }), initializations().wasted() == 0);
  KBUDGET_EXPECT(fill_by([](const DeviceView& data, int i) { data(i == 50 ? 0 : i) = 1; }),
                 initializations().wasted() == 0);
  KBUDGET_EXPECT(run([] {
                   const DeviceView data(Kokkos::view_alloc("data", Kokkos::WithoutInitializing), length);
                   for (const double value : {0.0, 1.0}) Kokkos::deep_copy(data, value);
                   write_on_gpu(half(data, 0));
                   write_on_gpu(half(data, 1));
                   Kokkos::deep_copy(data, 2.0);
                   read_on_gpu(half(data, 1));
                 }),
                 initializations() == 0, fills() == 3, fills().wasted() == 2);
}

TEST(Waste, IsAMirrorsInitializationAndACopyThatIsFreedUnread) {
  const DeviceView data("data", length);
  const Counts counts = run([&] { Kokkos::deep_copy(Kokkos::create_mirror_view(data), data); });
  KBUDGET_EXPECT(counts, initializations().wasted().to("Host") == 1, copies().wasted() == 1);
  EXPECT_HAS(miss(check(counts, copies().wasted() == 0)), "freed before it is read");
  KBUDGET_EXPECT(run([] { write_on_host(HostView("table", length)); }), initializations().wasted() == 1);
}

TEST(Waste, IsNotACopyThatOnlyALibraryOrAnotherCopyReads) {
  const DeviceView data("data", length);
  const auto download_for = [&](const auto& use) {
    write_on_gpu(data);
    return run([&] {
      use(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), data));
    })[copies().wasted().from("SimulatedGPU")];
  };
  EXPECT_EQ(download_for([](const auto& /*mirror*/) {}), 1);
  EXPECT_EQ(download_for([](const auto& mirror) { EXPECT_EQ(mirror(length - 1), length); }), 0);
  EXPECT_EQ(download_for([](const auto& mirror) { Kokkos::deep_copy(HostView("kept", length), mirror); }), 0);
  EXPECT_EQ(download_for([](const auto& mirror) {
              std::FILE* const file = std::tmpfile();
              ASSERT_NE(file, nullptr);
              EXPECT_EQ(std::fwrite(mirror.data(), sizeof(double), length, file), length);
              std::fclose(file);
            }),
            0);
  EXPECT_EQ(download_for([](const auto& mirror) {
              std::ofstream("/dev/null").write(reinterpret_cast<const char*>(mirror.data()), sizeof(double) * length);
            }),
            0);
  std::vector<double> kept;
  EXPECT_EQ(download_for([&](const auto& mirror) { kept.assign(mirror.data(), mirror.data() + length); }), 0);
  EXPECT_EQ(kept[0], 1);
}

TEST(Waste, IsNotACopyThatAPrebuiltLibraryReads) {
  if (!kbudget::detail::page_probe::is_available()) GTEST_SKIP() << "this system does not tell which pages are touched";
  for (const int size : {1, length, 100'000}) {
    const DeviceView data("data", static_cast<std::size_t>(size));
    const Counts counts = run([&] {
      const auto mirror = Kokkos::create_mirror_view(data);
      for (int step = 0; step < 9; ++step) {
        write_on_gpu(data);
        Kokkos::deep_copy(mirror, data);
        if (step % 3 == 1) continue;
        EXPECT_EQ(sum_in_prebuilt_library(mirror.data() + size - 1, 1), size);
        if (step == 3) write_on_host(mirror);
      }
    });
    KBUDGET_EXPECT(counts, copies().wasted() == 3);
  }
}

TEST(Waste, IsACopyThatHostCodeOverwritesAndTheInitializationOfAnOddLength) {
  KBUDGET_EXPECT(run([] {
                   const Kokkos::View<int*> data("data", 7);
                   const auto mirror = Kokkos::create_mirror_view(data);
                   write_on_gpu(data);
                   Kokkos::deep_copy(mirror, data);
                   write_on_host(mirror);
                   sum_on_host(mirror);
                 }),
                 copies().wasted() == 1, initializations().wasted() == 2);
}

TEST(Waste, IsChargedToTheStretchBeforeEachMark) {
  const DeviceView data("data", length);
  const Counts counts = run([&] {
    for (int step = 0; step < 100; ++step) {
      for (int fill = 0; fill < 2; ++fill) {
        Kokkos::deep_copy(data, 1.0);
        if (step >= 2 || fill > step) read_on_gpu(data);
      }
      Kokkos::Tools::markEvent("step");
      if (step == 0) Kokkos::Tools::markEvent("first");
    }
  });
  KBUDGET_EXPECT(counts, fills().wasted() == 3, fills().per("step") == 2, fills().wasted().per("step") <= 2,
                 fills().wasted().per("step").skip(2) == 0, fills().except(fills().wasted()).per("step").skip(2) == 2,
                 fills().wasted().per("first") == 1);
  EXPECT_HAS(miss(check(counts, fills().wasted().per("step") <= 1)), "visit 2 of 100 counted 2");
}

TEST(Waste, IsNotAStridedCopyOfWhichAPartSurvives) {
  const Kokkos::View<double**> matrix("matrix", length, length);
  const DeviceView row("row", length);
  KBUDGET_EXPECT(run([&] {
                   Kokkos::deep_copy(Kokkos::subview(matrix, 0, Kokkos::ALL), row);
                   write_on_gpu(Kokkos::subview(matrix, Kokkos::ALL, 0));
                   read_on_gpu(Kokkos::subview(matrix, 0, Kokkos::ALL));
                 }),
                 copies() == 1, copies().wasted() == 0);
}

TEST(Waste, IsUndecidedAndSoNotCountedWhileTheDataMayStillBeRead) {
  const DeviceView data("data", length);
  const HostView source("source", length);
  KBUDGET_EXPECT(run([&] { Kokkos::deep_copy(data, source); }), copies().wasted() == 0);
}

TEST(WasteDeathTest, SpringsATrapOnceItIsKnown) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto work = [] {
    const Trap trap(initializations().wasted());
    const DeviceView data("data", length);
    write_on_gpu(data);
    Kokkos::fence();
  };
  EXPECT_EXIT(work(), ::testing::KilledBySignal(SIGTRAP), "trapped .*\"data\"");
}

}  // namespace
}  // namespace programs
