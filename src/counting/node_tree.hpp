#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string_view>
#include <unordered_map>

#include "counting/node.hpp"

namespace kbudget::detail {

/// The arguments of a callback that decide its node.
struct Arguments {
  std::uint64_t tag = 0;
  std::string_view label{};
  std::string_view space{};
  std::string_view source_label{};
  std::string_view source_space{};

  /// `id` is a device id, or for a copy whether it is a self copy.
  static constexpr std::uint64_t make_tag(Kind kind, std::uint32_t id = 0) {
    return (std::uint64_t{id} << 8U) | (static_cast<std::uint64_t>(kind) + 1);
  }
  [[nodiscard]] Kind kind() const { return static_cast<Kind>((tag & 0xFFU) - 1); }
  [[nodiscard]] std::uint32_t id() const { return static_cast<std::uint32_t>(tag >> 8U); }

  [[nodiscard]] bool match(const Node& node) const {
    const Event& event = node.event;
    return node.tag == tag && event.label == label && event.source_label == source_label && event.space == space &&
           event.source_space == source_space;
  }
};

/// The nodes of one thread. They keep their addresses, and a parent's index is below its children's.
class NodeTree {
 public:
  explicit NodeTree(std::uint32_t log_number);
  NodeTree(const NodeTree&) = delete;
  NodeTree& operator=(const NodeTree&) = delete;

  /// Stands for the top level, and matches no arguments.
  Node& root() { return nodes_.front(); }
  [[nodiscard]] const std::deque<Node>& nodes() const { return nodes_; }

  /// Of all labels.
  [[nodiscard]] std::size_t label_bytes() const { return label_bytes_; }

  [[nodiscard]] Node* find(const Node& parent, const Arguments& arguments) const;
  Node& add(Node& parent, const Arguments& arguments);

  /// A variant is the node for the same arguments as `plain`, with a cause or as an amendment of another node.
  [[nodiscard]] Node* find_variant(const Node& plain, const Node* cause, const Node* reclassifies) const;
  Node& add_variant(Node& plain, const Node* cause, Node* reclassifies);
  /// A node that `find` never gives.
  Node& add_unlisted(Node& parent, Event event);

 private:
  Node& add_child(Node& parent, std::size_t hash);

  std::deque<Node> nodes_;
  std::unordered_multimap<std::size_t, Node*> by_hash_;
  std::size_t label_bytes_ = 0;
};

}  // namespace kbudget::detail
