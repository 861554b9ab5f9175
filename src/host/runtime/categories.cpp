#include "host/runtime/categories.h"

#include <array>
#include <span>
#include <utility>

#include "host/runtime/gate.h"
#include "host/runtime/hash_table.h"
#include "shared/config/category_choice.h"
#include "shared/format/checksum.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/text.h"
#include "shared/rules/arena.h"

namespace extrae::runtime {
namespace {

using config::kLongestCategory;

struct Category {
  const char* name = nullptr;
  bool is_off = false;
  bool was_switched = false;
};

constinit std::array<Category, kMostCategories + 1> categories{};
constinit uint32_t category_count = 0;
constinit HashTable<uint32_t, true> numbers;  // by the hash of a name
constinit rules::Arena names;

uint64_t key_of(std::string_view name) { return format::hash(platform::cut_to(name, kLongestCategory)) | 1; }

void publish_gate_of(uint32_t category) {
  __atomic_store_n(&fork_wiped.category_gates[category], categories[category].is_off ? kClosed : read_gate(),
                   __ATOMIC_RELAXED);
}

}  // namespace

uint32_t find_category(std::string_view name) { return name.empty() ? 0 : numbers.get(key_of(name)); }

uint32_t define_category(std::string_view name, std::string_view choice) {
  if (const uint32_t known = find_category(name); known != 0 || name.empty()) return known;
  const bool has_room = category_count < kMostCategories && numbers.make_room();
  const char* copy = has_room ? names.copy(platform::cut_to(name, kLongestCategory)) : nullptr;
  if (copy == nullptr) {
    platform::warn({"there is room for ", platform::decimal(kMostCategories),
                    " categories; later ones cannot be switched off"});
    return 0;
  }
  const uint32_t category = category_count + 1;
  categories[category] = {.name = copy, .is_off = !config::is_category_chosen(choice, copy)};
  // A fork may copy the table at any moment.
  std::atomic_signal_fence(std::memory_order_release);
  category_count = category;
  publish_gate_of(category);
  numbers.find_or_add(key_of(name), category);
  return category;
}

bool is_category_off(uint32_t category) { return categories[category].is_off; }

bool switch_category(uint32_t category, bool is_on) {
  if (category == 0) return false;
  categories[category].was_switched = true;
  return std::exchange(categories[category].is_off, !is_on) == is_on;
}

bool choose_categories(std::string_view choice) {
  bool has_changed = false;
  for (Category& category : std::span(categories).subspan(1, category_count)) {
    if (category.was_switched) continue;
    const bool is_on = config::is_category_chosen(choice, category.name);
    if (std::exchange(category.is_off, !is_on) == is_on) has_changed = true;
  }
  return has_changed;
}

void publish_category_gates() {
  for (uint32_t category = 0; category <= category_count; ++category) publish_gate_of(category);
}

}  // namespace extrae::runtime
