// `drop7 review`: the review of games from any source, a finished screen among them.
#pragma once

#include "analysis/review.h"
#include "play/jobs/games_job.h"

namespace drop7 {

struct ReviewJob : GamesJob {
  fs::path run{};  // a screen's folder
  std::string arm{};
  JudgeOptions judge{};
  std::uint64_t worst = ReviewSettings().worst;
  std::optional<std::uint64_t> trials{};
  std::optional<int> horizon{};
  PolicySpec plays_on{"value-direct"};

  void declare(Fields& fields);
};

struct Reviewed {
  std::string player;
  Review review;
};

// With `out`, it also writes a page there. Throws UserError or Interrupted.
Reviewed review_games(ReviewJob job);

}  // namespace drop7
