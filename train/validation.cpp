#include "train/validation.h"

#include <fmt/format.h>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/document.h"
#include "base/text/identity.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/game.h"
#include "search/named/recorded.h"
#include "search/selective/search.h"
#include "stats/statistics.h"

namespace drop7 {
namespace {

constexpr const char* kReferenceName = "reference.json";
constexpr const char* kReferenceFormat = "drop7-validation-reference";
constexpr int kReferenceVersion = 1;
constexpr std::string_view kAdjusted = ", luck-adjusted with beta ";

std::vector<double> read_scores(const Node& list, std::uint64_t games) {
  if (list.items().size() != games) list.fail(fmt::format("there must be {} scores", games));
  std::vector<double> scores;
  scores.reserve(games);
  for (const Node& score : list.items()) scores.push_back(score.real());
  return scores;
}

}  // namespace

std::string lead_text(const ValidationPoint& point, const ValidationSettings& validation) {
  return fmt::format("{} lead {} ± {} in {}", validation.luck ? "luck-adjusted" : "raw",
                     signed_with_commas(point.margin), with_commas(point.standard_error),
                     counted(validation.seeds.count, "game"));
}

Validator::Validator(const TrainingJob& job) : job_(job) {
  const ValidationSettings& validation = job.validation;
  if (validation.seeds.count == 0) return;
  fair_ = make_policy({fmt::format("fair-d{}", validation.depth)});
  if (validation.luck) {
    judge_ = load_leaf({"value"});
    // The fair leaf's for both sides: a young model is weak, and too large a beta adds noise.
    beta_ = fair_->info().usual_beta;
  }
  describe();
}

void Validator::describe() {
  description_ = fmt::format("against {} on {}, move cap {}", fair_->info().name,
                             to_text(job_.validation.seeds), job_.move_cap);
  if (judge_.leaf)
    description_ += fmt::format("{}{} by the judge {}", kAdjusted, beta_, judge_.info.model_sha256);
  reference_ = load_reference();
}

void Validator::go_on_from(const RunState& state) {
  take_judge_of(state.validation);
  if (state.points.empty()) return;
  require_same_run(job_.out.string(), Node::table({{"validation", state.validation}}),
                   Node::table({{"validation", description_}}));
}

void Validator::take_judge_of(const std::string& stored) {
  const std::size_t start = stored.find(kAdjusted);
  if (!judge_.leaf || start == std::string::npos) return;
  const std::vector<std::string> words = split(stored.substr(start + kAdjusted.size()));
  if (words.empty()) return;
  beta_ = parse_real(words.front()).value_or(beta_);
  judge_ = load_leaf({"value", recorded_network(words.back())});
  describe();
}

std::optional<ValidationPoint> Validator::measure(std::shared_ptr<const Leaf> leaf,
                                                  std::uint64_t moves,
                                                  const std::function<bool()>& should_stop) {
  if (!reference_) {
    reference_ = play(*fair_, "Playing the fair leaf", should_stop);
    if (!reference_) return std::nullopt;
    save_reference();
  }
  const auto policy = make_reference_policy({std::move(leaf), {"model"}}, job_.validation.depth);
  const auto model = play(*policy, "Validating", should_stop);
  if (!model) return std::nullopt;
  const std::vector<double> differences = differences_of(model->deciding, reference_->deciding);
  return ValidationPoint{.moves = moves,
                         .mean = mean_of(model->raw),
                         .reference_mean = mean_of(reference_->raw),
                         .raw_margin = mean_of(differences_of(model->raw, reference_->raw)),
                         .margin = mean_of(differences),
                         .standard_error = standard_error_of(differences)};
}

std::optional<double> Validator::quick_mean(std::shared_ptr<const Leaf> leaf,
                                            const std::function<bool()>& should_stop) const {
  const auto scores =
      play(*make_selective_policy({std::move(leaf), {"model"}}, {.depth = 1, .samples = kDiscs}),
           "Playing one ply", should_stop);
  return scores ? std::optional(mean_of(scores->raw)) : std::nullopt;
}

std::optional<Validator::Scores> Validator::play(const Policy& policy, const std::string& label,
                                                 const std::function<bool()>& should_stop) const {
  const SeedRange& seeds = job_.validation.seeds;
  const std::vector<GameRecord> games =
      play_block(policy, seeds,
                 {.game = {.move_cap = job_.move_cap,
                           .judge = judge_.leaf.get(),
                           .allow_protected_seeds = job_.allow_protected_seeds,
                           .should_stop = should_stop},
                  .threads = job_.threads,
                  .progress_label = label});

  if (games.size() != seeds.count) return std::nullopt;
  require_no_forfeits("the model in validation, whose values are not finite", games);
  return Scores{scores_of(games), scores_of(games, beta_)};
}

// Nothing if the file is missing, damaged or of another validation. The games are then played
// again.
std::optional<Validator::Scores> Validator::load_reference() const try {
  return read_document(job_.out / kReferenceName, kReferenceFormat, kReferenceVersion,
                       [&](const Node& root) -> std::optional<Scores> {
                         const std::uint64_t games = job_.validation.seeds.count;
                         const Scores scores{read_scores(root.at("scores"), games),
                                             read_scores(root.at("deciding_scores"), games)};
                         const Node* digest = root.find("sha256");
                         if (root.at("validation").text() != description_ ||
                             (digest != nullptr && digest->text() != scores.sha256()))
                           return std::nullopt;
                         return scores;
                       });
} catch (const UserError&) {
  return std::nullopt;
}

void Validator::save_reference() const {
  write_file(job_.out / kReferenceName,
             to_json(Node::table({{"format", kReferenceFormat},
                                  {"version", kReferenceVersion},
                                  {"validation", description_},
                                  {"scores", Node::list(reference_->raw)},
                                  {"deciding_scores", Node::list(reference_->deciding)},
                                  {"sha256", reference_->sha256()}})));
}

std::string Validator::Scores::sha256() const {
  return sha256_of(bytes_of(to_json_line(Node::list(raw)) + to_json_line(Node::list(deciding))));
}

}  // namespace drop7
