#pragma once

// Charts as inline SVG, which fill any width while their text keeps its size. A `colour` is a class
// of the page's style, like "good" or series_colour(2).

#include <span>
#include <string>
#include <string_view>
#include <vector>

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
  explicit Axis(const std::vector<double>& values);

  // From 0 at the low end to 1 at the high end.
  double share(double value) const { return (value - least_) / (most_ - least_); }
  std::vector<double> ticks() const;

 private:
  double least_ = 0;
  double most_ = 1;
  double step_ = 1;
};

struct ChartPoint {
  double x = 0;
  double y = 0;
};

class Chart {
 public:
  Chart(const Axis& x, const Axis& y);

  void line(std::span<const ChartPoint> points, std::string_view colour);
  // A dot, with a bar that reaches `error` above and below it.
  void dot(const ChartPoint& point, double error, std::string_view colour);
  void ring(const ChartPoint& point, std::string_view label);
  void level(double y, std::string_view label);

  Html svg(std::string_view description, std::string_view x_label) const;

 private:
  double across(double x) const;
  double down(double y) const;

  Axis x_;
  Axis y_;
  std::string marks_;
};

// Small charts for the cells of a table's column, on one scale.
class Strip {
 public:
  explicit Strip(const Axis& axis) : axis_(axis) {}

  Html scale() const;  // for the heading
  // Both also draw a dashed line at `mark`.
  Html interval(double lower, double middle, double upper, double mark,
                std::string_view colour) const;
  Html bar(double value, double mark, std::string_view colour) const;
  // With a dashed line at the mean.
  Html histogram(std::span<const double> values, std::string_view colour) const;

 private:
  double across(double value) const;
  std::string labels(double y) const;
  Html cell(const std::string& marks, double height, double mark, std::string_view colour) const;

  Axis axis_;
};

}  // namespace drop7
