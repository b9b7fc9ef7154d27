// Charts as inline SVG, which fill any width while their text keeps its size. Every chart of every
// page is drawn here. A `colour` is a class of the page's style, like "good" or series_colour(2).
#pragma once

#include <span>

#include "base/pages/page.h"

namespace drop7 {

std::string series_colour(std::size_t index);
// A patch of that colour, then the name.
Html keyed(std::size_t series, std::string_view name);

// Like 250k, 1.5M or 0.25.
std::string short_number(double number);

// Spans the given values, rounded outward to whole ticks.
class Axis {
 public:
  explicit Axis(const std::vector<double>& values, double most_steps = 6);

  // From 0 at the low end to 100 at the high end.
  double percent(double value) const { return 100 * (value - least_) / (most_ - least_); }
  std::vector<double> ticks() const;

 private:
  double least_ = 0;
  double most_ = 1;
  double step_ = 1;
};

struct ChartPoint {
  double x = 0;
  double y = 0;
  double error = 0;    // if above 0, a bar reaches so far above and below the point
  std::string mark{};  // if there is one, the point is ringed, and says this when pointed at
};

struct Curve {
  std::string name;  // for the legend, which a single curve does not get
  std::vector<ChartPoint> points{};
};

// The points that a chart draws: neighbours are averaged if there are over 400.
std::vector<ChartPoint> thinned(const std::vector<ChartPoint>& points);

// Both axes take in 0. The caption says what is drawn, like "Score, by moves". Nothing if there is
// no point to draw. For a script, the figure's data-right is the x of its right edge, and each ring
// has its data-x.
Html chart(std::string_view caption, const std::vector<Curve>& curves, int height = 260);

// The curve of the mean of the first 1, 2, 3 and so on of the values.
Curve running_mean(std::string name, std::span<const double> values);

// Small charts for the cells of a table's column, on one scale that spans `values`.
class Strip {
 public:
  explicit Strip(const std::vector<double>& values) : axis_(values, 4) {}

  Html scale() const;  // for the heading
  // Each has a dashed line: at 0, at `mark` and at the mean.
  Html interval(double lower, double middle, double upper, std::string_view colour) const;
  Html bar(double value, double mark, std::string_view colour) const;
  Html histogram(std::span<const double> values, std::string_view colour) const;

 private:
  Html cell(const std::string& marks, double height, double mark, std::string_view colour) const;

  Axis axis_;
};

}  // namespace drop7
