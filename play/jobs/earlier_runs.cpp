#include "play/jobs/earlier_runs.h"

#include <fmt/format.h>

#include "base/files/sha256.h"
#include "base/runs/keyed_journal.h"
#include "drop7/seeds.h"

namespace drop7 {
namespace {

// Each setup was one table, of settings, players and held values alike.

Node rollout_setup(const Node& root) {
  Node setup = root.at("setup").without("policy");
  setup.add("policy", root.at("setup").at("policy")).add("behaviour", root.at("behaviour"));
  return setup;
}

Node tuning_setup(const Node& root, const RunFolder& folder) {
  if (root.at("version").integer() > 2 || root.at("iterations_done").integer() == 0)
    return Node::table();
  std::vector<double> state = {root.at("iterations_done").real()};
  for (const Node& value : root.at("values").members()) state.push_back(value.real());
  KeyedJournal(folder / "iterations.journal").add("state", to_hex(std::as_bytes(std::span(state))));

  const Node& was = root.at("setup");
  Node setup = was.without("seeds");
  if (const Node* seeds = was.find("seeds"))
    setup.add("first_seed", seed_text(seeds->parsed(parse_seed_range).start));
  if (const Node* seeds = root.find("seeds")) setup.add("seeds", *seeds);
  if (was.find("judge_depth") == nullptr) setup.add("judge_depth", 1);
  setup.add("luck", was.find("judge") != nullptr);
  setup.add("fits_beta", was.find("beta_rule") != nullptr);
  if (was.find("suite_sha256") == nullptr) setup.add("objective", "score");
  if (was.find("suite_sha256") == nullptr) return setup;
  setup.add_all(Node::table({{"objective", "regret"}, {"positions", was.at("games")}}));
  return setup.without("games");
}

// Of a job that ends in one file.
Node unfinished_setup(const RunFolder& folder) {
  Node setup = Node::table();
  if (const Node* fresh = folder.setup_of("fresh")) setup.add("fresh", *fresh);
  if (const Node* games = folder.setup_of("games")) setup.add_all(*games);
  if (const Node* figures = folder.setup_of("figures")) setup.add_all(*figures);
  const Node was = setup;
  if (const Node* players = was.find("players")) {
    Node mix = Node::list();
    for (const Node& player : players->items()) {
      mix.push(player.without("policy"));
      setup.add(fmt::format("player {}", mix.items().size()), player.at("policy"));
    }
    setup.add("mix", mix);
  }
  if (const Node* identity = was.find("plays_on")) {
    setup = setup.without("plays_on");
    setup.add("plays_on", *identity)
        .add_all(Node::table(
            {{"name", identity->at("plays")}, {"asked", ""}, {"seeds_read", Node::list()}}));
  }
  return setup;
}

Node record_from(const Node& setup) {
  const std::vector<std::string> fields = {"move_cap",    "draw",         "trials",   "horizon",
                                           "judge_depth", "rollout_seed", "rate",     "games",
                                           "positions",   "luck",         "objective"};
  if (setup.members().empty()) return setup;
  Node settings = Node::table();
  Node record = Node::table();
  for (const Node& member : setup.members())
    (std::ranges::count(fields, member.key()) != 0 ? settings : record).add(member.key(), member);
  record.add("settings", settings);
  return record;
}

}  // namespace

bool holds_earlier_run(const fs::path& folder, const std::string& kind) {
  return (kind == "rollout" || kind == "tuning") && fs::exists(folder / (kind + ".json"));
}

Node take_up_earlier_run(const RunFolder& folder, const std::string& kind) {
  if (!holds_earlier_run(folder / "", kind)) return record_from(unfinished_setup(folder));
  return read_document(
      folder / (kind + ".json"), ("drop7-" + kind).c_str(), 3, [&](const Node& root) {
        return record_from(kind == "rollout" ? rollout_setup(root) : tuning_setup(root, folder));
      });
}

}  // namespace drop7
