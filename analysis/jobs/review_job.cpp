#include "analysis/jobs/review_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/deep_value.h"
#include "screen/open_screen.h"
#include "screen/records/run_files.h"
#include "search/named/recorded.h"
#include "search/record.h"
#include "web/pages/pages.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kMostReviewed = 10'000;
constexpr std::uint64_t kUsualOfScreen = 16;

struct GamesToReview {
  std::string player{};
  std::vector<ReviewedGame> games{};
  PolicyInfo policy{};
};

GamesToReview asked_games(const GamesJob& job, KeptRun& run) {
  if (!job.block.given() && !job.one.given())
    throw UserError(
        "say which games: --policy and --seeds, --run and --arm, --game FILE, or --seed and "
        "--columns");
  if (job.block.given() && (job.block.count() == 0 || job.block.count() > kMostReviewed))
    throw UserError("a review takes 1 to " + counted(kMostReviewed, "game"));
  GamesToReview all;
  std::vector<std::string> names;
  all.policy = job.visit_games(run, job.game_settings(), "play", "a review",
                               [&](const SavedGame& game) {
                                 if (std::ranges::count(names, game.player.name) == 0)
                                   names.push_back(game.player.name);
                                 all.games.push_back(unreviewed(game));
                               })
                   .policy;
  all.player = printable(join(names, ", "));
  return all;
}

// A screen keeps scores and no moves, so its games are played again.
GamesToReview screened_games(ReviewJob& job, KeptRun& run) {
  const Run screen = parse_run(read_run_files(job.run));
  const std::size_t arm = find_arm(screen.plan.arms, job.arm);
  const PolicyInfo& record = screen.plan.arms[arm].policy;
  const std::vector<GameRecord>& was = screen.arms.at(arm).games;
  SeedRange seeds{screen.plan.seeds.start, 0};
  const std::uint64_t most = std::min(was.size(), job.block.games.value_or(kUsualOfScreen));
  while (seeds.count < most && was[seeds.count].seed == seeds.end()) ++seeds.count;

  job.move_cap = screen.plan.design.move_cap;
  GamesJob again = job;
  again.block = {seeds};
  again.player.policy =
      as_recorded(job.has_policy() ? job.player.policy : source_of_arm(job.run, arm), record);
  GamesToReview all = asked_games(again, run);
  if (same_policy(record, all.policy)) all.player = screen.plan.arms[arm].policy_name;
  for (std::size_t i = 0; i < seeds.count; ++i) {
    const ReviewedGame& game = all.games[i];
    if (game.score() == static_cast<double>(was[i].score) && std::ssize(game.moves) == was[i].moves)
      continue;
    throw UserError(fmt::format(
        "{} does not play the arm's stored game on {}: it has changed, or does not repeat",
        all.player, seed_text(seeds[i])));
  }
  return all;
}

}  // namespace

void ReviewJob::declare(Fields& fields) {
  const Added added = add_to(fields, "Write a page too; run again, it resumes");
  const Option columns =
      add_moves_option(fields, one.columns, "That game's moves, like 3324, in place of a policy");
  const Option screen =
      fields.option("--run", run, "Take a finished screen's games: the first 16, or --games")
          .value_name("DIR")
          .at_resume(AtResume::kFree);
  screen.needs(fields.option("--arm", arm, "Which arm of the --run to review").needs(screen));
  for (const Option& other : {added.block[0], added.move_cap, added.files, columns})
    added.one.exclude(screen).excludes(other);
  for (const Option& other : {added.block[0], added.block[1], added.files, added.policy})
    columns.excludes(other);
  judge.add_to(fields);
  fields.option("--worst", worst, "How many moves to confirm and show", 0, 10'000)
      .at_resume(AtResume::kFree);
  const Option rolls_out =
      fields
          .option("--trials", trials,
                  "Take the losses from rollouts, with so many trials to choose a column and as "
                  "many to value it",
                  TrialGame::kBlock, kMostTrials)
          .default_text("deep values");
  add_horizon_option(fields, horizon).needs(rolls_out);
  add_policy_name_option(fields, plays_on, "--plays-on", "The policy in those trials")
      .needs(rolls_out);
}

Reviewed review_games(ReviewJob job) {
  KeptRun run(Fields(job), job.keeping("review"));
  run.free_until_kept("figures",
                      {"judge", "confirms", "trials", "horizon", "plays-on", "plays_on"});
  const LoadedLeaf judge = run.judge(job.judge.spec);
  require_deep_judge(judge);
  run.hold("confirms", job.worst != 0);
  ReviewSettings settings{job.worst, job.threads};
  if (job.trials)
    settings.trials = {run.player("plays_on", job.plays_on).policy,
                       static_cast<std::uint32_t>(*job.trials), job.horizon};
  GamesToReview games = job.run.empty() ? asked_games(job, run) : screened_games(job, run);
  settings.journal = &run.journal("figures");
  Reviewed done{games.player, review_of(std::move(games.games), judge, settings)};
  if (!job.out.empty()) write_file(job.out, review_page(done.player, done.review, judge.info.name));
  run.finish();
  return done;
}

}  // namespace drop7
