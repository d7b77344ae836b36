#include <vector>

#include "sanitizer/mpi_programs.hpp"
#include "support/folder.hpp"

namespace programs {
namespace {

class MpiFiles : public testing::Test {
 protected:
  MpiFiles() {
    MPI_File_open(MPI_COMM_SELF, (folder / "data").c_str(), MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &f);
    MPI_File_set_size(f, 1 << 20);
  }
  ~MpiFiles() override { MPI_File_close(&f); }

  /// A call that reads the file writes its buffer, and only such a one races with a reader.
  void expect_held_by(const Step& start, const Step& finish, bool reads_file) {
    const auto then_fence = [](const Step& kernel) {
      return [kernel] {
        kernel();
        Kokkos::fence();
      };
    };
    expect_held(start, finish, then_fence([&] { write_on_gpu(view); }));
    expect_held(start, finish, then_fence([&] { read_on_gpu(view); }), reads_file ? 1 : 0);
  }

  Folder folder;
  DeviceView view{"view", length};
  MPI_File f = MPI_FILE_NULL;
  double* a = view.data();
  MPI_Datatype t = MPI_DOUBLE;
  MPI_Status* s = MPI_STATUS_IGNORE;
  MPI_Request r = MPI_REQUEST_NULL;
};

TEST_F(MpiFiles, UseTheBufferOfABlockingCall) {
  std::vector<Step> reads;
  std::vector<Step> writes;
  for (const auto call : {MPI_File_read, MPI_File_read_all, MPI_File_read_shared, MPI_File_read_ordered}) {
    reads.emplace_back([this, call] { call(f, a, length, t, s); });
  }
  for (const auto call : {MPI_File_read_at, MPI_File_read_at_all}) {
    reads.emplace_back([this, call] { call(f, 0, a, length, t, s); });
  }
  for (const auto call : {MPI_File_write, MPI_File_write_all, MPI_File_write_shared, MPI_File_write_ordered}) {
    writes.emplace_back([this, call] { call(f, a, length, t, s); });
  }
  for (const auto call : {MPI_File_write_at, MPI_File_write_at_all}) {
    writes.emplace_back([this, call] { call(f, 0, a, length, t, s); });
  }
  for (const Step& call : reads) expect_fence_needed([&] { read_on_gpu(view); }, call);
  for (const Step& call : writes) {
    expect_fence_needed([&] { write_on_gpu(view); }, call);
    expect_fence_needed([&] { read_on_gpu(view); }, call, 0);
    expect_upload_needed(view, call);
  }
}

TEST_F(MpiFiles, HoldThatOfANonblockingCallUntilItsWait) {
  const auto wait = [&] { wait_for(r); };
  for (const auto call : {MPI_File_iread, MPI_File_iread_all, MPI_File_iread_shared}) {
    expect_held_by([&] { call(f, a, length, t, &r); }, wait, true);
  }
  for (const auto call : {MPI_File_iread_at, MPI_File_iread_at_all}) {
    expect_held_by([&] { call(f, 0, a, length, t, &r); }, wait, true);
  }
  for (const auto call : {MPI_File_iwrite, MPI_File_iwrite_all, MPI_File_iwrite_shared}) {
    expect_held_by([&] { call(f, a, length, t, &r); }, wait, false);
  }
  for (const auto call : {MPI_File_iwrite_at, MPI_File_iwrite_at_all}) {
    expect_held_by([&] { call(f, 0, a, length, t, &r); }, wait, false);
  }
}

TEST_F(MpiFiles, HoldThatOfASplitCallUntilItsEnd) {
  expect_held_by([&] { MPI_File_read_all_begin(f, a, length, t); }, [&] { MPI_File_read_all_end(f, a, s); }, true);
  expect_held_by([&] { MPI_File_read_at_all_begin(f, 0, a, length, t); }, [&] { MPI_File_read_at_all_end(f, a, s); },
                 true);
  expect_held_by([&] { MPI_File_read_ordered_begin(f, a, length, t); }, [&] { MPI_File_read_ordered_end(f, a, s); },
                 true);
  expect_held_by([&] { MPI_File_write_all_begin(f, a, length, t); }, [&] { MPI_File_write_all_end(f, a, s); }, false);
  expect_held_by([&] { MPI_File_write_at_all_begin(f, 0, a, length, t); }, [&] { MPI_File_write_at_all_end(f, a, s); },
                 false);
  expect_held_by([&] { MPI_File_write_ordered_begin(f, a, length, t); }, [&] { MPI_File_write_ordered_end(f, a, s); },
                 false);
}

}  // namespace
}  // namespace programs
