#include "nnue/network_file.h"

#include <algorithm>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/document.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr std::string_view kMagic = "D7NETWRK";
constexpr std::uint32_t kVersion = 1;
// The kind that a file names for a value network with the error output.
constexpr std::uint32_t kValueWithError = 4;
// And for one that needs more said of it: its limit on hidden weights, and its features by name.
constexpr std::uint32_t kDescribedValue = 5;
constexpr std::size_t kMostGroups = 64;
constexpr std::size_t kLongestGroupName = 64;

constexpr std::array<std::int32_t, 3> kScales = {kActivationScale, kHiddenScale,
                                                 kOutputWeightScale};
constexpr std::size_t kLongestRecipe = 1 << 20;
constexpr std::uint32_t kMostSeedRanges = 1 << 16;

void write_weights(ByteSink& out, const Network& network) {
  // Most features cannot occur, so only rows with a weight in them are stored.
  for (int feature = 1; feature < network.features(); ++feature) {
    const auto row = network.row(feature);
    const bool used = std::ranges::any_of(row, [](int weight) { return weight != 0; });
    out.write<std::uint8_t>(used ? 1 : 0);
    if (used) out.write_bytes(std::as_bytes(row));
  }
  for (const HeadPart& part : const_cast<Network&>(network).head_parts()) {
    std::visit([&](auto weights) { out.write_bytes(std::as_bytes(weights)); }, part.weights);
  }
}

template <class Weights>
void read_within(ByteSource& in, Weights&& weights, int most) {
  in.read_exactly(std::as_writable_bytes(std::span(weights)));
  if (std::ranges::any_of(weights, [&](int weight) { return weight > most || weight < -most; })) {
    throw UserError(in.name() + " holds a weight past its limit");
  }
}

void read_weights(ByteSource& in, Network& network) {
  for (int feature = 1; feature < network.features(); ++feature) {
    if (in.read<std::uint8_t>() != 0) read_within(in, network.row(feature), kMostRowWeight);
  }
  for (const HeadPart& part : network.head_parts()) {
    std::visit([&](auto weights) { read_within(in, weights, part.most); }, part.weights);
  }
}

// Checks the frame of the file, and returns what lies between its version and its digest.
Bytes checked_contents(Bytes bytes, const std::string& name) {
  MemorySource in(bytes, name);
  in.require_header(kMagic, kVersion, "network", ".d7n");
  constexpr std::size_t kDigestSize = std::tuple_size_v<Digest>;
  if (in.rest().size() < kDigestSize ||
      sha256_of(bytes.first(bytes.size() - kDigestSize)) != to_hex(bytes.last(kDigestSize))) {
    throw UserError(name + " is damaged or cut short: its checksum does not match");
  }
  return in.rest().first(in.rest().size() - kDigestSize);
}

void write_design(ByteSink& out, const Network& network) {
  const NetworkShape& shape = network.shape();
  const bool is_described = network.groups().size() > 1 || shape.hidden_limit != 0;
  out.write(is_described           ? kDescribedValue
            : shape.predicts_error ? kValueWithError
                                   : static_cast<std::uint32_t>(network.kind()));
  out.write<std::int32_t>(shape.width);
  out.write<std::int32_t>(shape.pairs);
  for (const std::int32_t scale : kScales) out.write(scale);
  if (!is_described) return;
  out.write<std::uint32_t>(shape.predicts_error ? 1 : 0);
  out.write<std::int32_t>(shape.hidden_limit);
  out.write(static_cast<std::uint32_t>(network.groups().size()));
  for (const FeatureGroup& group : network.groups()) {
    out.write_string(group.name);
    out.write<std::int32_t>(group.rows);
  }
}

// Returns a network of that design, whose weights are 0.
Network& read_design(ByteSource& in, NetworkKind wanted, const MakeNetwork& make) {
  const auto named = in.read<std::uint32_t>();
  const auto kind = named == kValueWithError || named == kDescribedValue
                        ? NetworkKind::kValue
                        : static_cast<NetworkKind>(named);
  bool known = kind == NetworkKind::kValue || kind == NetworkKind::kSurvival;
  NetworkShape shape{.predicts_error = named == kValueWithError};
  shape.width = in.read<std::int32_t>();
  shape.pairs = in.read<std::int32_t>();
  for (const std::int32_t scale : kScales) known &= in.read<std::int32_t>() == scale;
  if (!known) throw UserError(in.name() + " holds a kind of network that this program cannot read");
  if (kind != wanted) {
    throw UserError(in.name() + (wanted == NetworkKind::kValue
                                     ? " is a survival network, not a value network"
                                     : " is a value network, not a survival network"));
  }
  if (named != kDescribedValue) return *reading(in.name(), [&] { return &make(shape, {}); });

  shape.predicts_error = in.read<std::uint32_t>() != 0;
  shape.hidden_limit = in.read<std::int32_t>();
  std::vector<FeatureGroup> groups(std::min<std::size_t>(in.read<std::uint32_t>(), kMostGroups));
  std::vector<std::string> inputs;
  for (FeatureGroup& group : groups) {
    group = {in.read_string(kLongestGroupName), in.read<std::int32_t>()};
    if (group.name != kBasicFeatures) inputs.push_back(group.name);
  }
  Network& network = *reading(in.name(), [&] { return &make(shape, inputs); });
  if (network.groups() != groups)
    throw UserError(in.name() + " has features of other sizes than this program's");
  return network;
}

}  // namespace

void write_history(ByteSink& out, const NetworkHistory& history) {
  out.write(history.moves);
  out.write(static_cast<std::uint32_t>(history.seeds_read.size()));
  for (const SeedRange& seeds : history.seeds_read) {
    out.write(seeds.start);
    out.write(seeds.count);
  }
  out.write_string(history.recipe);
}

NetworkHistory read_history(ByteSource& in) {
  NetworkHistory history;
  history.moves = in.read<std::uint64_t>();
  const auto ranges = in.read<std::uint32_t>();
  if (ranges > kMostSeedRanges) throw UserError(in.name() + " claims too many seed ranges");
  for (std::uint32_t i = 0; i < ranges; ++i) {
    const auto start = in.read<std::uint32_t>();
    history.seeds_read.push_back(make_seed_range(start, in.read<std::uint64_t>()));
  }
  history.recipe = in.read_string(kLongestRecipe);
  return history;
}

bool is_network_file(const fs::path& path, NetworkKind kind) {
  StringSink survival;
  survival.write_text(kMagic);
  survival.write(kVersion);
  survival.write(static_cast<std::uint32_t>(NetworkKind::kSurvival));
  const std::string start = first_bytes(path, survival.contents.size());
  // One that is neither is left for the value network's reader to refuse.
  return start.starts_with(kMagic) &&
         (start == survival.contents) == (kind == NetworkKind::kSurvival);
}

NetworkRecord parse_network_into(Bytes bytes, const std::string& name, NetworkKind kind,
                                 const MakeNetwork& make) {
  auto in = std::make_unique<MemorySource>(checked_contents(bytes, name), name);
  Network& network = read_design(*in, kind, make);
  NetworkRecord file{read_history(*in), {}, sha256_of(bytes)};
  const auto body = decompress(std::move(in));
  read_weights(*body, network);
  file.training_state = body->read_rest(kLargestWholeFile);
  return file;
}

std::string read_network_bytes(const fs::path& path) {
  // Looking first spares reading gigabytes of tables that were named by mistake.
  const std::unique_ptr<ByteSource> in = open_decompressed(path);
  std::string start(kMagic.size(), '\0');
  in->read_some(std::as_writable_bytes(std::span(start)));
  return start == kMagic ? start + in->read_rest(kLargestWholeFile) : "";
}

std::string network_bytes(const Network& network, const NetworkHistory& history,
                          std::string_view training_state) {
  StringSink file;
  Sha256 out(&file);
  out.write_text(kMagic);
  out.write(kVersion);
  write_design(out, network);
  write_history(out, history);
  ZstdSink body(out, 1);
  write_weights(body, network);
  body.write_text(training_state);
  body.finish();
  file.write_bytes(out.digest());
  return std::move(file.contents);
}

std::string write_network(const fs::path& path, const Network& network,
                          const NetworkHistory& history, std::string_view training_state) {
  const std::string bytes = network_bytes(network, history, training_state);
  write_file(path, bytes);
  return sha256_of(bytes_of(bytes));
}

}  // namespace drop7
