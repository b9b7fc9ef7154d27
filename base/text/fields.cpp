#include "base/text/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text/identity.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

std::vector<Node> items_of(const Node& value) {
  if (value.kind() == Node::Kind::kList) return value.items();
  return value.kind() == Node::Kind::kNull ? std::vector<Node>() : std::vector{value};
}

fs::path typed_path(const std::string& text) {
  if (text.empty()) throw UserError("the path is empty");
  if (text.find('\0') != std::string::npos) throw UserError("a path cannot hold a null byte");
  return text;
}

// The field's value with each path begun at `folder`. A list of one item stands as that item.
Node value_from(const Field& field, const fs::path& folder) {
  Node list = Node::list();
  for (const Node& item : items_of(field.value())) {
    const bool is_path =
        field.type == FieldType::kPath && std::ranges::count(field.choices, item.text()) == 0;
    list.push(is_path ? fs::absolute(folder / item.text()).lexically_normal().string() : item);
  }
  return list.items().empty() ? Node() : list.items().size() == 1 ? list.items().front() : list;
}

// The items of `more` whose NAME, in NAME=VALUE, is not in `own`.
Node other_keys(const Node& more, const Node& own) {
  const auto key_of = [](const Node& item) { return item.text().substr(0, item.text().find('=')); };
  Node rest = Node::list();
  for (const Node& item : items_of(more)) {
    if (std::ranges::count(items_of(own), key_of(item), key_of) == 0) rest.push(item);
  }
  return rest;
}

template <class Number>
Node number_node(Number number) {
  // A float's shortest digits, and not those of the double that equals it.
  if constexpr (std::is_same_v<Number, float>) return parse_real(fmt::to_string(number));
  if constexpr (std::is_same_v<Number, std::uint64_t>) {
    if (number > INT64_MAX) return fmt::to_string(number);
  }
  return number;
}

template <class Number>
Number limit_of(const Node& limit) {
  return std::is_integral_v<Number> ? static_cast<Number>(limit.integer())
                                    : static_cast<Number>(limit.real());
}

template <class Number>
Number number_within(const std::string& text, Number least, Number most) {
  const auto parsed = [&] {
    if constexpr (std::is_floating_point_v<Number>) {
      return parse_real(text);
    } else if constexpr (std::is_signed_v<Number>) {
      return parse_integer(text);
    } else {
      return parse_unsigned(text);
    }
  }();
  if (parsed && *parsed >= least && *parsed <= most) return static_cast<Number>(*parsed);
  throw UserError(fmt::format("{} is not a {} from {} to {}", in_quotes(text),
                              std::is_integral_v<Number> ? "whole number" : "number", least, most));
}

// Reads and writes a target that is one value, an optional one or a vector of them.
template <class Value>
struct Holder {
  using Item = Value;
  static void take(Value& target, const std::string& text, auto parse) { target = parse(text); }
  static Node value(const Value& target, auto show) { return show(target); }
};
template <class Value>
struct Holder<std::optional<Value>> {
  using Item = Value;
  static void take(std::optional<Value>& target, const std::string& text, auto parse) {
    target = to_lower(trim(text)) == "none" ? std::nullopt : std::optional(parse(text));
  }
  static Node value(const std::optional<Value>& target, auto show) {
    return target ? Node(show(*target)) : Node();
  }
};
template <class Value>
struct Holder<std::vector<Value>> {
  using Item = Value;
  static void take(std::vector<Value>& target, const std::string& text, auto parse) {
    target.push_back(parse(text));
  }
  static Node value(const std::vector<Value>& target, auto show) {
    Node list = Node::list();
    for (const Value& item : target) list.push(show(item));
    return list;
  }
};

template <class Target>
Option bind(Fields& fields, const std::string& name, Target& target, const std::string& help,
            FieldType type, auto parse, auto show) {
  return fields.custom(
      name, help,
      [&target, parse](const std::string& text) { Holder<Target>::take(target, text, parse); },
      [&target, show] { return Holder<Target>::value(target, show); }, type);
}

const auto kSameText = [](const std::string& text) { return text; };
const auto kPathNode = [](const fs::path& path) { return text_or_null(path.string()); };

}  // namespace

bool is_nothing(const Node& value) {
  return value.kind() == Node::Kind::kNull ||
         (value.kind() == Node::Kind::kBoolean && !value.boolean());
}

Node text_or_null(const std::string& text) { return text.empty() ? Node() : Node(text); }

std::string typed_text(const Node& value) {
  switch (value.kind()) {
    case Node::Kind::kNull: return "none";
    case Node::Kind::kText: return value.text();
    case Node::Kind::kReal: return fmt::to_string(value.real());
    default: return to_json_line(value);
  }
}

std::string Field::key() const { return to_lower(name.substr(name.find_first_not_of('-'))); }

void Field::set(const Node& typed) try {
  if (typed.kind() == Node::Kind::kList && !is_list) throw UserError("it takes one value");
  if (typed.kind() == Node::Kind::kList && typed.items().empty())
    throw UserError("it has no value");
  for (const Node& item : items_of(typed)) {
    if (item.kind() >= Node::Kind::kList) throw UserError("a table or a list is no value for it");
    // A document's number is not ambiguous, as its digits could be.
    const bool is_seed = type == FieldType::kSeed && item.kind() != Node::Kind::kText;
    take(is_seed ? seed_text(number_within<std::uint32_t>(typed_text(item), 0, UINT32_MAX))
                 : typed_text(item));
  }
  is_given = true;
  if (given_in_job != nullptr) given_in_job->insert(key());
} catch (const UserError& error) {
  typed.fail(name + ": " + error.what());
}

Option Option::excludes(Option other) const {
  field_->excludes.push_back(other.field_);
  return *this;
}

Option Option::needs(Option other) const {
  field_->needs.push_back(other.field_);
  return *this;
}

Option Fields::custom(const std::string& name, const std::string& help,
                      std::function<void(const std::string&)> take, std::function<Node()> value,
                      FieldType type) {
  constexpr std::array kValueNames = {"", "N", "X", "TEXT", "PATH", "SEED"};
  const std::size_t comma = std::min(name.find(','), name.size());
  Field& field =
      rows_.emplace_back(Field{name.substr(0, comma), name.substr(comma), type, help,
                               std::move(take), value ? std::move(value) : [] { return Node(); }});
  field.at_resume = at_resume_;
  field.usual = field.value();
  field.is_list = field.usual.kind() == Node::Kind::kList;
  field.value_name = kValueNames.at(static_cast<std::size_t>(type));
  if (!field.is_list && !is_nothing(field.usual)) field.default_text = typed_text(field.usual);
  return Option(field);
}

Option Fields::flag(const std::string& name, bool& target, const std::string& help) {
  const auto parse = [](const std::string& text) {
    const std::string word = to_lower(trim(text));
    if (word != "true" && word != "false")
      throw UserError(in_quotes(text) + " is not true or false");
    return word == "true";
  };
  return bind(*this, name, target, help, FieldType::kFlag, parse, std::identity());
}

Option Fields::option(const std::string& name, std::string& target, const std::string& help) {
  return bind(*this, name, target, help, FieldType::kText, kSameText, text_or_null);
}

Option Fields::option(const std::string& name, fs::path& target, const std::string& help) {
  return bind(*this, name, target, help, FieldType::kPath, typed_path, kPathNode);
}

Option Fields::option(const std::string& name, std::vector<std::string>& target,
                      const std::string& help) {
  return bind(*this, name, target, help, FieldType::kText, kSameText, kSameText);
}

Option Fields::option(const std::string& name, std::vector<fs::path>& target,
                      const std::string& help) {
  return bind(*this, name, target, help, FieldType::kPath, typed_path, kPathNode);
}

Option Fields::option(const std::string& name, std::optional<SeedRange>& target,
                      const std::string& help) {
  return bind(*this, name, target, help, FieldType::kText, parse_seed_range,
              [](const SeedRange& seeds) { return to_text(seeds); })
      .value_name("START:COUNT");
}

template <class Target>
Option Fields::option(const std::string& name, Target& target, const std::string& help,
                      const Node& least, const Node& most) {
  using Number = typename Holder<Target>::Item;
  const auto parse = [low = limit_of<Number>(least), high = limit_of<Number>(most)](
                         const std::string& text) { return number_within(text, low, high); };
  const Option option = bind(*this, name, target, help,
                             std::is_integral_v<Number> ? FieldType::kInteger : FieldType::kReal,
                             parse, number_node<Number>);
  // A default beyond the limits stands for no value.
  if constexpr (std::is_same_v<Target, Number>) {
    if (target < limit_of<Number>(least) || target > limit_of<Number>(most))
      option.default_text("");
  }
  return option.with(&Field::least, number_node(limit_of<Number>(least)))
      .with(&Field::most, number_node(limit_of<Number>(most)));
}

template <class Target>
Option Fields::seed(const std::string& name, Target& target, const std::string& help) {
  return bind(*this, name, target, help, FieldType::kSeed, parse_seed, seed_text);
}

#define DROP7_NUMBER_FIELD(...)                                                        \
  template Option Fields::option(const std::string&, __VA_ARGS__&, const std::string&, \
                                 const Node&, const Node&)
DROP7_NUMBER_FIELD(int);
DROP7_NUMBER_FIELD(unsigned);
DROP7_NUMBER_FIELD(std::int64_t);
DROP7_NUMBER_FIELD(std::uint64_t);
DROP7_NUMBER_FIELD(float);
DROP7_NUMBER_FIELD(double);
DROP7_NUMBER_FIELD(std::optional<int>);
DROP7_NUMBER_FIELD(std::optional<unsigned>);
DROP7_NUMBER_FIELD(std::optional<std::uint64_t>);
DROP7_NUMBER_FIELD(std::optional<std::int64_t>);
DROP7_NUMBER_FIELD(std::optional<float>);
DROP7_NUMBER_FIELD(std::optional<double>);
DROP7_NUMBER_FIELD(std::vector<std::int64_t>);
DROP7_NUMBER_FIELD(std::vector<double>);
template Option Fields::seed(const std::string&, std::uint32_t&, const std::string&);
template Option Fields::seed(const std::string&, std::optional<std::uint32_t>&, const std::string&);

Option Fields::choice(const std::string& name, std::string& target, const std::string& help,
                      const std::vector<std::string>& choices) {
  const auto parse = [choices](const std::string& text) {
    std::string word = to_lower(trim(text));
    if (std::ranges::count(choices, word) != 0) return word;
    throw UserError(fmt::format("{} is not one of {}{}", in_quotes(text), join(choices, ", "),
                                did_you_mean(text, choices)));
  };
  return bind(*this, name, target, help, FieldType::kText, parse, text_or_null)
      .value_name(join(choices, "|"))
      .with(&Field::choices, choices);
}

void Fields::adopt(std::size_t first, std::set<std::string>& given) {
  for (const Fields blank = make_blank_(); const Field& usual : blank.rows_) {
    Field& field = rows_[first++];
    field.usual = usual.usual;
    field.is_given = given.contains(field.key()) || first_difference(field.value(), field.usual);
    field.given_in_job = &given;
  }
}

std::size_t Fields::index_of(std::string_view key) const {
  const auto is_named = [&](const Field& field) { return same_key(field.key(), key); };
  return std::ranges::find_if(rows_, is_named) - rows_.begin();
}

bool Fields::is_on(std::string_view key) const {
  const Node value = at(key).value();
  return is_given(key) && !is_nothing(value) && first_difference(value, 0);
}

void Fields::read(const Node& table) {
  std::vector<std::string> keys(rows_.size());
  std::ranges::transform(rows_, keys.begin(), &Field::key);
  table.allow_only(keys);
  for (Field& field : rows_) {
    if (const Node* value = table.find(field.key())) field.set(*value);
  }
}

void Fields::check_company(bool of_job) const {
  const auto has_value = [](const Field& field) {
    return (field.is_given || field.is_inherited) &&
           (field.type != FieldType::kFlag || !is_nothing(field.value()));
  };
  for (const Field& field : rows_) {
    if ((field.given_in_job != nullptr) != of_job) continue;
    if (field.is_required && !has_value(field)) throw UserError(field.name + " is required");
    if (!field.is_given || !has_value(field)) continue;
    for (const Field* other : field.needs) {
      if (!has_value(*other)) throw UserError(field.name + " requires " + other->name);
    }
    for (const Field* other : field.excludes) {
      if (other->is_given && has_value(*other))
        throw UserError(field.name + " excludes " + other->name);
    }
  }
}

void Fields::check() const {
  Node given = Node::table();
  for (const Field& field : rows_) {
    if (field.is_given) given.add(field.key(), value_from(field, {}));
  }
  blank_with(given);
  check_company(true);
}

Fields Fields::blank_with(const Node& table) const {
  Fields blank = make_blank_();
  blank.read(table);
  return blank;
}

void Fields::inherit(const Node& table, Source source, const fs::path& folder) {
  for (const Fields theirs = blank_with(table); const Field& their : theirs.rows_) {
    Field& field = rows_[index_of(their.key())];
    const Node value =
        field.is_keyed ? other_keys(their.value(), field.value()) : value_from(their, folder);
    // One setting can give others, as a policy's text does.
    const bool is_there = their.is_given || first_difference(their.value(), their.usual);
    if (!is_there || (is_set(field.key()) && !field.is_keyed)) continue;
    const bool was_given = field.is_given;
    if (!items_of(value).empty()) field.set(value);
    field.is_given = was_given || source == Source::kUsersFile;
    field.is_inherited = true;
  }
}

Node Fields::record() const {
  Node table = Node::table();
  for (const Field& field : rows_) {
    if (field.at_resume != AtResume::kUnrecorded) table.add(field.key(), value_from(field, {}));
  }
  return table;
}

void Fields::require_same(const std::string& holder, const Node& record) const {
  const Node was = reading(holder, [&] { return blank_with(record).record(); });
  for (const Node& member : record.members()) {
    const Field& field = at(member.key());
    if (field.at_resume != AtResume::kFixed) continue;
    const Node* found = was.find(field.key());
    const Node before = found != nullptr ? *found : Node();
    const Node now = value_from(field, {});
    if (!first_difference(before, now)) continue;
    refuse_other_run(holder, fmt::format("{} has changed from {} to {}", field.name,
                                         typed_text(before), typed_text(now)));
  }
}

}  // namespace drop7
