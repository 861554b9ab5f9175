// A run file as an input whose changes survive the checksums.
//
// One that begins with the magic is the file itself. Any other is its parts before compression, with "\fPART"
// between them: each is a byte for its kind, a byte for its number, and its content.
#pragma once

#include <string>
#include <string_view>

namespace fuzz {

std::string run_file_of(std::string_view input);

}  // namespace fuzz
