#include "play/job.h"

#include "play/game.h"

namespace drop7 {

Option add_threads_option(Fields& fields, JobBase& job) {
  return fields.option("--threads", job.threads, "Threads to use", 1, kMaxThreads)
      .default_text("the cores available")
      .at_resume(AtResume::kUnrecorded);
}

Option add_protected_seeds_option(Fields& fields, bool& allowed) {
  return fields
      .flag("--allow-protected-seeds", allowed,
            "Play drop7-bench's protected cohorts, 0x7d…… and 0xd7……")
      .at_resume(AtResume::kFree);
}

Option add_overwrite_option(Fields& fields, bool& overwrite) {
  return fields
      .flag("--overwrite,--force", overwrite,
            "Replace that file, or unfinished work on it with other settings")
      .at_resume(AtResume::kUnrecorded);
}

Option add_ledger_option(Fields& fields, fs::path& ledger) {
  return fields.option("--ledger", ledger, "The seed ledger")
      .or_word(":memory:")
      .value_name("FILE")
      .default_text("$DROP7_LEDGER, or ~/.local/share/drop7/ledger.sqlite")
      .at_resume(AtResume::kFree);
}

Option add_suite_option(Fields& fields, fs::path& suite) {
  return fields.option("--suite", suite, "Labelled positions, as CSV")
      .value_name("FILE")
      .default_text("the built-in suite")
      .at_resume(AtResume::kFree);
}

Option add_seeds_option(Fields& fields, std::optional<SeedRange>& seeds, const std::string& help) {
  return fields.option("--seeds", seeds, help);
}

Option add_move_cap_option(Fields& fields, int& move_cap) {
  return fields.option("--move-cap", move_cap, "Censor a game after this many moves", 1,
                       kMaxMoveCap);
}

Option add_judge_depth_option(Fields& fields, int& depth) {
  return fields.option("--judge-depth", depth,
                       "Plies that the judge of luck looks ahead; 2 takes out more, slowly", 1,
                       kMaxJudgeDepth);
}

Option add_horizon_option(Fields& fields, std::optional<int>& horizon) {
  return fields
      .option("--horizon", horizon, "End a trial after this many moves, and take the judge's value",
              1, kDefaultMoveCap)
      .default_text("the end of the game");
}

}  // namespace drop7
