#pragma once

#include <string>

#include "model/event.hpp"

namespace kbudget::detail {

/// The cause of a row from a release that stored it only as the words in "cause", with no "cause_event". The words are
/// those of such releases, and do not follow `describe`. Throws `Error` for any other text.
Action migrate_cause_words(const std::string& words);

}  // namespace kbudget::detail
