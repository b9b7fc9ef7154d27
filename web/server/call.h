#pragma once

#include "drop7/typed.h"
#include "web/server/http.h"

namespace drop7::web {

// A request to the API, and who makes it.
struct Call {
  const Request& request;
  std::string client;  // as the limits count them
  std::string player;  // the SHA-256 of their key
  std::string id;      // what stands for the * of its route

  Node body() const { return parse_json(clean_text(request.body, "the request's body")); }
  // Empty if there is none.
  std::string option(const std::string& name) const {
    return request.query.contains(name) ? request.query.at(name) : "";
  }
  Position position() const {
    return typed_position(request.parameter("board"), request.parameter("next"),
                          request.parameter("rise"));
  }
};

}  // namespace drop7::web
