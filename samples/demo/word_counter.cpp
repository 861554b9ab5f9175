// Task 1 of the demo. A request is a line "ID SIZE" and then SIZE bytes; the answer is a line "ID WORDS".
#include <extrae/extrae.h>

#include <array>
#include <cctype>
#include <iostream>
#include <string>

namespace {

// TextSurvey.java uses the same type for its own phases, 1 to 5.
constexpr extrae_type_t kPhase = 1000;
constexpr extrae_value_t kCountWords = 6;
constexpr extrae_type_t kWords = 1002;
constexpr unsigned kJavaTask = 0;
constexpr unsigned kRequestTag = 1;
constexpr unsigned kAnswerTag = 2;

void define_labels() {
  const unsigned one = 1;
  const std::array labels{"Count words"};
  Extrae_define_event_type(&kPhase, "Phase", &one, &kCountWords, labels.data());
  const unsigned none = 0;
  Extrae_define_event_type(&kWords, "Words in the file", &none, nullptr, nullptr);
}

void record_message(extrae_user_communication_types_t kind, unsigned tag, size_t size, long long id) {
  extrae_user_communication_t end{kind, tag, static_cast<unsigned>(size), kJavaTask, id};
  extrae_combined_events_t events;
  Extrae_init_CombinedEvents(&events);
  events.nCommunications = 1;
  events.Communications = &end;
  Extrae_emit_CombinedEvents(&events);
}

size_t count_words(const std::string& text) {
  size_t words = 0;
  bool is_in_word = false;
  for (const char byte : text) {
    const bool is_letter = std::isspace(static_cast<unsigned char>(byte)) == 0;
    words += is_letter && !is_in_word ? 1 : 0;
    is_in_word = is_letter;
  }
  return words;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  Extrae_set_taskid_function([] { return 1U; });
  Extrae_init();
  Extrae_set_thread_name(0, "word-counter");
  define_labels();

  long long id = 0;
  std::string text;
  for (std::streamsize size = 0; std::cin >> id >> size;) {
    text.resize(size);
    if (!std::cin.ignore().read(text.data(), size)) return 1;
    record_message(EXTRAE_USER_RECV, kRequestTag, text.size(), id);

    Extrae_event(kPhase, kCountWords);
    const size_t words = count_words(text);
    Extrae_event(kWords, words);
    Extrae_event(kPhase, 0);

    const std::string answer = std::to_string(id) + " " + std::to_string(words) + "\n";
    record_message(EXTRAE_USER_SEND, kAnswerTag, answer.size(), id);
    std::cout << answer << std::flush;
  }
  Extrae_fini();
}
