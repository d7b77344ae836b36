#include "counting/text_words.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <random>
#include <string>

using kbudget::detail::LabelWords;

TEST(TextWords, AgreesWithComparingStrings) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    std::string text(random() % 128, ' ');
    for (char& byte : text) byte = "a\xff\xff"[random() % 3];
    std::string other = text;
    if (random() % 2 == 0) other.resize(random() % 140, '\xff');
    if (random() % 2 == 0 && !other.empty()) other[random() % other.size()] = 'b';
    const std::string with_junk = other + '\0' + "junk after the end";
    EXPECT_EQ(LabelWords(text).is_at(with_junk.c_str()), text == other) << "seed " << seed;
  }
}

TEST(TextWords, LeavesLongAndUnalignedLabelsToOthers) {
  const std::string text(128, 'a');
  EXPECT_FALSE(LabelWords(text).is_at(text.c_str()));
  EXPECT_FALSE(LabelWords(text).is_at(text.substr(1).c_str()));
  EXPECT_TRUE(LabelWords(text.substr(8)).is_at(text.c_str() + 8));
  EXPECT_FALSE(LabelWords(text.substr(9)).is_at(text.c_str() + 9));
}

TEST(TextWords, StopsAtTheEndOfALabelBeforeMemoryThatCannotBeRead) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* const pages =
      static_cast<char*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_NONE), 0);
  char* const label = pages + page - 16;
  std::string(15, '\xff').copy(label, 15);
  for (std::size_t size = 0; size < 140; ++size) {
    EXPECT_EQ(LabelWords(std::string(size, '\xff')).is_at(label), size == 15) << size;
  }
  munmap(pages, 2 * page);
}
