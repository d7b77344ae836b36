#include "sanitizer/checks/unwritten_reads.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sanitizer/shadow/memory_values.hpp"
#include "sanitizer/shadow/poison.hpp"

namespace kbudget::detail {
namespace {

std::size_t bytes_in(const std::vector<ByteRange>& ranges) {
  return std::accumulate(ranges.begin(), ranges.end(), std::size_t{0},
                         [](std::size_t sum, ByteRange it) { return sum + it.size(); });
}

}  // namespace

std::vector<ByteRange> UnwrittenReads::still_unwritten(const ByteMap& candidates, ByteRange range) {
  std::vector<ByteRange> runs;
  while (const std::optional<ByteRun> run = candidates.first_in(range)) {
    range.begin = run->range.end;
    for (const ByteRange part : poison::fills(run->range) ? std::vector{run->range} : poison::words_in(run->range)) {
      if (runs.empty() || runs.back().end != part.begin) runs.push_back(part);
      runs.back().end = part.end;
    }
  }
  return runs;
}

void UnwrittenReads::look_for_copy() {
  constexpr std::size_t fewest_members = 3;
  if (members_in_a_row_ < fewest_members) return;
  Read& last = reads_.back();
  const auto first = reads_.end() - static_cast<std::ptrdiff_t>(members_in_a_row_);
  last.is_copied_member = first->is_copied_member;
  // One instruction alone is a loop over an array in the struct.
  if (last.is_copied_member || std::all_of(first, reads_.end(), [&](const Read& it) { return it.stack == last.stack; }))
    return;
  std::for_each(first, reads_.end(), [](Read& it) { it.is_copied_member = true; });
}

void UnwrittenReads::read(Read read, const ViewShape* shape, Address first, Outcome& outcome) {
  const bool is_whole = read.unwritten.front() == read.range;
  if (is_whole) poison::sharpen(read.range);
  read.value = small_value_in(read.range);
  read.can_be_use |= is_whole;
  read.is_last_number = shape != nullptr && shape->has_numbers && shape->extents.size() == 1 &&
                        read.range.size() == shape->element_bytes &&
                        read.range.end - first == static_cast<std::size_t>(shape->extents[0]) * shape->element_bytes;
  read.is_first_number = read.range.begin == first;
  if (shape != nullptr && !shape->has_numbers && read.range.size() <= 8 && read.range.size() < shape->element_bytes) {
    read.element = read.range.begin - ((read.range.begin - first) % shape->element_bytes);
    read.invalid_operations = poison::invalid_operations();
  }
  if (read.element == 0 || reads_.empty() || reads_.back().element != read.element) members_in_a_row_ = 0;
  members_in_a_row_ = read.element != 0 ? std::min(members_in_a_row_, reads_.size()) + 1 : 0;
  reads_.push_back(std::move(read));
  look_for_copy();
  // No thread holds that many in its variables.
  constexpr std::size_t most = 4096;
  if (reads_.size() == most) finish(outcome);
}

void UnwrittenReads::write(ByteRange range, Outcome& outcome) {
  look_at_write(true, outcome);
  members_in_a_row_ = 0;
  if (is_waiting()) write_ = range;
}

// An exclusive scan in place reads the last of n + 1 offsets, and replaces it by one that is no less than the one
// before. The poison is negative, so a sum with it would be less.
bool UnwrittenReads::match_scan(Outcome& outcome) {
  const auto is_replaced = [&](const Read& read) { return read.is_last_number && read.range == write_; };
  if (reads_.empty() || !is_replaced(reads_.back()) || write_.size() > 8) return false;
  const std::uint64_t value = small_value_in(write_);
  const bool is_negative = (value >> ((8 * write_.size()) - 1)) != 0;
  const ByteRange before{write_.begin - write_.size(), write_.begin};
  if (reads_.back().is_first_number ? value != 0 : is_negative || value < small_value_in(before)) return false;
  outcome.in_total.push_back(reads_.back());
  reads_.erase(std::remove_if(reads_.begin(), reads_.end(), is_replaced), reads_.end());
  return true;
}

bool UnwrittenReads::match_write(Outcome& outcome) {
  if (match_scan(outcome)) return true;
  if (poison::is_computed(write_)) {
    if (!reads_.empty()) {
      outcome.used.push_back(std::move(reads_.back()));
      reads_.pop_back();
    } else if (std::optional<Read> moved = std::exchange(last_moved_, {})) {
      outcome.used.push_back(std::move(*moved));
    }
    return true;
  }
  const auto is_stored = [&](const Read& read) {
    const Address offset = write_.begin - read.range.begin;
    return read.range.size() == write_.size() && read.value == small_value_in(write_) &&
           std::all_of(read.unwritten.begin(), read.unwritten.end(),
                       [&](auto it) { return poison::fills({it.begin + offset, it.end + offset}); });
  };
  // Mostly the latest is meant, and a loop over a View would take ever longer.
  const auto too_old = reads_.rbegin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(reads_.size(), 8));
  if (const auto same = std::find_if(reads_.rbegin(), too_old, is_stored); same != too_old) {
    const Address offset = write_.begin - same->range.begin;
    for (const ByteRange it : same->unwritten) outcome.moved_to.push_back({it.begin + offset, it.end + offset});
    last_moved_ = std::move(*same);
    reads_.erase(std::next(same).base());
    return true;
  }
  // They may be stored in other pieces than they were loaded in.
  const std::vector<ByteRange> words = poison::words_in(write_);
  outcome.moved_to.insert(outcome.moved_to.end(), words.begin(), words.end());
  for (std::size_t left = bytes_in(words); left > 0 && !reads_.empty(); reads_.pop_back()) {
    Read& read = reads_.back();
    if (bytes_in(read.unwritten) > left) {
      read.can_be_use = false;
      break;
    }
    left -= bytes_in(read.unwritten);
  }
  return !words.empty();
}

void UnwrittenReads::look_at_write(bool is_done, Outcome& outcome) {
  if (((is_done ? is_waiting() : !reads_.empty()) && !write_.empty() && match_write(outcome)) || is_done) write_ = {};
}

void UnwrittenReads::finish(Outcome& outcome) {
  look_at_write(true, outcome);
  for (Read& read : reads_) {
    const bool is_only_copied = read.is_copied_member && read.invalid_operations == poison::invalid_operations();
    if (read.can_be_use && !is_only_copied) outcome.used.push_back(std::move(read));
  }
  reads_.clear();
  last_moved_.reset();
}

}  // namespace kbudget::detail
