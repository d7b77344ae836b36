// Any text is refused with an Error, or gives counts that can be checked and shown.

#include <sstream>

#include "core/judge.hpp"
#include "report/census.hpp"
#include "report/process_report.hpp"
#include "report/profile_json.hpp"
#include "report/profile_text.hpp"

using namespace kbudget;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const std::string text(data, data + size);
  std::istringstream in(text);
  detail::read_report_header(in);
  const detail::OneRank rank(Counts(std::make_shared<const detail::Table>(detail::read_report(text))), true);
  (void)detail::check_ranks(rank, {copies().per("step") == 9, fences().per("tick").skip(1) <= 0, peak_bytes() == 1,
                                   kernels().in("step") == 9});
  detail::census_to_record(rank);
  detail::Profile profile(std::nullopt);
  profile.add(0, rank.counts(0).table());
  detail::describe_profile(profile, 5, 5);
  detail::profile_to_json(profile, 5, 5);
  return 0;
} catch (const Error&) {
  return 0;
}
