// Memory for the objects that every `with` and every decorated call makes and drops.
#pragma once

#include <array>

#include "objects.h"

namespace extrae::python {

// `Object` begins with a PyObject named `base`.
template <typename Object>
class FreeList {
 public:
  // Null if there is none. The object's own fields are as they were given.
  Object* take() {
    if (size_ == 0) return nullptr;
    Object* object = objects_[--size_];
    Py_SET_REFCNT(&object->base, 1);
    return object;
  }

  // The last step of a tp_dealloc. An object in the list keeps its reference to its type.
  void give(Object* object, void (*release)(void*)) {
    if (size_ < objects_.size()) {
      objects_[size_++] = object;
    } else {
      free_object(&object->base, release);
    }
  }

 private:
  size_t size_ = 0;
  std::array<Object*, 32> objects_{};
};

}  // namespace extrae::python
