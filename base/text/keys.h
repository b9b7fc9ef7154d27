// One description of a stored record, which both writes and reads it:
//
//   void describe(Keys& keys, Attempt& attempt) {
//     keys("seeds", attempt.seeds);
//     keys.optional("run", attempt.run, 1, 1000);
//   }
//
// to_node(attempt) and from_node<Attempt>(node) then follow. A value is a truth, a number, a text,
// a Node, a SeedRange, an enum with names_of(), another described record, or an optional, a vector
// or a map of those. Reading throws UserError, naming the line.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "base/text/document.h"
#include "drop7/seeds.h"

namespace drop7 {

class Keys;

template <class Value>
concept Described = requires(Keys& keys, Value& value) {
  describe(keys, value);
};
// names_of() lists the enum's names, in the order of its values.
template <class Value>
concept NamedEnum = requires(Value value) {
  names_of(value);
};
template <class Value>
concept Optional = std::same_as<Value, std::optional<typename Value::value_type>>;
template <class Value>
concept Collection = std::ranges::range<Value> && !std::convertible_to<Value, std::string>;

template <NamedEnum Value>
std::string to_text(Value value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <class Value>
Node to_node(const Value& value);
// `limits` are the least and the most of each number in the value, or are left out.
template <class Value, class... Limit>
Value from_node(const Node& node, Limit... limits);

class Keys {
 public:
  // One of the two is null.
  Keys(Node* written, const Node* read) : written_(written), read_(read) {}

  bool is_reading() const { return read_ != nullptr; }

  // A key that must be there, unless its value is a std::optional.
  template <class Value, class... Limit>
  void operator()(const char* key, Value& value, Limit... limits) {
    if (is_reading() && !Optional<Value>) read_->at(key);
    optional(key, value, limits...);
  }

  // A key that may be missing, which leaves the value as it is.
  template <class Value, class... Limit>
  void optional(const char* key, Value& value, Limit... limits) {
    if (!is_reading()) {
      written_->add(key, to_node(value));
    } else if (const Node* member = read_->find(key)) {
      value = from_node<Value>(*member, limits...);
    }
  }

  // The keys `format` and `version`. Returns the version that is read or written.
  int format(const char* name, int newest) {
    std::string format = name;
    if (is_reading()) read_->require_format(name, newest);
    (*this)("format", format);
    (*this)("version", newest);
    return newest;
  }

 private:
  Node* written_;
  const Node* read_;
};

template <class Value>
Node to_node(const Value& value) {
  if constexpr (Described<Value>) {
    Node node = Node::table();
    Keys keys(&node, nullptr);
    describe(keys, const_cast<Value&>(value));  // which changes nothing while it writes
    return node;
  } else if constexpr (NamedEnum<Value> || std::same_as<Value, SeedRange>) {
    return to_text(value);
  } else if constexpr (Optional<Value>) {
    return value ? to_node(*value) : Node();
  } else if constexpr (requires { typename Value::mapped_type; }) {
    Node node = Node::table();
    for (const auto& [key, member] : value) node.add(key, to_node(member));
    return node;
  } else if constexpr (Collection<Value>) {
    Node node = Node::list();
    for (const auto& item : value) node.push(to_node(item));
    return node;
  } else {
    return value;
  }
}

template <class Value, class... Limit>
Value from_node(const Node& node, Limit... limits) {
  Value value{};
  if constexpr (Described<Value>) {
    Keys keys(nullptr, &node);
    describe(keys, value);
  } else if constexpr (NamedEnum<Value>) {
    value = static_cast<Value>(node.choice(names_of(value)));
  } else if constexpr (std::same_as<Value, SeedRange>) {
    value = node.parsed(parse_seed_range);
  } else if constexpr (Optional<Value>) {
    if (node.kind() != Node::Kind::kNull)
      value = from_node<typename Value::value_type>(node, limits...);
  } else if constexpr (requires { typename Value::mapped_type; }) {
    for (const Node& member : node.members())
      value[member.key()] = from_node<typename Value::mapped_type>(member, limits...);
  } else if constexpr (Collection<Value>) {
    const bool is_lone = node.kind() == Node::Kind::kText;  // which stands for a list of one
    for (const Node& item : is_lone ? std::span(&node, 1) : std::span(node.items()))
      value.push_back(from_node<typename Value::value_type>(item, limits...));
  } else if constexpr (std::same_as<Value, bool>) {
    value = node.boolean();
  } else if constexpr (std::integral<Value> && sizeof...(limits) == 0) {
    using Range = std::numeric_limits<Value>;
    value = node.integer(Range::min(), std::min<std::uint64_t>(Range::max(), INT64_MAX));
  } else if constexpr (std::integral<Value>) {
    value = node.integer(limits...);
  } else if constexpr (std::floating_point<Value>) {
    value = node.real(limits...);
  } else if constexpr (std::same_as<Value, Node>) {
    value = node;
  } else {
    value = node.text();
  }
  return value;
}

// For Node::allow_only, where a record is typed by hand.
template <Described Value>
std::vector<std::string> keys_of(std::vector<std::string> others = {}) {
  const Node usual = to_node(Value{});
  for (const Node& member : usual.members()) others.push_back(member.key());
  return others;
}

// Of the JSON text of the file `name`, which begins any complaint.
template <class Value>
Value from_json(std::string_view json, const std::string& name) {
  return reading(name, [&] { return from_node<Value>(parse_json(json)); });
}

}  // namespace drop7
