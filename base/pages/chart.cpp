#include "base/pages/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace drop7 {
namespace {

constexpr std::size_t kSeriesColours = 8;

// Across, places are in per cent of the width; downward, in pixels.
std::string segment(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format("<line class='{}' x1='{:.2f}%' y1='{:.1f}' x2='{:.2f}%' y2='{:.1f}'/>", style,
                     x1, y1, x2, y2);
}

std::string label_at(double x, double y, std::string_view anchor, std::string_view text,
                     double nudge = 0) {
  return fmt::format("<text x='{:.2f}%' dx='{}' y='{:.1f}' text-anchor='{}'>{}</text>", x, nudge, y,
                     anchor, Html(text).markup());
}

std::string tick_labels(const Axis& axis, double y) {
  std::string all;
  for (const double tick : axis.ticks())
    all += label_at(axis.percent(tick), y, "middle", short_number(tick));
  return all;
}

std::string disc_at(double x, double y, std::string_view colour = {}) {
  return fmt::format("<circle class='{}' cx='{:.2f}%' cy='{:.1f}' r='4.5'/>", colour, x, y);
}

// Each series has its own dashes too, for those who cannot tell the colours apart.
std::string polyline(std::size_t series, const std::string& points) {
  constexpr std::array kDashes = {"", "7 4", "2 3", "9 3 2 3"};
  return fmt::format("<polyline class='line {}' stroke-dasharray='{}' points='{}'/>",
                     series_colour(series), kDashes[series % kDashes.size()], points);
}

std::string box(double x, double y, double width, double height) {
  return fmt::format("<rect x='{:.2f}%' y='{:.1f}' width='{:.2f}%' height='{:.1f}' opacity='.8'/>",
                     x, y, width, height);
}

}  // namespace

std::string series_colour(std::size_t index) { return fmt::format("s{}", index % kSeriesColours); }

Html keyed(std::size_t series, std::string_view name) {
  return tag("span", tag(fmt::format("span class='key {}'", series_colour(series))) + name);
}

std::string short_number(double number) {
  for (const auto& [size, suffix] : {std::pair(1e9, "B"), {1e6, "M"}, {1e3, "k"}}) {
    if (std::abs(number) >= size) return fmt::format("{:.4g}{}", number / size, suffix);
  }
  return fmt::format("{:.4g}", number + 0.0);  // the sum turns -0 into 0
}

std::vector<ChartPoint> thinned(const std::vector<ChartPoint>& points) {
  constexpr std::size_t kMostPoints = 400;
  const std::size_t group = (points.size() + kMostPoints - 1) / kMostPoints;
  std::vector<ChartPoint> kept;
  for (std::size_t first = 0; first < points.size(); first += group) {
    const std::size_t end = std::min(first + group, points.size());
    double sum = 0;
    for (std::size_t i = first; i < end; ++i) sum += points[i].y;
    kept.push_back({points[end - 1].x, sum / static_cast<double>(end - first)});
  }
  return kept;
}

Axis::Axis(const std::vector<double>& values, double most_steps) {
  if (values.empty()) return;
  const auto [least, most] = std::ranges::minmax(values);
  const double span = most > least ? most - least : std::max(std::abs(most), 1.0);
  const double power = std::pow(10, std::floor(std::log10(span / most_steps)));
  for (const double factor : {1, 2, 5, 10}) {
    step_ = factor * power;
    if (span / step_ <= most_steps) break;
  }
  least_ = step_ * std::floor(least / step_);
  // A run that passes a round number by a few moves gets no extra tick.
  most_ = std::max(step_ * std::ceil(most / step_ - 0.02), least_ + step_);
}

std::vector<double> Axis::ticks() const {
  std::vector<double> ticks(std::lround((most_ - least_) / step_) + 1);
  for (std::size_t i = 0; i < ticks.size(); ++i)
    ticks[i] = step_ * (std::round(least_ / step_) + i);
  return ticks;
}

Html chart(std::string_view caption, const std::vector<Curve>& curves, int height) {
  std::vector<double> across = {0};
  std::vector<double> reach = {0};
  for (const Curve& curve : curves) {
    for (const ChartPoint& point : curve.points) {
      across.push_back(point.x);
      reach.insert(reach.end(), {point.y - point.error, point.y + point.error});
    }
  }
  if (across.size() == 1) return {};
  const Axis x(across);
  const Axis y(reach);
  const auto down = [&](double value) {
    return std::lerp(height - 22, 10, y.percent(value) / 100);
  };

  std::string marks = tick_labels(x, height - 4);
  for (const double tick : y.ticks()) {
    marks += segment(tick == 0 ? "mark" : "grid", 0, down(tick), 100, down(tick)) +
             label_at(0, down(tick) + 4, "end", short_number(tick), -8);
  }
  Html legend = tag("b", caption);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    std::string line;
    for (const ChartPoint& point : thinned(curves[i].points))
      line += fmt::format("{:.2f},{:.1f} ", x.percent(point.x), down(point.y));
    marks += fmt::format("<svg viewBox='0 0 100 {}' preserveAspectRatio='none'>{}</svg>", height,
                         polyline(i, line));
    for (const auto& [at, value, error, mark] : curves[i].points) {
      const double left = x.percent(at);
      if (error > 0 || curves[i].points.size() == 1)
        marks += segment("line " + series_colour(i), left, down(value - error), left,
                         down(value + error)) +
                 disc_at(left, down(value), series_colour(i));
      if (mark.empty()) continue;
      marks += fmt::format(
          "<circle class='ring' data-x='{}' cx='{:.2f}%' cy='{:.1f}' "
          "r='7'><title>{}</title></circle>",
          at, left, down(value), Html(mark).markup());
    }
    const Html key = tag("svg width='22' height='10'", Html::raw(polyline(i, "0,5 22,5")));
    if (curves.size() > 1) legend += tag("span", key + curves[i].name);
  }
  return tag(fmt::format("figure class='graph' data-right='{}'", x.ticks().back()),
             tag("figcaption", legend) +
                 tag(fmt::format("svg class='chart' role='img' aria-label='{}' height='{}'",
                                 Html(caption).markup(), height),
                     Html::raw(marks)));
}

Curve running_mean(std::string name, std::span<const double> values) {
  Curve curve{std::move(name)};
  double sum = 0;
  for (const double value : values) {
    const auto count = static_cast<double>(curve.points.size() + 1);
    curve.points.push_back({count, (sum += value) / count});
  }
  return curve;
}

Html Strip::scale() const {
  return tag("svg class='strip' height='16'", Html::raw(tick_labels(axis_, 13)));
}

Html Strip::cell(const std::string& marks, double height, double mark,
                 std::string_view colour) const {
  std::string grid;
  for (const double tick : axis_.ticks())
    grid += segment("grid", axis_.percent(tick), 0, axis_.percent(tick), height);
  const std::string dashes =
      segment("mark", axis_.percent(mark), -4, axis_.percent(mark), height + 4);
  // The labels are for a phone, which shows no heading.
  return tag(fmt::format("svg class='strip {}' height='{}' aria-hidden='true'", colour, height),
             Html::raw(grid + marks + dashes) +
                 tag("g class='ticks'", Html::raw(tick_labels(axis_, height + 16))));
}

Html Strip::interval(double lower, double middle, double upper, std::string_view colour) const {
  const double left = axis_.percent(lower);
  const double right = axis_.percent(upper);
  return cell(segment("line", left, 18, right, 18) + segment("line", left, 12, left, 24) +
                  segment("line", right, 12, right, 24) + disc_at(axis_.percent(middle), 18),
              36, 0, colour);
}

Html Strip::bar(double value, double mark, std::string_view colour) const {
  return cell(box(axis_.percent(0), 5, axis_.percent(value) - axis_.percent(0), 12), 22, mark,
              colour);
}

Html Strip::histogram(std::span<const double> values, std::string_view colour) const {
  constexpr double kHeight = 44;
  const int bins = std::clamp(static_cast<int>(3 * std::sqrt(values.size())), 24, 60);
  std::vector<double> counts(bins);
  for (const double value : values) {
    ++counts[std::clamp(static_cast<int>(axis_.percent(value) / 100 * bins), 0, bins - 1)];
  }
  const double tallest = std::max(std::ranges::max(counts), 1.0);
  const double bin_width = 100.0 / bins;
  std::string bars;
  for (int bin = 0; bin < bins; ++bin) {
    if (counts[bin] == 0) continue;
    const double height = std::max(kHeight * counts[bin] / tallest, 1.0);
    bars += box(bin * bin_width, kHeight - height, 0.9 * bin_width, height);
  }
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return cell(bars, kHeight, sum / std::max(static_cast<double>(values.size()), 1.0), colour);
}

}  // namespace drop7
