// `drop7 corpus make`: games by a mix of policies, for a survival network to learn from.
#pragma once

#include "train/corpus/audit.h"

namespace drop7 {

struct CorpusJob : BlockJob {
  // See parse_mixed_players. With none, it is the published mix: the fair leaf with five strata at
  // depths 1 to 4, three games in four at depth 2.
  std::vector<std::string> players{};

  void declare(Fields& fields);
};

struct CorpusSummary {
  CorpusHeader header{};
  CorpusAudit audit{};
};

// Both throw UserError, and the first Interrupted too. Only the first rank has a result.
CorpusSummary make_corpus(CorpusJob job, const Cluster& cluster = {});
CorpusSummary audit_corpus(const fs::path& file);

}  // namespace drop7
