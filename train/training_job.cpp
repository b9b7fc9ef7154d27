#include "train/training_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "play/block.h"
#include "search/named/names.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kMostMoves = 1'000'000'000'000'000;
constexpr std::uint64_t kUsualValidationGames = 256;
// The published trainer counts checkpoints in validation points. No run wants one every so few
// moves.
constexpr std::uint64_t kFewestCheckpointMoves = 100;

void check_seeds(const TrainingJob& job) {
  const SeedRange& validation = job.validation.seeds;
  if (job.stored_seeds.empty())
    require_playable(make_seed_range(job.seeds.start, job.seeds.count), job.allow_protected_seeds);
  require_playable_block(make_seed_range(validation.start, validation.count),
                         job.allow_protected_seeds);
  for (const SeedRange& seeds : job.training_seeds()) {
    if (!seeds.overlaps(validation)) continue;
    throw UserError(fmt::format(
        "the validation seeds {} overlap the training seeds {}: choose another --validate-start",
        to_text(validation), to_text(seeds)));
  }
}

}  // namespace

void TrainingJob::declare(Fields& fields) {
  fields.from_here(AtResume::kUnrecorded);
  fields.option("--out", out, "The run's folder; a file named STOP in it ends the run")
      .value_name("DIR")
      .required();
  add_threads_option(fields, *this);
  fields.option("--settings", settings,
                "Take further options from a TOML file, or another run's folder");
  fields.flag("--resume", resume, "Go on with the folder's run, and the options that it records");
  const Option start_or_resume = fields.flag(
      "--continue", continues, "Start, or resume if the run has begun; exit 75 unless it finishes");
  const auto take_memory = [this](const std::string& text) {
    max_memory = parse_byte_count(text);
    if (max_memory.value_or(0) < (1 << 20))
      throw UserError(in_quotes(text) + " is not a size of at least 1M, like 512M or 8G");
  };
  fields
      .custom("--max-memory", "Stop with a checkpoint before using this much, like 8G", take_memory,
              [this] { return Node(max_memory); })
      .value_name("SIZE")
      .default_text("what is available");

  fields.from_here(AtResume::kFree);
  fields.option("--wall-seconds", wall_seconds,
                "Seconds to train, over all starts, or to add to a finished run; 0 is no limit. "
                "Beside --moves or --games, each start pauses after this long",
                0, 366 * 24 * 3600);
  fields.option("--chunk-moves", chunk_moves, "Moves between lines of the log", 1, kMostMoves)
      .default_text("growing with the run");
  fields
      .option("--checkpoint-every", checkpoint_every,
              "Moves between checkpoints; 0 is none. A number under 100 counts validation points "
              "instead",
              0, kMostMoves)
      .default_text("a minute, growing to ten");
  fields
      .flag("--no-final-checkpoint", no_final_checkpoint,
            "Save no checkpoint when the run finishes")
      .excludes(start_or_resume);
  fields
      .flag("--no-checkpoint", no_checkpoint,
            "Save no checkpoint at all, unless the run is stopped early")
      .excludes(start_or_resume);
  fields.option("--experiment-id", experiment_id,
                "A name for the run, shown in the log and the report");
  add_ledger_option(fields, ledger);

  fields.from_here(AtResume::kFixed);
  fields.option("--init-from", init_from, "Start from this model")
      .or_word(std::string(kBest))
      .value_name("FILE");
}

void TrainingJob::declare_self_play(Fields& fields) {
  fields.seed("--seeds-start", seeds.start, "The first seed to train on");
  fields.option("--seeds-count", seeds.count, "How many seeds; they start over when they run out",
                1, std::uint64_t{1} << 32);
  add_move_cap_option(fields, move_cap);

  fields.from_here(AtResume::kFree);
  add_protected_seeds_option(fields, allow_protected_seeds);
  fields.option("--moves", moves, "Stop after this many moves", 1, kMostMoves);
  fields.option("--games", games, "Stop after this many games", 1, kMostMoves / 100);
  fields.seed("--validate-start", validation.seeds.start, "The first validation seed");
  fields
      .option("--validate-games", validation.seeds.count, "Games in a validation point", 0,
              1'000'000)
      .default_text(fmt::format("{}, if validating", kUsualValidationGames));
  fields
      .option("--validate-every", validation.every_moves, "Moves between validation points", 0,
              kMostMoves)
      .default_text("only at the end");
  fields
      .option("--quick-every", validation.quick_every,
              "Moves between quick validations, which play one ply deep and are only logged", 0,
              kMostMoves)
      .default_text("never");
  fields.option("--validate-depth", validation.depth, "The depth of the search in validation", 1,
                5);
  fields.flag("--validate-luck", validation.luck,
              "Take leads over the fair leaf from luck-adjusted scores");
  fields.option("--plateau-window", validation.plateau_window,
                "Stop when the last N validation leads average no more than the N before them", 0,
                10'000);
  fields.option("--plateau-min-points", validation.plateau_min_points,
                "The first point at which a plateau may stop the run", 0, 10'000);
  fields.from_here(AtResume::kFixed);
}

std::optional<std::uint64_t> TrainingJob::checkpoint_moves() const {
  if (no_checkpoint) return 0;
  if (!checkpoint_every || *checkpoint_every >= kFewestCheckpointMoves) return checkpoint_every;
  return *checkpoint_every * std::max<std::uint64_t>(validation.every_moves, 1);
}

void settle_validation(ValidationSettings& validation, const Fields& fields) {
  const bool is_asked =
      std::ranges::any_of(std::array{"validate-start", "validate-every", "validate-depth",
                                     "validate-luck", "quick-every"},
                          [&](const char* key) { return fields.is_on(key); });
  if (is_asked && validation.seeds.count == 0) {
    if (fields.is_given("validate-games"))
      throw UserError(
          "--validate-games: 0 games leave the other validation options with no effect");
    validation.seeds.count = kUsualValidationGames;
  }
  if (validation.plateau_window == 0 && fields.is_on("plateau-min-points"))
    throw UserError("--plateau-min-points: it needs a --plateau-window above 0");
  if (validation.plateau_window != 0 &&
      (validation.every_moves == 0 || validation.seeds.count == 0))
    throw UserError("the plateau rule needs validation points: give --validate-every");
}

void settle_training(TrainingJob& job, const Fields& fields) {
  if (fields.has("validate-games")) settle_validation(job.validation, fields);
  check_seeds(job);
  if (!job.most_moves() && !job.games && !job.wall_seconds && job.validation.plateau_window == 0)
    throw UserError("the run needs a budget: give --moves, --games or --wall-seconds");
  if (!fields.is_on("checkpoint-every")) return;
  if (job.no_checkpoint) throw UserError("--checkpoint-every contradicts --no-checkpoint");
  if (job.checkpoint_every < kFewestCheckpointMoves && job.validation.every_moves == 0) {
    throw UserError(fmt::format(
        "--checkpoint-every {} counts validation points, and this run has no --validate-every: "
        "give that, or a number of moves from {} up",
        job.checkpoint_every.value_or(0), kFewestCheckpointMoves));
  }
}

}  // namespace drop7
