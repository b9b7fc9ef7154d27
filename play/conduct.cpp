#include "play/conduct.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/text.h"

namespace drop7 {

bool same_word(std::string_view a, std::string_view b) {
  constexpr double kNear = 1e-3;
  const std::size_t mark = a.find('~');
  if (mark == std::string_view::npos || !b.starts_with(a.substr(0, mark + 1))) return a == b;
  const double x = parse_real(a.substr(mark + 1)).value_or(NAN);
  const double y = parse_real(b.substr(mark + 1)).value_or(NAN);
  return std::abs(x - y) <= kNear * std::max({std::abs(x), std::abs(y), 1.0});
}

bool agree(const Behaviour& a, const Behaviour& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b, same_word);
  return in_a == a.end() || in_b == b.end();
}

void describe(Keys& keys, Conduct& conduct) {
  // Each behaviour is stored as one text.
  std::string judge = join(conduct.judge, " ");
  std::vector<std::string> arms;
  for (const Behaviour& arm : conduct.arms) arms.push_back(join(arm, " "));
  keys("program", conduct.program);
  keys("rules", conduct.rules);
  keys("judge", judge);
  keys("arms", arms);
  if (!keys.is_reading()) return;
  conduct.judge = split(judge);
  for (const std::string& arm : arms) conduct.arms.push_back(split(arm));
}

void require_same_rules(const Conduct& a, const Conduct& b) {
  if (a.rules != b.rules)
    throw UserError(fmt::format("games under the rules {} and {} cannot be joined",
                                in_quotes(a.rules), in_quotes(b.rules)));
}

}  // namespace drop7
