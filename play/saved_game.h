// One game, as all that it takes to play it again: where its chance comes from, and its columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "play/origin.h"
#include "search/policy.h"

namespace drop7 {

struct PlayedMove {
  int number = 0;  // from 0
  Position before;
  Decision decision;
  MoveResult result;
  Position after;
};

struct PlayedBy {
  std::string name;
  bool is_person = false;
  std::string policy_sha256{};  // of its search, parameters and model; empty if unknown
  std::string revision{};       // of the program that played

  friend bool operator==(const PlayedBy&, const PlayedBy&) = default;
};

// A hint that was given in that position, or a move that was taken back to it.
struct Aid {
  int move = 0;  // from 1
  Position position;
  int column = 0;

  friend bool operator==(const Aid&, const Aid&) = default;
};

struct Aids {
  std::vector<Aid> hints{};
  std::vector<Aid> undos{};

  bool was_hinted(const PlayedMove& move) const;

  friend bool operator==(const Aids&, const Aids&) = default;
};

struct SavedGame {
  static constexpr int kImposed = 8;  // added to a column that the policy did not choose

  Origin origin;
  PlayedBy player{};
  std::string columns{};        // a byte a move
  std::vector<float> values{};  // if they were kept: seven a move, NaN where the policy has none
  Aids aids{};
  int illegal_moves = 0;

  // 0 for a game that no seed dealt.
  std::uint32_t seed() const { return origin.seed.value_or(0); }
  int moves() const { return static_cast<int>(columns.size()); }
  int column(std::size_t move) const {
    return static_cast<unsigned char>(columns[move]) & ~kImposed;
  }
  bool is_imposed(std::size_t move) const { return (columns[move] & kImposed) != 0; }

  void add(int column, bool imposed = false) {
    columns += static_cast<char>(column + (imposed ? kImposed : 0));
  }
  // Takes the last move back, and returns it as an undo.
  Aid take_back();

  // The columns as a digit a move.
  std::string digits() const;
  void add_digits(std::string_view digits);

  // These four play the columns again, and throw UserError at one that cannot be played.
  // The game after its last move. It points into this one.
  AnyGame standing() const;
  // Whether it has ended, or its round has no more moves.
  bool is_over() const;
  // With no values in their decisions.
  std::vector<PlayedMove> played() const;
  // drop7-bench's checksum of the trajectory, as 16 hexadecimal digits.
  std::string checksum() const;

  friend bool operator==(const SavedGame&, const SavedGame&) = default;
};

}  // namespace drop7
