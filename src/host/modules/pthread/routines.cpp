// The argument of a std::thread's routine is a std::thread::_State_impl: a pointer to its virtual table, then
// the thread's arguments in reverse, and last what it runs. Any other argument may be any number, so the
// kernel does the reading.
#include "host/modules/pthread/routines.h"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

#include <span>
#include <string_view>

#include "host/modules/support/interposer.h"
#include "shared/platform/loaded_object.h"

namespace extrae::modules::pthread {
namespace {

constexpr size_t kWord = sizeof(uintptr_t);
constexpr size_t kMostWords = 32;
// In the virtual table, after the two destructors.
constexpr size_t kRunIndex = 2;
// How the mangled name of that type begins. The types of the callable and of its arguments follow.
constexpr std::string_view kStatePrefix = "NSt6thread11_State_implINS_8_InvokerISt5tupleIJ";

// NOLINTBEGIN(performance-no-int-to-ptr): the objects of another library are read as numbers
// What is not mapped stays as it was.
void copy_mapped(uintptr_t address, std::span<std::byte> copy) {
  // The kernel may refuse a part as a whole, so each lies within a page.
  constexpr size_t kSmallestPage = 4096;
  const size_t first = std::min(copy.size(), kSmallestPage - address % kSmallestPage);
  const iovec to{copy.data(), copy.size()};
  const std::array from{iovec{reinterpret_cast<void*>(address), first},
                        iovec{reinterpret_cast<void*>(address + first), copy.size() - first}};
  syscall(SYS_process_vm_readv, syscall(SYS_gettid), &to, 1L, from.data(), from.size(), 0L);
}

bool is_function(uintptr_t word) {
  return platform::find_loaded_object(word) &&
         _Unwind_FindEnclosingFunction(reinterpret_cast<void*>(word + 1)) == reinterpret_cast<void*>(word);
}
// NOLINTEND(performance-no-int-to-ptr)

uintptr_t word_at(uintptr_t address) {
  uintptr_t word = 0;
  copy_mapped(address, std::as_writable_bytes(std::span(&word, 1)));
  return word;
}

bool is_in_cxx_library(uintptr_t address) {
  const std::optional<platform::LoadedObject> object = platform::find_loaded_object(address);
  return object && platform::after_last(object->name, '/').starts_with("libstdc++.so");
}

// By the header that glibc's allocator puts before a block; 0 if that is no such header.
size_t words_in_block(uintptr_t block) {
  const uintptr_t size = word_at(block - kWord) & ~uintptr_t{7};
  return size % (2 * kWord) == 0 && size > 0 && size <= kMostWords * kWord ? size / kWord - 1 : 0;
}

// Whether any of the mangled types is a pointer to a function, or a class such as std::function.
bool holds_function(std::string_view types) {
  // Digits are the length of the name that follows, except in a substitution, an array's size or a literal.
  bool is_number = false;
  while (!types.empty()) {
    if (types.starts_with("PF") || types.starts_with("PDoF")) return true;
    size_t length = 0;
    size_t digits = 0;
    for (; digits < types.size() && types[digits] >= '0' && types[digits] <= '9'; ++digits)
      length = 10 * length + static_cast<size_t>(types[digits] - '0');
    types.remove_prefix(digits);
    if (digits == 0) {
      const bool is_literal = types.size() > 1 && types[0] == 'L' && types[1] >= 'a';
      is_number = is_literal || types[0] == 'S' || types[0] == 'A' || types[0] == 'T';
      types.remove_prefix(is_literal ? 2 : 1);
    } else if (!is_number) {
      const std::string_view name(types.data(), std::min(length, types.size()));
      if (name.ends_with("function")) return true;
      types.remove_prefix(name.size());
    }
  }
  return false;
}

// The sizes of the arguments are not known, so the pointer is searched for. 0 if another word could be it.
uintptr_t function_in(uintptr_t state, std::string_view types) {
  // A pointer to a virtual member is no address, and an argument's would be taken for it.
  const bool is_member = types.starts_with('M') && !holds_function(types);
  if (!types.starts_with("PF") && !types.starts_with("PDoF") && !is_member) return 0;
  // The name of a class comes after its length, unless it is one of the few that have an abbreviation.
  const bool has_only_scalars = types.find_first_of("123456789M") == std::string_view::npos &&
                                types.find("Ss") == std::string_view::npos &&
                                types.find('F') == types.rfind('F');
  std::array<uintptr_t, kMostWords> words{};
  copy_mapped(state, std::as_writable_bytes(std::span(words)));
  uintptr_t found = 0;
  for (const uintptr_t word : std::span(words).first(has_only_scalars ? kMostWords : words_in_block(state))) {
    if (word == found || !is_function(word)) continue;
    if (has_only_scalars) return word;
    if (found != 0) return 0;
    found = word;
  }
  return found;
}

}  // namespace

uintptr_t function_behind(Routine routine, const void* argument) {
  const OwnWork own;
  const auto own_address = reinterpret_cast<uintptr_t>(routine);
  const auto state = reinterpret_cast<uintptr_t>(argument);
  const uintptr_t table = state != 0 ? word_at(state) : 0;
  if (!platform::find_loaded_object(table)) return own_address;

  // The type's name is the second word of its std::type_info, which code built with -fno-rtti lacks.
  std::array<char, 512> letters{};
  copy_mapped(word_at(word_at(table - kWord) + kWord), std::as_writable_bytes(std::span(letters).first(511)));
  std::string_view name = letters.data();
  if (name.starts_with('*')) name.remove_prefix(1);  // a local type
  const bool is_state = name.starts_with(kStatePrefix);
  const uintptr_t run = word_at(table + kRunIndex * kWord);
  if (!(is_state || is_in_cxx_library(own_address)) || !platform::find_loaded_object(run)) return own_address;
  if (!is_state) return run;
  name.remove_prefix(kStatePrefix.size());
  const uintptr_t function = function_in(state, name);
  return function != 0 ? function : run;
}

}  // namespace extrae::modules::pthread
