#include "analysis/jobs/review_job.h"
#include "tools/cli/shared_options.h"

namespace drop7::review_command {
namespace {

void define(Command& command) {
  auto& job = command.job<ReviewJob>();
  auto& format = command.state<std::string>();
  command.describe(
      "Values every move deeply, confirms the worst, and splits each game's result into mistakes "
      "and luck. CSV lists every move.");
  add_format_option(command, format, {"text", "json", "csv"});
  command.example("drop7 review --policy fair-d2s7 --seeds 0x01000000:8 --out review.html");
  command.example("drop7 review --run runs/depth --arm shallow");
  command.example("drop7 review --game game.json");
  command.run([&job, &format] {
    if (format == "csv" && job.out.empty()) {
      if (job.given.contains("worst"))
        throw UserError("CSV lists every move, so --worst needs another format, or --out");
      job.worst = 0;
    }
    const auto [player, review] = review_games(job);
    Node node = review_node(review);
    node.add("policy", player);
    print(format == "json"  ? to_json(node)
          : format == "csv" ? review_csv(review)
                            : player + ": " + review_text(review));
  });
}

const Subcommand kEntry(Activity::kStudy, "review",
                        "Find the mistakes in games, and tell them from luck", define);

}  // namespace
}  // namespace drop7::review_command
