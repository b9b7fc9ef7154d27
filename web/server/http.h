// HTTP on the loopback address, by libmicrohttpd.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"

struct MHD_Daemon;

namespace drop7::web {

constexpr std::size_t kLargestBody = 1 << 20;
constexpr int kMostConnections = 512;

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> query{};
  std::map<std::string, std::string> headers{};  // by lower-case names
  std::string body{};

  // Both are empty if there is none.
  std::string header(const std::string& name) const;
  std::string cookie(const std::string& name) const;
  // Both throw UserError if it is missing.
  const std::string& parameter(const std::string& name) const;
  std::int64_t number(const std::string& name, std::int64_t least, std::int64_t most) const;
};

struct Response {
  std::string body;
  std::string type = "application/json";
  int status = 200;
  std::vector<std::pair<std::string, std::string>> headers{};
};

inline Response json(const Node& node) { return {to_json_line(node) + '\n'}; }

// Any other UserError has the status 400.
class Refusal : public UserError {
 public:
  enum Status : std::uint16_t {
    kForbidden = 403,
    kNotFound = 404,
    kConflict = 409,
    kTooLarge = 413,
    kTooFast = 429,
    kBusy = 503,
  };
  Refusal(Status why, const std::string& message, bool is_passing = true)
      : UserError(message), status(why), may_pass(is_passing) {}

  Status status;
  bool may_pass;  // whether a 429 or a 503 invites the client to ask again in a second
};

// Answers for as long as it lives, with a thread for each connection. A failure of its own is told
// to the host of the thread that made it, and the client hears only that there was one.
class HttpServer {
 public:
  using Handler = std::function<Response(const Request&)>;

  // Port 0 takes any free one. Throws UserError.
  HttpServer(int port, Handler handler);
  HttpServer(HttpServer&&) = delete;
  ~HttpServer();

  int port() const;
  // Ends each connection that is taking too long to send a request or to take an answer. Call it
  // often.
  void drop_slow_connections();

 private:
  friend struct Callbacks;

  Handler handler_;
  const Host host_ = current_host();
  std::mutex mutex_;
  // By its socket: how long each connection has been at its present request or answer. A connection
  // that waits for the handler has no clock.
  std::map<int, std::optional<Stopwatch>> connections_;
  MHD_Daemon* daemon_;
};

}  // namespace drop7::web
