#include "sanitizer/shadow/byte_map.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace kbudget::detail {
namespace {

/// A map beside a plain array of the values that it should have.
struct MapWithModel {
  static constexpr Address size = 4 * page_bytes;

  ByteMap map;
  std::vector<ShadowValue> model = std::vector<ShadowValue>(size);

  static ByteRange random_range(std::mt19937& random) {
    const Address unit = std::array<Address, 3>{1, 8, page_bytes}[random() % 3];
    const Address begin = random() % size / unit * unit;
    return {begin, std::min(size, begin + unit + (random() % size / unit * unit))};
  }

  /// One run, a stride, or pages with one pattern.
  static MapWithModel make(std::mt19937& random) {
    MapWithModel made;
    const ByteRange range = random_range(random);
    const auto value = static_cast<ShadowValue>(1 + (random() % 3));
    if (random() % 3 == 0) {
      const auto shift = static_cast<unsigned>(random() % 4);
      std::vector<ShadowValue> values(page_bytes >> shift);
      const std::size_t run = 1 + (random() % 2 == 0 ? random() % 5 : random() % values.size());
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<ShadowValue>(((i / run) + value) % 3);
      const auto pattern = std::make_shared<const PagePattern>(values, shift);
      for (Address page = ByteRange::page_at(range.begin).begin; page < range.end; page += page_bytes) {
        made.map.append_page(page, pattern);
        for (Address i = 0; i < page_bytes; ++i) made.model[page + i] = values[i >> shift];
      }
      return made;
    }
    const Address step = random() % 2 == 0 ? size : 4 * (2 + (random() % 300));
    std::vector<ByteRange> ranges;
    for (Address at = range.begin; at < range.end; at += step) ranges.push_back(range.within({at, at + (step / 2)}));
    made.map = ByteMap(ranges, value);
    for (const ByteRange it : ranges) std::fill_n(&made.model[it.begin], it.size(), value);
    return made;
  }

  [[nodiscard]] static std::vector<ShadowValue> values_of(const ByteMap& map, Address offset = 0) {
    std::vector<ShadowValue> values(size);
    for (ByteRange rest = ByteRange::everything(); const auto run = map.first_in(rest); rest.begin = run->range.end)
      std::fill_n(&values.at(run->range.begin - offset), run->range.size(), run->value);
    return values;
  }
};

void expect_answers_of_model(const MapWithModel& mine, const MapWithModel& theirs, std::mt19937& random) {
  const ByteRange range = MapWithModel::random_range(random);
  const auto first = mine.model.begin() + static_cast<std::ptrdiff_t>(range.begin);
  const auto zeros = static_cast<std::size_t>(std::count(first, first + static_cast<std::ptrdiff_t>(range.size()), 0U));
  EXPECT_EQ(mine.map.contains(range), zeros == 0);
  EXPECT_EQ(mine.map.overlaps(range), zeros < range.size());

  ByteRange around{0, MapWithModel::size};
  EXPECT_EQ(mine.map.at(range.begin, around), *first);
  EXPECT_TRUE(around.contains(range.begin));
  EXPECT_TRUE(std::all_of(&mine.model[around.begin], &mine.model[around.begin] + around.size(),
                          [&](ShadowValue it) { return it == *first; }));

  Address meeting = range.begin;
  while (meeting < range.end && (mine.model[meeting] == 0 || mine.model[meeting] != theirs.model[meeting])) ++meeting;
  const auto found = mine.map.first_meeting(theirs.map, range, std::equal_to<>());
  EXPECT_EQ(found ? found->address : range.end, meeting);

  std::vector<ShadowValue> part(MapWithModel::size);
  std::copy_n(first, range.size(), &part[range.begin]);
  const Address offset = random() % (2 * page_bytes);
  EXPECT_EQ(MapWithModel::values_of(mine.map.within(range).moved(offset), offset), part);
  for (ShadowValue& value : part) value = value != 0 ? 9 : 0;
  EXPECT_EQ(MapWithModel::values_of(mine.map.within(range).with_value(9)), part);
}

void combine_maps(MapWithModel& all, const MapWithModel& other, std::size_t way) {
  const auto larger = [](ShadowValue a, ShadowValue b) { return std::max(a, b); };
  if (way == 0) all.map.remove(other.map);
  if (way == 1) all.map.add(other.map, larger);
  if (way > 1) all.map.add(other.map);
  for (Address i = 0; i < MapWithModel::size; ++i) {
    if (other.model[i] != 0) all.model[i] = way == 0 ? 0 : larger(way == 1 ? all.model[i] : 0, other.model[i]);
  }
}

TEST(ByteMap, AgreesWithAnArray) {
  for (unsigned seed = 0; seed < 20 && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    MapWithModel all;
    for (int step = 0; step < 15; ++step) {
      const MapWithModel other = MapWithModel::make(random);
      expect_answers_of_model(all, other, random);
      combine_maps(all, other, random() % 4);
      ASSERT_EQ(MapWithModel::values_of(all.map), all.model) << "seed " << seed << ", step " << step;
    }
  }
}

TEST(ByteMap, TakesWhatIsNewInAMapThatItMostlyHas) {
  for (unsigned seed = 0; seed < 40 && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    const auto same_again = [=] {
      std::mt19937 again(seed + 1000);
      MapWithModel made = MapWithModel::make(again);
      combine_maps(made, MapWithModel::make(again), 2);
      return made;
    };
    MapWithModel all = same_again();
    MapWithModel next = same_again();
    combine_maps(next, MapWithModel::make(random), random() % 3);
    combine_maps(all, next, 1 + (random() % 2));
    ASSERT_EQ(MapWithModel::values_of(all.map), all.model) << "seed " << seed;
  }
}

}  // namespace
}  // namespace kbudget::detail
