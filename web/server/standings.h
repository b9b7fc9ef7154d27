// A round's ranking of players, each by their best entry, so that nobody's repeats fill it.
#pragma once

#include "analysis/leaderboard/leaderboard.h"

namespace drop7::web {

constexpr std::size_t kListedEntries = 100;

// Every member throws UserError.
class Standings {
 public:
  // Reads the round again if it has gained or lost an entry.
  void refresh(Leaderboard& board, const std::string& round);

  // The top of the ranking, and the row of the person named `own` wherever it is.
  Node node(Leaderboard& board, const std::string& own) const;
  // The rank that a score of that person's has among the others' best, and the person's own best.
  Node placing(const std::string& person, std::int64_t score) const;

 private:
  struct Player {
    std::string name;
    bool is_person;
    std::int64_t entry;
    std::int64_t score;
    std::int64_t games;
  };
  std::size_t rank_of(std::int64_t score) const;

  std::vector<Player> players_;  // the best first
  Database::Row read_at_;        // the number of entries then, and the latest id
};

}  // namespace drop7::web
