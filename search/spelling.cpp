#include "search/spelling.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "search/wrapped_leaf.h"

namespace drop7 {
namespace {

constexpr std::string_view kSpaces = " \t";

std::string key_of(std::string_view setting) {
  return to_lower(setting.substr(0, setting.find('=')));
}

// An outside program's command stays as it is.
std::string with_plain_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  std::string plain(text);
  for (std::size_t at = 0; (at = plain.find(kNoBreakSpace)) < to_lower(plain).find(kOutsidePrefix);)
    plain.replace(at, kNoBreakSpace.size(), 1, ' ');
  return plain;
}

bool is_setting(std::string_view word) { return word.find('=') < word.find('/'); }

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

// Up to the first space that is not within the quotes of a setting's value.
std::string_view first_word(std::string_view text) {
  const std::size_t end = text.find_first_of(kSpaces);
  const std::size_t equals = text.find('=');
  if (equals >= std::min(end, text.size() - 1) || !is_quote(text[equals + 1]))
    return text.substr(0, end);
  const std::size_t closing = text.find(text[equals + 1], equals + 2);
  return text.substr(0, closing == std::string::npos ? end : text.find_first_of(kSpaces, closing));
}

std::string unquoted(const std::string& value) {
  const bool quoted = value.size() >= 2 && is_quote(value.front()) && value.back() == value.front();
  return quoted ? value.substr(1, value.size() - 2) : value;
}

std::string quoted_if_spaced(const std::string& value) {
  const char quote = value.find('\'') == std::string::npos ? '\'' : '"';
  return value.find_first_of(kSpaces) == std::string::npos ? value : quote + value + quote;
}

void require_unset(bool unset, std::string_view key) {
  if (!unset) throw UserError(in_quotes(key) + " is set twice");
}

double number_for(const std::string& key, std::string_view value) {
  if (const auto number = parse_real(value)) return *number;
  throw UserError(fmt::format("{} needs a number, not {}{}", in_quotes(key), in_quotes(value),
                              did_you_mean(key, {"weights", "effort"})));
}

void add_parameter(PolicySpec& spec, std::string_view key, double value) {
  require_unset(spec.parameters.emplace(trim(key), value).second, trim(key));
}

std::string_view command_of(std::string_view name) {
  return trim(trim(name).substr(is_outside_policy(name) ? kOutsidePrefix.size() : 0));
}

std::vector<std::pair<std::string, std::string>> settings_of(const PolicySpec& spec) {
  std::vector<std::pair<std::string, std::string>> settings;
  if (!spec.weights.empty()) settings.emplace_back("weights", spec.weights.string());
  if (spec.blend) settings.emplace_back("blend", fmt::to_string(*spec.blend));
  if (!spec.effort.empty()) settings.emplace_back("effort", spec.effort);
  return settings;
}

}  // namespace

bool is_outside_policy(std::string_view name) {
  return to_lower(trim(name)).starts_with(kOutsidePrefix);
}

bool may_run(const PolicySpec& stored, const std::vector<std::string>& named) {
  return !is_outside_policy(stored.policy) ||
         std::ranges::count(named, command_of(stored.policy), command_of) != 0;
}

void require_named(const PolicySpec& stored, const std::vector<std::string>& named,
                   const std::string& source, std::string_view flag) {
  if (may_run(stored, named)) return;
  throw UserError(fmt::format(
      "{} holds a shell command, which runs only if you name it. If you trust it: {} {}", source,
      flag, shell_word(printable(stored.policy))));
}

void set_setting(PolicySpec& spec, std::string_view key, std::string_view value) {
  const std::string name = to_lower(trim(key));
  if (name.empty() || trim(value).empty())
    throw UserError(fmt::format("the setting {} is not like NAME=VALUE, with no spaces",
                                in_quotes(name + '=' + std::string(value))));
  if (name == "weights") {
    require_unset(spec.weights.empty(), name);
    spec.weights = value;
  } else if (name == "effort") {
    require_unset(spec.effort.empty(), name);
    spec.effort = to_lower(trim(value));
  } else if (name == "blend") {
    require_unset(!spec.blend, name);
    const double share = number_for(name, value);
    blend_parameter().require_within(share);
    spec.blend = share;
  } else {
    add_parameter(spec, key, number_for(name, value));
  }
}

void set_parameter(PolicySpec& spec, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  const auto value =
      equals == std::string::npos ? std::nullopt : parse_real(setting.substr(equals + 1));
  if (!value) throw UserError(in_quotes(setting) + " is not like NAME=NUMBER");
  add_parameter(spec, setting.substr(0, equals), *value);
}

void apply_policy_text(PolicySpec& spec, std::string_view text,
                       std::map<std::string, std::string>* callers) {
  const auto is_callers = [&](std::string_view word) {
    return callers != nullptr && word.find('=') != std::string::npos &&
           callers->contains(key_of(word));
  };
  std::string name;
  std::vector<std::string> settings;
  const std::string plain = with_plain_spaces(text);
  for (std::string_view rest = trim(plain); !rest.empty();) {
    const std::string_view word = first_word(rest);
    if (name.empty() && is_outside_policy(word)) {
      for (std::size_t last = 0; (last = rest.find_last_of(kSpaces)) != std::string::npos &&
                                 is_callers(rest.substr(last + 1));) {
        settings.emplace_back(rest.substr(last + 1));
        rest = trim(rest.substr(0, last));
      }
      name = rest;
      break;
    }
    if (is_setting(word)) {
      settings.emplace_back(word);
    } else if (!settings.empty() && key_of(settings.back()) == "weights") {
      settings.back().append(" ").append(word);
    } else {
      name.append(name.empty() ? "" : " ").append(word);  // make_policy suggests what was meant
    }
    rest = trim(rest.substr(word.size()));
  }
  spec.policy = name;
  for (const std::string& setting : settings) {
    const std::string value = unquoted(setting.substr(setting.find('=') + 1));
    if (is_callers(setting)) {
      callers->at(key_of(setting)) = value;
    } else {
      set_setting(spec, key_of(setting), value);
    }
  }
}

PolicySpec parse_policy(std::string_view text) {
  PolicySpec spec;
  apply_policy_text(spec, text);
  return spec;
}

std::vector<std::string> policy_keys() {
  return {"policy", "weights", "blend", "effort", "parameters"};
}

PolicySpec read_policy(const Node& table, const fs::path& folder) {
  PolicySpec spec = table.at("policy").parsed(parse_policy);
  for (const std::string key : {"weights", "blend", "effort"}) {
    const Node* value = table.find(key);
    if (value == nullptr) continue;
    const std::string typed = key == "blend" ? fmt::to_string(value->real(0, 1)) : value->text();
    value->checked([&] { set_setting(spec, key, typed); });
  }
  if (const Node* parameters = table.find("parameters")) {
    for (const Node& parameter : parameters->members()) {
      const double value = parameter.real();
      parameter.checked([&] { add_parameter(spec, parameter.key(), value); });
    }
  }
  if (!spec.weights.empty()) spec.weights = folder / spec.weights;
  spec.folder = folder;
  return spec;
}

std::string policy_text(const PolicySpec& spec) {
  std::vector<std::string> words;
  for (const auto& [key, value] : settings_of(spec))
    words.push_back(fmt::format("{}={}", key, quoted_if_spaced(value)));
  for (const auto& [key, value] : spec.parameters)
    words.push_back(fmt::format("{}={}", key, value));
  words.insert(is_outside_policy(spec.policy) ? words.end() : words.begin(), spec.policy);
  return join(words, " ");
}

std::vector<std::string> policy_flags(const PolicySpec& spec, const std::string& flag,
                                      const std::string& prefix) {
  std::vector<std::string> words = {flag, spec.policy};
  for (const auto& [key, value] : settings_of(spec))
    words.insert(words.end(), {prefix + key, value});
  for (const auto& [key, value] : spec.parameters) {
    words.insert(words.end(), {prefix + "set", fmt::format("{}={}", key, value)});
  }
  return words;
}

bool has_settings(const PolicySpec& spec) {
  return !settings_of(spec).empty() || !spec.parameters.empty();
}

}  // namespace drop7
