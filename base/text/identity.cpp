#include "base/text/identity.h"

#include <fmt/format.h>

#include "base/text/text.h"

namespace drop7 {
namespace {

std::string shown(const Node* value) {
  if (value == nullptr || value->kind() == Node::Kind::kNull) return "nothing";
  constexpr std::size_t kLongest = 200;
  const std::string text = to_json_line(*value);
  return text.size() <= kLongest ? text : in_quotes(text);
}

}  // namespace

std::optional<std::string> what_changed(const Node& was, const Node& now, const std::string& name) {
  const std::optional<Difference> found = first_difference(was, now);
  if (!found) return std::nullopt;
  const char* dot = name.empty() || found->place.empty() || found->place.front() == '[' ? "" : ".";
  return fmt::format("{}{}{} has changed from {} to {}", name, dot, found->place, shown(found->was),
                     shown(found->now));
}

void require_same_run(const std::string& holder, const Node& was, const Node& now) {
  if (const auto change = what_changed(was, now)) refuse_other_run(holder, *change);
}

void refuse_other_run(const std::string& holder, const std::string& change) {
  if (holder == kFirstRank)
    throw UserError("its options or models differ from rank 0's: " + change);
  throw UserError(
      fmt::format("{} holds another run: {}; resume it with the same options and models, or choose "
                  "another --out",
                  holder, change));
}

}  // namespace drop7
