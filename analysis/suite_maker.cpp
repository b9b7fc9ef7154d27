#include "analysis/suite_maker.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/deep_value.h"
#include "base/runtime/gather.h"
#include "play/jobs/mixed_games.h"

namespace drop7 {
namespace {

// Strong players' games are longer, so they give two positions in three.
const std::vector<std::string> kUsualPlayers = {"value-selective effort=quick share=8",
                                                "value-direct share=3", "fair-d3s7 share=2",
                                                "fair-d2s7 share=3", "fair-d1s7 share=4"};

// About one in `one_in` of each game's positions that offer a choice, picked by its seed.
Suite sampled_suite(const SuiteJob& job, KeptRun& run) {
  constexpr std::uint32_t kSampleDomain = 0x53554954;
  if (!job.block.given())
    throw UserError(
        "say where the positions come from: --seeds START:COUNT, --games N or --relabel");
  const MixedGames games(parse_mixed_players(job.players.empty() ? kUsualPlayers : job.players),
                         job.game_settings(), run);
  Suite suite;
  games.play(job.begin(run, "play", "a suite"), job.threads, run, [&](const SavedGame& game) {
    Mulberry32 random(mix(game.seed() ^ kSampleDomain));
    for (const PlayedMove& move : game.played()) {
      if (below(job.one_in, random.next()) != 0 ||
          std::has_single_bit(open_columns(move.before.board)))
        continue;
      suite.positions.push_back(
          {move.before, {}, game.seed(), std::to_string(move.number + 1), game.player.name});
    }
  });
  if (suite.positions.empty())
    throw UserError("these games gave no position: play more, or lower --one-in");
  return suite;
}

void label_position(SuitePosition& row, const LoadedLeaf& judge, std::uint32_t draw,
                    KeyedJournal& journal) {
  const std::vector<double> values = journal.once(to_text(row.position), [&] {
    std::vector<double> found;
    for (const auto& value : deep_values(*judge.leaf, row.position, Care::kLabel, draw))
      found.push_back(std::round(value.value_or(NAN)));
    return found;
  });
  for (int column = 0; column < kColumns; ++column)
    row.values[column] =
        std::isnan(values.at(column)) ? std::nullopt : std::optional(values[column]);
  row.labels = fmt::format("deep-1 draw {} by {} {}", draw, judge.info.name,
                           judge.info.model_sha256.substr(0, 12));
}

}  // namespace

void SuiteJob::declare(Fields& fields) {
  // A kept value is found by its position, so the choice of positions may change.
  const Option relabels =
      fields.flag("--relabel", relabel, "Take a suite's positions instead, labelled or not");
  add_suite_option(fields, suite).needs(relabels);
  fields.option("--player", players, "As for `corpus make`; may be repeated")
      .default_text("five, from weak to strong")
      .excludes(relabels)
      .at_resume(AtResume::kFree);
  fields.option("--one-in", one_in, "Keep one position in this many", 1, 10'000)
      .excludes(relabels)
      .at_resume(AtResume::kFree);
  fields.option("--positions", positions, "Keep only the first N positions", 1, UINT32_MAX)
      .at_resume(AtResume::kFree);
  judge.add_to(fields);
  fields.option("--draw", draw, "Which random numbers the labels use", 0, UINT32_MAX);
  const Added added = add_to(fields, "The new suite: .csv or .csv.zst");
  added.out.required();
  for (const Option& option :
       {added.block[0], added.block[1], added.move_cap, added.seed_rules[0], added.seed_rules[1]})
    option.excludes(relabels);
}

Suite make_suite(SuiteJob job) {
  KeptRun run(Fields(job), job.keeping("suite"));
  run.free_until_kept("figures", {"judge", "draw"});
  const LoadedLeaf judge = run.judge(job.judge.spec);
  require_deep_judge(judge);
  Suite suite = job.relabel ? read_suite(job.suite, Labels::kIgnored) : sampled_suite(job, run);
  if (job.relabel) run.begin();
  std::vector<SuitePosition>& positions = suite.positions;
  positions.resize(std::min(positions.size(), job.positions.value_or(SIZE_MAX)));
  KeyedJournal& journal = run.journal("figures");
  ProgressMeter meter("Labelling", positions.size(), "positions");
  gathering_for(job.threads, positions.size(), [&](std::uint64_t index) {
    label_position(positions[index], judge, job.draw, journal);
    meter.advance();
  });
  write_suite(job.out, suite);
  run.finish();
  return suite;
}

}  // namespace drop7
