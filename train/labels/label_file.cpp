#include "train/labels/label_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "base/runtime/host.h"
#include "drop7/cells.h"
#include "drop7/error.h"
#include "drop7/random.h"
#include "drop7/seeds.h"
#include "search/record.h"

namespace drop7 {
namespace {

constexpr std::string_view kLabelsMagic = "D7LABELS";
constexpr std::uint32_t kLabelsVersion = 1;
constexpr std::size_t kLongestSource = 1 << 22;

// It has the size of a label, so a reader need only hold back the last.
struct Trailer {
  std::uint64_t games;
  Digest digest;  // of all that comes before it
};
static_assert(sizeof(Trailer) == sizeof(Label));

std::string header_of(const std::string& source) {
  StringSink out;
  out.write_text(kLabelsMagic);
  out.write(kLabelsVersion);
  out.write_string(source);
  return out.contents;
}

// Returns the source's text.
std::string read_label_header(ByteSource& in) {
  in.require_header(kLabelsMagic, kLabelsVersion, "label", ".d7l");
  return in.read_string(kLongestSource);
}

LabelSource parse_source(const std::string& text) {
  const Node node = parse_json(text);
  return {node.at("first_seed").parsed(parse_seed),
          static_cast<int>(node.at("move_cap").integer(1, INT32_MAX)),
          read_policy_node(node.at("labeller"))};
}

// Passes on all whole labels but the last, which it returns if no part of one follows.
std::optional<Label> read_all_but_last(ByteSource& in, const VisitLabels& visit) {
  std::vector<Label> labels(1 << 12);
  for (std::size_t held = 0;; held = 1) {
    if (stop_requested()) throw Interrupted("interrupted while reading " + in.name());
    const auto room = std::as_writable_bytes(std::span(labels).subspan(held));
    const std::size_t bytes = in.read_some(room);
    const std::size_t count = held + bytes / sizeof(Label);
    if (count == 0) return std::nullopt;
    visit(std::span(labels).first(count - 1));
    labels.front() = labels[count - 1];
    if (bytes < room.size())
      return bytes % sizeof(Label) == 0 ? std::optional(labels.front()) : std::nullopt;
  }
}

std::string entry_of(std::string_view labels) {
  return fmt::format("{} {}", labels.size(), sha256_of(bytes_of(labels)).substr(0, 16));
}

}  // namespace

Node LabelSource::to_node() const {
  return Node::table({{"first_seed", seed_text(first_seed)},
                      {"move_cap", move_cap},
                      {"labeller", policy_node(labeller)}});
}

LabelSummary read_labels(ByteSource& in, const VisitLabels& visit) {
  const std::string source = read_label_header(in);
  LabelSummary summary{reading(in.name(), [&] { return parse_source(source); })};
  Sha256 digest;
  digest.write_text(header_of(source));
  const std::optional<Label> last = read_all_but_last(in, [&](std::span<const Label> labels) {
    digest.write_bytes(std::as_bytes(labels));
    summary.labels += labels.size();
    visit(labels);
  });
  const auto trailer = std::bit_cast<Trailer>(last.value_or(Label{}));
  digest.write(trailer.games);
  if (digest.digest() != trailer.digest)
    throw UserError(in.name() + " is damaged or cut short: its checksum does not match");
  summary.games = reading(in.name(), [&] {
                    return make_seed_range(summary.source.first_seed, trailer.games);
                  }).count;
  summary.checksum = digest.hex();
  return summary;
}

LabelFile::LabelFile(const fs::path& path, const VisitLabels& visit) : file_(path) {
  if (!fs::is_regular_file(path))
    throw UserError(path.string() + " must be a plain file, since labels are read in no order");
  summary_ = read_labels(file_, visit);
}

void LabelFile::read(std::uint64_t first, std::span<Label> labels) const {
  const auto offset = file_.size() - (summary_.labels + 1 - first) * sizeof(Label);
  if (!file_.read_at(offset, std::as_writable_bytes(labels)))
    throw UserError(file_.name() + " has been cut short since it was opened");
}

LabelWriter::LabelWriter(const fs::path& partial, const LabelSource& source)
    : summary_{source}, file_(partial), earlier_(partial) {
  const std::string header = header_of(to_json_line(source.to_node()));
  file_.write_at(0, header);
  digest_.write_text(header);
  size_ = header.size();
}

void LabelWriter::count_game(std::string_view labels) {
  digest_.write_text(labels);
  size_ += labels.size();
  summary_.labels += labels.size() / sizeof(Label);
  ++summary_.games;
}

std::string LabelWriter::add_game(std::string_view labels) {
  file_.write_at(size_, labels);
  count_game(labels);
  return entry_of(labels);
}

bool LabelWriter::take_up_game(const std::string& entry) {
  std::string labels(std::stoull(entry), '\0');
  if (!earlier_.read_at(size_, std::as_writable_bytes(std::span(labels))) ||
      entry_of(labels) != entry)
    return false;
  count_game(labels);
  return true;
}

void LabelWriter::finish(const fs::path& path) {
  digest_.write(summary_.games);
  const Trailer trailer{summary_.games, digest_.digest()};
  summary_.checksum = digest_.hex();
  file_.truncate(size_);
  file_.append(text_of(std::as_bytes(std::span(&trailer, 1))));
  file_.move_to(path);
}

// A game is known to be whole once a label of the next one follows it.
void LabelWriter::enter_unchecked_games(const fs::path& partial, KeyedJournal& journal) {
  InputFile in(partial);
  if (!in.starts_with(kLabelsMagic)) return;
  std::uint32_t seed = parse_source(read_label_header(in)).first_seed;
  std::string game;
  bool is_sound = true;
  read_all_but_last(in, [&](std::span<const Label> labels) {
    for (const Label& label : labels) {
      is_sound = is_sound && label.position() && label.seed - seed <= 1;
      if (!is_sound) return;
      if (label.seed != seed) journal.add(seed_text(seed++), entry_of(std::exchange(game, {})));
      game += text_of(std::as_bytes(std::span(&label, 1)));
    }
  });
}

namespace {

// A code stands for this many points times its square, so that small luck is kept finely.
constexpr double kLuckStep = 16;
constexpr float kMostValue = 1e9;

}  // namespace

std::optional<Position> Label::position() const {
  const auto half = [&](int index) { return halves[index / 2] >> (index % 2 * 4) & 15; };
  Position position{
      .board = {}, .next_disc = 1, .moves_until_rise = static_cast<std::uint8_t>(half(kCells))};
  std::array<CellSet, 4>& planes = position.board.planes;
  for (int row = 0; row < kRows; ++row) {
    std::uint64_t contents = 0;  // a byte for each column
    for (int column = 0; column < kColumns; ++column)
      contents |= static_cast<std::uint64_t>(half(kColumns * row + column)) << (8 * column);
    for (int k = 0; k < 4; ++k) planes[k] |= (contents >> k & kFloorCells) << (kRows - 1 - row);
  }
  const CellSet occupied = position.board.occupied();
  const bool can_be = (planes[3] & (planes[1] | planes[2])) == 0 &&
                      ((occupied + kFloorCells) & occupied) == 0 &&
                      position.moves_until_rise >= 1 &&
                      position.moves_until_rise <= kMovesPerRise && std::abs(value) <= kMostValue;
  return can_be ? std::optional(position) : std::nullopt;
}

float Label::luck(int disc) const {
  const std::int8_t code = codes[disc - 1];
  return static_cast<float>(kLuckStep * code * std::abs(code));
}

Label make_label(const ExpandedBoard& board, std::uint32_t seed) {
  std::array<std::uint8_t, kCells + 1> numbers;
  write_cells(board.position.board, numbers.data());
  numbers.back() = board.position.moves_until_rise;
  const double mean = std::accumulate(board.values.begin(), board.values.end(), 0.0) / kDiscs;
  Label label{{}, {}, static_cast<float>(mean), seed};
  for (std::size_t i = 0; i < label.halves.size(); ++i)
    label.halves[i] = numbers[2 * i] | numbers[2 * i + 1] << 4;
  std::ranges::transform(board.values, label.codes.begin(), [&](double value) {
    const double size = std::min(std::round(std::sqrt(std::abs(value - mean) / kLuckStep)), 127.0);
    return static_cast<std::int8_t>(std::copysign(size, value - mean));
  });
  return label;
}

Position position_of(const Label& label) {
  if (const std::optional<Position> position = label.position()) return *position;
  throw UserError("a label of the seed " + seed_text(label.seed) +
                  " holds a board or a value that cannot be");
}

bool is_held_out(std::uint32_t seed) { return mix(seed ^ 0x4c41424c) % 32 == 0; }

}  // namespace drop7
