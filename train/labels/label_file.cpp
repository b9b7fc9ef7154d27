#include "train/labels/label_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <utility>
#include <vector>

#include "base/runtime/host.h"
#include "drop7/error.h"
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
  std::string magic(kLabelsMagic.size(), 0);
  in.read_some(std::as_writable_bytes(std::span(magic)));
  if (magic != kLabelsMagic) throw UserError(in.name() + " is not a file of labels (.d7l)");
  if (const auto version = in.read<std::uint32_t>(); version != kLabelsVersion) {
    throw UserError(fmt::format("{} has label format version {}, and this program reads up to {}",
                                in.name(), version, kLabelsVersion));
  }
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
  const ssize_t bytes =
      ::pread(file_.descriptor(), labels.data(), labels.size_bytes(), static_cast<off_t>(offset));
  if (bytes < 0) throw_file_error("read", file_.name());
  if (std::cmp_less(bytes, labels.size_bytes()))
    throw UserError(file_.name() + " has been cut short since it was opened");
}

LabelWriter::LabelWriter(fs::path partial, const LabelSource& source, std::uint64_t most_games)
    : partial_(std::move(partial)),
      summary_{source},
      header_(header_of(to_json_line(source.to_node()))) {
  const std::uint64_t kept = take_up(most_games);
  file_.truncate(kept);
  if (kept == 0) return;
  header_.clear();
  InputFile in(partial_);
  copy_stream(in, digest_);
}

// Returns the bytes to keep. A game is known to be whole once a label of the next one follows it.
std::uint64_t LabelWriter::take_up(std::uint64_t most_games) {
  InputFile in(partial_);
  if (!in.starts_with(header_)) return 0;
  read_label_header(in);
  std::uint64_t seen = 0;
  bool is_sound = true;
  read_all_but_last(in, [&](std::span<const Label> labels) {
    for (const Label& label : labels) {
      const std::uint64_t game = label.seed - summary_.source.first_seed;
      is_sound = is_sound && label.position() && game - summary_.games <= 1 && game <= most_games;
      if (!is_sound) return;
      if (std::exchange(summary_.games, game) != game) summary_.labels = seen;
      ++seen;
    }
  });
  return summary_.games == 0 ? 0 : header_.size() + summary_.labels * sizeof(Label);
}

void LabelWriter::add_game(Bytes labels) {
  const std::string bytes = std::exchange(header_, {}).append(text_of(labels));
  file_.append(bytes);
  digest_.write_text(bytes);
  ++summary_.games;
  summary_.labels += labels.size() / sizeof(Label);
  if (since_sync_.seconds() < 10) return;
  file_.sync();
  since_sync_ = {};
}

void LabelWriter::finish(const fs::path& path) {
  digest_.write(summary_.games);
  const Trailer trailer{summary_.games, digest_.digest()};
  summary_.checksum = digest_.hex();
  file_.append(text_of(std::as_bytes(std::span(&trailer, 1))));
  file_.move_to(path);
}

}  // namespace drop7
