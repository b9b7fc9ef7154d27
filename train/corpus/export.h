// Games as NumPy arrays with a row a move, laid out in docs/formats.md.
#pragma once

#include "base/files/npz.h"
#include "base/files/path.h"
#include "train/corpus/corpus.h"

namespace drop7 {

// Every member throws UserError.
class ExportFile {
 public:
  explicit ExportFile(const fs::path& path) : file_(path) {}

  void add(const SavedGame& game);
  void commit(const std::string& seeds, const std::string& players);
  std::uint64_t rows() const { return rows_; }
  std::uint32_t games() const { return games_; }

 private:
  NpzFile file_;
  std::uint64_t rows_ = 0;
  std::uint32_t games_ = 0;
  ByteSink& board_ = file_.add_array("board", "|u1", {kRows, kColumns});
  ByteSink& next_disc_ = file_.add_array("next_disc", "|u1");
  ByteSink& moves_until_rise_ = file_.add_array("moves_until_rise", "|u1");
  ByteSink& column_ = file_.add_array("column", "|u1");
  ByteSink& points_ = file_.add_array("points", "<i4");
  ByteSink& points_to_come_ = file_.add_array("points_to_come", "<i8");
  ByteSink& seed_ = file_.add_array("seed", "<u4");
  ByteSink& move_ = file_.add_array("move", "<i4");
  ByteSink& values_ = file_.add_array("values", "<f4", {kColumns});
  ByteSink& board_after_ = file_.add_array("board_after", "|u1", {kRows, kColumns});
  ByteSink& moves_until_rise_after_ = file_.add_array("moves_until_rise_after", "|u1");
  ByteSink& cleared_ = file_.add_array("cleared", "|u1");
  ByteSink& revealed_ = file_.add_array("revealed", "|u1");
  ByteSink& over_ = file_.add_array("over", "|b1");
  ByteSink& random_ = file_.add_array("random", "|b1");
  ByteSink& censored_ = file_.add_array("censored", "|b1");
  ByteSink& game_ = file_.add_array("game", "<u4");
};

}  // namespace drop7
