#include "train/report.h"

#include <fmt/format.h>

#include "base/pages/chart.h"

namespace drop7 {
namespace {

constexpr const char* kLeadNote =
    "Now and then the model plays the same discs as the fair leaf, a hand-made formula. Its lead "
    "is the points a game by which it is ahead, ± one standard error.";

// Like "64 games, adjusted scores", from the log's description of the validation.
std::string read_on(const RunHistory& run) {
  const std::vector<std::string> words = split(run.validation, " ,");
  const auto on = std::ranges::find(words, "on");
  const std::optional<std::uint64_t> games =
      words.end() - on > 1 ? parse_unsigned(split(on[1], ":").back()) : std::nullopt;
  return fmt::format("{}{} scores", games ? counted(*games, "game") + ", " : "",
                     std::ranges::count(words, "judge") != 0 ? "adjusted" : "raw");
}

std::string margin_text(const ValidationPoint& point) {
  return signed_with_commas(point.margin) + " ± " + with_commas(point.standard_error);
}

// How far it has come.
Row totals_row(const RunHistory& run) {
  static const ChunkRecord none;
  const ChunkRecord& last = run.chunks.empty() ? none : run.chunks.back();
  const bool validated = !run.points.empty();
  const std::string lead = validated ? margin_text(run.points[best_point(run.points)]) : "";
  return {{"", "Moves", last.moves},
          {"", "Games", last.games},
          {"", "Time", last.seconds, duration_text},
          figure("Held-out error", last.held_out_error ? with_commas(*last.held_out_error) : ""),
          shown_as(figure("Greatest lead", lead),
                   validated ? lead + tag("small", read_on(run)) : Html())};
}

Html headline(const RunHistory& run) {
  std::vector<Fact> facts;
  for (const Cell& cell : totals_row(run)) {
    if (!cell.text.empty()) facts.emplace_back(cell.heading, content_of(cell));
  }
  return tiles(facts);
}

Curve lead_curve(const RunHistory& run, const std::string& name) {
  Curve curve{name};
  for (const ValidationPoint& point : run.points)
    curve.points.push_back({static_cast<double>(point.moves), point.margin, point.standard_error});
  if (!run.points.empty()) curve.points[best_point(run.points)].mark = "frozen";
  if (run.start)
    curve.points.insert(curve.points.begin(), {0, run.start->margin, run.start->standard_error});
  return curve;
}

Html validation_section(const RunHistory& run) {
  if (run.points.empty()) return {};
  Table table;
  std::vector<ValidationPoint> points = run.points;
  if (run.start) points.insert(points.begin(), *run.start);
  for (const ValidationPoint& point : points) {
    const std::size_t number = table.size() + (run.start ? 0 : 1);
    const Html frozen =
        number == best_point(run.points) + 1 ? tag("b class='good'", " frozen") : Html();
    table.push_back({shown_as({"", "point", ""}, std::to_string(number) + frozen),
                     {"", "moves", point.moves},
                     {"", "model, raw", point.mean},
                     {"", "fair leaf, raw", point.reference_mean},
                     {"", "raw lead", point.raw_margin, signed_with_commas},
                     figure("deciding lead", margin_text(point)),
                     {"", "read on", read_on(run)}});
  }
  return section("Validation",
                 std::string(kLeadNote) +
                     " The model with the greatest lead, which is ringed, is frozen, that is, "
                     "kept. It was chosen on "
                     "these seeds, so its lead flatters it: screen it on fresh ones.",
                 chart("Lead (" + read_on(run) + "), by training moves", {lead_curve(run, "")}) +
                     tag("details", tag("summary", "Every point") + html_table(table)));
}

// `names` are for the legends.
Html curves(std::span<const RunHistory> runs, const std::vector<std::string>& names) {
  using Chunk = const ChunkRecord&;
  using Figure = std::optional<double>;
  Html all;
  const auto add = [&](const char* heading, const char* note, const std::string& unit,
                       Figure (*figure_in)(Chunk), bool by_time = false) {
    std::vector<Curve> lines;
    for (const RunHistory& run : runs)
      lines.push_back(chunk_curve(run, names[lines.size()], figure_in, by_time));
    all += section(heading, note,
                   chart(unit + (by_time ? ", by seconds" : ", by training moves"), lines));
  };
  const auto score = [](Chunk chunk) { return chunk.mean_score; };
  add("Score in training", "The mean of recent games, played without looking ahead.", "Raw points",
      score);
  add("Score by time", "The same, against the clock.", "Raw points", score, true);
  add("Error", "The mean distance from value to target.", "Bonuses of 17,000 points",
      [](Chunk chunk) -> Figure { return chunk.mean_error; });
  add("Held-out error",
      "The mean distance from the teacher or the labels, on boards that are never learned.",
      "Points", [](Chunk chunk) { return chunk.held_out_error; });
  add("Learning rate", "The size of the steps by which the weights change.", "Rate",
      [](Chunk chunk) { return chunk.learning_rate; });
  add("Speed", "On all threads.", "Moves a second",
      [](Chunk chunk) -> Figure { return chunk.moves_per_second; });
  add("Memory", "Resident.", "MiB",
      [](Chunk chunk) -> Figure { return chunk.memory_bytes / 0x1p20; });
  return tag("div class='pair'", all);
}

Html record_section(const RunHistory& run) {
  std::vector<Fact> facts = {{"Training seeds", tag("code", run.seeds)},
                             {"Validation", run.validation.empty() ? "none" : run.validation}};
  if (!run.best_sha256.empty())
    facts.emplace_back("Frozen model, SHA-256", tag("code", run.best_sha256));
  if (!run.final_sha256.empty())
    facts.emplace_back("Final model, SHA-256", tag("code", run.final_sha256));
  for (const Node& setting : run.settings.members())
    facts.emplace_back("--" + setting.key(), tag("code", typed_text(setting)));
  Table starts;
  for (const RunPiece& piece : run.pieces)
    starts.push_back({shown_as({"", "command", ""}, tag("code", piece.command)),
                      {"", "version", piece.program},
                      {"", "machine", piece.machine},
                      {"", "ranks", piece.ranks},
                      {"", "threads", piece.threads}});
  return section("Record", {}, fact_list(facts)) +
         section("Starts", "Each time that the run was started or resumed.", html_table(starts));
}

// A log that records no settings still says this much.
std::map<std::string, std::string> settings_of(const RunHistory& run) {
  std::map<std::string, std::string> settings;
  for (const Node& setting : run.settings.members()) settings[setting.key()] = typed_text(setting);
  if (settings.empty()) settings = {{"subject", run.subject}, {"seeds", run.seeds}};
  settings.erase("ledger");
  settings["threads"] = std::to_string(run.pieces.back().threads * run.pieces.back().ranks);
  return settings;
}

std::string comparison_answer(const std::vector<fs::path>& folders,
                              const std::vector<RunHistory>& runs, bool validated) {
  const auto figure = [&](const RunHistory& run) -> std::optional<double> {
    if (!validated) return run.chunks.empty() ? std::nullopt : run.chunks.back().mean_score;
    return run.points.empty() ? std::nullopt
                              : std::optional(run.points[best_point(run.points)].margin);
  };
  const auto leader = std::ranges::max_element(runs, {}, figure);
  if (!figure(*leader)) return "None of these runs has a score yet.";
  return fmt::format("{} has the {}, but only a screen on fresh seeds can say that it is better.",
                     folders[leader - runs.begin()].string(),
                     validated ? "greatest lead in validation" : "highest last score in training");
}

Html differences_section(const std::vector<fs::path>& folders,
                         const std::vector<RunHistory>& runs) {
  auto shared = settings_of(runs.front());
  for (const RunHistory& run : runs) {
    const auto its = settings_of(run);
    std::erase_if(shared, [&](const auto& option) {
      return !its.contains(option.first) || its.at(option.first) != option.second;
    });
  }
  Table table;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::vector<std::string> own;
    for (const auto& [name, value] : settings_of(runs[i])) {
      if (!shared.contains(name)) own.push_back(fmt::format("{} {}", name, value));
    }
    table.push_back(Row{shown_as({"", "run", ""}, keyed(i, folders[i].string())),
                        {"", "what differs", join(own, ", ")}} +
                    totals_row(runs[i]));
  }
  std::vector<Fact> facts;
  facts.reserve(shared.size());
  for (const auto& [name, value] : shared) facts.emplace_back("--" + name, tag("code", value));
  return section(
      "Runs", "Curves are not a verdict: a study screens runs on fresh seeds, with replicates.",
      html_table(table) + tag("details", tag("summary", "What they share") + fact_list(facts)));
}

}  // namespace

Curve chunk_curve(const RunHistory& run, const std::string& name,
                  std::optional<double> (*figure_in)(const ChunkRecord&), bool by_time) {
  Curve curve{name};
  for (const ChunkRecord& chunk : run.chunks) {
    if (const std::optional<double> value = figure_in(chunk))
      curve.points.push_back({by_time ? chunk.seconds : static_cast<double>(chunk.moves), *value});
  }
  return curve;
}

std::string model_to_use(const RunHistory& run) {
  const char* extension = run.subject.starts_with("tables") ? ".d7t" : ".d7n";
  if (!run.best_sha256.empty()) return std::string("best") + extension;
  return run.final_sha256.empty() ? "" : std::string("final") + extension;
}

std::string training_answer(const RunHistory& run) {
  const std::string model = model_to_use(run);
  std::string answer =
      model.empty() ? "There is no model to use yet." : "Use " + model + ", in the run's folder.";
  if (!run.points.empty()) {
    const ValidationPoint& best = run.points[best_point(run.points)];
    answer += fmt::format(
        " It {} the fair leaf by {} ± {} points a game, on the seeds that chose it ({}).",
        best.margin < 0 ? "trails" : "leads", with_commas(std::abs(best.margin)),
        with_commas(best.standard_error), read_on(run));
  } else if (!run.chunks.empty() && run.chunks.back().mean_score) {
    answer += fmt::format(" Its latest training games averaged {} raw points.",
                          with_commas(run.chunks.back().mean_score.value_or(0)));
  }
  return run.stop_reason.empty() ? answer : answer + " It stopped because " + run.stop_reason + '.';
}

Page training_report(const fs::path& folder) {
  const RunHistory run = read_progress_log(folder / kProgressLogName);
  return {"Training " + run.subject,
          training_answer(run) +
              (run.stop_reason.empty() ? " The run is still going, or was killed." : ""),
          headline(run) + validation_section(run) + curves({&run, 1}, {folder.string()}) +
              record_section(run)};
}

Html training_curves(const std::vector<RunHistory>& runs, const std::vector<std::string>& names) {
  std::vector<Curve> leads;
  leads.reserve(runs.size());
  for (const RunHistory& run : runs) leads.push_back(lead_curve(run, names[leads.size()]));
  return section("Validation", kLeadNote, chart("Lead, by training moves", leads)) +
         curves(runs, names);
}

Page training_comparison(const std::vector<fs::path>& folders) {
  std::vector<RunHistory> runs;
  runs.reserve(folders.size());
  for (const fs::path& folder : folders)
    runs.push_back(read_progress_log(folder / kProgressLogName));
  const bool validated =
      std::ranges::any_of(runs, [](const RunHistory& run) { return !run.points.empty(); });
  return {
      "Training runs compared",
      comparison_answer(folders, runs, validated) +
          tag("small", "Each run keeps its colour in every chart."),
      differences_section(folders, runs) + training_curves(runs, {folders.begin(), folders.end()})};
}

}  // namespace drop7
