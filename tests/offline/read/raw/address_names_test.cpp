// The names of addresses in a run file, which is untrusted.
#include "offline/read/raw/definitions/address_names.h"

#include <protozero/pbf_writer.hpp>

#include "support/sandbox.h"

namespace {

using extrae::io::Findings;
using extrae::raw::AddressNames;
using extrae::symbols::AddressKind;

// As docs/run-file.md has it: /bin/sh has one text, and the addresses from 1 have the function of that
// number.
std::string attachment_with(const std::string& text, uint32_t function, uint64_t addresses) {
  std::string attachment;
  {
    protozero::pbf_writer all(attachment);
    protozero::pbf_writer binary(all, 1);
    binary.add_string(1, "/bin/sh");
    binary.add_string(5, text);
    for (uint64_t address = 1; address <= addresses; ++address) {
      protozero::pbf_writer code(binary, 6);
      code.add_uint64(1, address);
      protozero::pbf_writer(code, 3).add_uint32(1, function);
    }
  }
  return attachment;
}

std::string function_at(AddressNames& names, uint64_t address) {
  return names.of("/bin/sh", "").locate(address, AddressKind::kInstruction).at(0).function;
}

}  // namespace

TEST_CASE("saved names answer without the binary and say what they lack") {
  Findings findings;
  const auto names = AddressNames::decode(attachment_with("work", 1, 2), findings);
  CHECK(function_at(*names, 2) == "work");
  CHECK(function_at(*names, 3) == "");
  CHECK(names->of("/bin/sh", "").problem() == "has no names in the run file");
  CHECK(findings.all().empty());
}

TEST_CASE("saved names that are cut short or refer to no text are damage") {
  const std::string whole = attachment_with("work", 1, 2);
  std::vector<std::string> attachments{attachment_with("work", 2, 2)};
  for (size_t size = 1; size < whole.size(); ++size) attachments.push_back(whole.substr(0, size));
  for (const std::string& attachment : attachments) {
    Findings findings;
    CHECK(function_at(*AddressNames::decode(attachment, findings), 1) == "");
    CHECK(findings.has_damage());
  }
}

TEST_CASE("a long saved name at many addresses cannot ask for unbounded memory") {
  Findings findings;
  const auto names =
      AddressNames::decode(attachment_with(std::string(size_t{1} << 20, 'x'), 1, 2000), findings);
  CHECK(findings.has_damage());
  CHECK(function_at(*names, 1).size() == size_t{1} << 20);
  CHECK(function_at(*names, 2000) == "");
}
