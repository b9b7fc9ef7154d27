#include "study/replay.h"

#include <fmt/format.h>

#include "base/files/compression.h"
#include "base/files/sha256.h"
#include "play/block.h"
#include "screen/records/run_files.h"
#include "search/named/names.h"
#include "search/named/recorded.h"
#include "search/policies.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

// A folder's models, by the SHA-256 of their contents.
using ModelFiles = std::map<std::string, fs::path>;

ModelFiles models_below(const fs::path& folder) {
  ModelFiles found;
  for (const fs::path path : files_below(folder)) {
    const fs::path name = path.extension() == ".zst" ? path.stem() : path.filename();
    const std::set<fs::path> others = {".json",    ".jsonl", ".html", ".toml",
                                       ".journal", ".d7c",   ".d7l"};
    if (!others.contains(name.extension()) && name.stem() != "checkpoint" &&
        fs::is_regular_file(folder / path))
      found[sha256_of(*open_decompressed(folder / path))] = folder / path;
  }
  return found;
}

PolicySpec spec_of(const PolicyInfo& record, const ModelFiles& models) {
  PolicySpec spec = parse_policy(record.asked);
  const auto file = models.find(record.model_sha256);
  if (file != models.end()) {
    spec.weights = file->second;
  } else if (!spec.weights.empty()) {
    throw UserError("the folder has no model with the SHA-256 " + in_quotes(record.model_sha256));
  }
  return as_recorded(spec, record);
}

// Returns what to say of the arm, or throws UserError.
std::string replay_arm(const Run& run, std::size_t arm, const ModelFiles& models,
                       std::uint64_t most, int threads) {
  const PolicyInfo& record = run.plan.arms[arm].policy;
  if (is_outside_policy(record.plays) || is_outside_policy(parse_policy(record.asked).policy))
    return "not played again, as it is an outside program";
  if (!record.repeatable) return "not played again, as its moves can vary";
  const auto policy = make_policy(spec_of(record, models));
  const Design& design = run.plan.design;
  const LoadedLeaf judge = run.plan.judge
                               ? load_judge(spec_of(*run.plan.judge, models), design.judge_depth)
                               : LoadedLeaf();
  GameSettings settings{design.move_cap, judge.leaf.get()};
  settings.judge_depth = design.judge_depth;

  // A sequential screen's seeds have a gap, so only those before it are played.
  const std::vector<GameRecord>& stored = run.arms[arm].games;
  SeedRange seeds{run.plan.seeds.start, 0};
  while (seeds.count < std::min<std::uint64_t>(most, stored.size()) &&
         stored[seeds.count].seed == seeds[seeds.count])
    ++seeds.count;
  for (const GameRecord& game :
       play_whole_block(*policy, seeds, {settings, threads, "Playing " + run.arms[arm].name})) {
    const GameRecord& was = stored[game.seed - seeds.start];
    if (!is_same_game(game, was) || game.luck != was.luck)
      throw UserError(fmt::format(
          "its game on {} is not the stored one, with {} points and {} of luck against {} and {}",
          seed_text(game.seed), with_commas(game.score), with_commas(game.luck),
          with_commas(was.score), with_commas(was.luck)));
  }
  return counted(seeds.count, "game") + " played again, with the same result";
}

}  // namespace

std::vector<std::string> replay_screens(const fs::path& folder, std::uint64_t games, int threads,
                                        std::vector<std::string>& faults) {
  const std::vector<fs::path> places = screens_below(folder);
  if (places.empty())
    throw UserError(folder.string() + " holds no screen, so it has no games to play again");
  const ModelFiles models = models_below(folder);
  std::vector<std::string> lines;
  for (const fs::path& place : places) {
    const Run run = parse_run(read_run_files(folder / place));
    for (std::size_t arm = 0; arm < run.arms.size(); ++arm) {
      const std::string name = (place / "").string() + run.arms[arm].name;
      try {
        lines.push_back(name + ": " + replay_arm(run, arm, models, games, threads));
      } catch (const UserError& fault) {
        faults.push_back(name + ": " + fault.what());
      }
    }
  }
  return lines;
}

}  // namespace drop7
