#pragma once

#include <string>
#include <string_view>

namespace kbudget::detail {

constexpr std::string_view masked_type = "<type>";

/// `label` without the parts that change from run to run, or that a compiler or backend spells. An address becomes
/// "0x#", the number in "file.cpp:12" a "#", a lambda's type and a View's template arguments "<type>", a space or
/// layout among template arguments "<space>" or "<layout>", and an unnamed namespace "<anonymous>". Applying it twice
/// changes nothing more.
std::string stable_label(std::string_view label);

/// Whether a selector's text "<type>" stands for this label. Budget files of format 1 rely on it to stand for every
/// label that holds a type name, or could be a mangled one.
bool is_type_name(std::string_view label);

}  // namespace kbudget::detail
