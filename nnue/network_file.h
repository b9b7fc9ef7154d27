#pragma once

// The `.d7n` file, laid out in docs/formats.md.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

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

struct NetworkFile {
  Network network;
  NetworkHistory history;
  std::string training_state;  // the trainer's own bytes; empty except in a checkpoint
  std::string sha256;          // of the whole file
};

// Whether the file begins as a network of this kind does.
bool is_network_file(const std::filesystem::path& path, NetworkKind kind);

// These throw UserError for anything but a whole network whose weights are within their limits.
NetworkFile parse_network(Bytes bytes, const std::string& name);
NetworkFile read_network(const std::filesystem::path& path, NetworkKind kind = NetworkKind::kValue);

std::string network_bytes(const Network& network, const NetworkHistory& history,
                          std::string_view training_state = {});

// The value network in `path`, or the one built into the program if that is empty.
std::shared_ptr<const NetworkFile> load_network(const std::filesystem::path& path);

}  // namespace drop7
