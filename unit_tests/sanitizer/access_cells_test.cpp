#include "sanitizer/shadow/access_cells.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace kbudget::detail {
namespace {

std::map<Address, ShadowValue> sites_by_byte(const ByteMap& map) {
  std::map<Address, ShadowValue> sites;
  for (ByteRange rest = ByteRange::everything(); const auto run = map.first_in(rest); rest.begin = run->range.end) {
    for (Address at = run->range.begin; at < run->range.end; ++at) sites[at] = run->value;
  }
  return sites;
}

// As a hook does it.
void add_word(AccessCells& cells, Address address, Access access, SiteNumber site) {
  AccessCells::Cell* const cell = cells.find<8>(address);
  if (cell == nullptr) {
    cells.add({address, address + 8}, access, site);
  } else if (!AccessCells::knows(*cell, access)) {
    AccessCells::set(*cell, access, site);
  }
}

// There are more pages than have cells of their own, and some share a slot.
TEST(AccessCells, KeepTheFirstReadAndWriteOfEachByte) {
  const auto cells = std::make_unique<AccessCells>([](SiteNumber, SiteNumber) { return true; });
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    std::map<Address, ShadowValue> reads;
    std::map<Address, ShadowValue> writes;
    for (int step = 0; step < 6000; ++step) {
      const Address page = ((1 + (random() % 200)) * page_bytes) + ((random() % 2) << 28U);
      const bool is_word = random() % 8 != 0;
      const Address begin = page - 32 + (is_word ? random() % 8 * 8 : random() % 64);
      const ByteRange range{begin, begin + (is_word ? 8 : 1 + (random() % 20))};
      const Access access = random() % 2 == 0 ? Access::read : Access::write;
      const auto site = static_cast<SiteNumber>(unguarded | (1 + (random() % 5)));
      if (is_word) add_word(*cells, begin, access, site);
      if (!is_word) cells->add(range, access, site);
      for (Address at = range.begin; at < range.end; ++at) {
        if (writes.count(at) == 0) (access == Access::read ? reads : writes).emplace(at, site);
      }
    }
    const Footprint footprint = cells->take([](SiteNumber site) { return site; });
    EXPECT_EQ(sites_by_byte(footprint.reads), reads) << "seed " << seed;
    EXPECT_EQ(sites_by_byte(footprint.writes), writes) << "seed " << seed;
  }
}

TEST(AccessCells, LetNoGuardedAccessHideAnother) {
  const auto cells = std::make_unique<AccessCells>([](SiteNumber a, SiteNumber b) { return a % 2 == b % 2; });
  const auto kept_of = [&](SiteNumber first, SiteNumber second) {
    const ByteRange word{page_bytes, page_bytes + 8};
    for (const SiteNumber site : {first, second}) cells->add(word, Access::write, site);
    return sites_by_byte(cells->take([](SiteNumber site) { return site; }).writes).at(word.begin);
  };
  EXPECT_EQ(kept_of(1, 3), 1U);
  EXPECT_EQ(kept_of(1, 2), unguarded | 2U);
  EXPECT_EQ(kept_of(1, unguarded | 5U), unguarded | 5U);
  EXPECT_EQ(kept_of(unguarded | 5U, 1), unguarded | 5U);
}

}  // namespace
}  // namespace kbudget::detail
