#include "util/map_cursor.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

TEST(MapCursor, FindsWhatTheMapFindsWhereverItWasBefore) {
  std::mt19937 random(7);
  for (const int size : {0, 1, 5, 200}) {
    std::map<int, int> map;
    for (int i = 0; i < size; ++i) map[3 * i] = i;
    kbudget::detail::MapCursor cursor(map);
    int key = 0;
    for (int lookup = 0; lookup < 2000; ++lookup) {
      const bool jumps = random() % 10 == 0;
      key = jumps ? static_cast<int>(random() % 620) - 10 : key + static_cast<int>(random() % 61) - 30;
      ASSERT_EQ(cursor.lower_bound(key), map.lower_bound(key)) << key << " of " << size;
      ASSERT_EQ(cursor.find(key), map.count(key) == 0 ? nullptr : &map.at(key)) << key << " of " << size;
    }
  }
}
