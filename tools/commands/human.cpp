#include <fmt/format.h>

#include <random>

#include "analysis/review.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "play/jobs/game_options.h"
#include "tools/cli/command.h"
#include "tools/cli/hand_play.h"

namespace drop7::human_command {
namespace {

struct Options {
  PolicySpec policy{"best"};
  GameOptions which;
  bool follow = false;
  std::string name;
  fs::path record;
  bool overwrite = false;
  bool allow_protected_seeds = false;
  fs::path ledger;
};

std::string policy_words(const PolicySpec& spec, const std::string& option,
                         const std::string& prefix) {
  std::vector<std::string> words = policy_flags(spec, option, prefix);
  for (std::string& word : words) word = shell_word(word);
  return join(words, " ");
}

// Nothing if the person quits at once.
std::optional<SavedGame> game_to_play(const Options& options) {
  SavedGame game =
      options.which.only_game(kCasualSeeds[std::random_device()() % kCasualSeeds.count]);
  if (options.which.files.empty()) game.player.name = "person";
  if (!game.player.is_person) {
    if (options.record.empty() ||
        (fs::exists(options.record) && fs::equivalent(options.record, options.which.files[0])))
      throw UserError("that is a policy's game: give --record another file for yours");
    // The moves that a policy made for a person are hints.
    for (const PlayedMove& move : game.played())
      game.aids.hints.push_back({move.number + 1, move.before, move.decision.column});
    game.player = {"person", true};
  }
  if (!options.name.empty()) game.player.name = options.name;
  if (!options.follow) return game;
  game.origin.seed.reset();
  if (game.origin.start) return game;
  const std::optional<int> disc = ask_for_disc("The first disc");
  game.origin.start.emplace(opening_position()).next_disc =
      static_cast<std::uint8_t>(disc.value_or(1));
  return disc ? std::optional(game) : std::nullopt;
}

fs::path games_folder() try {
  fs::path folder = data_file("games", "give --record FILE");
  prepare_output_folder(folder);
  return folder;
} catch (const UserError& error) {
  note(fmt::format("The game is saved among temporary files, since {}", error.what()));
  return fs::temp_directory_path();
}

fs::path new_file_for(const SavedGame& game) {
  const fs::path folder = games_folder();
  fs::path file;
  for (int number = 1; file.empty() || fs::exists(file); ++number)
    file = folder / fmt::format("{}-{}.json", game.origin.name(), number);
  return file;
}

void play(const Options& options) {
  const auto policy = make_policy(options.policy);
  std::optional<SavedGame> chosen = game_to_play(options);
  if (!chosen) return;
  SavedGame& game = *chosen;
  const bool goes_on_in_place = options.record.empty() && !options.which.files.empty();
  const fs::path file = goes_on_in_place         ? options.which.files[0]
                        : options.record.empty() ? new_file_for(game)
                                                 : options.record;
  const OutputLock lock = lock_new_file(file, options.overwrite || goes_on_in_place);
  record_game_read(game.origin, options.allow_protected_seeds, options.ledger, "play", "by hand");
  const auto save = [&] { write_saved_game(file, game); };
  if (!goes_on_in_place || !options.name.empty()) save();

  const std::string word = shell_word(file.string());
  print(fmt::format("Game {}, saved after each move. To go on later: drop7 human --game {}\n",
                    game.origin.name(), word));
  if (!game.origin.is_seen())
    print(policy->info().name + " plays the same discs on a board of its own.\n");
  play_by_hand(game, *policy, save);
  if (game.columns.empty()) return;
  const ReviewSettings review{.worst = 5, .threads = options.policy.search_threads};
  print(fmt::format("\nYour game: {}\n",
                    review_summary(review_of({unreviewed(game)}, load_leaf({"value"}), review))));
  if (game.origin.round && game.is_over())
    print(fmt::format("To enter it: drop7 leaderboard add {} --name NAME\n", word));
  print(fmt::format(
      "To go over it: drop7 replay --game {} {} {}--out game.html\n", word,
      policy_words(options.policy, "--policy", "--"),
      game.origin.is_seen() ? "" : policy_words(options.policy, "--versus", "--versus-") + ' '));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  add_policy_options(command, options.policy);
  const GameOptions::Added which = options.which.add_to(command);
  which.seed.default_text("at random");
  const Option file = options.which.add_files(command, which, "Or go on with a saved game");
  const Option follow =
      command
          .flag("--follow", options.follow,
                "Follow a game on another device, by typing its discs and reveals")
          .excludes(which.seed)
          .excludes(which.round)
          .excludes(file);
  command.option("--name", options.name, "Yours, for the game's file");
  const Option record = command.option("--record", options.record, "Where to save it")
                            .value_name("FILE")
                            .default_text("--game, or in ~/.local/share/drop7/games");
  add_overwrite_option(command, options.overwrite).needs(record);
  add_threads_option(command, options.policy.search_threads);
  add_ledger_option(command, options.ledger).excludes(which.round).excludes(follow);
  add_protected_seeds_option(command, options.allow_protected_seeds)
      .excludes(which.round)
      .excludes(follow);
  command.example("drop7 human");
  command.example("drop7 human --round gauntlet-02 --name Ada --record mine.json");
  command.run([&options] { play(options); });
}

const Subcommand kEntry(Activity::kPlay, "human",
                        "Play a game yourself, against a policy on the same discs", define);

}  // namespace
}  // namespace drop7::human_command
