// The leaderboard's file: a ranking for each round. Any number of processes may use one at a time.
#pragma once

#include <vector>

#include "analysis/leaderboard/entry.h"
#include "play/ledger/database.h"

namespace drop7 {

struct Ranking {
  std::string round;
  std::int64_t total = 0;
  std::vector<RoundEntry> entries{};  // the best first, and among equals the earliest
};

// Every member throws UserError.
class Leaderboard {
 public:
  enum Missing { kMake, kTakeAsEmpty };
  // An empty path is the user's own.
  Leaderboard(const fs::path& file, Missing missing);
  static fs::path file_for(const fs::path& given);

  struct Submission {
    RoundEntry entry;
    SharedRound round;
  };
  struct Receipt {
    RoundEntry entry;  // as it is stored
    bool is_new;
    std::int64_t rank = 0;  // from 1
  };
  // All or none, on disk and read back by the time that it returns. A game that is there already
  // stays as it is, whoever entered it. A dry run does the same, and takes it back.
  std::vector<Receipt> add(const std::vector<Submission>& submissions, bool dry_run = false);
  // Refuses a round whose id stands for another here.
  void require_same_round(const ScriptedRound& round);
  // For an entry that was added before its review.
  void set_loss(std::int64_t id, std::int64_t loss_per_move, const std::string& judge_sha256);
  // All or none.
  void remove(const std::vector<std::int64_t>& ids);

  std::optional<RoundEntry> same_game(const RoundEntry& entry);
  RoundEntry entry(std::int64_t id);
  Ranking ranking(const std::string& round, std::int64_t most);

  // Of the rounds that have entries.
  std::vector<std::string> round_ids();
  // A gauntlet, or one that came with an entry. The second gives nothing for another id.
  SharedRound round(const std::string& id);
  SharedRound find_round(const std::string& id);

  Database& database() { return database_; }

 private:
  std::vector<RoundEntry> select(const std::string& clauses,
                                 const std::vector<Database::Argument>& arguments);

  Database database_;
};

// One that it knows by that id, or else a round's file.
SharedRound round_for(Leaderboard& board, const std::string& typed);

}  // namespace drop7
