#include "base/text/identity.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"

namespace drop7 {
namespace {

std::string shown(const Node* value) {
  if (value == nullptr || value->kind() == Node::Kind::kNull) return "nothing";
  constexpr std::size_t kLongest = 200;
  const std::string text = to_json_line(*value);
  return text.size() <= kLongest ? text : in_quotes(text);
}

std::optional<std::string> change_at(const std::string& place, const Node* was, const Node* now) {
  const bool both = was != nullptr && now != nullptr;
  if (both && !first_difference(*was, *now)) return std::nullopt;
  if (!both || was->kind() != now->kind() || was->kind() < Node::Kind::kList) {
    return fmt::format("{} has changed from {} to {}", place, shown(was), shown(now));
  }
  const bool is_list = was->kind() == Node::Kind::kList;
  const std::vector<Node>& before = is_list ? was->items() : was->members();
  const std::vector<Node>& after = is_list ? now->items() : now->members();
  for (std::size_t i = 0;; ++i) {  // one of them differs
    const Node* a = i < before.size() ? &before[i] : nullptr;
    const Node* b = i < after.size() ? &after[i] : nullptr;
    if (a != nullptr && b != nullptr && a->key() != b->key()) {
      const bool added = std::ranges::count(after, a->key(), &Node::key) >=
                         std::ranges::count(before, a->key(), &Node::key);
      (added ? a : b) = nullptr;
    }
    const std::string step = is_list ? fmt::format("[{}]", i)
                                     : (place.empty() ? "" : ".") + (a != nullptr ? a : b)->key();
    if (auto change = change_at(place + step, a, b)) return change;
  }
}

}  // namespace

std::optional<std::string> what_changed(const Node& was, const Node& now) {
  return change_at("", &was, &now);
}

void require_same_run(const std::string& holder, const Node& was, const Node& now) {
  if (const auto change = what_changed(was, now)) {
    throw UserError(
        fmt::format("{} holds another run: {}; resume it with the same options and models, or "
                    "choose another --out",
                    holder, *change));
  }
}

Node identity_of_flags(std::string_view flags) {
  std::vector<std::pair<std::string, std::vector<std::string>>> settings;
  for (const std::string& word : split(flags, " \n")) {
    if (word.starts_with("--") || settings.empty()) {
      settings.push_back({word, {}});
    } else {
      settings.back().second.push_back(word);
    }
  }
  Node identity = Node::table();
  for (const auto& [flag, words] : settings) identity.add(flag, join(words, " "));
  return identity;
}

}  // namespace drop7
