// For the tests that run `scenario configured [SETTING...]`, which is in xml_test.cpp.
#pragma once

#include <string>

#include "support/sandbox.h"

namespace test {

inline constexpr const char* kWithXml = "EXTRAE_CONFIG_FILE=extrae.xml scenario configured ";

// They start on line 3.
inline void write_xml(const Sandbox& sandbox, const std::string& children) {
  sandbox.write("extrae.xml", "<?xml version='1.0'?>\n<trace enabled='yes'>\n" + children + "\n</trace>\n");
}

}  // namespace test
