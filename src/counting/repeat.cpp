#include "counting/repeat.hpp"

#include "counting/node_tree.hpp"

namespace kbudget::detail {

std::unique_ptr<Repeat> repeat_of(const Node& node) {
  const Event& event = node.event;
  const auto repeat = [&](Repeat::Callback callback) {
    return std::make_unique<Repeat>(
        Repeat{callback, Arguments{node.tag}.id(), nullptr, LabelWords(event.label), nullptr});
  };
  if (node.reclassifies != nullptr) return nullptr;
  switch (Arguments{node.tag}.kind()) {
    case Kind::region: return repeat(Repeat::region);
    case Kind::kernel: return node.may_initialize ? nullptr : repeat(Repeat::kernel);
    case Kind::fence: {
      const bool may_reveal_copy =
          node.role == FenceRole::part_of_copy && node.cause != nullptr && node.cause->event.kind == Kind::fill;
      const bool is_understood =
          node.role == FenceRole::ordinary || (node.lane == nullptr && node.cause != nullptr && !may_reveal_copy);
      return is_understood ? repeat(Repeat::fence) : nullptr;
    }
    case Kind::copy: {
      std::unique_ptr<Repeat> copy = repeat(Repeat::copy);
      copy->copy_texts = std::make_unique<const Repeat::CopyTexts>(
          Repeat::CopyTexts{SpaceWords(event.space), LabelWords(event.source_label), SpaceWords(event.source_space)});
      return copy;
    }
    default: return nullptr;
  }
}

}  // namespace kbudget::detail
