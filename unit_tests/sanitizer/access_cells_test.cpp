#include "sanitizer/shadow/access_cells.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "sanitizer/shadow/sites.hpp"

namespace kbudget::detail {
namespace {

std::map<Address, ShadowValue> sites_by_byte(const ByteMap& map) {
  std::map<Address, ShadowValue> sites;
  for (ByteRange rest = ByteRange::everything(); const auto run = map.first_in(rest); rest.begin = run->range.end) {
    for (Address at = run->range.begin; at < run->range.end; ++at) sites[at] = run->value;
  }
  return sites;
}

// A word goes the way of a hook, if it can.
void set(AccessCells& cells, ByteRange range, Layer layer, Cell cell) {
  AccessCells::Found found{};
  if (range.size() == 8 && (layer == Layer::read ? cells.find<8, 8, Access::read>(range.begin, found) ||
                                                       cells.find<8, 8, Access::read, true>(range.begin, found)
                                                 : cells.find<8, 8, Access::write>(range.begin, found))) {
    *(layer == Layer::read ? found.reads : found.writes) = cell;
    return;
  }
  for (; !range.empty(); range.begin = ByteRange::page_at(range.begin).end) {
    const ByteRange part = range.within(ByteRange::page_at(range.begin));
    bool is_new = false;
    AccessCells::Page& page = cells.open(part, part.begin >> 28U, strand_of(cell), is_new);
    std::fill_n(cells.change(page, layer) + page.index_of(part.begin), part.size() / page.cell_bytes(), cell);
  }
}

// There are more pages than have cells of their own, and some share a slot.
TEST(AccessCells, KeepTheCellsOfEachByte) {
  const auto cells = std::make_unique<AccessCells>();
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    std::map<Layer, std::map<Address, Cell>> expected;
    for (Strand step = 0; step < 6000; ++step) {
      const Address page = ((1 + (random() % 200)) * page_bytes) + ((random() % 2) << 28U);
      const bool is_word = random() % 8 != 0;
      const Address begin = page - 32 + (is_word ? random() % 8 * 8 : random() % 64);
      const ByteRange range{begin, begin + (is_word ? 8 : 1 + (random() % 20))};
      const Layer layer = random() % 2 == 0 ? Layer::read : Layer::write;
      const Cell cell = strand_bit | (step * one_serial) | (random() % 2 * is_input) | (1 + (random() % 5));
      set(*cells, range, layer, cell);
      for (Address at = range.begin; at < range.end; ++at) expected[layer][at] = cell;
    }
    std::map<Layer, std::map<Address, ShadowValue>> sites;
    for (const auto& [layer, by_byte] : expected) {
      for (const auto& [at, cell] : by_byte) {
        ASSERT_EQ(cells->at(at, layer), cell) << "seed " << seed;
        if (layer == Layer::write || (cell & is_input) != 0) sites[layer][at] = site_of(cell);
      }
    }
    const auto maps = cells->take({{Layer::read, true}, {Layer::write, false}}, [](SiteNumber site) { return site; });
    EXPECT_EQ(sites_by_byte(maps[0]), sites[Layer::read]) << "seed " << seed;
    EXPECT_EQ(sites_by_byte(maps[1]), sites[Layer::write]) << "seed " << seed;
  }
}

// Most pages repeat the cycle of those before them. A few differ in one cell, or in the width of their cells.
TEST(AccessCells, KeepWhatBreaksTheRuleOfARegularPass) {
  const auto cells = std::make_unique<AccessCells>();
  std::mt19937 random(1);
  std::map<Address, Cell> expected;
  constexpr Address pages = 300;
  for (Address page = 1; page <= pages; ++page) {
    const Address odd = random() % 8 == 0 ? random() % 512 : 512;
    const Address width = random() % 16 == 0 ? 4 : 8;
    for (Address i = 0; i < 512; ++i) {
      if (i % (2 + (page % 3)) == 1 && i != odd) continue;
      const Address at = (page * page_bytes) + (i * width);
      const Cell cell = strand_bit | (((page * 512) + i) * one_serial) | (i == odd ? 2 : 1);
      set(*cells, {at, at + width}, Layer::write, cell);
      for (Address byte = at; byte < at + width; byte += 4) expected[byte] = cell;
    }
  }
  for (const Address page : {Address{20}, pages - 1}) {
    cells->forget(page * page_bytes);
    expected.erase(expected.lower_bound(page * page_bytes), expected.lower_bound((page + 1) * page_bytes));
  }
  EXPECT_EQ(cells->pages(), pages - 2);
  for (Address at = 0; at < (pages + 2) * page_bytes; at += 4)
    ASSERT_EQ(cells->at(at, Layer::write), expected.count(at) != 0 ? expected.at(at) : 0) << at;
}

TEST(Sites, LetNoGuardedAccessHideAnother) {
  const auto sites = std::make_unique<Sites>();
  const auto site = [&](std::uint64_t key, Guard guard) {
    return sites->number_of(key << 20U, guard,
                            [] { return std::make_shared<const CallStack>(std::vector<std::uint64_t>()); });
  };
  const SiteNumber locked = site(1, 64);
  EXPECT_EQ(locked & unguarded, 0);
  EXPECT_EQ(sites->as_strict_as(locked, site(2, 64)), locked);
  EXPECT_EQ(sites->as_strict_as(locked, site(3, 72)), locked | unguarded);
  EXPECT_EQ(sites->as_strict_as(locked, site(4, no_guard)), locked | unguarded);
}

}  // namespace
}  // namespace kbudget::detail
