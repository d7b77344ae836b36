#pragma once

#include <string>
#include <string_view>

// JSON holds only Unicode, and a label may be any bytes. Each byte that is not valid UTF-8 becomes the private-use
// character U+F700 plus its value. So do the bytes of those very characters, which makes the mapping reversible.

namespace kbudget::detail {

std::string to_unicode(std::string_view bytes);
std::string from_unicode(std::string_view text);

}  // namespace kbudget::detail
