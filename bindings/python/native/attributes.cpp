#include "attributes.h"

#include <algorithm>
#include <cstring>

#include "parts.h"

namespace extrae::python {
namespace {

// More characters than the runtime keeps bytes.
constexpr Py_ssize_t kLongestText = 8001;

struct KnownKey {
  PyObject* name;
  extrae_key_t key;
};
// By the address of the name, which for a keyword or a literal is the same at each call.
constinit std::array<KnownKey, 256> known_keys{};
constinit PyObject* make_plain = nullptr;

// 0 if an exception was raised.
extrae_key_t key_of(PyObject* name) {
  KnownKey& known = known_keys[spread(reinterpret_cast<uintptr_t>(name)) % known_keys.size()];
  if (known.name == name) return known.key;
  const Text text(name);
  if (text.get() == nullptr) return 0;
  const extrae_key_t key = Extrae_define_key(text.get());
  const Owned earlier(std::exchange(known, {Py_NewRef(name), key}).name);
  return key;
}

PyObject* set_value_function(PyObject* /*module*/, Arguments arguments) {
  make_plain = Py_NewRef(arguments[0]);
  return Py_NewRef(Py_None);
}

}  // namespace

bool Attributes::add(const extrae_attribute_t& attribute) {
  if (size_ == room_) {
    auto* larger = static_cast<extrae_attribute_t*>(PyMem_Calloc(2 * size_t{room_}, sizeof attribute));
    if (larger == nullptr) return true;
    std::copy_n(items_, size_, larger);
    if (items_ != first_items_.data()) PyMem_Free(items_);
    items_ = larger;
    room_ *= 2;
  }
  items_[size_++] = attribute;
  return true;
}

bool Attributes::add(PyObject* key, PyObject* value) {
  if (value == Py_None) return true;
  const extrae_key_t number = key_of(key);
  return (number != 0 && add_value(number, value)) || forgive_error();
}

bool Attributes::add_tuples(PyObject* keys, PyObject* values) {
  const Py_ssize_t count = keys != nullptr ? Py_SIZE(keys) : 0;
  for (Py_ssize_t index = 0; index < count; ++index) {
    if (!add(PyTuple_GetItem(keys, index), PyTuple_GetItem(values, index))) return false;
  }
  return true;
}

bool Attributes::add_dict(PyObject* keywords) {
  PyObject* key = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(keywords, &position, &key, &value) != 0;) {
    if (!add(key, value)) return false;
  }
  return true;
}

bool Attributes::add_value(extrae_key_t key, PyObject* value) {
  // `make_plain` gives a float, a str or an int of 64 bits, so there is no third round.
  for (;;) {
    if (PyUnicode_CheckExact(value)) return add_text(key, value);
    if (PyLong_CheckExact(value) || PyLong_Check(value)) {
      int overflow = 0;
      const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
      if (overflow == 0) return add({key, EXTRAE_INTEGER, {.integer = number}, 0});
    }
    if (PyFloat_Check(value)) return add({key, EXTRAE_REAL, {.real = PyFloat_AsDouble(value)}, 0});
    if (PyUnicode_Check(value)) return add_text(key, value);
    value = keep(Owned(PyObject_CallFunctionObjArgs(make_plain, value, nullptr)).get());
    if (value == nullptr) return false;
  }
}

bool Attributes::add_text(extrae_key_t key, PyObject* text) {
  // A string keeps its UTF-8 for as long as it lives, so we do not ask a long one for it.
  if (PyUnicode_GetLength(text) > kLongestText) {
    text = keep(Owned(PyUnicode_Substring(text, 0, kLongestText)).get());
    if (text == nullptr) return false;
  }
  const Text encoded(text);
  if (encoded.get() == nullptr || (encoded.copy() != nullptr && keep(encoded.copy()) == nullptr))
    return false;
  return add({key, EXTRAE_TEXT, {.text = encoded.get()}, std::strlen(encoded.get())});
}

PyObject* Attributes::keep(PyObject* object) {
  if (object == nullptr) return nullptr;
  if (!kept_) kept_.reset(PyList_New(0));
  return kept_ && PyList_Append(kept_.get(), object) == 0 ? object : nullptr;
}

bool add_attributes(PyObject* module) {
  static std::array functions{method<set_value_function, 1>("set_value_function"), PyMethodDef{}};
  known_keys = {};  // a host may have started Python anew
  return PyModule_AddFunctions(module, functions.data()) == 0;
}

}  // namespace extrae::python
