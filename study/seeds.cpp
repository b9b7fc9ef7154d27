#include "study/seeds.h"

#include <fmt/format.h>

#include <bit>

#include "base/files/sha256.h"
#include "play/ledger/ledger.h"
#include "study/models/recipe.h"
#include "train/training.h"

namespace drop7 {
namespace {

constexpr SeedRange kCohortSeeds{0x22000000, 0x02000000};
constexpr std::uint64_t kGrain = 1 << 19;  // every block starts on a multiple

struct SeedUse {
  SeedRange seeds;
  std::string role;
  std::string user;  // like "the model 'base'"
  Node source;       // for its line
  bool is_corpus = false;
};

std::vector<SeedUse> uses_of(const Study& study) {
  std::vector<SeedUse> uses;
  for (const Model& model : study.models) {
    const Needs needs = needs_of(model, study.file.parent_path());
    const std::string user = "the model " + in_quotes(model.name());
    if (!needs.chooses_seeds || model.seeds)
      uses.push_back(
          {needs.seeds, "training", user, model.settings, model.maker == Maker::kSurvival});
    uses.push_back({needs.validation.seeds, "validation", user, model.settings});
  }
  for (std::size_t i = 0; i < study.choices.size(); ++i) {
    if (const ArmChoice& choice = study.choices[i];
        choice.by == ChosenBy::kGames && choice.seeds.start != 0)
      uses.push_back({choice.seeds, "tuning", "the choice of " + in_quotes(choice.name),
                      study.arm_of(i).rivals[0].table});
  }
  if (const Node* seeds = study.root.find("seeds"))
    uses.push_back({seeds->parsed(parse_seed_range), "screen", "the screen", *seeds});
  return uses;
}

// The first free block of `range` from a place that follows from `key`, which is then taken.
SeedRange take_block(const SeedRange& range, std::uint64_t count, const std::string& key,
                     std::vector<SeedRange>& taken) {
  const std::uint64_t grain = std::max(kGrain, std::bit_ceil(count));
  const std::uint64_t places = range.count / grain;
  const std::uint64_t first = std::stoul(sha256_of(bytes_of(key)).substr(0, 8), nullptr, 16);
  for (std::uint64_t i = 0; i < places; ++i) {
    const SeedRange block{range[(first + i) % places * grain], count};
    if (std::ranges::none_of(taken, [&](const SeedRange& other) { return other.overlaps(block); }))
      return taken.emplace_back(block);
  }
  throw UserError(fmt::format(
      "{} has no {} seeds left for it: give the models their own 'seeds_start' and 'seeds_count'",
      to_text(range), with_commas(count)));
}

// Enough for the longest run of a [[model]]. A game of training lasts over 50 moves, and seeds that
// run out start over.
std::uint64_t seeds_for(const std::string& entry, const Study& study) {
  constexpr std::uint64_t kMost = 1 << 23;
  const std::uint64_t share = std::clamp(
      std::bit_floor(kUsualTrainingSeeds.count / (2 * study.models.size())), kGrain, kMost);
  std::uint64_t count = 0;
  for (const Model& model : study.models) {
    if (model.entry != entry) continue;
    const Needs needs = needs_of(model, study.file.parent_path());
    count =
        std::max(count, needs.count.value_or(std::clamp(
                            std::bit_ceil(needs.moves.value_or(INT64_MAX) / 50), kGrain, share)));
  }
  return count;
}

// The variants of a [[model]] share their seeds, so that only the settings set them apart.
void choose_training_seeds(Study& study, const fs::path& out) {
  const fs::path home = study.file.parent_path();
  std::map<std::pair<std::string, std::size_t>, SeedRange> chosen;
  std::vector<SeedRange> taken;
  for (const SeedUse& use : uses_of(study)) taken.push_back(use.seeds);
  for (Model& model : study.models) {
    const fs::path run = out / model.folder;
    if (!needs_of(model, home).chooses_seeds || !holds_trained_work(run) ||
        !holds_training_log(run))
      continue;
    const SeedRange begun = parse_seed_range(read_progress_log(run / kProgressLogName).seeds);
    chosen.emplace(std::pair(model.entry, model.replicate), taken.emplace_back(begun));
  }
  for (Model& model : study.models) {
    const Needs needs = needs_of(model, home);
    if (!needs.chooses_seeds) continue;
    const std::pair key(model.entry, model.replicate);
    if (!chosen.contains(key)) {
      Node settings = model.settings;
      for (const char* budget : kBudgets) settings = with_key(settings, budget, {});
      const std::string typed = fmt::format("{} {} {}", to_json_line(settings),
                                            to_json_line(model.corpus), model.replicate);
      chosen[key] = model.settings.checked([&] {
        return take_block(kUsualTrainingSeeds, seeds_for(model.entry, study), typed, taken);
      });
    }
    model.seeds = {chosen[key].start, needs.count.value_or(chosen[key].count)};
  }
}

void settle_validation_of(ArmChoice& choice, const Study::Arm& arm, const Study& study) {
  const auto terms = [](const Needs& needs) {
    const ValidationSettings& validation = needs.validation;
    return std::tuple(validation.seeds, validation.depth, validation.luck, needs.move_cap);
  };
  std::optional<Needs> first;
  for (const Study::Player& rival : arm.rivals) {
    const Model& model = study.models[rival.runs.at(0)];
    const Needs needs = needs_of(model, study.file.parent_path());
    if (!first) first = needs;
    if (needs.validation.seeds.count == 0)
      rival.table.fail(
          fmt::format("the model {} has no validation to be chosen by", in_quotes(model.name())));
    if (terms(needs) != terms(*first))
      rival.table.fail(
          "the models to choose from must be validated alike: on the same seeds, at the same "
          "depth, with the same move cap and luck");
    choice.seeds = needs.validation.seeds;
    choice.scores = needs.validation.luck ? Scores::kAdjusted : Scores::kRaw;
  }
}

}  // namespace

void choose_seeds(Study& study, const fs::path& out) {
  reading(study.file.string(), [&] {
    choose_training_seeds(study, out);
    std::vector<SeedRange> taken = study.tuned_on;
    for (const SeedUse& use : uses_of(study)) taken.push_back(use.seeds);
    for (std::size_t i = 0; ArmChoice & choice : study.choices) {
      if (choice.by == ChosenBy::kGames) {
        choice.seeds = take_block(kCohortSeeds, choice.seeds.count, choice.name, taken);
      } else {
        settle_validation_of(choice, study.arm_of(i), study);
      }
      ++i;
    }
    const std::vector<SeedUse> uses = uses_of(study);
    for (const SeedUse& use : uses) {
      for (const SeedUse& earlier : std::span(uses.data(), &use)) {
        if (use.role != earlier.role && use.seeds.overlaps(earlier.seeds))
          use.source.fail(fmt::format("the seeds {} of {} overlap the {} seeds {} of {}",
                                      to_text(use.seeds), use.user, earlier.role,
                                      to_text(earlier.seeds), earlier.user));
      }
    }
  });
}

void lease_seeds(const Study& study, const fs::path& out, const fs::path& ledger) {
  for (const SeedUse& use : uses_of(study)) {
    // A screen and a corpus each enter their own.
    if (use.role != "screen" && !use.is_corpus)
      record_read_once(ledger, use.seeds, use.role, use.user + " in " + fs::absolute(out).string());
  }
}

}  // namespace drop7
