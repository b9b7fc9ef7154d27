// A few threads that think for requests in turn, so that thinking never holds up a move.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace drop7::web {

class JobQueue {
 public:
  struct Limits {
    int threads;
    std::size_t jobs;  // waiting or running
    std::size_t jobs_a_client;
  };
  explicit JobQueue(const Limits& limits);
  JobQueue(JobQueue&&) = delete;
  ~JobQueue() { close(); }

  // Waits for `work`, and passes on what it throws. Throws Refusal past a limit, or after
  // `seconds`, once the work has heeded the stop that its host then asks for.
  void run(const std::string& client, int seconds, const std::function<void()>& work);
  // Waiting or running.
  std::size_t jobs();
  // Stops all work, and refuses any more.
  void close();

 private:
  struct Job {
    std::string client;
    std::packaged_task<void()> task;
    std::uint64_t turn = 0;  // a client's jobs have one turn each, so a busy one holds up nobody
    std::stop_source stop{};
    bool has_begun = false;
  };
  void serve();

  const Limits limits_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Job> jobs_;
  std::uint64_t turn_ = 0;  // of the job that began last
  bool is_closed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace drop7::web
