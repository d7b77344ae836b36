#include "sanitizer/shadow/byte_map.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace kbudget::detail {
namespace {

// The runs lie in one page.
ByteMap::SharedPattern pattern_with(const std::vector<ByteRun>& runs) {
  Address edges = 8;
  for (const ByteRun& run : runs) edges |= run.range.begin | run.range.end;
  const auto shift = static_cast<unsigned>(__builtin_ctzll(edges));
  std::vector<ShadowValue> values(page_bytes >> shift);
  for (const auto& [range, value] : runs)
    std::fill_n(values.data() + (range.begin % page_bytes >> shift), range.size() >> shift, value);
  return std::make_shared<const PagePattern>(values, shift);
}

}  // namespace

ByteRun ByteMap::Piece::run_from(Address address) const {
  if (!pattern) return {{address, range.end}, value};
  const ByteRun run = pattern->run_from(address);
  return {run.range.within(range), run.value};
}

ByteRange ByteMap::Piece::with_empty_ends(ByteRange part) const {
  const ByteRange pages{ByteRange::page_at(part.begin).begin, ByteRange::page_at(part.end - 1).end};
  if (pattern && pattern->trim({pages.begin, part.begin}).empty()) part.begin = pages.begin;
  if (pattern && pattern->trim({part.end, pages.end}).empty()) part.end = pages.end;
  return part;
}

ByteMap::ByteMap(const std::vector<ByteRange>& ranges, ShadowValue value) {
  constexpr std::ptrdiff_t many = 8;
  Address done = 0;
  for (auto first = ranges.begin(); first != ranges.end();) {
    const ByteRange page = ByteRange::page_at(first->begin);
    const auto last = std::find_if(first, ranges.end(), [&](ByteRange it) { return !page.contains(it); });
    if (last - first < many || done > first->begin) {
      put({{std::max(done, first->begin), first->end}, value, nullptr});
      done = std::max(done, first->end);
      ++first;
      continue;
    }
    std::vector<ByteRun> runs;
    for (; first != last; ++first) {
      runs.push_back({*first, value});
      done = std::max(done, first->end);
    }
    put({{runs.front().range.begin, done}, 0, pattern_with(runs)});
  }
}

void ByteMap::insert(Piece piece) {
  if (piece.range.empty()) return;
  const auto continues = [](const Piece& a, const Piece& b) {
    const ByteRange gap{a.range.end, b.range.begin};
    return a.looks_like(b) && (a.pattern ? a.pattern->trim(gap) : gap).empty();
  };
  const bool is_last = empty() || by_end_.rbegin()->first <= piece.range.begin;
  const auto next = is_last ? by_end_.end() : by_end_.upper_bound(piece.range.begin);
  decltype(by_end_)::node_type node;
  if (next != by_end_.begin() && continues(std::prev(next)->second, piece)) {
    node = by_end_.extract(std::prev(next));
    piece.range.begin = node.mapped().range.begin;
  }
  if (next != by_end_.end() && continues(piece, next->second)) {
    next->second.range.begin = piece.range.begin;
  } else if (node) {
    node.key() = node.mapped().range.end = piece.range.end;
    by_end_.insert(next, std::move(node));
  } else {
    const Address end = piece.range.end;
    by_end_.emplace_hint(next, end, std::move(piece));
  }
}

void ByteMap::put(Piece piece) {
  if (!piece.pattern) {
    if (piece.value != 0) insert(std::move(piece));
  } else if (const auto& runs = piece.pattern->few_runs()) {
    for (Address page = ByteRange::page_at(piece.range.begin).begin; page < piece.range.end; page += page_bytes) {
      for (const auto& [range, value] : *runs)
        insert({piece.range.within({page + range.begin, page + range.end}), value, nullptr});
    }
  } else {
    piece.range = piece.pattern->trim(piece.range);
    insert(std::move(piece));
  }
}

void ByteMap::clear(ByteRange range) {
  for (auto it = by_end_.upper_bound(range.begin); it != by_end_.end() && it->second.range.overlaps(range);) {
    const Piece piece = std::move(it->second);
    it = by_end_.erase(it);
    for (ByteRange rest : {ByteRange{piece.range.begin, range.begin}, ByteRange{range.end, piece.range.end}}) {
      if (piece.pattern) rest = piece.pattern->trim(rest);
      if (!rest.empty()) by_end_.emplace_hint(it, rest.end, piece.over(rest));
    }
  }
}

ByteMap::Piece ByteMap::blend(const Piece& mine, const Piece& theirs, const OfBoth<ShadowValue>& choose,
                              bool fills_gaps) {
  const auto of = [&](ShadowValue a, ShadowValue b) {
    if (a == 0) return fills_gaps ? b : 0;
    return b == 0 ? a : choose(a, b);
  };
  if (!theirs.pattern) {
    const ShadowValue first = of(mine.value, theirs.value);
    const auto gives_first = [&](ShadowValue it) { return of(it, theirs.value) == first; };
    if (!mine.pattern || std::all_of(mine.pattern->palette().begin(), mine.pattern->palette().end(), gives_first))
      return {{}, first, nullptr};
  }
  const auto pattern_of = [](const Piece& it) {
    return it.pattern ? it.pattern : std::make_shared<const PagePattern>(it.value);
  };
  // Each step of a program repeats the accesses of the last, so most pieces stay as they are.
  bool changes = false;
  PagePattern both(*pattern_of(mine), *pattern_of(theirs), [&](ShadowValue a, ShadowValue b) {
    const ShadowValue value = of(a, b);
    changes |= value != a;
    return value;
  });
  return changes ? Piece{{}, 0, std::make_shared<const PagePattern>(std::move(both))} : mine;
}

ByteMap::Pieces::iterator ByteMap::replace(Pieces::iterator mine, const Piece& theirs, const Piece& by) {
  if (by.looks_like(mine->second)) return std::next(mine);
  const ByteRange range = theirs.with_empty_ends(theirs.range.within(mine->second.range)).within(mine->second.range);
  clear(range);
  put(by.over(range));
  return by_end_.end();
}

void ByteMap::join_pieces(ByteRange page) {
  constexpr int many = 4;
  auto piece = by_end_.upper_bound(page.begin);
  for (int count = 0; count < many; ++count, ++piece) {
    if (piece == by_end_.end() || !piece->second.range.overlaps(page)) return;
  }
  std::vector<ByteRun> runs;
  for (ByteRange rest = page; const std::optional<ByteRun> run = first_in(rest); rest.begin = run->range.end)
    runs.push_back(*run);
  clear(page);
  put({page, 0, pattern_with(runs)});
}

ByteMap::Pieces::iterator ByteMap::first_piece_for(const Piece& theirs, Pieces::iterator guess, ByteRange& joined) {
  const Address at = theirs.range.begin;
  if (guess != by_end_.end() && guess->second.range.contains(theirs.range)) return guess;
  if (theirs.pattern && !joined.contains(at)) join_pieces(joined = ByteRange::page_at(at));
  return by_end_.upper_bound(at);
}

void ByteMap::combine(const ByteMap& other, const OfBoth<ShadowValue>& choose, bool fills_gaps) {
  // A regular access repeats a few patterns in all its pages.
  constexpr std::size_t most_blends = 1024;
  std::map<std::tuple<SharedPattern, SharedPattern, ShadowValue, ShadowValue>, Piece> blends;
  const auto blended = [&](const Piece& mine, const Piece& theirs) -> Piece {
    if (!mine.pattern && !theirs.pattern) return {{}, choose(mine.value, theirs.value), nullptr};
    if (blends.size() == most_blends) blends.clear();
    const auto [entry, is_new] = blends.try_emplace({mine.pattern, theirs.pattern, mine.value, theirs.value});
    if (is_new) entry->second = blend(mine, theirs, choose, fills_gaps);
    return entry->second;
  };
  Address at = 0;
  ByteRange joined;
  auto guess = by_end_.end();
  for (auto next = other.by_end_.begin(); next != other.by_end_.end();) {
    at = std::max(at, next->second.range.begin);
    const Piece theirs = next->second.over({at, next->first});
    const auto mine = first_piece_for(theirs, std::exchange(guess, by_end_.end()), joined);
    if (mine != by_end_.end() && mine->second.range.contains(at)) {
      at = std::min(mine->first, theirs.range.end);
      guess = replace(mine, theirs, blended(mine->second, theirs));
    } else {
      const ByteRange gap{at, mine == by_end_.end() ? ByteRange::everything().end : mine->second.range.begin};
      if (fills_gaps) put(theirs.over(gap.within(theirs.range)));
      at = fills_gaps ? std::min(gap.end, theirs.range.end) : gap.end;
    }
    if (at >= theirs.range.end) next = at == theirs.range.end ? std::next(next) : other.by_end_.upper_bound(at);
  }
}

void ByteMap::add(const ByteMap& other, const OfBoth<ShadowValue>& choose) {
  if (empty()) {
    *this = other;
  } else {
    combine(other, choose ? choose : [](ShadowValue /*mine*/, ShadowValue theirs) { return theirs; }, true);
  }
}

void ByteMap::remove(const ByteMap& other) {
  combine(other, [](ShadowValue /*mine*/, ShadowValue /*theirs*/) { return 0U; }, false);
}

void ByteMap::remove(ByteRange range, ShadowValue value) {
  combine({range, value}, [](ShadowValue mine, ShadowValue theirs) { return mine == theirs ? 0 : mine; }, false);
}

ByteRange ByteMap::bounds() const {
  return empty() ? ByteRange{} : ByteRange{by_end_.begin()->second.range.begin, by_end_.rbegin()->first};
}

std::vector<ByteRange> ByteMap::extents() const {
  std::vector<ByteRange> all;
  for (const auto& [end, piece] : by_end_) {
    if (all.empty() || piece.range.begin - all.back().end >= page_bytes) all.push_back(piece.range);
    all.back().end = end;
  }
  return all;
}

ShadowValue ByteMap::at(Address address, ByteRange& around) const {
  const auto next = by_end_.upper_bound(address);
  if (next != by_end_.end() && next->second.range.contains(address)) {
    const Piece& piece = next->second;
    const ByteRun run = piece.pattern ? piece.run_from(address) : ByteRun{piece.range, piece.value};
    around = around.within(run.range);
    return run.value;
  }
  if (next != by_end_.begin()) around.begin = std::max(around.begin, std::prev(next)->first);
  if (next != by_end_.end()) around.end = std::min(around.end, next->second.range.begin);
  return 0;
}

std::optional<ByteRun> ByteMap::first_in(ByteRange range) const {
  const auto next = by_end_.upper_bound(range.begin);
  if (next == by_end_.end()) return std::nullopt;
  for (ByteRange rest = next->second.range.within(range); !rest.empty();) {
    const ByteRun run = next->second.run_from(rest.begin);
    if (run.value != 0) return ByteRun{run.range.within(rest), run.value};
    rest.begin = run.range.end;
  }
  return std::nullopt;
}

bool ByteMap::contains(ByteRange range) const {
  ByteMap rest = range;
  rest.remove(*this);
  return rest.empty();
}

std::optional<ByteMap::Meeting> ByteMap::first_meeting(const ByteMap& other, ByteRange range,
                                                       const OfBoth<bool>& count) const {
  while (!range.empty()) {
    const auto mine = by_end_.upper_bound(range.begin);
    const auto theirs = other.by_end_.upper_bound(range.begin);
    if (mine == by_end_.end() || theirs == other.by_end_.end()) break;
    const ByteRange both = range.within(mine->second.range).within(theirs->second.range);
    // Both repeat after a page.
    for (Address at = both.begin; at < std::min(both.end, both.begin + page_bytes);) {
      const ByteRun a = mine->second.run_from(at);
      const ByteRun b = theirs->second.run_from(at);
      if (a.value != 0 && b.value != 0 && (!count || count(a.value, b.value))) return Meeting{at, a.value, b.value};
      at = std::max(
          {std::min(a.range.end, b.range.end), a.value == 0 ? a.range.end : 0, b.value == 0 ? b.range.end : 0});
    }
    range.begin = std::max(both.begin, both.end);
  }
  return std::nullopt;
}

ByteMap ByteMap::within(ByteRange range) const {
  ByteMap part;
  for (auto it = by_end_.upper_bound(range.begin); it != by_end_.end() && it->second.range.overlaps(range); ++it)
    part.put(it->second.over(it->second.range.within(range)));
  return part;
}

ByteMap ByteMap::changed(Address offset, ShadowValue value,
                         const std::function<PagePattern(const PagePattern&)>& change) const {
  ByteMap result;
  std::map<const PagePattern*, SharedPattern> patterns;
  for (const auto& [end, piece] : by_end_) {
    SharedPattern& pattern = patterns[piece.pattern.get()];
    if (piece.pattern && !pattern) pattern = std::make_shared<const PagePattern>(change(*piece.pattern));
    result.put({{piece.range.begin + offset, end + offset}, value != 0 && !pattern ? value : piece.value, pattern});
  }
  return result;
}

ByteMap ByteMap::with_value(ShadowValue value) const {
  return changed(0, value, [&](const PagePattern& it) { return it.translated([&](ShadowValue) { return value; }); });
}

ByteMap ByteMap::moved(Address offset) const {
  return changed(offset, 0, [&](const PagePattern& it) { return it.moved(offset); });
}

}  // namespace kbudget::detail
