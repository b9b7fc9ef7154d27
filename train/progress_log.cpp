#include "train/progress_log.h"

#include <fmt/format.h>

#include <sstream>

#include "base/files/compression.h"
#include "base/runtime/machine.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "drop7/version.h"
#include "play/ledger/ledger.h"

namespace drop7 {
namespace {

constexpr const char* kLogFormat = "drop7-training-log";
constexpr int kLogVersion = 1;

ChunkRecord read_chunk(const Node& line) {
  ChunkRecord record;
  record.moves = line.at("moves").integer(0);
  record.games = line.at("games").integer(0);
  record.seconds = line.at("seconds").real();
  if (const Node* score = line.find("mean_score")) record.mean_score = score->real();
  if (const Node* error = line.find("mean_error")) record.mean_error = error->real();
  record.moves_per_second = line.at("moves_per_second").real();
  record.memory_bytes = line.at("memory_bytes").integer(0);
  if (const Node* rate = line.find("learning_rate")) record.learning_rate = rate->real();
  if (const Node* error = line.find("held_out_error")) record.held_out_error = error->real();
  return record;
}

// An unknown event is passed over, so that new ones can be added within a version.
void read_event(const Node& line, RunHistory& history) {
  const std::string& event = line.at("event").text();
  if (event == "start") {
    line.require_format(kLogFormat, kLogVersion);
    history.subject = line.at("subject").text();
    history.seeds = line.at("seeds").text();
    history.validation = line.at("validation").text();
    RunPiece& piece = history.pieces.emplace_back();
    piece.threads = static_cast<int>(line.at("threads").integer(1, INT32_MAX));
    history.stop_reason.clear();
    history.finished = false;
    if (const Node* options = line.find("settings")) {
      piece = {line.at("command").text(), line.at("program").text(), line.at("machine").text(),
               piece.threads, static_cast<int>(line.at("ranks").integer(1, INT32_MAX))};
      history.settings = *options;
    }
  } else if (history.pieces.empty()) {
    throw UserError("a training log begins with a start event");
  } else if (event == "chunk") {
    history.chunks.push_back(read_chunk(line));
  } else if (event == "validation") {
    history.points.push_back(read_validation_point(line));
  } else if (event == "frozen") {
    history.best_sha256 = line.at("sha256").text();
  } else if (event == "stop") {
    history.stop_reason = line.at("reason").text();
    history.finished = line.find("finished") != nullptr && line.at("finished").boolean();
    history.final_sha256 = line.at("sha256").text();
  }
}

}  // namespace

ProgressLog::ProgressLog(const fs::path& folder, std::uint64_t kept_bytes)
    : file_(folder / kProgressLogName), events_(folder) {
  file_.truncate(kept_bytes);
}

void ProgressLog::write(const char* event, const Node& fields) {
  Node object = Node::table({{"event", event}});
  for (const Node& field : fields.members()) object.add(field.key(), field);
  file_.append(to_json_line(object) + "\n");
}

void ProgressLog::start(const TrainingJob& job, const Node& settings, const std::string& validation,
                        std::uint64_t moves) {
  events_.start(moves);
  write("start", Node::table({{"format", kLogFormat},
                              {"version", kLogVersion},
                              {"subject", job.subject},
                              {"seeds", to_text(job.training_seeds().front())},
                              {"move_cap", job.move_cap},
                              {"validation", validation},
                              {"threads", job.threads},
                              {"resumed", job.resume},
                              {"ranks", job.ranks},
                              {"time", utc_time_text()},
                              {"command", job.command},
                              {"program", std::string(program_version())},
                              {"machine", machine_text()},
                              {"settings", settings}}));
}

Node to_node(const ChunkRecord& record) {
  Node node = Node::table({{"moves", record.moves},
                           {"games", record.games},
                           {"seconds", record.seconds},
                           {"mean_score", record.mean_score},
                           {"mean_error", record.mean_error},
                           {"moves_per_second", record.moves_per_second},
                           {"memory_bytes", record.memory_bytes},
                           {"learning_rate", record.learning_rate}});
  if (record.held_out_error) node.add("held_out_error", record.held_out_error);
  return node;
}

void ProgressLog::chunk(const ChunkRecord& record) {
  write("chunk", to_node(record));
  events_.add("training", record.moves, to_node(record));
}

void ProgressLog::validation(const ValidationPoint& point) {
  write("validation", to_node(point));
  events_.add("validation", point.moves, to_node(point));
}

void ProgressLog::quick(std::uint64_t moves, double mean) {
  const Node figures = Node::table({{"moves", moves}, {"mean", mean}});
  write("quick", figures);
  events_.add("quick", moves, figures);
}

void ProgressLog::frozen(std::uint64_t moves, const std::string& sha256) {
  write("frozen", Node::table({{"moves", moves}, {"sha256", sha256}}));
}

void ProgressLog::stop(std::string_view reason, bool finished, const std::string& final_sha256) {
  write("stop",
        Node::table(
            {{"reason", std::string(reason)}, {"finished", finished}, {"sha256", final_sha256}}));
  sync();
}

std::uint64_t ProgressLog::sync() {
  file_.sync();
  return file_.size();
}

bool holds_training_log(const fs::path& folder) {
  return fs::exists(stored_path(folder / kProgressLogName));
}

RunHistory read_progress_log(const fs::path& file) {
  std::istringstream text(
      clean_text(open_decompressed(stored_path(file))->read_rest(kLargestTextFile), file.string()));
  RunHistory history;
  std::string line;
  // A line with no end is still being written.
  for (int number = 1; std::getline(text, line).good(); ++number) {
    if (trim(line).empty()) continue;
    reading(fmt::format("{}, event {}", file.string(), number),
            [&] { read_event(parse_json(line), history); });
  }
  if (history.pieces.empty()) throw UserError(file.string() + " holds no training run");
  return history;
}

}  // namespace drop7
