// `drop7 export`: games as NumPy arrays with a row a move, laid out in docs/formats.md.
#pragma once

#include "play/jobs/games_job.h"

namespace drop7 {

struct ExportJob : GamesJob {
  fs::path corpus{};

  void declare(Fields& fields);
};

struct Exported {
  std::uint64_t moves = 0;
  std::uint32_t games = 0;
  GamesSource source{};
};

// Throws UserError or Interrupted.
Exported export_games(ExportJob job);

}  // namespace drop7
