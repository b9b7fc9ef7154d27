#include "base/pages/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace drop7 {
namespace {

constexpr std::size_t kSeriesColours = 8;
constexpr double kMostTicks = 6;

// Across, places are in per cent of the width; downward, in pixels.
constexpr double kTopMargin = 14;
constexpr double kPlotBottom = 236;
constexpr double kChartHeight = 276;

std::string segment(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format("<line class='{}' x1='{:.2f}%' y1='{:.1f}' x2='{:.2f}%' y2='{:.1f}'/>", style,
                     x1, y1, x2, y2);
}

std::string label_at(double x, double y, std::string_view anchor, std::string_view text,
                     double nudge = 0) {
  return fmt::format("<text x='{:.2f}%' dx='{}' y='{:.1f}' text-anchor='{}'>{}</text>", x, nudge, y,
                     anchor, Html(text).markup());
}

std::string disc_at(double x, double y, double radius, std::string_view style = {}) {
  return fmt::format("<circle class='{}' cx='{:.2f}%' cy='{:.1f}' r='{}'/>", style, x, y, radius);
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

Axis::Axis(const std::vector<double>& values) {
  if (values.empty()) return;
  const auto [least, most] = std::ranges::minmax(values);
  const double span = most > least ? most - least : std::max(std::abs(most), 1.0);
  const double power = std::pow(10, std::floor(std::log10(span / kMostTicks)));
  for (const double factor : {1, 2, 5, 10}) {
    step_ = factor * power;
    if (span / step_ <= kMostTicks) break;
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

Chart::Chart(const Axis& x, const Axis& y) : x_(x), y_(y) {
  for (const double tick : y_.ticks()) {
    marks_ += segment("grid", 0, down(tick), 100, down(tick));
    marks_ += label_at(0, down(tick) + 4, "end", short_number(tick), -8);
  }
  for (const double tick : x_.ticks()) {
    marks_ += label_at(across(tick), kPlotBottom + 18, "middle", short_number(tick));
  }
}

double Chart::across(double x) const { return 100 * x_.share(x); }
double Chart::down(double y) const { return std::lerp(kPlotBottom, kTopMargin, y_.share(y)); }

void Chart::line(std::span<const ChartPoint> points, std::string_view colour) {
  if (points.size() == 1) return dot(points.front(), 0, colour);
  marks_ += fmt::format(
      "<svg viewBox='0 0 100 {}' preserveAspectRatio='none'><polyline class='line {}' points='",
      kChartHeight, colour);
  for (const ChartPoint& point : points) {
    marks_ += fmt::format("{:.2f},{:.1f} ", across(point.x), down(point.y));
  }
  marks_ += "'/></svg>";
}

void Chart::dot(const ChartPoint& point, double error, std::string_view colour) {
  const double x = across(point.x);
  marks_ +=
      segment(fmt::format("line {}", colour), x, down(point.y - error), x, down(point.y + error));
  marks_ += disc_at(x, down(point.y), 4, colour);
}

void Chart::ring(const ChartPoint& point, std::string_view label) {
  const bool on_the_left = x_.share(point.x) > 0.5;
  marks_ += disc_at(across(point.x), down(point.y), 9, "line good");
  marks_ += label_at(across(point.x), down(point.y) - 10, on_the_left ? "end" : "start", label,
                     on_the_left ? -12 : 12);
}

void Chart::level(double y, std::string_view label) {
  marks_ += segment("mark", 0, down(y), 100, down(y));
  marks_ += label_at(0, down(y) - 5, "start", label, 4);
}

Html Chart::svg(std::string_view description, std::string_view x_label) const {
  return tag(fmt::format("svg class='chart' role='img' aria-label='{}' height='{}'",
                         Html(description).markup(), kChartHeight),
             Html::raw(marks_ + label_at(50, kChartHeight - 3, "middle", x_label)));
}

double Strip::across(double value) const { return 100 * axis_.share(value); }

std::string Strip::labels(double y) const {
  std::string all;
  for (const double tick : axis_.ticks())
    all += label_at(across(tick), y, "middle", short_number(tick));
  return all;
}

Html Strip::scale() const { return tag("svg class='strip' height='16'", Html::raw(labels(13))); }

Html Strip::cell(const std::string& marks, double height, double mark,
                 std::string_view colour) const {
  std::string grid;
  for (const double tick : axis_.ticks())
    grid += segment("grid", across(tick), 0, across(tick), height);
  // The labels are for a phone, which shows no heading.
  return tag(fmt::format("svg class='strip {}' height='{}' aria-hidden='true'", colour, height),
             Html::raw(grid + marks + segment("mark", across(mark), -4, across(mark), height + 4)) +
                 tag("g class='ticks'", Html::raw(labels(height + 16))));
}

Html Strip::interval(double lower, double middle, double upper, double mark,
                     std::string_view colour) const {
  return cell(segment("line", across(lower), 18, across(upper), 18) +
                  segment("line", across(lower), 12, across(lower), 24) +
                  segment("line", across(upper), 12, across(upper), 24) +
                  disc_at(across(middle), 18, 5),
              36, mark, colour);
}

Html Strip::bar(double value, double mark, std::string_view colour) const {
  return cell(box(across(0), 5, across(value) - across(0), 12), 22, mark, colour);
}

Html Strip::histogram(std::span<const double> values, std::string_view colour) const {
  constexpr double kHeight = 44;
  const int bins = std::clamp(static_cast<int>(3 * std::sqrt(values.size())), 24, 60);
  std::vector<double> counts(bins);
  for (const double value : values) {
    ++counts[std::clamp(static_cast<int>(axis_.share(value) * bins), 0, bins - 1)];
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
