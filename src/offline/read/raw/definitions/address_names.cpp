#include "offline/read/raw/definitions/address_names.h"

#include <protozero/pbf_writer.hpp>

#include "offline/read/raw/files/attachments.h"

namespace extrae::raw {
namespace {

using protozero::pbf_writer;
using symbols::AddressKind;

// docs/run-file.md lists these.
constexpr uint32_t kBinaryField = 1;
enum BinaryField : uint8_t {
  kPath = 1,
  kBuildId,
  kProblem,
  kLacksLibdw,
  kText,
  kCode,
  kFunctionStart,
  kVariable
};
enum AnswerField : uint8_t { kAddress = 1, kKind, kFrame, kStart, kName };
enum FrameField : uint8_t { kFunction = 1, kFile, kLine, kIsSystem, kIsEntry };

// One long text may be named at any number of addresses, and a merge makes labels of each use.
constexpr uint64_t kMostBytesOfNames = uint64_t{1} << 30;

void spend(uint64_t bytes, uint64_t& budget) {
  constexpr uint64_t kBytesOfAnEntry = 256;
  if (bytes + kBytesOfAnEntry > budget) throw io::Error("they need more than 1 GiB");
  budget -= bytes + kBytesOfAnEntry;
}

}  // namespace

BinaryNames::BinaryNames(std::unique_ptr<symbols::Binary> binary)
    : binary_(std::move(binary)), lacks_libdw_(binary_ != nullptr && binary_->lacks_libdw()) {
  number_of("");
}

uint32_t BinaryNames::number_of(const std::string& text) {
  const auto [entry, is_new] = numbers_.try_emplace(text, static_cast<uint32_t>(texts_.size()));
  if (is_new) texts_.push_back(&entry->first);
  return entry->second;
}

std::vector<symbols::Location> BinaryNames::locate(uint64_t address, AddressKind kind) {
  std::vector<Frame>& frames = frames_[{address, kind}];
  if (frames.empty() && binary_ != nullptr) {
    for (const symbols::Location& at : binary_->locate(address, kind))
      frames.push_back({number_of(at.function), number_of(at.file), at.line, at.is_system, at.is_entry});
  }
  if (frames.empty()) {
    if (problem_.empty()) problem_ = "has no names in the run file";
    return {symbols::Location()};
  }
  std::vector<symbols::Location> locations;
  locations.reserve(frames.size());
  for (const Frame& at : frames)
    locations.push_back({*texts_[at.function], *texts_[at.file], at.line, at.is_system, at.is_entry});
  return locations;
}

uint64_t BinaryNames::function_start(uint64_t address) {
  if (binary_ != nullptr) function_starts_[address] = binary_->function_start(address);
  return function_starts_[address];
}

std::string BinaryNames::variable_at(uint64_t address) {
  if (binary_ != nullptr) variables_[address] = binary_->variable_at(address);
  return variables_[address];
}

std::string BinaryNames::encode() const {
  std::string message;
  pbf_writer fields(message);
  fields.add_string(kProblem, problem());
  fields.add_bool(kLacksLibdw, lacks_libdw_);
  for (const std::string* text : std::span(texts_).subspan(1)) fields.add_string(kText, *text);
  for (const auto& [place, frames] : frames_) {
    pbf_writer answer(fields, kCode);
    answer.add_uint64(kAddress, place.first);
    answer.add_uint32(kKind, static_cast<uint32_t>(place.second));
    for (const Frame& frame : frames) {
      pbf_writer inner(answer, kFrame);
      inner.add_uint32(kFunction, frame.function);
      inner.add_uint32(kFile, frame.file);
      inner.add_uint32(kLine, frame.line);
      inner.add_bool(kIsSystem, frame.is_system);
      inner.add_bool(kIsEntry, frame.is_entry);
    }
  }
  for (const auto& [address, start] : function_starts_) {
    pbf_writer answer(fields, kFunctionStart);
    answer.add_uint64(kAddress, address);
    answer.add_uint64(kStart, start);
  }
  for (const auto& [address, name] : variables_) {
    pbf_writer answer(fields, kVariable);
    answer.add_uint64(kAddress, address);
    answer.add_string(kName, name);
  }
  return message;
}

void BinaryNames::decode(std::string_view message, uint64_t& budget) {
  for_each_field(
      message, [&](uint32_t field, uint64_t value) { lacks_libdw_ |= field == kLacksLibdw && value != 0; },
      [&](uint32_t field, std::string_view bytes) {
        spend(bytes.size(), budget);
        if (field == kProblem) problem_ = bytes;
        if (field == kText) number_of(std::string(bytes));
        if (field == kCode || field == kFunctionStart || field == kVariable)
          decode_answer(field, bytes, budget);
      });
}

void BinaryNames::decode_answer(uint32_t field, std::string_view message, uint64_t& budget) {
  uint64_t address = 0;
  uint64_t start = 0;
  AddressKind kind{};
  std::vector<Frame> frames;
  std::string_view name;
  for_each_field(
      message,
      [&](uint32_t inner, uint64_t value) {
        if (inner == kAddress) address = value;
        if (inner == kKind) kind = static_cast<AddressKind>(value);
        if (inner == kStart) start = value;
      },
      [&](uint32_t inner, std::string_view bytes) {
        if (inner == kFrame) frames.push_back(decode_frame(bytes, budget));
        if (inner == kName) name = bytes;
      });
  if (field == kCode) frames_[{address, kind}] = std::move(frames);
  if (field == kFunctionStart) function_starts_[address] = start;
  if (field == kVariable) variables_[address] = name;
}

BinaryNames::Frame BinaryNames::decode_frame(std::string_view message, uint64_t& budget) const {
  Frame frame;
  const auto take = [&](uint32_t field, uint64_t value) {
    if (field == kFunction) frame.function = static_cast<uint32_t>(value);
    if (field == kFile) frame.file = static_cast<uint32_t>(value);
    if (field == kLine) frame.line = static_cast<uint32_t>(value);
    if (field == kIsSystem) frame.is_system = value != 0;
    if (field == kIsEntry) frame.is_entry = value != 0;
  };
  for_each_field(message, take, kIgnoreFields);
  if (std::max(frame.function, frame.file) >= texts_.size()) throw io::Error("one refers to a missing text");
  spend(texts_[frame.function]->size() + texts_[frame.file]->size(), budget);
  return frame;
}

std::shared_ptr<AddressNames> AddressNames::decode(std::string_view attachment, io::Findings& findings) {
  auto names = std::make_shared<AddressNames>("");
  names->opens_binaries_ = false;
  uint64_t budget = kMostBytesOfNames;
  try {
    for_each_field(attachment, kIgnoreFields, [&](uint32_t field, std::string_view binary) {
      if (field != kBinaryField) return;
      std::string path;
      std::string build_id;
      for_each_field(binary, kIgnoreFields, [&](uint32_t inner, std::string_view text) {
        if (inner == kPath) path = text;
        if (inner == kBuildId) build_id = text;
      });
      spend(sizeof(BinaryNames), budget);
      names->of(path, build_id).decode(binary, budget);
    });
  } catch (const io::Error& error) {
    findings.damage(std::string("cannot read all of the run file's names of addresses: ") + error.what());
  }
  return names;
}

BinaryNames& AddressNames::of(const std::string& path, const std::string& build_id) {
  const auto known = binaries_.find({path, build_id});
  if (known != binaries_.end()) return known->second;
  return binaries_
      .try_emplace({path, build_id},
                   opens_binaries_ ? std::make_unique<symbols::Binary>(path, build_id, program_) : nullptr)
      .first->second;
}

std::string AddressNames::encode() const {
  std::string attachment;
  for (const auto& [file, names] : binaries_) {
    std::string binary;
    pbf_writer(binary).add_string(kPath, file.first);
    pbf_writer(binary).add_string(kBuildId, file.second);
    pbf_writer(attachment).add_message(kBinaryField, binary + names.encode());
  }
  return attachment;
}

}  // namespace extrae::raw
