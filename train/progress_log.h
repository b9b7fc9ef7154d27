// progress.jsonl: a training run's history, one JSON object a line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/text/document.h"
#include "train/checkpoint.h"
#include "train/training_job.h"

namespace drop7 {

// The log's figures again, in the form that TensorBoard follows. A step is a move.

// A new one for each piece of a run, in the folder's tensorboard/.
class EventFile {
 public:
  explicit EventFile(const fs::path& folder);

  // Has TensorBoard drop what an earlier piece wrote past its last checkpoint.
  void start(std::uint64_t moves);
  // Each number in the table becomes the scalar GROUP/KEY.
  void add(std::string_view group, std::uint64_t moves, const Node& figures);

 private:
  void write(std::uint64_t step, const std::string& field);

  AppendFile file_;
};

constexpr std::string_view kProgressLogName = "progress.jsonl";

struct ChunkRecord {
  // Since the run began.
  std::uint64_t moves = 0;
  std::uint64_t games = 0;
  double seconds = 0;
  // In this chunk alone.
  std::optional<double> mean_score;  // of the games that ended in it
  double mean_error = 0;             // in rises
  double moves_per_second = 0;
  std::uint64_t memory_bytes = 0;
  std::optional<double> learning_rate{};   // at its end
  std::optional<double> held_out_error{};  // likewise, in points, in some chunks
};

void describe(Keys& keys, ChunkRecord& record);

class ProgressLog {
 public:
  // Keeps the first `kept_bytes` of what an earlier run wrote.
  ProgressLog(const fs::path& folder, std::uint64_t kept_bytes);

  void start(const TrainingJob& job, const Node& settings, const std::string& validation,
             std::uint64_t moves);
  // An event whose figures also go to TensorBoard, under `group`. They include the moves.
  void figures(const char* event, const char* group, const Node& figures);
  void write(const char* event, const Node& members);

  // Makes the log durable and returns its size.
  std::uint64_t sync();

 private:
  AppendFile file_;
  EventFile events_;
};

// One start of a run. A log of version 1.0.0 has only the threads.
struct RunPiece {
  std::string command;
  std::string program;
  std::string machine;
  int threads = 0;
  int ranks = 1;
};

// What a log says. A text is empty until its line is written.
struct RunHistory {
  std::string subject;
  std::string seeds;
  std::string validation;
  std::vector<RunPiece> pieces;
  Node settings = Node::table();  // of the last piece, by their keys
  std::vector<ChunkRecord> chunks;
  std::optional<ValidationPoint> start;  // point 0, of a run that starts from a model
  std::vector<ValidationPoint> points;
  std::string best_sha256;
  std::string stop_reason;
  bool finished = false;  // false too in a log of version 1.0.0
  std::string final_sha256;
};

// A published folder may hold it compressed.
bool holds_training_log(const fs::path& folder);
// Also reads the log of a run that is still going, or was killed. Throws UserError.
RunHistory read_progress_log(const fs::path& file);

}  // namespace drop7
