#include "budget_file/accepted_hazard_text.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget::detail;

TEST(AcceptedHazardText, ReadsBackAnyHazard) {
  std::mt19937 random(3);
  const auto any_use = [&] {
    return HazardUse{use_kinds.begin()[random() % use_kinds.names().size()].key, random() % 2 == 0,
                     fake::random_bytes(random)};
  };
  for (int trial = 0; trial < 300; ++trial) {
    HazardIdentity identity{{hazard_kinds.begin()[random() % hazard_kinds.names().size()].key, any_use()},
                            fake::random_bytes(random)};
    if (trial % 2 == 0) identity.uses.earlier = any_use();
    if (trial % 3 == 0) identity.earlier_function = fake::awkward_label();
    const RowKey hazard{{}, Item::hazard, fake::random_bytes(random), "", false, SharedValue(identity)};
    const std::string text = write_accepted_hazard(hazard);
    Scanner scanner(text, "b");
    EXPECT_TRUE(read_accepted_hazard(scanner) == hazard) << text;
    EXPECT_TRUE(scanner.at_end()) << text;
  }
}

TEST(AcceptedHazardText, NamesWhatIsWrongWithALine) {
  Scanner scanner(R"(rase on "a": kernel reads in "f")", "b");
  EXPECT_ERROR(read_accepted_hazard(scanner), "b:1:1: expected one of none, wrong_side, race");
}
