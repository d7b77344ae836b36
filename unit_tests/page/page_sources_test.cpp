#include "page/page_sources.hpp"

#include <gtest/gtest.h>

#include "support/folder.hpp"

TEST(PageSources, NoteAFileThatIsNewerThanTheProgram) {
  using namespace kbudget::detail;
  const Folder folder;
  folder.write("a.cpp", "int a;\n");
  const auto note_if_built = [&](std::int64_t later_ns) {
    PageSources sources;
    sources.place_of({"a.cpp:1", "", folder / "a.cpp", 1});
    sources.note_modules({{"program", 0, 0, 0, modification_time_ns(folder / "a.cpp") + later_ns}});
    return sources.to_json(true)[0]["note"].get<std::string>();
  };
  EXPECT_EQ(note_if_built(1), "");
  EXPECT_NE(note_if_built(-1).find("newer than the program"), std::string::npos);
}
