#include "page/page_html.hpp"

#include <sys/stat.h>

#include "page/check_page.hpp"
#include "reports/json_values.hpp"
#include "support/approved.hpp"
#include "support/expectations.hpp"
#include "support/findings.hpp"
#include "util/text.hpp"

namespace {

fake::PageJson data_in(const std::string& html) {
  const std::string start = R"(type="application/json">)";
  const std::size_t begin = html.find(start) + start.size();
  return fake::PageJson::parse(html.substr(begin, html.find('<', begin) - begin));
}

// The files of a page that names line 2 of each of these.
fake::PageJson files_in_page(const std::vector<std::string>& paths, bool with_source = true) {
  fake::PageTest test;
  for (const std::string& path : paths) test.changes.push_back({{}, "change", "", {{"place", "", path, 2}}});
  fake::Page page;
  page.add(test, nullptr);
  return data_in(page.html("title", {}, with_source))["files"];
}

}  // namespace

TEST(PageHtml, HasTheApprovedData) {
  fake::Overview overview(std::nullopt);
  fake::for_each_ordered_rank(2, fake::example_steps,
                              [&](int rank, const fake::Table& table) { overview.add(rank, table); });
  fake::Page page;
  page.add({}, &overview);
  std::vector<fake::ShownTest> shown(1);
  shown[0].take(overview);
  const fake::PageJson data = data_in(page.html("example", page_verdict(shown, ""), true));
  EXPECT_EQ(data["headline"], "4 findings");
  expect_approved("page.json", fake::lay_out(fake::Json::parse(data["tests"][0]["run"].dump())));
}

TEST(PageHtml, KeepsSourceAsText) {
  const Folder folder;
  folder.write("a.cpp", "\t// </script><!--\r\n\xff\x1b\n");
  const fake::PageJson text = files_in_page({folder / "a.cpp"})[0]["text"];
  EXPECT_EQ(text["1"], "\t// </script><!--");
  EXPECT_EQ(text["2"], kbudget::detail::printable("\xff\x1b"));
  EXPECT_TRUE(files_in_page({folder / "a.cpp"}, false)[0]["text"].empty());
}

TEST(PageHtml, NotesSourceThatIsMissingOrNoFile) {
  const Folder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const fake::PageJson files = files_in_page({folder / "gone.cpp", folder / "pipe", folder.path()});
  ASSERT_EQ(files.size(), 3U);
  for (const fake::PageJson& file : files) EXPECT_HAS(file["note"].get<std::string>(), "could not be read");
}

TEST(PageHtml, KeepsOnlyNearbyLinesOfHugeSource) {
  const Folder folder;
  std::string source;
  fake::times(20'000, [&] { source += std::string(79, 'x') + "\n"; });
  folder.write("huge.cpp", source);
  EXPECT_EQ(files_in_page({folder / "huge.cpp"})[0]["text"].size(), 22U);
}
