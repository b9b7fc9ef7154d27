// `drop7 suite`: positions from games, or from another suite, with a judge's deep values.
#pragma once

#include "analysis/suite.h"
#include "play/jobs/block_job.h"
#include "search/named/policy_fields.h"

namespace drop7 {

struct SuiteJob : BlockJob {
  std::vector<std::string> players{};  // see parse_mixed_players
  int one_in = 16;
  bool relabel = false;
  fs::path suite{};
  std::optional<std::uint64_t> positions{};
  JudgeOptions judge{};
  std::uint32_t draw = 1;

  void declare(Fields& fields);
};

// Writes the suite, and returns it. Its values are whole points. Throws UserError or Interrupted.
Suite make_suite(SuiteJob job);

}  // namespace drop7
