#include "play/fingerprint.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/move.h"
#include "play/game.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

constexpr std::size_t kFewest = 8;
constexpr std::size_t kEnoughWithValues =
    32;  // a changed value shows at once; a changed column seldom does
constexpr std::size_t kMost = 256;
constexpr double kSeconds = 3;

// From games of random columns and discs, which belong to no seed.
const std::vector<Position>& fixed_positions() {
  static const std::vector<Position> positions = [] {
    constexpr int kMovesApart = 7;
    std::vector<Position> all;
    Mulberry32 random(0x57484f);
    Position game = opening_position();
    for (int move = 1; all.size() < kMost; ++move) {
      if (play_move(game, random_open_column(game.board, random), random).over)
        game = opening_position();
      game.next_disc = static_cast<std::uint8_t>(disc_from(random.next()));
      if (move % kMovesApart == 0) all.push_back(game);
    }
    return all;
  }();
  return positions;
}

std::uint32_t mixed_in(std::uint32_t hash, double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return mix(mix(hash + kGoldenStep + static_cast<std::uint32_t>(bits)) +
             static_cast<std::uint32_t>(bits >> 32));
}

struct Asker {
  explicit Asker(const Policy& asked)
      : policy(asked),
        is_outside(is_outside_policy(asked.info().name)),
        is_repeatable(asked.info().repeatable),
        rounds(asked.info().tolerance != 0) {}

  // The column, and a hash of any values. An outside program's are left out, since they may vary in
  // their last bits. Nothing if it fails to answer, which is reported only in a game.
  std::optional<std::string> operator()(const Position& position) const {
    const HostScope quiet({current_host().stop});
    const Decision decision = policy.decide(position);
    if (stop_requested())
      throw Interrupted("interrupted while the players were checked; the same command goes on");
    const Forfeit forfeit = forfeit_of(decision, position);
    if (forfeit != Forfeit::kNone)
      return forfeit == Forfeit::kIllegal ? std::optional("x") : std::nullopt;
    if (is_outside || !decision.values[decision.column]) return std::to_string(decision.column);
    if (rounds)
      return fmt::format("{}~{:.6g}", decision.column,
                         decision.values[decision.column].value_or(0));
    std::uint32_t hash = 0;
    for (const std::optional<double>& value : decision.values)
      hash = mixed_in(hash, value.value_or(0));
    return fmt::format("{}{:04x}", decision.column, hash >> 16);
  }

  const Policy& policy;
  bool is_outside;
  bool is_repeatable;
  bool rounds;
};

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  constexpr double kNear = 1e-3;
  const std::size_t mark = a.find('~');
  if (mark == std::string_view::npos || !b.starts_with(a.substr(0, mark + 1))) return a == b;
  const double x = parse_real(a.substr(mark + 1)).value_or(NAN);
  const double y = parse_real(b.substr(mark + 1)).value_or(NAN);
  return std::abs(x - y) <= kNear * std::max({std::abs(x), std::abs(y), 1.0});
}

bool agree(const Fingerprint& a, const Fingerprint& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b, same_word);
  return in_a == a.end() || in_b == b.end();
}

void describe(Keys& keys, Fingerprints& fingerprints) {
  // Each fingerprint is stored as one text.
  std::string judge = join(fingerprints.judge, " ");
  std::vector<std::string> arms;
  for (const Fingerprint& arm : fingerprints.arms) arms.push_back(join(arm, " "));
  keys("program", fingerprints.program);
  keys("rules", fingerprints.rules);
  keys("judge", judge);
  keys("arms", arms);
  if (!keys.is_reading()) return;
  fingerprints.judge = split(judge);
  for (const std::string& arm : arms) fingerprints.arms.push_back(split(arm));
}

void require_same_rules(const Fingerprints& a, const Fingerprints& b) {
  if (a.rules != b.rules)
    throw UserError(fmt::format("games under the rules {} and {} cannot be joined",
                                in_quotes(a.rules), in_quotes(b.rules)));
}

Fingerprint fingerprint_of(const Policy& policy) {
  const Asker ask(policy);
  if (!ask.is_outside && !ask.is_repeatable && !ask.rounds) return {};
  Fingerprint fingerprint;
  const Stopwatch stopwatch;
  for (const Position& position : fixed_positions()) {
    if (fingerprint.size() >= kFewest && stopwatch.seconds() > kSeconds) break;
    if (fingerprint.size() >= kEnoughWithValues && !ask.rounds && fingerprint.back().size() > 1)
      break;
    const std::optional<std::string> word = ask(position);
    if (!word) break;
    // Other people's code does not say whether it repeats.
    if (!ask.is_repeatable && !same_word(ask(position).value_or(""), *word)) return {};
    fingerprint.push_back(*word);
  }
  return fingerprint;
}

Fingerprint fingerprint_of(const LoadedLeaf& judge) {
  std::vector<double> values(kEnoughWithValues);
  judge.leaf->evaluate(std::span(fixed_positions()).first(values.size()), values);
  Fingerprint fingerprint;
  for (const double value : values)
    fingerprint.push_back(judge.info.tolerance != 0
                              ? fmt::format("~{:.6g}", value)
                              : fmt::format("{:04x}", mixed_in(0, value) >> 16));
  return fingerprint;
}

bool matches_fingerprint(const Policy& policy, const Fingerprint& recorded) {
  const Asker ask(policy);
  // A program that seldom plays at random can have seemed to repeat.
  const int tries = ask.is_outside ? 8 : 1;
  for (std::size_t i = 0; i < std::min(recorded.size(), kMost); ++i) {
    bool same = false;
    for (int tried = 0; tried < tries && !same; ++tried) {
      const std::optional<std::string> word = ask(fixed_positions()[i]);
      if (!word) return true;  // a program that fails forfeits its games
      same = same_word(*word, recorded[i]);
    }
    if (!same) return false;
  }
  return true;
}

}  // namespace drop7
