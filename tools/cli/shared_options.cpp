#include "tools/cli/shared_options.h"

#include "base/runtime/machine.h"
#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

void set_parameter(PolicySpec& spec, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  const auto value =
      equals == std::string::npos ? std::nullopt : parse_real(setting.substr(equals + 1));
  if (!value) throw UserError(in_quotes(setting) + " is not like NAME=NUMBER");
  const std::string name(trim(std::string_view(setting).substr(0, equals)));
  if (!spec.parameters.emplace(name, *value).second)
    throw UserError(in_quotes(name) + " is set twice");
}

}  // namespace

Option add_threads_option(Command& command, int& threads) {
  threads = default_threads();
  return command.option("--threads", threads, "Threads to use", 1, kMaxThreads)
      .default_text("the cores available");
}

Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats) {
  format = formats.front();
  return command.choice("--format", format, "The form of the output", formats);
}

Option add_policy_options(Command& command, PolicySpec& spec, const std::string& name) {
  const Option policy =
      command.option(name, spec.policy, "Like best, fair-d3s7, ntuple-direct or value-d2s7")
          .value_name("POLICY");
  command.option("--weights", spec.weights, "The policy's model or weights file")
      .value_name("FILE");
  command.option("--blend", spec.blend, "The model's share of a leaf mixed with the fair one", 0,
                 1);
  command.choice("--effort", spec.effort, "How hard `best` thinks", {"quick", "normal", "deep"})
      .default_text("normal");
  command
      .custom("--set", "Override one of the policy's parameters; may be repeated",
              [&spec](const std::string& setting) { set_parameter(spec, setting); })
      .value_name("NAME=NUMBER")
      .repeatable();
  return spec.policy.empty() ? policy.required() : policy;
}

bool has_settings(const PolicySpec& spec) {
  return !spec.weights.empty() || spec.blend || !spec.effort.empty() || !spec.parameters.empty();
}

Option add_protected_seeds_option(Command& command, bool& allowed) {
  return command.flag("--allow-protected-seeds", allowed,
                      "Play the published project's protected cohorts, 0x7d…… and 0xd7……");
}

}  // namespace drop7
