#include "play/origin.h"

#include <fmt/format.h>

#include <climits>

#include "base/files/sha256.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/seeds.h"

namespace drop7 {

std::string id_for(std::string_view name) {
  std::string words = slug(name, "id");
  if (name == words || to_lower(name) == join(split(words, "-"), " ")) return words;
  return words + '-' + sha256_of(bytes_of(name)).substr(0, 8);
}

std::string Origin::name() const {
  if (seed) return (start ? "position-" : "") + seed_text(*seed);
  return round ? id_for(round->id) : "seen";
}

int Origin::most_moves() const {
  if (seed) return INT_MAX;
  return round ? round->maximum_moves : static_cast<int>(seen.size());
}

AnyGame::AnyGame(const Origin& origin) : origin_(&origin) {
  if (origin.round) {
    position_ = scripted_.emplace(*origin.round).position();
  } else if (origin.seed) {
    seeded_ = origin.start ? SeededGame(*origin.seed, *origin.start) : SeededGame(*origin.seed);
    position_ = seeded_->position();
  } else {
    position_ = origin.start.value();
  }
}

MoveResult AnyGame::play(int column, const AfterStep& after_step) {
  if (position_.is_finished()) refuse("the game is over");
  if (!can_move()) refuse(scripted_ ? "the round has no more moves" : "nobody saw its chance");
  if (column < 0 || column >= kColumns) refuse(fmt::format("a column is 0 to 6, not {}", column));
  if (!position_.board.is_open(column)) refuse(fmt::format("column {} is full", column));
  const auto play_in = [&](auto& game) {
    const MoveResult result = game.play(column, after_step);
    position_ = game.position();
    return result;
  };
  const MoveResult result = seeded_     ? play_in(*seeded_)
                            : scripted_ ? play_in(*scripted_)
                                        : play_seen(column, after_step);
  ++moves_;
  score_ += result.points;
  return result;
}

MoveResult AnyGame::play_seen(int column, const AfterStep& after_step) {
  const SeenMove& seen = origin_->seen[moves_];
  std::size_t taken = 0;
  const auto reveal = [&](Cover cover) {
    if (taken == seen.reveals.size())
      refuse(fmt::format("'reveals' lacks the number under a cover in column {}", cover.column));
    return seen.reveals[taken++] - '0';
  };
  const MoveResult result = play_move(position_, column, reveal, after_step);
  if (taken != seen.reveals.size())
    refuse(fmt::format("it reveals {}, and 'reveals' has {}", counted(taken, "cover"),
                       seen.reveals.size()));
  if (result.over) return result;
  if (seen.next_disc == 0) refuse("the disc that came next is not given");
  position_.next_disc = static_cast<std::uint8_t>(seen.next_disc);
  return result;
}

void AnyGame::refuse(const std::string& cause) const {
  throw UserError(fmt::format("move {} cannot be played: {}", moves_ + 1, cause));
}

}  // namespace drop7
