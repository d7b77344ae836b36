#include "budget_file/section_notes.hpp"

#include "output/note_text.hpp"
#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

namespace {

std::string notes_for(const std::string& text, const detail::Tags& tags) {
  std::string out;
  for (const detail::Note& note :
       notes_on_sections(detail::BudgetDocument::parse("kbudget 2\n" + text, "b"), {"Serial", "4.5.1", 1, tags})) {
    out += describe(note, 1) + "\n";
  }
  return out;
}

}  // namespace

TEST(SectionNotes, NameNearMissesAndUnusedTags) {
  const detail::Tags tags = {{"gpu_aware", "no"}};
  EXPECT_HAS(notes_for("[ranks=1]\n[gpu_aware=No]", tags),
             "b:3: this section was skipped, since it asks for gpu_aware=No and the run has gpu_aware=no");
  EXPECT_HAS(notes_for("[ranks=1]\n[gpu-aware=no]", tags), "asks for gpu-aware=no and the run has gpu_aware=no");
  EXPECT_HAS(notes_for("[ranks=1]\n[np=1]", {}), "the run has no tag \"np\"");
  EXPECT_EQ(notes_for("[ranks=1]", tags), "no section names the tag gpu_aware=no\n");
  EXPECT_EQ(notes_for("[gpu_aware=no]\n[gpu_aware=yes]\n[backend=Cuda other=1]", tags), "");
  EXPECT_EQ(notes_for("[mesh=mesh1]\n[mesh=mesh2]", {{"mesh", "mesh1"}}), "");
}

TEST(SectionNotes, NameEveryCancelledRule) {
  EXPECT_EQ(notes_for("copies() <= 0\nfences() == 0\n[ranks=1]\noverride copies() >= 1", {}),
            "b:2: copies() <= 0 was not checked, since b:5 overrides it\n");
}
