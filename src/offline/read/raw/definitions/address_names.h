// What the binaries of a run have answered about its addresses. A run file holds these answers, so that it
// is read without the binaries.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/definitions/binary.h"

namespace extrae::raw {

// The answers of one binary. Its calls are Binary's.
class BinaryNames {
 public:
  // Without a binary it has only what decode() gives it.
  explicit BinaryNames(std::unique_ptr<symbols::Binary> binary = nullptr);

  std::vector<symbols::Location> locate(uint64_t address, symbols::AddressKind kind);
  uint64_t function_start(uint64_t address);
  std::string variable_at(uint64_t address);
  const std::string& problem() const { return binary_ != nullptr ? binary_->problem() : problem_; }
  bool lacks_libdw() const { return lacks_libdw_; }

  std::string encode() const;
  // It takes the memory that the answers will need from `budget`, and throws io::Error if that runs out.
  void decode(std::string_view message, uint64_t& budget);

 private:
  struct Frame {
    uint32_t function = 0;  // among the texts
    uint32_t file = 0;
    uint32_t line = 0;
    bool is_system = false;
    bool is_entry = false;
  };

  uint32_t number_of(const std::string& text);
  void decode_answer(uint32_t field, std::string_view message, uint64_t& budget);
  Frame decode_frame(std::string_view message, uint64_t& budget) const;

  std::unique_ptr<symbols::Binary> binary_;
  std::unordered_map<std::string, uint32_t> numbers_;
  std::vector<const std::string*> texts_;  // the keys of `numbers_`, by number. The first is empty
  std::map<std::pair<uint64_t, symbols::AddressKind>, std::vector<Frame>> frames_;
  std::map<uint64_t, uint64_t> function_starts_;
  std::map<uint64_t, std::string> variables_;
  std::string problem_;
  bool lacks_libdw_ = false;
};

class AddressNames {
 public:
  // It asks the binaries of this machine. `program` is as in Options.
  explicit AddressNames(std::string program) : program_(std::move(program)) {}
  // It never opens a binary. What cannot be read is reported, and stays without a name.
  static std::shared_ptr<AddressNames> decode(std::string_view attachment, io::Findings& findings);

  BinaryNames& of(const std::string& path, const std::string& build_id);
  std::string encode() const;

 private:
  std::string program_;
  bool opens_binaries_ = true;
  std::map<std::pair<std::string, std::string>, BinaryNames> binaries_;
};

}  // namespace extrae::raw
