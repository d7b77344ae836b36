#include "tool/test_name.hpp"

#include "support/expectations.hpp"
#include "support/folder.hpp"

using kbudget::detail::TestName;

TEST(TestName, IsTheSameWhereverTheProjectIs) {
  const Folder source;
  std::filesystem::create_directories(source / "build/tests");
  source.write("build/CMakeCache.txt", "A:BOOL=ON\nCMAKE_HOME_DIRECTORY:INTERNAL=" + source.path() + "\n");
  const std::string program = source / "build/tests/solver";
  EXPECT_EQ(TestName::of({program, source / "a/in", "--out=" + (source / "build"), "-I/other/mesh", "a/b", "x y", ""},
                         program)
                .of_program,
            "solver <source>/a/in --out=<build> -I.../mesh a/b 'x y' ''");
}

TEST(TestName, LeavesOutHowGoogleTestWasTold) {
  const TestName name = TestName::of({"./t", "--gtest_filter=A.*", "--gtest_output=xml:/x/1", "big"}, "/t");
  EXPECT_EQ(name.of_program, "t --gtest_filter=A.* big");
  EXPECT_EQ(name.before_cases, "t big");
  EXPECT_FALSE(name.runs_no_tests);
  EXPECT_TRUE(TestName::of({"t", "--gtest_list_tests"}, "/t").runs_no_tests);
}
