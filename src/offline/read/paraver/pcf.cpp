#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "offline/classic/notes.h"
#include "offline/io/escapes.h"
#include "offline/io/text_store.h"
#include "offline/read/paraver/flaws.h"
#include "offline/read/paraver/label_files.h"
#include "offline/read/paraver/scanner.h"
#include "offline/read/paraver/size_limits.h"

namespace extrae::readers::paraver {
namespace {

enum class Block : uint8_t { kNone, kOfNoUse, kStates, kColours, kTypes, kValues };

bool is_heading(std::string_view line) {
  return std::ranges::all_of(line, [](char byte) { return byte == '_' || (byte >= 'A' && byte <= 'Z'); });
}

Block block_headed(std::string_view heading) {
  if (heading == "STATES") return Block::kStates;
  if (heading == "STATES_COLOR") return Block::kColours;
  if (heading == "EVENT_TYPE") return Block::kTypes;
  return heading == "VALUES" ? Block::kValues : Block::kOfNoUse;
}

class PcfReader {
 public:
  PcfReader(io::LineReader& lines, Pcf& pcf) : lines_(lines), pcf_(pcf) {}

  void read(Flaws& flaws) {
    for (std::string_view line; lines_.next(line);) {
      line = io::trimmed(line);
      if (line.empty() || line.starts_with('#')) continue;
      if (is_heading(line)) {
        block_ = block_headed(line);
        if (block_ != Block::kValues) close_types();
      } else if (!read_entry(line)) {
        flaws.add(kBadLabel, lines_);
      }
    }
    close_types();
  }

 private:
  bool read_entry(std::string_view line) {
    if (block_ == Block::kOfNoUse) return true;
    Scanner scanner(line);
    const std::string_view word = scanner.take_word();
    uint64_t number = 0;
    if (!scanner.take_whole_number(number)) return false;
    if (!word.empty()) return word == "PRECISION" && set_precision(number);
    if (block_ == Block::kValues && store_text(number, scanner.rest())) return true;
    enforce(kLabelLimit, labels_ += block_ == Block::kValues ? types_.size() : 1, lines_);
    switch (block_) {
      case Block::kStates: return name_state(number, scanner.rest());
      case Block::kColours: return read_colour(number, scanner);
      case Block::kTypes: return read_type(scanner);  // the number picks a gradient, and is not kept
      case Block::kValues: return name_value(number, scanner.rest());
      default: return false;
    }
  }

  bool name_state(uint64_t state, std::string_view name) {
    if (!fits_32_bits(state)) return false;
    pcf_.states[static_cast<uint32_t>(state)].name = io::as_utf8(name);
    return true;
  }

  bool read_colour(uint64_t state, Scanner& scanner) {
    uint32_t colour = 0;
    for (const char mark : {'{', ',', ','}) {
      uint64_t part = 0;
      if (!scanner.take(mark) || !scanner.take_number(part) || part > 0xFF) return false;
      colour = colour << 8 | static_cast<uint32_t>(part);
    }
    if (!scanner.take('}') || !fits_32_bits(state)) return false;
    pcf_.states[static_cast<uint32_t>(state)].colour = colour;
    return true;
  }

  bool read_type(Scanner& scanner) {
    uint64_t number = 0;
    if (!scanner.take_whole_number(number) || !fits_32_bits(number)) return false;
    classic::EventType& type = pcf_.types[static_cast<uint32_t>(number)];
    if (!scanner.at_end()) type.name = io::as_utf8(scanner.rest());
    last_type_ = static_cast<uint32_t>(number);
    type.is_key = classic::is_noted_as_key(pcf_.types, last_type_);
    types_.push_back(&type);
    return true;
  }

  // We write the labels of a key in order, from 1.
  bool store_text(uint64_t value, std::string_view label) {
    if (types_.size() != 1 || !types_.front()->is_key || value != uint64_t{pcf_.texts->count(last_type_)} + 1)
      return false;
    pcf_.texts->append(last_type_, io::unescaped_line(io::as_utf8(label)));
    return true;
  }

  bool name_value(uint64_t value, std::string_view label) {
    if (types_.empty()) return false;
    enforce(kSharingLimit, types_.size(), lines_);
    if (!label.empty()) values_[static_cast<int64_t>(value)] = io::as_utf8(label);
    return true;
  }

  bool set_precision(uint64_t decimals) {
    constexpr uint64_t kMostDecimals = 18;  // so that the power of ten fits a value
    if (types_.empty() || decimals > kMostDecimals) return false;
    decimals_ = static_cast<uint32_t>(decimals);
    return true;
  }

  // All types of a block share its values and precision.
  void close_types() {
    for (classic::EventType* type : types_) {
      for (const auto& [value, label] : values_) type->values[value] = label;
      if (decimals_ > 0) type->decimals = decimals_;
    }
    types_.clear();
    values_.clear();
    decimals_ = 0;
  }

  io::LineReader& lines_;
  Pcf& pcf_;
  Block block_ = Block::kNone;
  std::vector<classic::EventType*> types_;
  std::map<int64_t, std::string> values_;
  uint32_t last_type_ = 0;
  uint32_t decimals_ = 0;
  uint64_t labels_ = 0;
};

}  // namespace

Pcf read_pcf(io::File file, io::Findings& findings) {
  io::LineReader lines(std::move(file), kLongestLabelLine);
  Flaws flaws;
  Pcf pcf;
  pcf.texts = std::make_shared<io::TextStore>();
  PcfReader(lines, pcf).read(flaws);
  flaws.report(findings);
  io::warn_unless_utf8(lines, findings);
  return pcf;
}

}  // namespace extrae::readers::paraver
