#include "web/server/guard.h"

#include <fmt/format.h>

#include <random>

#include "base/files/sha256.h"

namespace drop7::web {
namespace {

constexpr const char* kKeyCookie = "drop7-player";

bool is_key(std::string_view text) {
  return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// On any port, since a tunnel may change that.
bool is_loopback(std::string_view host) {
  if (const std::size_t last = host.find_last_not_of("0123456789");
      last != std::string_view::npos && host[last] == ':')
    host = host.substr(0, last);
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

}  // namespace

std::string new_secret() {
  std::random_device random("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

Guard::Guard(bool is_public, const std::string& server_id)
    : is_public_(is_public), cookie_(server_id + '-' + kKeyCookie) {}

// A key under the bare name, which belongs to no one server, is taken up if there is no other.
std::string Guard::key_in(const Request& request) const {
  for (const std::string& key : {request.cookie(cookie_), request.cookie(kKeyCookie)}) {
    if (is_key(key)) return key;
  }
  return "";
}

void Guard::give_key(const std::string& key, const Request& request, Response& response) const {
  constexpr int kLongestThatBrowsersKeep = 400 * 24 * 3600;
  if (!is_key(key)) throw UserError("a key is 32 digits and letters from a to f");
  response.headers.emplace_back(
      "Set-Cookie", fmt::format("{}={}; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_, key,
                                kLongestThatBrowsersKeep,
                                request.header("x-forwarded-proto") == "https" ? "; Secure" : ""));
}

// Each server's cookie has a name of its own, so that two on one host can both be open.
Token::Token() : secret_(new_secret()), cookie_("drop7-runs-" + new_secret().substr(0, 8)) {}

void Token::require(const Request& request) const { require(request.cookie(cookie_)); }

void Token::require(const std::string& shown) const {
  // Digests are compared, so the time that it takes says nothing of the secret.
  if (sha256_of(bytes_of(shown)) != sha256_of(bytes_of(secret_)))
    throw Refusal(Refusal::kForbidden,
                  "runs are private: open the address with a token that `drop7 serve` printed");
}

Response Token::admit(const Request& request) const {
  constexpr int kSeeOther = 303;
  require(request.parameter("token"));
  return {"",
          "text/plain",
          kSeeOther,
          {{"Location", "runs"},
           {"Set-Cookie", fmt::format("{}={}; HttpOnly; SameSite=Strict", cookie_, secret_)}}};
}

void Guard::require_own_site(const Request& request) const {
  // The routes would pass over an empty part of a path, and the checks here would not.
  if (!request.path.starts_with('/') || request.path.find("//") != std::string::npos)
    throw Refusal(Refusal::kNotFound,
                  "a path begins with one slash, and has one between its parts");
  std::string host = to_lower(request.header("host"));
  if (!is_public_ && !is_loopback(host))
    throw Refusal(
        Refusal::kForbidden,
        fmt::format("the Host {} is not this machine; behind a proxy, serve with --public",
                    in_quotes(host)));
  if (is_public_ && !request.header("x-forwarded-host").empty())
    host = to_lower(request.header("x-forwarded-host"));
  const std::string origin = to_lower(request.header("origin"));
  if (!origin.empty() && origin != "http://" + host && origin != "https://" + host)
    throw Refusal(Refusal::kForbidden, fmt::format("the Origin {} is not the Host {}",
                                                   in_quotes(origin), in_quotes(host)));
  // A picture or a link on another site sends no Origin.
  if (request.path.starts_with("/api/") && request.header("sec-fetch-site").ends_with("-site"))
    throw Refusal(Refusal::kForbidden, "only this server's own pages may ask that");
}

std::string Guard::client_of(const Request& request) const {
  if (!is_public_) return key_in(request);
  // The client may have written all but the last.
  const std::vector<std::string> addresses = split(request.header("x-forwarded-for"), ", ");
  return addresses.empty() ? key_in(request) : addresses.back();
}

void Guard::charge(const std::string& client, int requests) {
  constexpr double kBurstSeconds = 5;
  const int a_second = is_public_ ? 20 : 100;
  const std::lock_guard lock(mutex_);
  const double now = clock_.seconds();
  if (now > swept_ + kBurstSeconds) {
    std::erase_if(paid_until_, [&](const auto& entry) { return entry.second < now; });
    swept_ = now;
  }
  double& paid_until = paid_until_[client];
  const double after = std::max(paid_until, now) + static_cast<double>(requests) / a_second;
  if (after > now + kBurstSeconds)
    throw Refusal(Refusal::kTooFast,
                  fmt::format("too many requests: a client may make {} a second", a_second));
  paid_until = after;
}

}  // namespace drop7::web
