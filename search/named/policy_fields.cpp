#include "search/named/policy_fields.h"

#include <fmt/format.h>

#include "search/model_file.h"

namespace drop7 {
namespace {

Option add_weights(Fields& fields, PolicySpec& spec, const std::string& name,
                   const std::string& help) {
  const auto take = [&spec](const std::string& file) {
    set_setting(spec, "weights", model_file(file).string());
  };
  return fields
      .custom(
          name, help, take, [&spec] { return text_or_null(spec.weights); }, FieldType::kPath)
      .value_name("FILE")
      .at_resume(AtResume::kFree);
}

Option add_parameters(Fields& fields, PolicySpec& spec, const std::string& name) {
  const auto parameters = [&spec] {
    Node list = Node::list();
    for (const auto& [key, value] : spec.parameters) list.push(fmt::format("{}={}", key, value));
    return list;
  };
  return fields
      .custom(
          name, "Override one of the policy's parameters; may be repeated",
          [&spec](const std::string& setting) { set_parameter(spec, setting); }, parameters)
      .value_name("NAME=NUMBER")
      .keyed();
}

std::vector<Option> add_setting_options(Fields& fields, PolicySpec& spec,
                                        const std::string& prefix) {
  std::vector<Option> options = add_tree_options(fields, spec, prefix);
  options.push_back(fields.custom(
      prefix + "blend", "The model's share of a leaf mixed with the fair one",
      [&spec](const std::string& share) { set_setting(spec, "blend", share); },
      [&spec] { return Node(spec.blend); }, FieldType::kReal));
  return options;
}

}  // namespace

std::vector<Option> add_tree_options(Fields& fields, PolicySpec& spec, const std::string& prefix) {
  return {add_weights(fields, spec, prefix + "weights", "The policy's model or weights file"),
          fields
              .custom(
                  prefix + "effort", "How hard a tree or selective search thinks",
                  [&spec](const std::string& effort) { set_setting(spec, "effort", effort); },
                  [&spec] { return text_or_null(spec.effort); })
              .value_name("quick|normal|deep")
              .default_text("normal"),
          add_parameters(fields, spec, prefix + "set")};
}

Option add_policy_name_option(Fields& fields, PolicySpec& spec, const std::string& name,
                              const std::string& help) {
  return fields
      .custom(
          name, help, [&spec](const std::string& text) { apply_policy_text(spec, text); },
          [&spec] { return text_or_null(spec.policy); })
      .value_name("POLICY");
}

void add_versus_options(Fields& fields, PolicySpec& spec, const std::string& help) {
  const Option versus = add_policy_name_option(fields, spec, "--versus", help);
  for (const Option& setting : add_setting_options(fields, spec, "--versus-"))
    setting.needs(versus);
}

void add_teacher_options(Fields& fields, PolicySpec& spec) {
  const Option teacher =
      add_policy_name_option(fields, spec, "--teacher",
                             "Learn this leaf's values: best, or value or ntuple with weights")
          .value_name("LEAF");
  add_weights(fields, spec, "--teacher-weights", "The teacher's model").needs(teacher);
  add_parameters(fields, spec, "--teacher-set").needs(teacher);
}

Option add_policy_fields(Fields& fields, PolicySpec& spec, const std::string& name) {
  const Option policy = add_policy_name_option(
      fields, spec, name, "Like fair-d3s7 or 'best effort=quick'; see `drop7 help policies`");
  add_setting_options(fields, spec, "--");
  return policy;
}

Option add_policy_options(Fields& fields, PolicySpec& spec, const std::string& name) {
  const Option policy = add_policy_fields(fields, spec, name);
  return spec.policy.empty() ? policy.required() : policy;
}

std::vector<Option> JudgeOptions::add_to(Fields& fields) {
  return {add_policy_name_option(fields, spec, "--judge",
                                 "The leaf that judges: value, ntuple or, for luck alone, fair"),
          add_weights(fields, spec, "--judge-weights", "The judge's model")};
}

}  // namespace drop7
