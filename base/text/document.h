#pragma once

// The tree that a JSON or TOML file holds. Each value remembers its line, so that a reader's
// complaints can name it.

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {

class Node {
 public:
  enum class Kind : std::uint8_t { kNull, kBoolean, kInteger, kReal, kText, kList, kTable };

  // Implicit, so that a table can be written as Node::table({{"games", 64}, {"name", name}}).
  Node() = default;
  template <std::integral Integer>
  Node(Integer value)
      : integer_(static_cast<std::int64_t>(value)),
        kind_(std::same_as<Integer, bool> ? Kind::kBoolean : Kind::kInteger) {}
  Node(double value);  // null unless it is finite
  Node(std::string value) : text_(std::move(value)), kind_(Kind::kText) {}
  Node(const char* value) : Node(std::string(value)) {}
  template <class Value>
  Node(const std::optional<Value>& value) : Node(value ? Node(*value) : Node()) {}
  // Out of line, because inline copies of these dominate the build time of their users.
  Node(const Node&);
  Node(Node&&) noexcept;
  Node& operator=(const Node&);
  Node& operator=(Node&&) noexcept;
  ~Node();

  static Node table(std::initializer_list<std::pair<const char*, Node>> members = {});
  static Node list();
  template <class Range>
  static Node list(const Range& items) {
    Node node = list();
    for (const auto& item : items) node.push(item);
    return node;
  }
  // Each returns the new child, which is valid until the next is added.
  Node& add(std::string key, Node value);
  Node& push(Node item) { return add({}, std::move(item)); }
  // Adds the members of another table to this one's.
  void add_all(const Node& table);
  Node without(std::string_view key) const;
  void set_line(int line) { line_ = line; }

  Kind kind() const { return kind_; }
  const std::string& key() const { return key_; }
  int line() const { return line_; }

  // All of the rest throw UserError, naming the line, if the value is not what is asked for.
  bool boolean() const;
  std::int64_t integer(std::int64_t least = INT64_MIN, std::int64_t most = INT64_MAX) const;
  double real() const;
  double real(double least, double most) const;
  const std::string& text() const;
  // The index of the text among `names`, in any letter case.
  std::size_t choice(const std::vector<std::string>& names) const;
  const std::vector<Node>& items() const;
  const std::vector<Node>& members() const;

  // Keys match in any letter case, and with - for _. A null member counts as absent.
  const Node* find(std::string_view key) const;
  const Node& at(std::string_view key) const;
  void allow_only(const std::vector<std::string>& keys) const;
  // The members `format` and `version` that begin each of this project's documents.
  void require_format(std::string_view format, int newest_version) const;

  // For a typed file, in which `version` is optional.
  void require_version(int newest) const;
  [[noreturn]] void fail(std::string_view complaint) const;
  // Calls check(), and puts this value's line before any UserError from it.
  template <class Check>
  auto checked(Check&& check) const {
    try {
      return check();
    } catch (const UserError& error) {
      fail(error.what());
    }
  }
  // The same for parse(text()).
  template <class Parse>
  auto parsed(Parse&& parse) const {
    const std::string& typed = text();
    return checked([&] { return parse(typed); });
  }

 private:
  [[noreturn]] void must_be(std::string_view what) const;

  std::string key_;
  std::string text_;
  std::vector<Node> children_;
  std::int64_t integer_ = 0;
  double real_ = 0;
  int line_ = 0;
  Kind kind_ = Kind::kNull;
};

bool same_key(std::string_view a, std::string_view b);

struct Difference {
  std::string place;  // like "arms[1].policy"
  const Node* was;    // in the first document; null where it has nothing
  const Node* now;    // in the second
};
// Where two documents first differ, or nothing. Numbers may differ by `tolerance` of their size.
std::optional<Difference> first_difference(const Node& a, const Node& b, double tolerance = 0);

// Calls read(), and puts `name` before any UserError from it.
template <class Read>
auto reading(const std::string& name, Read&& read) {
  try {
    return read();
  } catch (const UserError& error) {
    throw UserError(name + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw UserError(name + ": there is not enough memory to read it");
  }
}

// Takes clean text (see base/text/text.h). Also reads comments.
Node parse_json(std::string_view text);
// Calls read(root) on a JSON file of ours, and puts its name before any UserError.
template <class Read>
auto read_document(const fs::path& file, const char* format, int newest_version, Read&& read) {
  const std::string text = read_text_file(file);
  return reading(file.string(), [&] {
    const Node root = parse_json(text);
    root.require_format(format, newest_version);
    return read(root);
  });
}
// parse_json, in less memory: each table in a list with one of these keys is replaced by what
// `digest` makes of it.
using DigestItem = std::function<Node(const Node& item)>;
Node parse_json(std::string_view text, const std::vector<std::string>& keys,
                const DigestItem& digest);

// Indented, with a last newline. Reals read back exactly.
std::string to_json(const Node& node);
// On one line, with no newline.
std::string to_json_line(const Node& node);

// Takes clean text (see base/text/text.h). Throws UserError, naming the line.
Node parse_toml(std::string_view text);

}  // namespace drop7
