#include "play/jobs/block_job.h"

#include "play/ledger/ledger.h"

namespace drop7 {

std::vector<Option> BlockOptions::add_to(Fields& fields) {
  // A run may be asked for more games or fewer, so only its first seed is held.
  const Option chosen = add_seeds_option(fields, seeds).at_resume(AtResume::kFree);
  return {chosen, fields
                      .option("--games", games,
                              "In place of --seeds: take this many fresh seeds from the ledger", 1,
                              kMaxBlockGames)
                      .excludes(chosen)
                      .at_resume(AtResume::kFree)};
}

BlockJob::Added BlockJob::add_to(Fields& fields, const std::string& out_help) {
  Added added{
      block.add_to(fields),
      add_move_cap_option(fields, move_cap),
      fields.option("--out", out, out_help).value_name("FILE").at_resume(AtResume::kUnrecorded),
      {add_ledger_option(fields, ledger),
       add_protected_seeds_option(fields, allow_protected_seeds)}};
  add_overwrite_option(fields, overwrite).needs(added.out);
  add_threads_option(fields, *this);
  return added;
}

SeedRange BlockJob::begin(KeptRun& run, const std::string& role, const std::string& purpose) const {
  if (!block.given()) throw UserError("say which games: --seeds START:COUNT or --games N");
  LeaseRequest request{role, purpose, block.seeds, block.count(), run.seeds_read()};
  if (const Node* fresh = run.recorded("fresh"); fresh != nullptr && block.games) {
    const SeedRange taken = fresh->parsed(parse_seed_range);
    run.record("fresh", *fresh);
    if (request.count <= taken.count) request.seeds = {taken.start, request.count};
    if (!request.seeds)
      run.note_change("it has a block of only " + counted(taken.count, "fresh seed"));
  }
  if (request.seeds) require_playable_block(*request.seeds, allow_protected_seeds);
  run.hold("first_seed", request.seeds ? seed_text(request.seeds->start) : "a fresh one");
  SeedRange seeds;
  run.begin([&] {
    seeds = take_seeds(ledger, request);
    run.record("first_seed", seed_text(seeds.start));
    if (!request.seeds) run.record("fresh", to_text(seeds));
  });
  return seeds;
}

}  // namespace drop7
