#include "tools/cli/shared_options.h"

#include "base/runtime/machine.h"
#include "base/runtime/progress.h"
#include "play/block.h"
#include "play/forfeit.h"
#include "tools/cli/policy_options.h"

namespace drop7 {

Option add_threads_option(Command& command, int& threads) {
  threads = default_threads();
  return command.option("--threads", threads, "Threads to use", 1, kMaxThreads)
      .default_text("the cores available");
}

Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats) {
  format = formats.front();
  return command.choice("--format", format, "The form of the output", formats);
}

Option add_protected_seeds_option(Command& command, bool& allowed) {
  return command.flag("--allow-protected-seeds", allowed,
                      "Play the published project's protected cohorts, 0x7d…… and 0xd7……");
}

Option add_overwrite_option(Command& command, bool& overwrite) {
  return command.flag("--overwrite,--force", overwrite,
                      "Replace that file, or unfinished work on it with other settings");
}

Option add_ledger_option(Command& command, fs::path& ledger) {
  return command.option("--ledger", ledger, "The seed ledger")
      .value_name("FILE")
      .default_text("$DROP7_LEDGER, or ~/.local/share/drop7/ledger.sqlite");
}

Option add_seed_option(Command& command, const std::string& name, const std::string& help,
                       std::optional<std::uint32_t>& seed) {
  return command.custom(name, help, [&seed](const std::string& typed) { seed = parse_seed(typed); })
      .value_name("SEED");
}

Option add_seeds_option(Command& command, std::optional<SeedRange>& seeds,
                        const std::string& help) {
  return command
      .custom("--seeds", help,
              [&seeds](const std::string& typed) { seeds = parse_seed_range(typed); })
      .value_name("START:COUNT");
}

Option add_move_cap_option(Command& command, int& move_cap) {
  return command.option("--move-cap", move_cap, "Censor a game after this many moves", 1,
                        kMaxMoveCap);
}

std::vector<Option> JudgeOptions::add_to(Command& command) {
  return {add_policy_name_option(command, spec, "--judge",
                                 "The leaf that judges: value, ntuple or, for luck alone, fair"),
          command
              .custom("--judge-weights", "The judge's model",
                      [this](const std::string& file) { set_setting(spec, "weights", file); })
              .value_name("FILE")};
}

void ComparisonOptions::add_to(Command& command) {
  command.option("GAMES", files, "A screen's folder or its games.json; or several").required();
  command.option("--candidate", sides.candidate, "An arm; given twice, the first less the second")
      .value_name("ARM")
      .required();
  command.option("--reference", sides.reference, "Likewise").value_name("ARM").required();
  command.flag("--adjusted", adjusted, "Use luck-adjusted scores");
}

ContrastPlan ComparisonOptions::plan() const {
  return {contrast_name(sides.candidate, sides.reference), sides.candidate, sides.reference};
}

void check_no_forfeits(std::string_view player, std::span<const GameRecord> games) {
  try {
    require_no_forfeits(player, games);
  } catch (const Forfeited& forfeit) {
    throw CheckFailed(forfeit.what());
  }
}

Option add_suite_option(Command& command, fs::path& suite) {
  return command.option("--suite", suite, "Labelled positions, as CSV")
      .value_name("FILE")
      .default_text("the built-in suite");
}

Option add_horizon_option(Command& command, std::optional<int>& horizon) {
  return command
      .option("--horizon", horizon, "End a trial after this many moves, and take the judge's value",
              1, kDefaultMoveCap)
      .default_text("the end of the game");
}

Option add_judge_depth_option(Command& command, int& depth) {
  return command.option("--judge-depth", depth,
                        "Plies that the judge of luck looks ahead; 2 takes out more, slowly", 1,
                        kMaxJudgeDepth);
}

std::vector<Option> BlockOptions::add_to(Command& command) {
  const Option chosen = add_seeds_option(command, seeds);
  return {
      chosen,
      command.option("--games", games, "Or so many fresh seeds from the ledger", 1, kMaxBlockGames)
          .excludes(chosen)};
}

SeedRange BlockOptions::choose(const fs::path& ledger, const std::string& role) const {
  if (seeds) return *seeds;
  if (!games) throw UserError("say which games: --seeds START:COUNT or --games N");
  const SeedRange block = Ledger(ledger).reserve({role, "--games", {}, *games}).seeds;
  note("To repeat these games: --seeds " + to_text(block));
  return block;
}

}  // namespace drop7
