#include "offline/read/chrome/parser.h"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <array>

#include "offline/io/text.h"
#include "offline/read/chrome/numbers.h"
#include "offline/read/chrome/size_limits.h"

namespace extrae::readers::chrome {
namespace {

constexpr auto kFields = std::to_array<std::pair<std::string_view, std::string Event::*>>({
    {"ph", &Event::phase},
    {"ts", &Event::time},
    {"pid", &Event::pid},
    {"tid", &Event::tid},
    {"name", &Event::name},
    {"cat", &Event::category},
    {"dur", &Event::duration},
    {"id", &Event::id},
    {"id2.global", &Event::id},
    {"id2.local", &Event::id},
    {"scope", &Event::scope},
    {"bind_id", &Event::bind_id},
});

class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
 public:
  Handler(Source& source, const std::function<void(const Event&)>& take) : source_(source), take_(take) {}

  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method): RapidJSON's
  bool Null() { return array_depth_ == 0 ? advance() : array_.Null(); }
  bool Bool(bool truth) { return array_depth_ == 0 ? value(truth ? "true" : "false") : array_.Bool(truth); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return array_depth_ == 0 ? value({text, size}, true)
                             : array_.RawValue(text, size, rapidjson::kNumberType);
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return array_depth_ == 0 ? value({text, size})
                             : array_.String(text, std::min<unsigned>(size, kMostTextBytes));
  }
  bool Key(const char* text, unsigned size, bool copy) {
    if (array_depth_ != 0) return String(text, size, copy);
    path_.resize(path_sizes_.back());
    path_.append(text, std::min<unsigned>(size, kMostTextBytes));
    return true;
  }

  bool StartObject() {
    if (is_between_events()) {
      begin_event();
    } else if (array_depth_ != 0) {
      array_.StartObject();
    } else if (!path_sizes_.empty()) {
      path_ += '.';
    }
    return descend();
  }
  bool EndObject(unsigned /*members*/) {
    ascend();
    if (array_depth_ != 0) return array_.EndObject();
    if (path_sizes_.empty() && !has_list) return false;
    if (is_between_events()) {
      event_.arguments = std::span(arguments_).first(argument_count_);
      take_(event_);
    }
    if (!is_in_event()) source_.release();
    return true;
  }

  bool StartArray() {
    if (array_depth_ == 0 && is_in_event()) {
      array_depth_ = path_sizes_.size();
      array_text_.Clear();
      array_.Reset(array_text_);
    }
    if (array_depth_ != 0) return array_.StartArray() && descend();
    if (!advance()) return false;
    if (path_sizes_.empty() || (path_sizes_.size() == 1 && path_ == "traceEvents")) {
      list_depth_ = path_sizes_.size() + 1;
      has_list = true;
    }
    return descend();
  }
  bool EndArray(unsigned /*elements*/) {
    if (is_between_events()) list_depth_ = 0;
    ascend();
    if (array_depth_ == 0) return advance();
    array_.EndArray();
    if (array_depth_ != path_sizes_.size()) return true;
    array_depth_ = 0;
    return value({array_text_.GetString(), array_text_.GetSize()});
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

  // The format lets the array form end here, so that a writer need never finish it.
  bool may_end() const { return list_depth_ == 1 && is_between_events(); }

  bool has_list = false;
  bool has_overflowed = false;
  std::optional<int64_t> clock_base;
  uint64_t long_texts = 0;
  uint64_t surplus_arguments = 0;

 private:
  bool is_between_events() const { return list_depth_ != 0 && path_sizes_.size() == list_depth_; }
  bool is_in_event() const { return list_depth_ != 0 && path_sizes_.size() > list_depth_; }

  bool descend() {
    if (path_sizes_.size() == kMostJsonDepth) {
      throw io::Error(fmt::format("{}: the JSON is nested deeper than the limit of {} levels",
                                  source_.place(source_.Tell()), kMostJsonDepth));
    }
    path_sizes_.push_back(path_.size());
    return true;
  }
  void ascend() {
    path_.resize(path_sizes_.back());
    path_sizes_.pop_back();
  }

  // Past anything but an object. False if an event should be here.
  bool advance() {
    if (!is_in_event()) source_.release();
    return !is_between_events();
  }

  void begin_event() {
    event_.offset = source_.Tell() - 1;
    for (const auto& [name, field] : kFields) (event_.*field).clear();
    event_.has_local_id = event_.flows_in = event_.flows_out = false;
    argument_count_ = 0;
    path_.clear();
  }

  void assign(std::string& field, std::string_view text, size_t most_bytes) {
    field = platform::cut_to(text, most_bytes);
    if (std::ranges::any_of(field, [](char byte) { return (byte & 0x80) != 0; })) field = io::as_utf8(field);
    if (text.size() <= most_bytes) return;
    ++long_texts;
    field += "…";
  }

  bool value(std::string_view text, bool is_number = false) {
    const std::string_view path = path_;
    if (!is_in_event()) {
      add_fact(path, text);
    } else if (path != "args" && !path.starts_with("args.")) {
      add_field(path, text);
    } else if (argument_count_ == kMostArguments) {
      ++surplus_arguments;
    } else {
      Argument& argument = arguments_[argument_count_++];
      assign(argument.key, path.substr(path.find('.') + 1), kMostIdentifierBytes);
      assign(argument.text, text, kMostTextBytes);
      argument.type = is_number ? type_of_number(argument.text) : model::ValueType::kText;
    }
    return advance();
  }

  void add_field(std::string_view path, std::string_view text) {
    if (path == "id2.local") event_.has_local_id = true;
    if (path == "flow_in") event_.flows_in = text == "true";
    if (path == "flow_out") event_.flows_out = text == "true";
    for (const auto& [name, field] : kFields) {
      if (name != path) continue;
      assign(event_.*field, text, path == "name" ? kMostTextBytes : kMostIdentifierBytes);
      return;
    }
  }

  // What clang, PyTorch and VizTracer write beside the events.
  void add_fact(std::string_view path, std::string_view text) {
    if (path == "beginningOfTime") clock_base = nanoseconds_of(text);
    if (path == "baseTimeNanoseconds" || path == "viztracer_metadata.baseTimeNanoseconds")
      clock_base = integer_of(text);
    if (path == "viztracer_metadata.overflow") has_overflowed = text == "true";
  }

  Source& source_;
  const std::function<void(const Event&)>& take_;
  std::string path_;                // the keys that lead here, from the event or else from the top
  std::vector<size_t> path_sizes_;  // for each open object and array
  size_t list_depth_ = 0;           // while the array of events is open
  size_t array_depth_ = 0;          // while an array within an event is being written as text
  rapidjson::StringBuffer array_text_;
  rapidjson::Writer<rapidjson::StringBuffer> array_;
  Event event_;
  std::vector<Argument> arguments_{kMostArguments};
  size_t argument_count_ = 0;
};

}  // namespace

std::optional<int64_t> parse_events(Source& source, const std::function<void(const Event&)>& take,
                                    io::Findings& findings) {
  constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseTrailingCommasFlag |
                              rapidjson::kParseNanAndInfFlag;
  const std::string& path = source.path();
  if (source.block().starts_with("\xFF\xFE") || source.block().starts_with("\xFE\xFF"))
    throw io::Error(path + " is saved as UTF-16; save it as UTF-8");
  Handler handler(source, take);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(source, handler);

  const bool is_cut = result.IsError() && source.Peek() == 0;
  const std::string damage = source.damage();
  if (result.Code() == rapidjson::kParseErrorTermination && handler.has_list)
    throw io::Error(source.place(result.Offset()) +
                    ": this is no event of a Chrome trace, which is an object");
  if (result.IsError() && !is_cut && result.Code() != rapidjson::kParseErrorTermination) {
    throw io::Error(fmt::format("{}: malformed JSON: {}{}", source.place(result.Offset()),
                                rapidjson::GetParseError_En(result.Code()),
                                damage.empty() ? "" : " Also, " + damage));
  }
  if (!handler.has_list) {
    throw io::Error(
        fmt::format(R"({} is no Chrome trace: {})", path,
                    damage.empty() ? R"(it has no array of events, alone or as "traceEvents")" : damage));
  }
  // A crash may leave zeros in place of the rest, and the parser takes the first for the end.
  if (!damage.empty() || (is_cut && !(handler.may_end() && source.block().empty()))) {
    findings.damage(fmt::format("{}: {}; the events before that are read", source.place(source.Tell()),
                                damage.empty() ? "the file is cut short" : damage));
  }

  if (handler.has_overflowed)
    findings.warn(path + ": VizTracer's buffer was full, so it lost the oldest events");
  if (handler.long_texts > 0)
    findings.warn(fmt::format("{}: shortened {}", path, io::counted(handler.long_texts, "long text")));
  if (handler.surplus_arguments > 0) {
    findings.warn(fmt::format("{}: left out {} beyond the limit of {} for an event", path,
                              io::counted(handler.surplus_arguments, "argument"), kMostArguments));
  }
  return handler.clock_base;
}

}  // namespace extrae::readers::chrome
