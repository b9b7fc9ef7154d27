#include <fmt/format.h>

#include <cstring>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "base/text/identity.h"
#include "drop7/error.h"
#include "train/network/rank_gradient.h"
#include "train/value/learner.h"

namespace drop7 {
namespace {

// The first byte of what rank 0 says. An empty order dismisses the others.
enum Order : char {
  kTakeUp = 't',     // then a checkpoint
  kStep = 's',       // then the learning rate
  kSendState = 'c',  // for a checkpoint
};

std::string next_order(Ranks& ranks) { return ranks.gather("").front(); }

void require_all_well(Ranks& ranks) {
  const std::vector<std::string> failures = ranks.gather("");
  for (std::size_t rank = 0; rank < failures.size(); ++rank) {
    if (!failures[rank].empty()) throw UserError(fmt::format("rank {}: {}", rank, failures[rank]));
  }
}

class RankLearner final : public ValueLearner {
 public:
  RankLearner(Ranks& ranks, const ValueSettings& settings, NetworkFile<ValueNetwork> start,
              Node record)
      : ValueLearner(settings, std::move(start)), ranks_(ranks), record_(std::move(record)) {}

  // The first rank does this alone, and shares its state again if the run goes on.
  void conclude(int threads) override {
    catch_up();
    if (!is_mostly_waiting()) return;
    shared_ = false;
    ValueLearner::conclude(threads);
  }

  void write_state(ByteSink& out) override {
    catch_up();
    ValueLearner::write_state(out);
  }

  void obey(const std::string& order, int threads) {
    if (order.front() == kSendState) return collect_state();
    std::memcpy(&rate_, &order[1], sizeof rate_);
    step_together(threads, stop_requested);
  }

 private:
  // Brings our copies of the others' slices and rows up to date.
  void catch_up() {
    if (!shared_) return;
    ranks_.gather(std::string(1, kSendState));
    collect_state();
  }

  void begin_search() override {
    catch_up();
    shared_ = false;
    ValueLearner::begin_search();
  }

  bool step(int threads, const std::function<bool()>& should_stop) override {
    if (!shared_) {
      RunState state;
      state.settings = record_;
      ranks_.gather(static_cast<char>(kTakeUp) +
                    network_bytes(weights_.network(), before_, make_envelope(state, *this)));
      require_all_well(ranks_);
      shared_ = true;
    }
    StringSink order;
    order.write<char>(kStep);
    order.write(rate_);
    ranks_.gather(order.contents);
    return step_together(threads, should_stop);
  }

  // The next step's moves are played while this one's exchanges are under way.
  bool step_together(int threads, const std::function<bool()>& should_stop) try {
    const int first = exchange_.first_of(ranks_.rank());
    const int end = exchange_.first_of(ranks_.rank() + 1);
    if (player_) {
      const bool played = play_searched_moves(threads, should_stop, first, end);
      const std::vector<std::string> news = ranks_.gather(own_news(played));
      if (!take_news(news)) return false;
    }
    ++steps_;
    gradient_.gather(
        threads, [&](int slice) { play_until(steps_, slice); }, [&](int slice) { learn(slice); },
        first, end);
    const auto play_on = [&](int half, const std::function<void()>& poll) {
      parallel_for(threads, player_ ? 0 : (end - first + 1 - half) / 2, [&](std::uint64_t i) {
        poll();
        play_until(steps_ + 1, first + 2 * static_cast<int>(i) + half);
      });
    };
    exchange_.apply(gradient_, weights_, rates(), steps_, threads, play_on);
    take_news(ranks_.gather(own_news(true)));
    return true;
  } catch (const std::exception& error) {
    ranks_.end_all(error.what());  // the others are within an exchange
  }

  // Whether this rank has played its moves, any signal that it has caught, and its slices' totals.
  std::string own_news(bool played) const {
    StringSink news;
    news.write(played);
    news.write(ranks_.relay().caught());
    for (int slice = exchange_.first_of(ranks_.rank());
         slice < exchange_.first_of(ranks_.rank() + 1); ++slice)
      news.write_bytes(std::as_bytes(std::span(&slices_[slice].totals(), 1)));
    return std::move(news.contents);
  }

  bool take_news(const std::vector<std::string>& all) {
    bool all_played = true;
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      MemorySource news(bytes_of(all[rank]), "a rank's news");
      all_played = news.read<bool>() && all_played;
      if (ranks_.rank() != 0 || rank == 0) continue;
      ranks_.relay().pass_on(news.read<int>());
      for (int slice = exchange_.first_of(rank); slice < exchange_.first_of(rank + 1); ++slice) {
        TrainingTotals totals;
        news.read_exactly(std::as_writable_bytes(std::span(&totals, 1)));
        slices_[slice].set_totals(totals);
      }
    }
    return all_played;
  }

  void collect_state() {
    StringSink own;
    if (ranks_.rank() != 0) {
      exchange_.write_state(weights_, own);
      for (int slice = exchange_.first_of(ranks_.rank());
           slice < exchange_.first_of(ranks_.rank() + 1); ++slice)
        slices_[slice].write_state(own);
    }
    std::vector<int> sizes(ranks_.count());
    sizes.front() = static_cast<int>(own.contents.size());
    Exchange states(ranks_);
    states.begin_to_each(own.contents, sizes);
    states.finish();
    for (int rank = 1; ranks_.rank() == 0 && rank < ranks_.count(); ++rank) {
      MemorySource state(bytes_of(states.from(rank)), fmt::format("the state of rank {}", rank));
      exchange_.read_state(rank, weights_, state);
      for (int slice = exchange_.first_of(rank); slice < exchange_.first_of(rank + 1); ++slice)
        slices_[slice].read_state(state);
    }
  }

  Ranks& ranks_;
  const Node record_;
  RankGradient exchange_{ranks_};
  bool shared_ = false;  // the others have taken up our state
};

}  // namespace

std::unique_ptr<Learner> lead_value_training(Ranks& ranks, const ValueSettings& settings,
                                             NetworkFile<ValueNetwork> start, Node record) {
  return std::make_unique<RankLearner>(ranks, settings, std::move(start), std::move(record));
}

void dismiss_followers(Ranks& ranks) { ranks.gather(""); }

void follow_value_training(Ranks& ranks, ValueSettings (*settings_from)(const Node& record),
                           int threads) {
  std::optional<RankLearner> learner;
  for (std::string order; !(order = next_order(ranks)).empty();) {
    if (order.front() != kTakeUp) {
      learner->obey(order, threads);
      continue;
    }
    std::string failure;
    try {
      auto start = parse_network<ValueNetwork>(bytes_of(order).subspan(1), "rank 0");
      const Checkpoint checkpoint = open_envelope(start.training_state, "rank 0");
      ValueSettings settings = settings_from(checkpoint.run.settings);
      settings.resumed = &checkpoint;
      learner.emplace(ranks, settings, std::move(start), Node());
      require_same_run(kFirstRank, checkpoint.run.sources, learner->sources());
      MemorySource state(bytes_of(checkpoint.learner_state), "rank 0");
      learner->resume(state);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    ranks.gather(failure);  // for rank 0 to report
  }
}

}  // namespace drop7
