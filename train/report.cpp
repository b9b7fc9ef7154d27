#include "train/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/pages/chart.h"
#include "base/text/text.h"
#include "train/progress_log.h"

namespace drop7 {
namespace {

constexpr std::size_t kMostCurvePoints = 400;
constexpr const char* kLeadNote =
    "Now and then the model plays the same discs as the fair leaf, a hand-made formula. Its lead "
    "is the points a game by which it is ahead, ± one standard error.";

std::string margin_text(const ValidationPoint& point) {
  return signed_with_commas(point.margin) + " ± " + with_commas(point.standard_error);
}

Html headline(const RunHistory& run) {
  const ChunkRecord last = run.chunks.empty() ? ChunkRecord() : run.chunks.back();
  std::vector<Fact> facts = {{"Moves", with_commas(last.moves)},
                             {"Games", with_commas(last.games)},
                             {"Time", duration_text(last.seconds)}};
  if (!run.chunks.empty() && run.chunks.back().held_out_error)
    facts.emplace_back("Held-out error", with_commas(run.chunks.back().held_out_error.value_or(0)));
  if (!run.points.empty())
    facts.emplace_back("Greatest lead", margin_text(run.points[best_point(run.points)]));
  return tiles(facts);
}

Html margin_chart(std::span<const RunHistory> runs) {
  std::vector<double> across = {0};
  std::vector<double> reach = {0};
  for (const RunHistory& run : runs) {
    for (const ValidationPoint& point : run.points) {
      across.push_back(static_cast<double>(point.moves));
      reach.insert(reach.end(),
                   {point.margin - point.standard_error, point.margin + point.standard_error});
    }
  }
  Chart chart(Axis{across}, Axis{reach});
  chart.level(0, "the fair leaf");
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::vector<ChartPoint> curve;
    for (const ValidationPoint& point : runs[i].points)
      chart.dot(curve.emplace_back(ChartPoint{static_cast<double>(point.moves), point.margin}),
                point.standard_error, series_colour(i));
    chart.line(curve, series_colour(i));
    if (runs.size() == 1) chart.ring(curve[best_point(runs[i].points)], "frozen");
  }
  return chart.svg("The validation lead at each point", "training moves");
}

Html validation_section(const RunHistory& run) {
  if (run.points.empty()) return {};
  const std::size_t best = best_point(run.points);
  std::vector<std::vector<Html>> rows = {
      {"Point", "Moves", "Model", "Fair leaf", "Raw lead", "Deciding lead"}};
  for (std::size_t i = 0; i < run.points.size(); ++i) {
    const ValidationPoint& point = run.points[i];
    rows.push_back({std::to_string(i + 1) + (i == best ? tag("b class='good'", " frozen") : Html()),
                    with_commas(point.moves), with_commas(point.mean),
                    with_commas(point.reference_mean), signed_with_commas(point.raw_margin),
                    margin_text(point)});
  }
  return section("Validation",
                 std::string(kLeadNote) +
                     " The model with the greatest lead is frozen, that is, kept. It was chosen on "
                     "these seeds, so its lead flatters it: screen it on fresh ones.",
                 margin_chart({&run, 1}) +
                     tag("details", tag("summary", "Every point") + html_table(rows, "lrrrrr")));
}

// Averages neighbours if there are too many to draw.
std::vector<ChartPoint> thinned(const std::vector<ChartPoint>& points) {
  const std::size_t group = (points.size() + kMostCurvePoints - 1) / kMostCurvePoints;
  std::vector<ChartPoint> kept;
  for (std::size_t first = 0; first < points.size(); first += group) {
    const std::size_t end = std::min(first + group, points.size());
    double sum = 0;
    for (std::size_t i = first; i < end; ++i) sum += points[i].y;
    kept.push_back({points[end - 1].x, sum / static_cast<double>(end - first)});
  }
  return kept;
}

using Figure = std::function<std::optional<double>(const ChunkRecord&)>;

Html curve_section(std::span<const RunHistory> runs, std::string_view heading,
                   std::string_view explanation, const Figure& figure, bool by_time = false) {
  std::vector<std::vector<ChartPoint>> curves;
  std::vector<double> across = {0};
  std::vector<double> reach = {0};
  for (const RunHistory& run : runs) {
    std::vector<ChartPoint> points;
    for (const ChunkRecord& chunk : run.chunks) {
      if (const auto value = figure(chunk))
        points.push_back({by_time ? chunk.seconds : static_cast<double>(chunk.moves), *value});
    }
    for (const ChartPoint& point : curves.emplace_back(thinned(points))) {
      across.push_back(point.x);
      reach.push_back(point.y);
    }
  }
  if (reach.size() == 1) return {};
  Chart chart(Axis{across}, Axis{reach});
  for (std::size_t i = 0; i < curves.size(); ++i) chart.line(curves[i], series_colour(i));
  return section(heading, explanation, chart.svg(heading, by_time ? "seconds" : "training moves"));
}

Html curves(std::span<const RunHistory> runs) {
  using Record = const ChunkRecord&;
  const Figure score = [](Record chunk) { return chunk.mean_score; };
  return tag(
      "div class='pair'",
      curve_section(runs, "Score in training",
                    "The mean of recent games, played without looking ahead.", score) +
          curve_section(runs, "Score by time", "The same, against the clock.", score, true) +
          curve_section(runs, "Error",
                        "The mean distance from value to target, in bonuses of 17,000 points.",
                        [](Record chunk) { return chunk.mean_error; }) +
          curve_section(runs, "Held-out error",
                        "The same in points, on games whose labels are never learned.",
                        [](Record chunk) { return chunk.held_out_error; }) +
          curve_section(runs, "Learning rate", "The size of the steps by which the weights change.",
                        [](Record chunk) { return chunk.learning_rate; }) +
          curve_section(runs, "Speed", "Moves a second, on all threads.",
                        [](Record chunk) { return chunk.moves_per_second; }) +
          curve_section(runs, "Memory", "Resident, in MiB.",
                        [](Record chunk) { return chunk.memory_bytes / 0x1p20; }));
}

Html record_section(const RunHistory& run) {
  std::vector<Fact> facts = {{"Training seeds", tag("code", run.seeds)},
                             {"Validation", run.validation.empty() ? "none" : run.validation}};
  if (!run.best_sha256.empty())
    facts.emplace_back("Frozen model, SHA-256", tag("code", run.best_sha256));
  if (!run.final_sha256.empty())
    facts.emplace_back("Final model, SHA-256", tag("code", run.final_sha256));
  for (const auto& [name, values] : run.options)
    facts.emplace_back("--" + name, tag("code", join(values, ", ")));
  std::vector<std::vector<Html>> starts = {{"Command", "Version", "Machine", "Ranks", "Threads"}};
  for (const RunPiece& piece : run.pieces)
    starts.push_back({tag("code", piece.command), piece.program, piece.machine,
                      std::to_string(piece.ranks), std::to_string(piece.threads)});
  return section("Record", {}, fact_list(facts)) +
         section("Starts", "Each time that the run was started or resumed.",
                 html_table(starts, "lllrr"));
}

// A log that records no settings still says this much.
RunOptions settings_of(const RunHistory& run) {
  RunOptions options = run.options;
  options.erase("ledger");
  options["threads"] = {std::to_string(run.pieces.back().threads * run.pieces.back().ranks)};
  if (run.options.empty()) options.insert({{"subject", {run.subject}}, {"seeds", {run.seeds}}});
  return options;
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
  RunOptions shared = settings_of(runs.front());
  for (const RunHistory& run : runs) {
    const RunOptions its = settings_of(run);
    std::erase_if(shared, [&](const auto& option) {
      return !its.contains(option.first) || its.at(option.first) != option.second;
    });
  }
  std::vector<std::vector<Html>> rows = {{"Run", "What differs", "Moves", "Time", "Greatest lead"}};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::vector<std::string> own;
    for (const auto& [name, values] : settings_of(runs[i])) {
      if (!shared.contains(name)) own.push_back(name + " " + join(values, " "));
    }
    const ChunkRecord last = runs[i].chunks.empty() ? ChunkRecord() : runs[i].chunks.back();
    const std::vector<ValidationPoint>& points = runs[i].points;
    rows.push_back({keyed(i, folders[i].string()), join(own, ", "), with_commas(last.moves),
                    duration_text(last.seconds),
                    points.empty() ? "" : margin_text(points[best_point(points)])});
  }
  std::vector<Fact> facts;
  for (const auto& [name, values] : shared)
    facts.emplace_back("--" + name, tag("code", join(values, ", ")));
  return section("Runs",
                 "Curves are not a verdict: a sweep screens runs on fresh seeds, with replicates.",
                 html_table(rows, "llrrr") +
                     tag("details", tag("summary", "What they share") + fact_list(facts)));
}

}  // namespace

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
    answer +=
        fmt::format(" It {} the fair leaf by {} ± {} points a game, on the seeds that chose it.",
                    best.margin < 0 ? "trails" : "leads", with_commas(std::abs(best.margin)),
                    with_commas(best.standard_error));
  } else if (!run.chunks.empty() && run.chunks.back().mean_score) {
    answer += fmt::format(" Its latest training games averaged {} points.",
                          with_commas(run.chunks.back().mean_score.value_or(0)));
  }
  return answer + (run.stop_reason.empty() ? " The run is still going, or was killed."
                                           : " It stopped because " + run.stop_reason + '.');
}

Page training_report(const fs::path& folder) {
  const RunHistory run = read_progress_log(folder / kProgressLogName);
  return {"Training " + run.subject, training_answer(run),
          headline(run) + validation_section(run) + curves({&run, 1}) + record_section(run)};
}

Page training_comparison(const std::vector<fs::path>& folders) {
  std::vector<RunHistory> runs;
  runs.reserve(folders.size());
  for (const fs::path& folder : folders)
    runs.push_back(read_progress_log(folder / kProgressLogName));
  const bool validated =
      std::ranges::any_of(runs, [](const RunHistory& run) { return !run.points.empty(); });
  return {"Training runs compared",
          comparison_answer(folders, runs, validated) +
              tag("small", "Each run keeps its colour in every chart."),
          differences_section(folders, runs) +
              (validated ? section("Validation", kLeadNote, margin_chart(runs)) : Html()) +
              curves(runs)};
}

}  // namespace drop7
