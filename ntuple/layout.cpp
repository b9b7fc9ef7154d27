#include "ntuple/layout.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "base/text/document.h"
#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kUsualTop = 1'000'000;

// The parts that are not families. They hold for the whole layout.
struct LayoutSettings {
  // False if the part is none of them.
  bool take(const std::string& part) {
    const std::string key = part.substr(0, part.find('='));
    const std::string value = part.substr(std::min(key.size() + 1, part.size()));
    if (key == "phase") {
      if (value != "none" && value != "cols" && value != "all")
        throw UserError("a phase is none, cols or all; one family takes +phase");
      phase = value;
    } else if (key == "fill") {
      fill = FillBuckets(value);
    } else if (key == "output") {
      top_points = parse_top(value);
    } else if (part == "mirror") {
      mirror = true;
    } else {
      return false;
    }
    const std::string& earlier = typed.emplace(key, part).first->second;
    if (earlier != part) throw UserError("the layout already has " + earlier);
    return true;
  }

  static std::uint32_t parse_top(const std::string& output) {
    if (output == "sum") return 0;
    if (output == "sigmoid") return kUsualTop;
    const auto top = output.starts_with("sigmoid:")
                         ? parse_unsigned(output.substr(output.find(':') + 1))
                         : std::nullopt;
    if (!top || *top < kUsualTop / 10 || *top > 100 * kUsualTop)
      throw UserError(
          "an output is sum, sigmoid, or sigmoid:TOP with a top from 1e5 to 1e8 points");
    return static_cast<std::uint32_t>(*top);
  }

  // As in the published layouts, the two largest windows take no phases from these.
  TableFamily usual_for(const std::string& name) const {
    TableFamily usual;
    usual.phased = phase == "all" ? !is_large(name) : phase == name;
    usual.fill = fill;
    usual.mirror = mirror;
    return usual;
  }

  static bool is_large(const std::string& name) { return name == "win24" || name == "win42"; }

  std::string phase = "none";
  FillBuckets fill;
  bool mirror = false;
  std::uint32_t top_points = 0;
  std::map<std::string, std::string> typed;
};

std::vector<std::string> parts_of(std::string_view text) {
  static const std::map<std::string, std::string_view> kNamedLayouts = {{"base", kBaseLayout},
                                                                        {"wide", kWideLayout},
                                                                        {"small", kSmallLayout},
                                                                        {"large", kLargeLayout}};
  if (text.size() > kLongestLayout)
    throw UserError(fmt::format("a layout is at most {} bytes long", kLongestLayout));
  std::vector<std::string> parts;
  for (const std::string& part : split(to_lower(text), ", \t\r\n")) {
    const auto named = kNamedLayouts.find(part);
    for (std::string& piece :
         named != kNamedLayouts.end() ? parts_of(named->second) : std::vector{part})
      parts.push_back(std::move(piece));
  }
  return parts;
}

TableFamily family_of(const std::string& part, const LayoutSettings& settings) {
  const std::string name = TableFamily(part, {}).name();
  TableFamily family(part, settings.usual_for(name));
  if (LayoutSettings::is_large(name) && family.fill.count() > 1 && family.fill == settings.fill) {
    throw UserError(
        fmt::format("the layout's fill buckets do not combine with {0}: give them to each family, "
                    "as in {0}+{1}",
                    name, family.fill.text()));
  }
  const double entries =
      std::pow(10, family.digits()) * (family.phased ? kMovesPerRise : 1) * family.fill.count();
  if (entries > kMostTableEntries) {
    throw UserError(fmt::format(
        "it is too large: with {} digits, each of its tables would have {:.3g} entries, and the "
        "limit is {:.3g}",
        family.digits(), entries, double{kMostTableEntries}));
  }
  return family;
}

// Families with the same tuples stay side by side whatever their conditions, so that tables which
// grow keep the order of their sum.
auto order_of(const TableFamily& family) {
  return std::tuple(published_index(family), family.tuples_text(), family.text());
}

class ProgramWriter {
 public:
  explicit ProgramWriter(PatternProgram& program) : program_(program) {}

  // A tuple is its first column below the rest, and a column its first digit below the rest.
  std::uint16_t register_of(const Tuple& tuple, bool risen) {
    program_.needs[risen].board = true;
    if (tuple.size() <= 1) return tuple.empty() ? PatternProgram::kZero : fact(tuple[0], risen);
    if (const auto known = registers_.find({tuple, risen}); known != registers_.end())
      return known->second;
    auto rest = std::ranges::find_if(
        tuple, [&](const Digit& digit) { return digit.column != tuple[0].column; });
    if (rest == tuple.end()) rest = tuple.begin() + 1;
    const PatternProgram::Step step{register_of({rest, tuple.end()}, risen),
                                    register_of({tuple.begin(), rest}, risen),
                                    power_of_ten(static_cast<int>(rest - tuple.begin()))};
    program_.steps.push_back(step);
    return registers_[{tuple, risen}] = PatternProgram::kFirstStep + program_.steps.size() - 1;
  }

 private:
  std::uint16_t fact(const Digit& digit, bool risen) {
    PatternProgram::Needs& needs = program_.needs[risen];
    needs.drop_probes = needs.drop_probes || digit.kind == Digit::kDropProbe;
    needs.pop_probes = needs.pop_probes || digit.kind == Digit::kPopProbe;
    const int first = digit.kind == Digit::kCell        ? 7 * digit.column + digit.level
                      : digit.kind == Digit::kHeight    ? PatternProgram::kHeights
                      : digit.kind == Digit::kDropProbe ? PatternProgram::kDropProbes
                                                        : PatternProgram::kPopProbes;
    return (risen ? PatternProgram::kFacts : 0) + first + digit.column;
  }

  PatternProgram& program_;
  std::map<std::pair<Tuple, bool>, std::uint16_t> registers_;
};

}  // namespace

int published_index(const TableFamily& family) {
  return static_cast<int>(
      std::ranges::find(kPublishedFamilies, family.name(), &PublishedFamily::name) -
      kPublishedFamilies.begin());
}

Layout::Layout(std::string_view text) {
  const auto in_part = [](const std::string& part, const auto& work) {
    return reading("the layout's part " + in_quotes(part), work);
  };
  LayoutSettings settings;
  std::vector<std::string> parts = parts_of(text);
  std::erase_if(parts, [&](const std::string& part) {
    return in_part(part, [&] { return settings.take(part); });
  });
  std::map<decltype(order_of({})), TableFamily> in_order;
  for (const std::string& part : parts) {
    const TableFamily family = in_part(part, [&] { return family_of(part, settings); });
    in_order.emplace(order_of(family), family);
  }
  if (in_order.empty())
    throw UserError("the layout " + in_quotes(text) + " names no family, such as rows or win23");

  top_points_ = settings.top_points;
  is_published_ =
      !settings.mirror && !has_sigmoid() && settings.fill.text().find(':') == std::string::npos;
  parts.clear();
  for (const auto& [order, family] : in_order) {
    families_.push_back(family);
    parts.push_back(family.text(settings.usual_for(family.name())));
    is_published_ = is_published_ && parts.back() == family.name() &&
                    published_index(family) < std::ssize(kPublishedFamilies);
  }
  parts.push_back("phase=" + settings.phase);
  if (settings.fill.count() > 1) parts.push_back(settings.fill.text());
  if (settings.mirror) parts.emplace_back("mirror");
  if (has_sigmoid()) parts.push_back(output_text());
  text_ = join(parts, ",");
  parts_of(text_);  // so that it can be read back
  add_tables();
}

void Layout::add_tables() {
  ProgramWriter writer(program_);
  for (int index = 0; index < std::ssize(families_); ++index) {
    const TableFamily& family = families_[index];
    const std::uint32_t patterns = power_of_ten(family.digits());
    const std::uint32_t phases = family.phased ? kMovesPerRise : 1;
    const std::uint32_t size = patterns * phases * family.fill.count();
    for (const Tuple& tuple : family.tuples()) {
      const auto table = static_cast<std::uint16_t>(tables_.size());
      const bool is_folded = family.mirror && same_digits(tuple, mirrored(tuple));
      tables_.push_back(
          {index, tuple, is_folded, patterns, phases, size, tables_.empty() ? 0 : entries()});
      const std::uint16_t pattern = writer.register_of(tuple, family.risen);
      const std::uint16_t image =
          family.mirror ? writer.register_of(mirrored(tuple), family.risen) : pattern;
      reads_.push_back({table, pattern, is_folded ? image : pattern});
      if (family.mirror && !is_folded) reads_.push_back({table, image, image});
    }
    read_ends_.push_back(read_count());
  }
  if (read_count() > kMostReads) {
    throw UserError(fmt::format(
        "the layout is too large: a board would read {} of its {} entries, and the limit is {}",
        read_count(), with_commas(entries()), kMostReads));
  }
}

Layout Layout::with_families(const std::vector<TableFamily>& families) const {
  std::string text = output_text();
  for (const TableFamily& family : families) text += ',' + family.text();
  return Layout(text);
}

std::string Layout::output_text() const {
  if (!has_sigmoid()) return "output=sum";
  return top_points_ == kUsualTop ? "output=sigmoid"
                                  : fmt::format("output=sigmoid:{}", top_points_);
}

// By bisection, since the library's logarithm may differ between processors.
float Layout::sum_of_value(float value) const {
  if (!has_sigmoid()) return value;
  float high = 4.0F * static_cast<float>(top_points_) / kRisePoints;
  float low = -high;
  for (int step = 0; step < 40; ++step) {
    const float middle = (low + high) / 2;
    (value_of_sum(middle) < value ? low : high) = middle;
  }
  return high;
}

Layout read_layout(ByteSource& source) {
  const std::string text = source.read_string(kLongestLayout);
  return reading(source.name() + " is damaged", [&] { return Layout(text); });
}

}  // namespace drop7
