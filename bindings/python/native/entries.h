// The open entries of one Region by one thread or task. Generators and greenlets may leave them in any order,
// so an exit finds its entry by the frame that runs the `with`. Getting a frame costs time, and the first
// entry does without one: it is the entry that no other fits.
#pragma once

#include <algorithm>
#include <span>

#include "arguments.h"

namespace extrae::python {

// It lives in Python's memory, and all zeros are an empty one.
class Entries {
 public:
  struct Taken {
    extrae_scope_t scope;
    Owned frame;  // releasing it may run any code
  };

  bool empty() const { return size_ == 0; }
  bool has_several() const { return size_ > 1; }

  // False if an exception was raised.
  bool push(extrae_scope_t scope, PyFrameObject* frame) {
    if (size_ > capacity_ && !grow()) return false;
    if (size_ == 0) {
      first_ = scope;
    } else {
      later_[size_ - 1] = {scope, Py_XNewRef(reinterpret_cast<PyObject*>(frame))};
    }
    ++size_;
    return true;
  }

  // There must be one.
  Taken take(PyFrameObject* frame) {
    const std::span<Entry> later(later_, --size_);
    if (later.empty()) return {first_, nullptr};
    auto entry =
        std::ranges::find(later.rbegin(), later.rend(), reinterpret_cast<PyObject*>(frame), &Entry::frame);
    if (entry == later.rend()) entry = std::ranges::find_if(later.rbegin(), later.rend(), was_made_by_helper);
    const bool is_first = entry == later.rend();
    const auto removed = is_first ? later.begin() : entry.base() - 1;
    Taken taken{is_first ? std::exchange(first_, removed->scope) : removed->scope, Owned(removed->frame)};
    std::copy(removed + 1, later.end(), removed);
    return taken;
  }

  void release() {
    for (; size_ > 1; --size_) Py_XDECREF(later_[size_ - 2].frame);
    PyMem_Free(later_);
  }

 private:
  struct Entry {
    extrae_scope_t scope;
    PyObject* frame;
  };

  // A function such as ExitStack.enter_context has returned, and another will make the exit.
  static bool was_made_by_helper(const Entry& entry) {
    return entry.frame == nullptr || Py_REFCNT(entry.frame) == 1;
  }

  bool grow() {
    void* larger = PyMem_Realloc(later_, 2 * size_ * sizeof(Entry));
    if (larger == nullptr) {
      PyErr_NoMemory();
      return false;
    }
    later_ = static_cast<Entry*>(larger);
    capacity_ = 2 * size_;
    return true;
  }

  extrae_scope_t first_;
  size_t size_;
  size_t capacity_;  // of `later_`
  Entry* later_;
};

}  // namespace extrae::python
