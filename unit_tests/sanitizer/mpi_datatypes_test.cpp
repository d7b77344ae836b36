#include <array>
#include <vector>

#include "sanitizer/mpi_programs.hpp"

namespace programs {
namespace {

TEST(MpiDatatypes, OfAbsoluteAddressesReachTheStackTheHeapAndTheDevice) {
  std::array<double, length> stack{};
  std::vector<double> heap(length);
  const DeviceView device("device", length);
  const std::array<int, 3> lengths{length, length, length / 2};
  const std::array<MPI_Datatype, 3> types{MPI_DOUBLE, MPI_DOUBLE, MPI_DOUBLE};
  std::array<MPI_Aint, 3> addresses{};
  MPI_Get_address(stack.data(), addresses.data());
  MPI_Get_address(heap.data(), &addresses[1]);
  MPI_Get_address(device.data(), &addresses[2]);
  std::array<MPI_Datatype, 2> absolute{};
  MPI_Type_create_struct(3, lengths.data(), addresses.data(), types.data(), absolute.data());
  MPI_Type_create_hindexed(3, lengths.data(), addresses.data(), MPI_DOUBLE, &absolute[1]);
  for (MPI_Datatype& type : absolute) {
    MPI_Type_commit(&type);
    const auto broadcast = [&] { MPI_Bcast(MPI_BOTTOM, 1, type, 0, MPI_COMM_WORLD); };
    expect_fence_needed([&] { write_on_gpu(half(device, 0)); }, broadcast);
    expect_fence_needed([&] { write_on_gpu(half(device, 1)); }, broadcast, 0);
    MPI_Request request = MPI_REQUEST_NULL;
    for (double* const host : {stack.data(), heap.data()}) {
      expect_held([&] { MPI_Ibcast(MPI_BOTTOM, 1, type, 0, MPI_COMM_WORLD, &request); }, [&] { wait_for(request); },
                  [&] { host[1] = 1; });
    }
    MPI_Type_free(&type);
  }
}

TEST(MpiDatatypes, ArePackedAndUnpackedAtThePosition) {
  const DeviceView values("values", length);
  const DeviceView packed("packed", length);
  constexpr int bytes = length * sizeof(double);
  const auto pack = [&] {
    int position = bytes / 2;
    MPI_Pack(values.data(), length / 2, MPI_DOUBLE, packed.data(), bytes, &position, MPI_COMM_WORLD);
  };
  const auto unpack = [&] {
    int position = bytes / 2;
    MPI_Unpack(packed.data(), bytes, &position, values.data(), length / 2, MPI_DOUBLE, MPI_COMM_WORLD);
  };
  const auto pack_portably = [&] {
    MPI_Aint position = bytes / 2;
    MPI_Pack_external("external32", values.data(), length / 2, MPI_DOUBLE, packed.data(), bytes, &position);
  };
  const auto unpack_portably = [&] {
    MPI_Aint position = bytes / 2;
    MPI_Unpack_external("external32", packed.data(), bytes, &position, values.data(), length / 2, MPI_DOUBLE);
  };
  for (const Step& call : std::vector<Step>{pack, unpack, pack_portably, unpack_portably}) {
    for (const int which : {0, 1}) {
      expect_fence_needed([&] { write_on_gpu(half(values, which)); }, call, 1 - which);
      expect_fence_needed([&] { write_on_gpu(half(packed, which)); }, call, which);
    }
  }
  expect_upload_needed(values, pack);
  expect_upload_needed(packed, unpack);
}

TEST(MpiDatatypes, AreReadAndWrittenByALocalReduction) {
  const DeviceView terms("terms", length);
  const DeviceView sums("sums", length);
  const auto reduce = [&] { MPI_Reduce_local(terms.data(), sums.data(), length, MPI_DOUBLE, MPI_SUM); };
  expect_fence_needed([&] { write_on_gpu(terms); }, reduce);
  expect_fence_needed([&] { read_on_gpu(terms); }, reduce, 0);
  expect_fence_needed([&] { read_on_gpu(sums); }, reduce);
  expect_upload_needed(terms, reduce);
  expect_upload_needed(sums, reduce);
}

}  // namespace
}  // namespace programs
