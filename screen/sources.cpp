
#include "base/files/file.h"
#include "screen/open_screen.h"
#include "screen/records/run_files.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

constexpr const char* kSourcesFormat = "drop7-sources";
constexpr int kSourcesVersion = 1;

}  // namespace

void keep_sources(const Experiment& experiment, const fs::path& folder) {
  const auto text_of_policy = [](PolicySpec spec) {
    if (!spec.weights.empty()) spec.weights = fs::weakly_canonical(fs::absolute(spec.weights));
    return policy_text(spec);
  };
  Node root =
      Node::table({{"format", kSourcesFormat},
                   {"version", kSourcesVersion},
                   {"experiment", fs::weakly_canonical(fs::absolute(experiment.file)).string()},
                   {"current_folder", fs::current_path().string()},
                   {"judge", experiment.judge ? Node(text_of_policy(*experiment.judge)) : Node()}});
  Node& arms = root.add("arms", Node::list());
  for (const ArmSpec& arm : experiment.arms)
    arms.push(Node::table({{"name", arm.name}, {"policy", text_of_policy(arm.policy)}}));
  write_unless_different(folder / kExperimentFile, experiment.text);
  write_unless_different(folder / kSourcesFile, to_json(root));
}

PolicySpec source_of_arm(const fs::path& folder, std::size_t arm) {
  const fs::path file = folder / kSourcesFile;
  if (!fs::exists(file))
    throw UserError(folder.string() +
                    " does not say where its models are: name the arm's --policy too");
  return read_document(file, kSourcesFormat, kSourcesVersion, [&](const Node& root) {
    const std::vector<Node>& arms = root.at("arms").items();
    if (arm >= arms.size()) root.fail("an arm is missing");
    return read_policy(Node::table({{"policy", arms[arm].at("policy")}}),
                       fs::path(root.at("experiment").text()).parent_path());
  });
}

}  // namespace drop7
