#pragma once

#include <cstdint>
#include <memory>

#include "counting/text_words.hpp"
#include "stacks/stack_cache.hpp"

namespace kbudget::detail {

struct Node;

/// What it takes to recognize the next event of a node, if that is like the last.
struct Repeat {
  /// The callbacks that have a fast path. Each is less than the alignment of a frame.
  enum Callback : std::uint8_t { copy, fence, kernel, region };

  struct CopyTexts {
    SpaceWords space;
    LabelWords source_label;
    SpaceWords source_space;
  };

  static std::uintptr_t key(const void* frame, Callback callback) {
    return reinterpret_cast<std::uintptr_t>(frame) + callback;
  }

  Callback callback;
  std::uint32_t id;  ///< As in the node's tag.
  const StackCache::Word* stack_words;
  LabelWords label;
  std::unique_ptr<const CopyTexts> copy_texts;
};

/// Its stack is left to the caller. Null for events that need more than the fast paths do.
std::unique_ptr<Repeat> repeat_of(const Node& node);

}  // namespace kbudget::detail
