#include "util/columns.hpp"

#include <algorithm>
#include <utility>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr std::size_t gutter = 2;
constexpr std::size_t narrowest = 12;

}  // namespace

void Columns::add(std::vector<std::string> cells) {
  cells.resize(alignment_.size());
  lines_.push_back({std::move(cells), ""});
}

void Columns::add_note(std::string text) { lines_.push_back({{}, std::move(text)}); }

std::vector<std::size_t> Columns::widths(std::size_t limit) const {
  std::vector<std::size_t> result(alignment_.size());
  for (const Line& line : lines_) {
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      result[i] = std::min(std::max(result[i], width(line.cells[i])), limit);
    }
  }
  std::size_t total = 0;
  for (const std::size_t column : result) total += column == 0 ? 0 : column + gutter;
  for (; total > limit + gutter; --total) {
    std::size_t* widest = nullptr;
    for (std::size_t i = 0; i < result.size(); ++i) {
      if (alignment_[i] == 'l' && result[i] > (widest != nullptr ? *widest : narrowest)) widest = &result[i];
    }
    if (widest == nullptr) break;
    --*widest;
  }
  return result;
}

std::string Columns::text(std::size_t indent, std::size_t limit) const {
  const std::vector<std::size_t> columns = widths(limit - indent);
  std::string out;
  for (const Line& line : lines_) {
    std::string text = std::string(indent, ' ') + shorten(line.note, limit - indent);
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      if (columns[i] == 0) continue;
      const std::string cell = shorten(line.cells[i], columns[i]);
      const std::string padding(columns[i] - std::min(width(cell), columns[i]), ' ');
      text += alignment_[i] == 'l' ? cell + padding : padding + cell;
      text.append(gutter, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    out += text + '\n';
  }
  return out;
}

}  // namespace kbudget::detail
