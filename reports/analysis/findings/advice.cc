#include "reports/analysis/findings/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "scenarios/format/path.h"

namespace pubsim::findings {

void Change(Finding& finding, Setting setting) {
  const auto earlier = std::ranges::find(finding.remedy, setting.path, &Setting::path);
  if (earlier == finding.remedy.end()) return finding.remedy.push_back(std::move(setting));
  if (*earlier == setting) return;
  if (const auto outdated = finding.advice_on.extract(setting.path)) {
    absl::StrReplaceAll({{outdated.mapped(), ""}}, &finding.advice);
    absl::RemoveExtraAsciiWhitespace(&finding.advice);
    std::erase_if(finding.advice_on, [&](const auto& entry) { return entry.second == outdated.mapped(); });
  }
  *earlier = std::move(setting);
}

void Change(Finding& finding, std::string_view section, std::string_view name, std::string_view key,
            std::string value) {
  Change(finding,
         {fmt::format("{}.{}{}{}", section, QuoteName(name), key.empty() ? "" : ".", key), std::move(value)});
}

void Advise(Finding& finding, std::string_view sentence) {
  for (const Setting& setting : finding.remedy) finding.advice_on.try_emplace(setting.path, sentence);
  if (finding.advice.find(sentence) != std::string::npos) return;
  finding.advice += fmt::format("{}{}", finding.advice.empty() ? "" : " ", sentence);
}

bool Borrow(Finding& finding, const Finding* cause) {
  if (cause == nullptr || cause->remedy.empty()) return false;
  for (const Setting& setting : cause->remedy) Change(finding, setting);
  Advise(finding, fmt::format("Fix {}, which causes this.", cause->code));
  return true;
}

void Absorb(Finding& finding, const Finding& other) {
  for (const Setting& setting : other.remedy) {
    Change(finding, setting);
    const auto sentence = other.advice_on.find(setting.path);
    if (sentence != other.advice_on.end()) Advise(finding, sentence->second);
  }
}

}  // namespace pubsim::findings
