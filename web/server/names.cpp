#include "web/server/names.h"

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uniset.h>
#include <unicode/uspoof.h>

#include "base/text/text.h"
#include "search/registry.h"
#include "web/server/http.h"

namespace drop7::web {
namespace {

using icu::UnicodeString;

// Calls an ICU function, whose last argument is where it reports a failure.
template <class Function>
auto checked(const Function& function) {
  UErrorCode status = U_ZERO_ERROR;
  auto result = function(status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return result;
}

const USpoofChecker* spoof_checker() {
  static const icu::LocalUSpoofCheckerPointer checker(checked([](UErrorCode& status) {
    USpoofChecker* opened = uspoof_open(&status);
    uspoof_setChecks(opened, USPOOF_INVISIBLE | USPOOF_HIDDEN_OVERLAY, &status);
    return opened;
  }));
  return checker.getAlias();
}

icu::UnicodeSet characters(const char16_t* pattern) {
  return checked([&](UErrorCode& status) { return icu::UnicodeSet(pattern, status); });
}

// Without letter case, variant forms, or characters that have no width.
UnicodeString folded(const UnicodeString& text) {
  const icu::Normalizer2* form = checked(icu::Normalizer2::getNFKCCasefoldInstance);
  return checked([&](UErrorCode& status) { return form->normalize(text, status); });
}

// Texts that look alike have the same skeleton (Unicode Technical Standard 39).
UnicodeString skeleton(const UnicodeString& text) {
  return checked([&](UErrorCode& status) {
    UnicodeString result;
    return uspoof_getSkeletonUnicodeString(spoof_checker(), 0, text, result, &status);
  });
}

// A capital I looks like an l, and is also an i. So two names look alike if they have either of two
// forms in common: one in which case is folded first, and one in which it is folded last.
std::array<UnicodeString, 2> looks_of(const std::string& name) {
  static const icu::UnicodeSet blank = characters(u"[[:White_Space:]\\u2800]");
  UnicodeString text = UnicodeString::fromUTF8(name);
  for (int i = text.length() - 1; i >= 0; --i) {
    if (blank.contains(text[i]) != 0) text.remove(i, 1);
  }
  return {skeleton(folded(text)), skeleton(folded(skeleton(text)))};
}

bool names_policy(const UnicodeString& name) try {
  std::string text;
  policy_kind(name.toUTF8String(text));
  return true;
} catch (const UserError&) {
  return false;
}

}  // namespace

std::string tidy_name(const std::string& typed) {
  constexpr int kLongestName = 50;
  static const icu::UnicodeSet visible = characters(u"[[:Letter:][:Number:]]");
  static const icu::UnicodeSet controls = characters(u"[[:Cc:][:Zl:][:Zp:][:Bidi_Control:]]");
  const icu::Normalizer2* composed = checked(icu::Normalizer2::getNFCInstance);
  const UnicodeString name = checked([&](UErrorCode& status) {
    return composed->normalize(UnicodeString::fromUTF8(join(split(trim(typed)), " ")), status);
  });
  if (name.countChar32() > kLongestName)
    throw UserError(fmt::format("a name has at most {} characters", kLongestName));
  if (visible.containsNone(folded(name)) != 0) throw UserError("a name needs a letter or a digit");
  if (controls.containsSome(name) != 0 || checked([&](UErrorCode& status) {
                                            return uspoof_check2UnicodeString(spoof_checker(), name,
                                                                              nullptr, &status);
                                          }) != 0)
    throw UserError("a name may have no character that is hidden, or that reorders others");
  std::string text;
  return name.toUTF8String(text);
}

void require_unlike(const std::string& name, const std::vector<std::string>& taken) {
  const std::array<UnicodeString, 2> looks = looks_of(name);
  for (const std::string& other : taken) {
    const std::array<UnicodeString, 2> its = looks_of(other);
    if (looks[0] == its[0] || looks[1] == its[1])
      throw Refusal(Refusal::kConflict,
                    other == name ? fmt::format("the name {} is taken", in_quotes(name))
                                  : fmt::format("that looks like the name {}, which is taken",
                                                in_quotes(other)));
  }
  if (names_policy(folded(UnicodeString::fromUTF8(name))) || names_policy(looks[0]) ||
      names_policy(looks[1]))
    throw Refusal(Refusal::kConflict, "that looks like the name of a policy");
}

}  // namespace drop7::web
