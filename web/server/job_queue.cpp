#include "web/server/job_queue.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/host.h"
#include "web/server/http.h"

namespace drop7::web {

JobQueue::JobQueue(const Limits& limits) : limits_(limits) {
  for (int i = 0; i < limits.threads; ++i) threads_.emplace_back([this] { serve(); });
}

void JobQueue::run(const std::string& client, int seconds, const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  if (std::cmp_greater_equal(std::ranges::count(jobs_, client, &Job::client),
                             limits_.jobs_a_client))
    throw Refusal(Refusal::kTooFast, fmt::format("a client may have {} such questions waiting",
                                                 limits_.jobs_a_client));
  if (jobs_.size() >= limits_.jobs || is_closed_)
    throw Refusal(Refusal::kBusy, "the engine is busy: ask again in a moment");
  std::uint64_t turn = turn_;
  for (const Job& other : jobs_) {
    if (other.client == client) turn = std::max(turn, other.turn + 1);
  }
  const auto later =
      std::ranges::find_if(jobs_, [&](const Job& other) { return other.turn > turn; });
  const auto job = jobs_.insert(later, {client, std::packaged_task<void()>(work), turn});
  std::future<void> done = job->task.get_future();
  changed_.notify_all();
  const auto is_done = [&] {
    return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  changed_.wait_for(lock, std::chrono::seconds(seconds), [&] { return is_done() || is_closed_; });
  const bool is_in_time = is_done() && !is_closed_;
  job->stop.request_stop();
  if (job->has_begun) changed_.wait(lock, is_done);
  jobs_.erase(job);
  if (!is_in_time)
    throw Refusal(Refusal::kBusy,
                  is_closed_
                      ? "the server is stopping"
                      : fmt::format("there was no answer within {} seconds, the limit", seconds),
                  /*is_passing=*/false);
  done.get();
}

std::size_t JobQueue::jobs() {
  const std::lock_guard lock(mutex_);
  return jobs_.size();
}

void JobQueue::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

void JobQueue::serve() {
  for (std::unique_lock lock(mutex_); !is_closed_;) {
    const auto job = std::ranges::find(jobs_, false, &Job::has_begun);
    if (job == jobs_.end()) {
      changed_.wait(lock);
      continue;
    }
    job->has_begun = true;
    turn_ = job->turn;
    std::packaged_task<void()> task = std::move(job->task);
    const HostScope scope({job->stop.get_token()});
    lock.unlock();
    task();
    lock.lock();
    changed_.notify_all();
  }
}

}  // namespace drop7::web
