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
    history.chunks.push_back(from_node<ChunkRecord>(line));
  } else if (event == "validation") {
    const auto point = from_node<ValidationPoint>(line);
    (point.moves == 0 ? history.start.emplace() : history.points.emplace_back()) = point;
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

void ProgressLog::write(const char* event, const Node& members) {
  Node line = Node::table({{"event", event}});
  line.add_all(members);
  file_.append(to_json_line(line) + "\n");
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

void describe(Keys& keys, ChunkRecord& record) {
  keys("moves", record.moves);
  keys("games", record.games);
  keys("seconds", record.seconds);
  keys("mean_score", record.mean_score);
  keys.optional("mean_error", record.mean_error);
  keys("moves_per_second", record.moves_per_second);
  keys("memory_bytes", record.memory_bytes);
  keys("learning_rate", record.learning_rate);
  if (keys.is_reading() || record.held_out_error) keys("held_out_error", record.held_out_error);
}

void ProgressLog::figures(const char* event, const char* group, const Node& figures) {
  write(event, figures);
  events_.add(group, figures.at("moves").integer(), figures);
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
