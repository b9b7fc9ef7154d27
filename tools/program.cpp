#include "tools/program.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "search/registry.h"
#include "tools/cli/command.h"

namespace drop7 {
namespace {

// Every name, with its parameters. Each parameter stands once, under all the policies that have it.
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

void define(Command& command) {
  command.example("drop7 play --policy best --seeds 0xa52f2580:8");
  command.example("drop7 help screen");
  command.example("drop7 help policies");
  command.topic("policies", policy_help);
}

}  // namespace

int drop7_main(int argc, char** argv) {
  return run_program("drop7", "Train Drop7 evaluators, search with them, and compare policies",
                     define, argc, argv);
}

}  // namespace drop7
