#include "tools/cli/policy_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "search/model_file.h"
#include "search/registry.h"

namespace drop7 {
namespace {

Option add_setting(Command& command, PolicySpec& spec, const std::string& prefix,
                   const std::string& key, const std::string& value, const std::string& help) {
  return command
      .custom(prefix + key, help,
              [&spec, key](const std::string& text) {
                set_setting(spec, key, key == "weights" ? model_file(text).string() : text);
              })
      .value_name(value);
}

std::vector<Option> add_setting_options(Command& command, PolicySpec& spec,
                                        const std::string& prefix) {
  std::vector<Option> options = add_tree_options(command, spec, prefix);
  options.push_back(add_setting(command, spec, prefix, "blend", "X",
                                "The model's share of a leaf mixed with the fair one"));
  return options;
}

}  // namespace

std::vector<Option> add_tree_options(Command& command, PolicySpec& spec,
                                     const std::string& prefix) {
  return {
      add_setting(command, spec, prefix, "weights", "FILE", "The policy's model or weights file"),
      add_setting(command, spec, prefix, "effort", "quick|normal|deep",
                  "How hard a tree or selective search thinks")
          .default_text("normal"),
      command
          .custom(prefix + "set", "Override one of the policy's parameters; may be repeated",
                  [&spec](const std::string& setting) { set_parameter(spec, setting); })
          .value_name("NAME=NUMBER")
          .repeatable()};
}

// Each parameter stands once, under all the policies that have it.
std::string policy_help() {
  struct Entry {
    Parameter parameter;
    std::vector<std::string> policies;
  };
  std::vector<Entry> entries;
  for (const std::string& name : policy_names()) {
    const std::string sample =
        name.ends_with("-dDsS") ? name.substr(0, name.size() - 3) + "1" : name;
    for (const Parameter& parameter : policy_parameters(sample)) {
      auto entry = std::ranges::find_if(entries, [&](const Entry& other) {
        return other.parameter.name == parameter.name &&
               other.parameter.range_text() == parameter.range_text();
      });
      if (entry == entries.end()) entry = entries.insert(entry, {parameter, {}});
      entry->policies.push_back(name);
    }
  }
  const auto lines = [](const std::string& words, const std::string& indent) {
    return indent + wrapped(words, kHelpColumns - indent.size(), indent) + '\n';
  };
  std::string text = "Policies, where D is a depth and S a number of strata, as in fair-d3s7:\n" +
                     lines(join(policy_names(), ", "), "  ") +
                     "\nTheir parameters, for --set and `drop7 tune`:\n";
  std::vector<std::string> names;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto& [parameter, policies] = entries[i];
    if (i == 0 || policies != entries[i - 1].policies) text += lines(join(policies, ", "), "  ");
    names.push_back(parameter.name);
    const bool more_alike = i + 1 < entries.size() && entries[i + 1].policies == policies &&
                            entries[i + 1].parameter.range_text() == parameter.range_text();
    if (more_alike) continue;
    text += lines(fmt::format("{}: {}", join(names, ", "), parameter.range_text()), "      ");
    names.clear();
  }
  return text;
}

Option add_policy_name_option(Command& command, PolicySpec& spec, const std::string& name,
                              const std::string& help) {
  return command
      .custom(name, help, [&spec](const std::string& text) { apply_policy_text(spec, text); })
      .value_name("POLICY")
      .default_text(spec.policy);
}

void add_versus_options(Command& command, PolicySpec& spec, const std::string& help) {
  const Option versus = add_policy_name_option(command, spec, "--versus", help);
  for (const Option& setting : add_setting_options(command, spec, "--versus-"))
    setting.needs(versus);
}

Option add_policy_options(Command& command, PolicySpec& spec, const std::string& name) {
  const Option policy = add_policy_name_option(
      command, spec, name, "Like fair-d3s7 or 'best effort=quick'; see `drop7 help policies`");
  add_setting_options(command, spec, "--");

  return spec.policy.empty() ? policy.required() : policy;
}

}  // namespace drop7
