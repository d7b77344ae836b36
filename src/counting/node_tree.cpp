#include "counting/node_tree.hpp"

#include <functional>

#include "util/hash.hpp"

namespace kbudget::detail {
namespace {

std::size_t hash_of(const Node& parent, const Arguments& arguments) {
  const std::hash<std::string_view> hash;
  const std::size_t source = arguments.source_label.empty() ? 0 : hash(arguments.source_label);
  return hash(arguments.label) + (source * 31) + parent.signature_weight + arguments.tag;
}

std::size_t hash_of(const Node& plain, const Node* cause, const Node* reclassifies) {
  return plain.signature_weight + std::hash<const Node*>()(cause) + (std::hash<const Node*>()(reclassifies) * 31);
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
    event.backends = BackendSet(id.backend);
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
  node.runs_on_device = runs_on_device(node.event);
  label_bytes_ += arguments.label.size() + arguments.source_label.size();
  return node;
}

Node* NodeTree::find_variant(const Node& plain, const Node* cause, const Node* reclassifies) const {
  for (auto [match, end] = by_hash_.equal_range(hash_of(plain, cause, reclassifies)); match != end; ++match) {
    Node& node = *match->second;
    if (node.plain == &plain && node.cause == cause && node.reclassifies == reclassifies) return &node;
  }
  return nullptr;
}

Node& NodeTree::add_variant(Node& plain, const Node* cause, Node* reclassifies) {
  Node& node = add_child(*plain.parent, hash_of(plain, cause, reclassifies));
  node.tag = plain.tag;
  node.plain = &plain;
  node.cause = cause;
  node.reclassifies = reclassifies;
  node.lane = plain.lane;
  node.role = plain.role;
  node.runs_on_device = plain.runs_on_device;
  if (reclassifies != nullptr) {
    node.event = reclassifies->event;
    node.event.backends.add(plain.event.backends);
    if (node.event.kind == Kind::fill) node.event.kind = Kind::copy;
  } else {
    node.event = plain.event;
    node.event.cause = SharedValue(cause->event.action());
    node.event.needless_or_unfenced = plain.role == FenceRole::ordinary;
  }
  return node;
}

Node& NodeTree::add_unlisted(Node& parent, Event event) {
  Node& node = add_child(parent, nodes_.size());
  label_bytes_ += event.label.size();
  node.event = std::move(event);
  return node;
}

Node& NodeTree::add_child(Node& parent, std::size_t hash) {
  const auto index = static_cast<RowIndex>(nodes_.size());
  Node& node = nodes_.emplace_back();
  node.log_number = parent.log_number;
  node.index = index;
  node.signature_weight = scramble(index * 0x9E3779B97F4A7C15U) | 1U;
  node.next = &root();
  node.parent = &parent;
  by_hash_.emplace(hash, &node);
  return node;
}

}  // namespace kbudget::detail
