#include "base/text/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace drop7 {
namespace {

char folded(char letter) {
  if (letter == '-') return '_';
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool is_number(const Node& node) {
  return node.kind() == Node::Kind::kInteger || node.kind() == Node::Kind::kReal;
}

std::optional<Difference> difference_among(const std::vector<Node>& was,
                                           const std::vector<Node>& now, double tolerance) {
  for (std::size_t i = 0; i < std::max(was.size(), now.size()); ++i) {
    const Node* a = i < was.size() ? &was[i] : nullptr;
    const Node* b = i < now.size() ? &now[i] : nullptr;
    // If the keys part here, one was added or taken away.
    if (a != nullptr && b != nullptr && a->key() != b->key())
      (std::ranges::count(now, a->key(), &Node::key) != 0 ? a : b) = nullptr;
    auto found =
        a != nullptr && b != nullptr ? first_difference(*a, *b, tolerance) : Difference{"", a, b};
    if (!found) continue;
    const std::string& key = (a != nullptr ? a : b)->key();
    const char* dot = found->place.empty() || found->place.front() == '[' ? "" : ".";
    found->place = (key.empty() ? fmt::format("[{}]", i) : key) + dot + found->place;
    return found;
  }
  return std::nullopt;
}

}  // namespace

Node::Node(double value) : real_(value), kind_(std::isfinite(value) ? Kind::kReal : Kind::kNull) {}
Node::Node(const Node&) = default;
Node::Node(Node&&) noexcept = default;
Node& Node::operator=(const Node&) = default;
Node& Node::operator=(Node&&) noexcept = default;
Node::~Node() = default;

Node Node::table(std::initializer_list<std::pair<const char*, Node>> members) {
  Node node;
  node.kind_ = Kind::kTable;
  for (const auto& [key, value] : members) node.add(key, value);
  return node;
}

Node Node::list() {
  Node node;
  node.kind_ = Kind::kList;
  return node;
}

Node& Node::add(std::string key, Node value) {
  value.key_ = std::move(key);
  return children_.emplace_back(std::move(value));
}

void Node::add_all(const Node& table) {
  children_.insert(children_.end(), table.members().begin(), table.members().end());
}

Node Node::without(std::string_view key) const {
  Node rest = *this;
  std::erase_if(rest.children_, [&](const Node& member) { return member.key_ == key; });
  return rest;
}

bool Node::boolean() const {
  if (kind_ != Kind::kBoolean) must_be("true or false");
  return integer_ != 0;
}

std::int64_t Node::integer(std::int64_t least, std::int64_t most) const {
  std::optional<std::int64_t> value;
  if (kind_ == Kind::kInteger) value = integer_;
  if (kind_ == Kind::kText) value = parse_integer(text_);
  if (kind_ == Kind::kReal && real_ == std::floor(real_) && std::abs(real_) < 0x1p53) {
    value = static_cast<std::int64_t>(real_);
  }
  if (!value) must_be("a whole number");
  if (*value < least || *value > most) {
    must_be(most == INT64_MAX ? fmt::format("at least {}", least)
                              : fmt::format("from {} to {}", least, most));
  }
  return *value;
}

double Node::real() const {
  if (is_number(*this)) return kind_ == Kind::kReal ? real_ : static_cast<double>(integer_);
  const std::optional<double> quoted = parse_real(text_);
  if (!quoted) must_be("a number");
  return *quoted;
}

double Node::real(double least, double most) const {
  const double value = real();
  if (value < least || value > most) must_be(fmt::format("from {} to {}", least, most));
  return value;
}

const std::string& Node::text() const {
  if (kind_ != Kind::kText) must_be("text in quotes");
  return text_;
}

std::size_t Node::choice(const std::vector<std::string>& names) const {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (same_key(trim(text()), names[i])) return i;
  }
  must_be('"' + join(names, R"(" or ")") + '"');
}

const std::vector<Node>& Node::items() const {
  if (kind_ != Kind::kList) must_be("a list");
  return children_;
}

const std::vector<Node>& Node::members() const {
  if (kind_ != Kind::kTable) must_be("a table of keys and values");
  return children_;
}

const Node* Node::find(std::string_view key) const {
  const Node* found = nullptr;
  for (const Node& member : members()) {
    if (!same_key(member.key_, key)) continue;
    if (found != nullptr) {
      const Node& later = member.line_ > found->line_ ? member : *found;
      later.fail(fmt::format("{} is given twice", in_quotes(key)));
    }
    found = &member;
  }
  return found != nullptr && found->kind_ != Kind::kNull ? found : nullptr;
}

const Node& Node::at(std::string_view key) const {
  if (const Node* member = find(key)) return *member;
  for (const Node& member : children_) {
    if (same_key(member.key_, key)) member.fail(in_quotes(key) + " has no value");
    if (did_you_mean(member.key_, {std::string(key)}).empty()) continue;
    member.fail(fmt::format("{} is missing; the nearest key is {}", in_quotes(key),
                            in_quotes(member.key_)));
  }
  fail(fmt::format("{} is missing", in_quotes(key)));
}

void Node::allow_only(const std::vector<std::string>& keys) const {
  for (const Node& member : members()) {
    const auto matches = [&](const std::string& key) { return same_key(key, member.key_); };
    if (std::any_of(keys.begin(), keys.end(), matches)) continue;
    std::string advice = did_you_mean(member.key_, keys);
    if (advice.empty()) advice = "; the keys here are " + join(keys, ", ");
    member.fail(fmt::format("unknown key {}{}", in_quotes(member.key_), advice));
  }
}

void Node::require_format(std::string_view format, int newest_version) const {
  if (!same_key(at("format").text(), format)) at("format").must_be(in_quotes(format));
  at("version");
  require_version(newest_version);
}

void Node::require_version(int newest) const {
  const Node* version = find("version");
  if (version == nullptr || version->integer(1, INT32_MAX) <= newest) return;
  version->fail(fmt::format("version {} is newer than this program reads ({}): upgrade it",
                            version->integer(), newest));
}

void Node::fail(std::string_view complaint) const {
  throw UserError(line_ == 0 ? std::string(complaint)
                             : fmt::format("line {}: {}", line_, complaint));
}

void Node::must_be(std::string_view what) const {
  fail(fmt::format("{} must be {}", key_.empty() ? "the value" : in_quotes(key_), what));
}

bool same_key(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return folded(x) == folded(y); });
}

std::optional<Difference> first_difference(const Node& a, const Node& b, double tolerance) {
  bool same = a.kind() == b.kind();
  if (is_number(a) && is_number(b)) {
    same = std::abs(a.real() - b.real()) <= tolerance * std::max(1.0, std::abs(a.real()));
  } else if (same && a.kind() == Node::Kind::kList) {
    return difference_among(a.items(), b.items(), tolerance);
  } else if (same && a.kind() == Node::Kind::kTable) {
    return difference_among(a.members(), b.members(), tolerance);
  } else if (same && a.kind() == Node::Kind::kText) {
    same = a.text() == b.text();
  } else if (same && a.kind() == Node::Kind::kBoolean) {
    same = a.boolean() == b.boolean();
  }
  return same ? std::nullopt : std::optional(Difference{"", &a, &b});
}

}  // namespace drop7
