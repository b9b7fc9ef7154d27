// Plays two policies on the same seeds, and reads their contrast.

#include <embed/harness.h>

double mean_lead(const char* candidate, const char* reference) {
  const drop7::Harness harness({.threads = 2});
  const drop7::SeedRange seeds{0x01000000, 32};
  const auto ours = harness.play(*drop7::make_policy({candidate}), seeds);
  const auto theirs = harness.play(*drop7::make_policy({reference}), seeds);
  std::vector<double> differences(seeds.count);
  for (std::size_t i = 0; i < seeds.count; ++i)
    differences[i] = static_cast<double>(ours[i].score - theirs[i].score);
  return drop7::contrast_of(differences).mean;
}
