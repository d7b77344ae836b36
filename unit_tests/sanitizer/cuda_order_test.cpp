// Hazards follow the order that CUDA's documentation gives its calls.

#include <cuda_runtime.h>
#include <thrust/sort.h>

#include <Kokkos_UnorderedMap.hpp>
#include <vector>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

class CudaOrder : public ::testing::Test {
 protected:
  static constexpr std::size_t bytes = length * sizeof(double);

  CudaOrder() { cudaEventCreate(&event); }
  ~CudaOrder() override { cudaEventDestroy(event); }

  static Gpu on_new_stream(unsigned flags) {
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, flags);
    return {stream, Kokkos::Impl::ManageStream::yes};
  }

  const Gpu a = on_new_stream(cudaStreamDefault);
  const Gpu b = on_new_stream(cudaStreamDefault);
  const Gpu apart = on_new_stream(cudaStreamNonBlocking);
  const DeviceView data{"data", length};
  const SharedView shared{"shared", length};
  std::vector<double> host = std::vector<double>(length, 1.0);
  cudaEvent_t event = nullptr;
};

TEST_F(CudaOrder, TwoInstancesOnOneStreamAreInOrder) {
  EXPECT_EQ(hazards_in([&] { write_on_gpu(data, a), read_on_gpu(data, Gpu(a.cuda_stream())); }), 0);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(data, a), read_on_gpu(data, b); }), 1);
}

TEST_F(CudaOrder, OnlyLaterWorkOfTheNullStreamComesAfterADestroyedStream) {
  const auto fill_and_destroy = [&] {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaMemsetAsync(data.data(), 0, bytes, stream);
    cudaStreamDestroy(stream);
  };
  const auto use_null_stream = [&] { cudaMemset(shared.data(), 0, bytes); };
  EXPECT_EQ(hazards_in([&] { use_null_stream(), fill_and_destroy(), read_on_gpu(data, b); }), 1);
  EXPECT_EQ(hazards_in([&] { fill_and_destroy(), use_null_stream(), read_on_gpu(data, b); }), 0);
}

TEST_F(CudaOrder, AStreamThatWaitsForAnEventComesAfterWhatWasBeforeIt) {
  const auto record = [&](const Gpu& on) { cudaEventRecord(event, on.cuda_stream()); };
  const auto wait = [&](const Gpu& on) { cudaStreamWaitEvent(on.cuda_stream(), event); };
  EXPECT_EQ(hazards_in([&] { write_on_gpu(data, a), record(a), wait(b), read_on_gpu(data, b); }), 0);
  EXPECT_EQ(hazards_in([&] { record(a), write_on_gpu(data, a), wait(b), read_on_gpu(data, b); }), 1);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(data, a), record(a), wait(b), read_on_gpu(data, apart); }), 1);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(data, a), record(a), record(apart), wait(b), read_on_gpu(data, b); }), 1);
  EXPECT_EQ(
      hazards_in([&] { write_on_gpu(data, a), record(a), wait(b), record(b), wait(apart), read_on_gpu(data, apart); }),
      0);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(shared, a), record(a), wait(b), b.fence(), sum_on_host(shared); }), 0);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(shared, a), record(a), wait(b), sum_on_host(shared); }), 1);
}

TEST_F(CudaOrder, TheHostThatWaitsForAnEventComesAfterNoLaterWork) {
  const auto read_after_two_launches = [&](int which_half) {
    return hazards_in([&] {
      for (int i = 0; i < 2; ++i) {
        write_on_gpu(half(shared, i), a);
        if (i == 0) cudaEventRecord(event, a.cuda_stream());
      }
      cudaEventSynchronize(event);
      sum_on_host(half(shared, which_half));
    });
  };
  EXPECT_EQ(read_after_two_launches(0), 0);
  EXPECT_EQ(read_after_two_launches(1), 1);
}

TEST_F(CudaOrder, EachWaitOfTheHostCoversItsOwnWork) {
  const auto read_after = [&](const auto& wait) {
    return hazards_in([&] { write_on_gpu(shared, apart), wait(), sum_on_host(shared); });
  };
  EXPECT_EQ(read_after([&] { cudaStreamSynchronize(apart.cuda_stream()); }), 0);
  EXPECT_EQ(read_after([&] { EXPECT_EQ(cudaStreamQuery(apart.cuda_stream()), cudaSuccess); }), 0);
  EXPECT_EQ(read_after(cudaDeviceSynchronize), 0);
  EXPECT_EQ(read_after([&] { cudaStreamSynchronize(a.cuda_stream()); }), 1);
  EXPECT_EQ(read_after([] { cudaStreamSynchronize(nullptr); }), 1);
}

TEST_F(CudaOrder, TheDefaultStreamIsInOrderWithBlockingStreamsAlone) {
  const auto download = [&] { cudaMemcpy(host.data(), data.data(), bytes, cudaMemcpyDeviceToHost); };
  const auto clear = [&] { cudaMemset(data.data(), 0, bytes); };
  for (const Gpu& instance : {Gpu(), a, apart}) {
    const int races = instance == apart ? 1 : 0;
    EXPECT_EQ(hazards_in([&] { write_on_gpu(data, instance), download(); }), races);
    EXPECT_EQ(hazards_in([&] { clear(), read_on_gpu(data, instance); }), races);
  }
}

TEST_F(CudaOrder, ACopyOrFillReturnsWhenCudaSaysItDoes) {
  const auto upload = [&] { cudaMemcpy(data.data(), host.data(), bytes, cudaMemcpyHostToDevice); };
  const HostView on_host(host.data(), length);
  EXPECT_EQ(hazards_in([&] { upload(), write_on_host(on_host), read_on_gpu(data, a); }), 0);
  EXPECT_EQ(hazards_in([&] { upload(), read_on_gpu(data, apart); }), 1);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(shared, a), upload(), sum_on_host(shared); }), 0);
  const DeviceView second("second", length);
  EXPECT_EQ(hazards_in([&] {
              write_on_gpu(shared, a);
              cudaMemcpy(second.data(), data.data(), bytes, cudaMemcpyDeviceToDevice);
              sum_on_host(shared);
            }),
            1);
  EXPECT_EQ(hazards_in([&] {
              cudaMemcpyAsync(host.data(), data.data(), bytes, cudaMemcpyDeviceToHost, a.cuda_stream());
              sum_on_host(on_host);
            }),
            1);
  const PinnedView pinned("pinned", length);
  EXPECT_EQ(hazards_in([&] { cudaMemset(pinned.data(), 0, bytes), sum_on_host(pinned); }), 0);
  EXPECT_EQ(hazards_in([&] { cudaMemset(shared.data(), 0, bytes), sum_on_host(shared); }), 1);
}

TEST_F(CudaOrder, ItsMemoryHasSidesAndIsFreedInOrder) {
  const auto use_then = [&](const auto& end) {
    return run([&] {
      double* memory = nullptr;
      cudaMalloc(&memory, bytes);
      write_on_gpu(DeviceView(memory, length), a);
      end(memory);
    });
  };
  KBUDGET_EXPECT(use_then([](double* memory) { cudaFree(memory); }), kbudget::hazards() == 0);
  KBUDGET_EXPECT(use_then([&](double* memory) { cudaFreeAsync(memory, a.cuda_stream()); }), kbudget::hazards() == 0);
  KBUDGET_EXPECT(use_then([&](double* memory) { cudaFreeAsync(memory, b.cuda_stream()); }),
                 kbudget::hazards().races() == 1);
  KBUDGET_EXPECT(use_then([](double* memory) { sum_on_host(DeviceView(memory, length)), cudaFree(memory); }),
                 kbudget::hazards().wrong_side().named("cudaMalloc") == 1);
}

TEST_F(CudaOrder, ThrustIsAKernelOnItsStream) {
  const auto sort_with = [&](const auto& policy) { thrust::sort(policy, shared.data(), shared.data() + length); };
  EXPECT_EQ(hazards_in([&] {
              write_on_gpu(shared, a), sort_with(thrust::cuda::par.on(a.cuda_stream())), sum_on_host(shared);
            }),
            0);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(shared, b), sort_with(thrust::cuda::par.on(a.cuda_stream())); }), 1);
  EXPECT_HAS(hazard_text(run([&] { sort_with(thrust::cuda::par_nosync.on(a.cuda_stream())), sum_on_host(shared); })),
             "kernel \"thrust::sort\"");
  KBUDGET_EXPECT(run([&] { thrust::sort(thrust::device, host.data(), host.data() + length); }),
                 kbudget::hazards().wrong_side() == 1);
}

TEST_F(CudaOrder, KokkosOwnCopiesWithoutAnInstanceComeAfterKernels) {
  const Kokkos::UnorderedMap<int, int> map(64);
  EXPECT_EQ(hazards_in([&] {
              Kokkos::parallel_for(9, KOKKOS_LAMBDA(int i) { map.insert(i, i); });
              EXPECT_FALSE(map.failed_insert());
              EXPECT_EQ(map.size(), 9U);
            }),
            0);
}

}  // namespace
}  // namespace programs
