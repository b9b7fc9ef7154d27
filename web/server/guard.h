// Who may ask, and how often.
#pragma once

#include <mutex>

#include "base/runtime/progress.h"
#include "web/server/http.h"

namespace drop7::web {

// 32 hexadecimal digits that nobody can guess.
std::string new_secret();

// The secret that opens Runs. Everyone on the machine can reach the server, but only its owner saw
// this.
class Token {
 public:
  Token();

  const std::string& secret() const { return secret_; }
  // Answers a visit to runs?token=SECRET with the cookie, and an address without the secret.
  Response admit(const Request& request) const;
  // Throws Refusal unless it has that cookie.
  void require(const Request& request) const;

 private:
  void require(const std::string& shown) const;

  std::string secret_;
  std::string cookie_;
};

// Thread-safe.
class Guard {
 public:
  // A browser shares a host's cookies among its ports, so the cookie's name has the server's id.
  Guard(bool is_public, const std::string& server_id);

  // A player is whoever has a *key*, which the browser keeps in a cookie. Empty if it has none.
  std::string key_in(const Request& request) const;
  // Throws UserError unless it has the form of one.
  void give_key(const std::string& key, const Request& request, Response& response) const;

  // Throws Refusal if a page of another site sent it, or under another site's name.
  void require_own_site(const Request& request) const;
  // The address that a proxy says it saw. Otherwise all have one address, so the player.
  std::string client_of(const Request& request) const;
  // Throws Refusal if the client has asked too much of late.
  void charge(const std::string& client, int requests = 1);

 private:
  const bool is_public_;
  const std::string cookie_;
  const Stopwatch clock_;
  std::mutex mutex_;
  std::map<std::string, double> paid_until_;
  double swept_ = 0;
};

}  // namespace drop7::web
