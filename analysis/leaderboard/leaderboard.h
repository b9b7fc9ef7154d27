// The leaderboard's file: a ranking for each round. Any number of processes may use one at a time.
#pragma once

#include <vector>

#include "analysis/leaderboard/entry.h"
#include "base/text/table.h"
#include "play/ledger/database.h"

namespace drop7 {

struct Ranking {
  std::string round;
  std::int64_t total = 0;
  std::vector<RankedGame> entries{};  // the best first, and among equals the earliest
};

// Every member throws UserError.
class Leaderboard {
 public:
  enum Missing { kMake, kTakeAsEmpty };
  // An empty path is the user's own.
  Leaderboard(const fs::path& file, Missing missing);
  static fs::path file_for(const fs::path& given);

  struct Receipt {
    RankedGame entry;  // as it is stored
    bool is_new;
  };
  // All or none, on disk and read back by the time that it returns. A game that is there already
  // stays as it is, whoever entered it. A dry run does the same, and takes it back.
  std::vector<Receipt> add(const std::vector<RankedGame>& entries, bool dry_run = false);
  // The same for one game on a round that is still secret. The file gets only the round's name, so
  // the round is *sealed*: its entries can be listed, but not played again.
  Receipt add_sealed(const RankedGame& entry);
  // Stores the discs and hidden numbers of a round that was sealed.
  void unseal(const ScriptedRound& round);
  // For an entry that was added before its review.
  void set_loss(std::int64_t id, std::int64_t loss_per_move, const std::string& judge_sha256);
  // All or none.
  void remove(const std::vector<std::int64_t>& ids);

  std::optional<RankedGame> same_game(const RankedGame& entry);
  RankedGame entry(std::int64_t id);
  Ranking ranking(const std::string& round, std::int64_t most);

  // The rounds that have entries.
  std::vector<SharedRound> rounds();
  // By its id or its name: a gauntlet, or a round that came with an entry. Otherwise null.
  SharedRound find_round(const std::string& typed);
  // The same, or else a round's file. Refuses a round whose id stands for another here.
  SharedRound round_for(const std::string& typed);

  Database& database() { return database_; }

 private:
  void require_same_round(const ScriptedRound& round);
  std::vector<Receipt> add_after(const std::function<void()>& enter_rounds,
                                 const std::vector<RankedGame>& entries, bool dry_run);
  Receipt insert(const RankedGame& entry);
  std::vector<RankedGame> select(const std::string& clauses,
                                 const std::vector<Database::Argument>& arguments);

  Database database_;
};

// A sealed round has an id and a name, and no discs.
inline bool is_sealed(const ScriptedRound& round) { return round.discs.empty(); }
// Throws UserError if it is sealed.
void require_unsealed(const ScriptedRound& round);

// From the table `rounds` of a leaderboard or a server's file: a gauntlet, the round that is stored
// under that id, or null. The second stores it, unless its id is taken.
SharedRound stored_round(Database& database, const std::string& id);
void store_round(Database& database, const ScriptedRound& round);

// Rankings for people and for scripts. Each says that a round is not evidence of a mean.
constexpr const char* kNotEvidence =
    "One round is mostly luck, and is not evidence of a mean score. The loss a move says more.";

Row entry_row(const RankedGame& entry);
Table ranking_table(const Ranking& ranking);
Node ranking_node(const Ranking& ranking);

}  // namespace drop7
