// The sessions that are open, each with the traces that it asked for. The caller serialises all calls.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/platform/fixed_text.h"
#include "shared/platform/pages.h"

namespace extrae::runtime {

struct Session {
  int id = 0;
  uint32_t incarnation = 0;  // a forked child leaves the outputs to its parent
  platform::Path outputs;
  Session* next = nullptr;
};

class SessionList {
 public:
  // Null if there is no memory.
  Session* add(uint32_t incarnation, std::string_view outputs) {
    auto* session = platform::create_in_pages<Session>();
    if (session == nullptr) return nullptr;
    last_id_ = last_id_ % INT32_MAX + 1;
    session->id = last_id_;
    session->incarnation = incarnation;
    session->outputs.assign({outputs});
    session->next = first_;
    first_ = session;
    return session;
  }

  // The caller frees the result. Null if it is not there.
  Session* take(int id) {
    Session** link = &first_;
    while (*link != nullptr && (*link)->id != id) link = &(*link)->next;
    Session* session = *link;
    if (session != nullptr) *link = session->next;
    return session;
  }

  Session* take_any() { return empty() ? nullptr : take(first_->id); }
  const Session* first() const { return first_; }
  bool empty() const { return first_ == nullptr; }

  bool has_outputs() const {
    const Session* session = first_;
    while (session != nullptr && session->outputs.empty()) session = session->next;
    return session != nullptr;
  }

 private:
  Session* first_ = nullptr;
  int last_id_ = 0;
};

}  // namespace extrae::runtime
