#include "play/runner.h"

#include "base/runtime/gather.h"
#include "base/runtime/host.h"

namespace drop7 {

GamePlayer player_of(std::vector<const Policy*> policies, GameSettings settings) {
  return {std::move(settings),
          [policies = std::move(policies)](const Job& job, const GameSettings& game) {
            return play_game(*policies.at(job.arm), job.seed, game);
          }};
}

void run_games(GameQueue& queue, const GamePlayer& player, int threads) {
  GameSettings settings = player.settings;
  settings.should_stop = [&, own = player.settings.should_stop] {
    return stop_requested() || queue.abandoned() || (own && own());
  };
  run_gathering(threads, [&] {
    try {
      for (std::optional<Job> job; !queue.abandoned() && (job = queue.take());) {
        const std::optional<GameRecord> game = player.play(*job, settings);
        if (!game) return queue.abandon();
        queue.finish(job->arm, *game);
      }
    } catch (const Interrupted&) {
      queue.abandon();  // thrown from within a long search
    } catch (...) {
      queue.abandon();
      throw;
    }
  });
}

}  // namespace drop7
