#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "base/text/document.h"

namespace drop7 {
namespace {

using Json = nlohmann::json;
constexpr std::size_t kDeepestNesting = 32;
constexpr std::ptrdiff_t kLongestValue = 16 << 20;  // with its key and the space before it
constexpr std::size_t kMostValues = 3'000'000;      // at a time; each takes over 100 bytes

// Hands the parser its text, so as to know the line of each event that it gets back.
class TreeBuilder : std::streambuf {
 public:
  TreeBuilder(std::string_view text, const std::vector<std::string>& digested_keys,
              const DigestItem& digest)
      : digested_keys_(digested_keys),
        digest_(digest),
        counted_(text.data()),
        end_(text.data() + text.size()) {
    char* begin = const_cast<char*>(text.data());
    setg(begin, begin, begin);
    allow_a_value();
  }

  Node build() {
    std::istream stream(this);
    Json::sax_parse(stream, this, Json::input_format_t::json, true, /*ignore_comments=*/true);
    return std::move(root_);
  }

  bool null() { return put(Node()); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) {
    return value <= INT64_MAX ? put(value) : put(static_cast<double>(value));
  }
  bool number_float(double value, const std::string& /*typed*/) { return put(value); }
  bool string(std::string& value) { return put(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return put(Node::table()); }
  bool start_array(std::size_t /*size*/) { return put(Node::list()); }
  bool end_object() {
    Node& closed = *open_.back();
    open_.pop_back();
    if (digest_ && !open_.empty() && open_.back()->kind() == Node::Kind::kList &&
        std::ranges::any_of(digested_keys_, [&](const std::string& key) {
          return same_key(open_.back()->key(), key);
        })) {
      values_ -= closed.members().size();
      const int line = closed.line();
      closed = digest_(closed);
      closed.set_line(line);
    }
    return true;
  }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) {
    std::string_view reason = error.what();
    const std::size_t dash = reason.find(" - ");
    reason.remove_prefix(dash != std::string_view::npos ? dash + 3 : reason.find("] ") + 2);
    throw UserError(fmt::format("line {}: this is not JSON: {}", line(),
                                reason.substr(0, std::min(reason.find("; last read"), 100UL))));
  }

 private:
  void allow_a_value() { setg(eback(), gptr(), gptr() + std::min(end_ - gptr(), kLongestValue)); }

  int_type underflow() override {
    if (gptr() == end_) return traits_type::eof();
    throw UserError(
        fmt::format("line {}: no value ends within {}", line_, byte_count_text(kLongestValue)));
  }

  // The line of the last character read. A newline, which may end a number, counts with its line.
  int line() {
    for (; counted_ + 1 < gptr(); ++counted_) line_ += *counted_ == '\n' ? 1 : 0;
    return line_;
  }

  bool put(Node value) {
    value.set_line(line());
    allow_a_value();
    if (open_.size() > kDeepestNesting)
      value.fail(fmt::format("values are nested too deeply: the limit is {}", kDeepestNesting));
    if (++values_ > kMostValues)
      value.fail("there are over " + with_commas(kMostValues) + " values");
    Node& placed = open_.empty() ? root_ = std::move(value)
                                 : open_.back()->add(std::exchange(key_, {}), std::move(value));
    if (placed.kind() >= Node::Kind::kList) open_.push_back(&placed);
    return true;
  }

  const std::vector<std::string>& digested_keys_;
  const DigestItem& digest_;
  const char* counted_;
  const char* end_;
  std::size_t values_ = 0;
  int line_ = 1;
  Node root_;
  std::vector<Node*> open_;
  std::string key_;
};

void write_text(std::string& out, const std::string& text) {
  out += Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

// As a depth: nothing is indented.
constexpr std::size_t kOneLine = std::string::npos;

void write(std::string& out, const Node& node, std::size_t depth, bool in_list);

// A list of plain values takes one line, and so does a table of them within a list.
void write_children(std::string& out, const Node& node, std::size_t depth, bool in_list) {
  const bool is_table = node.kind() == Node::Kind::kTable;
  const std::vector<Node>& children = is_table ? node.members() : node.items();
  const bool flat = std::all_of(children.begin(), children.end(),
                                [](const Node& child) { return child.kind() < Node::Kind::kList; });
  const bool one_line = depth == kOneLine || children.empty() || (flat && (in_list || !is_table));
  out += is_table ? '{' : '[';
  for (const Node& child : children) {
    if (&child != children.data()) out += one_line ? ", " : ",";
    if (!one_line) out.append("\n").append(2 * depth + 2, ' ');
    if (is_table) {
      write_text(out, child.key());
      out += ": ";
    }
    write(out, child, depth == kOneLine ? depth : depth + 1, !is_table);
  }
  if (!one_line) out.append("\n").append(2 * depth, ' ');
  out += is_table ? '}' : ']';
}

void write(std::string& out, const Node& node, std::size_t depth, bool in_list) {
  switch (node.kind()) {
    case Node::Kind::kNull: out += "null"; break;
    case Node::Kind::kBoolean: out += node.boolean() ? "true" : "false"; break;
    case Node::Kind::kInteger: out += std::to_string(node.integer()); break;
    case Node::Kind::kReal: out += fmt::format("{}", node.real()); break;
    case Node::Kind::kText: write_text(out, node.text()); break;
    case Node::Kind::kList:
    case Node::Kind::kTable: write_children(out, node, depth, in_list); break;
  }
}

}  // namespace

Node parse_json(std::string_view text) { return parse_json(text, {}, {}); }

Node parse_json(std::string_view text, const std::vector<std::string>& keys,
                const DigestItem& digest) {
  return TreeBuilder(text, keys, digest).build();
}

std::string to_json(const Node& node) {
  std::string out;
  write(out, node, 0, false);
  return out + '\n';
}

std::string to_json_line(const Node& node) {
  std::string out;
  write(out, node, kOneLine, false);
  return out;
}

}  // namespace drop7
