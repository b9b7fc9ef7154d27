#pragma once

// The `.d7n` file, laid out in docs/formats.md.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "base/files/stream.h"
#include "drop7/seeds.h"
#include "nnue/network.h"

namespace drop7 {

// How a network came to be, the runs that it was warm-started from included.
struct NetworkHistory {
  std::uint64_t moves = 0;
  std::vector<SeedRange> seeds_read;
  std::string recipe;  // a line of settings for each run
};

void write_history(ByteSink& out, const NetworkHistory& history);
NetworkHistory read_history(ByteSource& in);

// What a file holds beside the weights.
struct NetworkRecord {
  NetworkHistory history{};
  std::string training_state{};  // the trainer's own bytes; empty except in a checkpoint
  std::string sha256{};          // of the whole file
};

template <class Net>
struct NetworkFile : NetworkRecord {
  Net network;
};

// Whether the file begins as a network of this kind does.
bool is_network_file(const fs::path& path, NetworkKind kind);

// For the two readers below.
using MakeNetwork =
    std::function<Network&(const NetworkShape&, const std::vector<std::string>& inputs)>;
NetworkRecord parse_network_into(Bytes bytes, const std::string& name, NetworkKind kind,
                                 const MakeNetwork& make);
std::string read_network_bytes(const fs::path& path);

// Both throw UserError for anything but a whole network of that type, within its weights' limits.
template <class Net>
NetworkFile<Net> parse_network(Bytes bytes, const std::string& name) {
  std::unique_ptr<Net> network;
  const auto make = [&](const NetworkShape& shape,
                        const std::vector<std::string>& inputs) -> Network& {
    if constexpr (Net::kKind == NetworkKind::kValue) {
      network = std::make_unique<Net>(shape, inputs);
    } else {
      network = std::make_unique<Net>(shape);
    }
    return *network;
  };
  NetworkRecord record = parse_network_into(bytes, name, Net::kKind, make);
  return {std::move(record), std::move(*network)};
}
template <class Net>
NetworkFile<Net> read_network(const fs::path& path) {
  return parse_network<Net>(bytes_of(read_network_bytes(path)), path.string());
}

std::string network_bytes(const Network& network, const NetworkHistory& history,
                          std::string_view training_state = {});

// Atomic. Returns the SHA-256.
std::string write_network(const fs::path& path, const Network& network,
                          const NetworkHistory& history, std::string_view training_state = {});

}  // namespace drop7
