#include "report/training.h"

#include <fmt/format.h>

#include <functional>

#include "base/text/text.h"
#include "report/chart.h"
#include "train/progress_log.h"

namespace drop7 {
namespace {

constexpr double kWideChart = 1040;
constexpr double kHalfChart = 490;
constexpr std::size_t kMostCurvePoints = 400;

std::string margin_text(const ValidationPoint& point) {
  return signed_with_commas(point.margin) + " ± " + with_commas(point.standard_error);
}

Html headline(const RunHistory& run) {
  const ChunkRecord last = run.chunks.empty() ? ChunkRecord() : run.chunks.back();
  std::vector<Fact> facts = {{"Moves", with_commas(last.moves)},
                             {"Games", with_commas(last.games)},
                             {"Time", duration_text(last.seconds)}};
  if (!run.points.empty())
    facts.emplace_back("Best margin", margin_text(run.points[best_point(run.points)]));
  return tiles(facts);
}

Html margin_chart(const std::vector<ValidationPoint>& points) {
  std::vector<ChartPoint> curve;
  std::vector<double> reach = {0};
  for (const ValidationPoint& point : points) {
    curve.push_back({static_cast<double>(point.moves), point.margin});
    reach.insert(reach.end(),
                 {point.margin - point.standard_error, point.margin + point.standard_error});
  }
  Chart chart(Axis({0, curve.back().x}), Axis(reach), kWideChart);
  chart.level(0, "the fair leaf");
  chart.line(curve, "s0");
  for (std::size_t i = 0; i < points.size(); ++i)
    chart.dot(curve[i], points[i].standard_error, "s0");
  chart.ring(curve[best_point(points)], "frozen");
  return chart.svg("The validation margin at each point", "training moves");
}

Html validation_section(const RunHistory& run) {
  if (run.points.empty()) return {};
  const std::size_t best = best_point(run.points);
  std::vector<std::vector<Html>> rows = {
      {"Point", "Moves", "Model", "Fair leaf", "Raw margin", "Deciding margin"}};
  for (std::size_t i = 0; i < run.points.size(); ++i) {
    const ValidationPoint& point = run.points[i];
    rows.push_back({std::to_string(i + 1) + (i == best ? tag("b class='good'", " frozen") : Html()),
                    with_commas(point.moves), with_commas(point.mean),
                    with_commas(point.reference_mean), signed_with_commas(point.raw_margin),
                    margin_text(point)});
  }
  return section("Validation",
                 "The paired margin over the fair leaf, ± one standard error. The frozen point was "
                 "chosen on these seeds, so its margin flatters it: screen it on fresh ones.",
                 margin_chart(run.points) +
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

Html curve_section(const RunHistory& run, std::string_view heading, std::string_view explanation,
                   std::string_view colour,
                   const std::function<std::optional<double>(const ChunkRecord&)>& figure) {
  std::vector<ChartPoint> points;
  for (const ChunkRecord& chunk : run.chunks) {
    if (const auto value = figure(chunk))
      points.push_back({static_cast<double>(chunk.moves), *value});
  }
  if (points.empty()) return {};
  points = thinned(points);
  std::vector<double> reach = {0};
  for (const ChartPoint& point : points) reach.push_back(point.y);
  Chart chart(Axis({0, points.back().x}), Axis(reach), kHalfChart);
  chart.line(points, colour);
  return section(heading, explanation, chart.svg(heading, "training moves"));
}

Html curves(const RunHistory& run) {
  using Record = const ChunkRecord&;
  return tag(
      "div class='pair'",
      curve_section(run, "Score in training", "The mean of each chunk's games, played one ply.",
                    "s0", [](Record chunk) { return chunk.mean_score; }) +
          curve_section(run, "Error", "The mean distance from value to target, in rises.", "s1",
                        [](Record chunk) { return chunk.mean_error; }) +
          curve_section(run, "Speed", "Moves a second, on all threads.", "s2",
                        [](Record chunk) { return chunk.moves_per_second; }) +
          curve_section(run, "Memory", "Resident, in MiB.", "s3",
                        [](Record chunk) { return chunk.memory_bytes / 0x1p20; }));
}

Html record_section(const RunHistory& run) {
  std::vector<Fact> facts = {{"Training seeds", tag("code", run.seeds)},
                             {"Validation", run.validation.empty() ? "none" : run.validation},
                             {"Threads", std::to_string(run.threads)}};
  if (!run.best_sha256.empty())
    facts.emplace_back("Frozen model, SHA-256", tag("code", run.best_sha256));
  if (!run.final_sha256.empty())
    facts.emplace_back("Final model, SHA-256", tag("code", run.final_sha256));
  return section("Record", {}, fact_list(facts));
}

}  // namespace

std::filesystem::path write_training_report(const std::filesystem::path& folder) {
  const RunHistory run = read_progress_log(folder / kProgressLogName);
  const std::string ending = run.stop_reason.empty()
                                 ? "The run is still going, or was killed."
                                 : "It stopped because " + run.stop_reason + ".";
  std::filesystem::path file = folder / "report.html";
  write_file(file,
             page("Training " + run.subject, ending,
                  headline(run) + validation_section(run) + curves(run) + record_section(run)));
  return file;
}

}  // namespace drop7
