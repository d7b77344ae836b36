#include "core/node_tree.hpp"

#include <functional>

namespace kbudget::detail {
namespace {

// The finalizer of SplitMix64.
std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
  value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
  return value ^ (value >> 31U);
}

std::size_t hash_of(const Node& parent, const Arguments& arguments) {
  const std::hash<std::string_view> hash;
  const std::size_t source = arguments.source_label.empty() ? 0 : hash(arguments.source_label);
  return hash(arguments.label) + (source * 31) + parent.salt + arguments.tag;
}

std::size_t hash_of(const Node& plain, const Node* cause, const Node* amends) {
  return plain.salt + std::hash<const Node*>()(cause) + (std::hash<const Node*>()(amends) * 31);
}

Event event_of(const Arguments& arguments) {
  Event event;
  event.kind = arguments.kind();
  event.label = arguments.label;
  event.space = arguments.space;
  event.source_label = arguments.source_label;
  event.source_space = arguments.source_space;
  if (event.kind == Kind::copy) {
    event.self_copy = arguments.id() != 0;
    if (looks_like_fill(event.source_space, event.source_label)) event.kind = Kind::fill;
  } else if (event.kind == Kind::fence || event.kind == Kind::kernel) {
    const DeviceId id = decode_device_id(arguments.id());
    event.backends = 1U << id.backend;
    event.device = id.device;
    event.instance = id.instance;
  }
  return event;
}

}  // namespace

NodeTree::NodeTree(std::uint32_t log_number) {
  Node& top = nodes_.emplace_back();
  top.next = top.plain = &top;
  top.log_number = log_number;
}

Node* NodeTree::find(const Node& parent, const Arguments& arguments) const {
  for (auto [match, end] = by_hash_.equal_range(hash_of(parent, arguments)); match != end; ++match) {
    Node& node = *match->second;
    if (node.parent == &parent && node.plain == &node && arguments.match(node)) return &node;
  }
  return nullptr;
}

Node& NodeTree::add(Node& parent, const Arguments& arguments) {
  Node& node = add_child(parent, hash_of(parent, arguments));
  node.tag = arguments.tag;
  node.plain = &node;
  node.event = event_of(arguments);
  if (node.event.kind == Kind::fence) node.role = fence_role(arguments.label, arguments.id());
  return node;
}

Node* NodeTree::find_variant(const Node& plain, const Node* cause, const Node* amends) const {
  for (auto [match, end] = by_hash_.equal_range(hash_of(plain, cause, amends)); match != end; ++match) {
    Node& node = *match->second;
    if (node.plain == &plain && node.cause == cause && node.amends == amends) return &node;
  }
  return nullptr;
}

Node& NodeTree::add_variant(Node& plain, const Node* cause, Node* amends) {
  Node& node = add_child(*plain.parent, hash_of(plain, cause, amends));
  node.tag = plain.tag;
  node.plain = &plain;
  node.cause = cause;
  node.amends = amends;
  node.lane = plain.lane;
  node.role = plain.role;
  if (amends != nullptr) {
    node.event = amends->event;
    node.event.backends |= plain.event.backends;
    if (node.event.kind == Kind::fill) node.event.kind = Kind::copy;
  } else {
    node.event = plain.event;
    node.event.cause = describe(cause->event);
    node.event.misplaced = plain.role == FenceRole::ordinary;
  }
  return node;
}

Node& NodeTree::add_child(Node& parent, std::size_t hash) {
  const auto index = static_cast<RowIndex>(nodes_.size());
  Node& node = nodes_.emplace_back();
  node.log_number = parent.log_number;
  node.index = index;
  node.salt = scramble(index * 0x9E3779B97F4A7C15U) | 1U;
  node.next = &root();
  node.parent = &parent;
  node.sibling = parent.first_child;
  parent.first_child = &node;
  by_hash_.emplace(hash, &node);
  return node;
}

}  // namespace kbudget::detail
