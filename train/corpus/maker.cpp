#include "train/corpus/maker.h"

namespace drop7 {
namespace {

const std::vector<std::string> kPublishedPlayers = {
    "fair-d1s5 random=0.15 share=18.75", "fair-d2s5 random=0.08 share=76",
    "fair-d3s5 random=0.05 share=5", "fair-d4s5 random=0.03 share=0.25"};

struct CorpusGames : MixedGames {
  CorpusGames(const CorpusJob& job, KeptRun& run)
      : MixedGames(parse_mixed_players(job.players.empty() ? kPublishedPlayers : job.players),
                   job.game_settings(), run) {}
};

}  // namespace

void CorpusJob::declare(Fields& fields) {
  // The run compares the players themselves, whose weights may move.
  fields
      .option("--player", players,
              "A policy with its settings, and random= or share=; may be repeated")
      .default_text("drop7-bench's mix")
      .at_resume(AtResume::kFree);
  add_to(fields, "The new corpus (.d7c)").out.required();
}

CorpusSummary make_corpus(CorpusJob job, const Cluster& cluster) {
  if (!cluster.is_leader()) {
    follow_job<CorpusGames>(job, cluster);
    return {};
  }
  KeptRun run(Fields(job), job.keeping("corpus"), &cluster);
  const CorpusGames games(job, run);
  const SeedRange seeds = job.begin(run, "training", "a corpus");
  write_corpus(job.out, {seeds, games.recipe()},
               [&](const VisitGame& add) { games.play(seeds, job.threads, run, add); });
  run.finish();
  return audit_corpus(job.out);
}

CorpusSummary audit_corpus(const fs::path& file) {
  CorpusSummary summary;
  summary.header = read_corpus(file, [&](const SavedGame& game) { summary.audit.add(game); });
  return summary;
}

}  // namespace drop7
