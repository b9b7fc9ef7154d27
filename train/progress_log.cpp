#include "train/progress_log.h"

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <chrono>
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

namespace {

// The few fields of TensorFlow's event.proto and summary.proto that scalars need, by number.
enum ProtobufField : std::uint8_t {
  kWallTime = 1,
  kStep = 2,
  kFileVersion = 3,
  kSummary = 5,
  kSessionLog = 7,
  kSummaryValue = 1,
  kTag = 1,
  kSimpleValue = 2,
  kStatus = 1
};
constexpr int kStartStatus = 1;

std::string varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

std::string whole_field(ProtobufField field, std::uint64_t number) {
  return varint(field << 3) + varint(number);
}
std::string bytes_field(ProtobufField field, const std::string& bytes) {
  return varint(field << 3 | 2) + varint(bytes.size()) + bytes;
}

template <class Real>
std::string real_field(ProtobufField field, Real number) {
  return varint(field << 3 | (sizeof number == 8 ? 1 : 5))
      .append(text_of(std::as_bytes(std::span(&number, 1))));
}

// The bytes, then their masked CRC-32C.
void write_checked(ByteSink& out, Bytes bytes) {
  boost::crc_optimal<32, 0x1edc6f41, 0xffffffff, 0xffffffff, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  out.write_bytes(bytes);
  out.write<std::uint32_t>(std::rotr<std::uint32_t>(crc.checksum(), 15) + 0xa282ead8);
}

double now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// TensorBoard reads them in the order of their names.
fs::path new_file_in(const fs::path& folder) {
  prepare_output_folder(folder);
  return folder / fmt::format("events.out.tfevents.{:.6f}", now());
}

}  // namespace

EventFile::EventFile(const fs::path& folder) : file_(new_file_in(folder / "tensorboard")) {
  write(0, bytes_field(kFileVersion, "brain.Event:2"));
}

void EventFile::start(std::uint64_t moves) {
  write(moves + 1, bytes_field(kSessionLog, whole_field(kStatus, kStartStatus)));
}

void EventFile::add(std::string_view group, std::uint64_t moves, const Node& figures) {
  std::string values;
  for (const Node& figure : figures.members()) {
    if (figure.kind() == Node::Kind::kNull || figure.key() == "moves") continue;
    values +=
        bytes_field(kSummaryValue, bytes_field(kTag, fmt::format("{}/{}", group, figure.key())) +
                                       real_field(kSimpleValue, static_cast<float>(figure.real())));
  }
  write(moves, bytes_field(kSummary, values));
}

void EventFile::write(std::uint64_t step, const std::string& field) {
  const std::string event = real_field(kWallTime, now()) + whole_field(kStep, step) + field;
  const std::uint64_t length = event.size();
  StringSink record;
  write_checked(record, std::as_bytes(std::span(&length, 1)));
  write_checked(record, bytes_of(event));
  file_.append(record.contents);
}

}  // namespace drop7
