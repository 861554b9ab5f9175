#include "host/modules/openmp/gomp/imports.h"

#include <cerrno>

#include "host/modules/openmp/gomp/entry_points.h"
#include "host/modules/support/imports.h"

namespace extrae::modules::gomp {
namespace {

using platform::search_objects;

bool may_be_entry_point(std::string_view name) {
  return name.starts_with("GO") || name.starts_with("omp_") || name.starts_with("acc_");
}

}  // namespace

std::optional<Import> find_import(bool (*matches)(size_t entry)) {
  return search_objects([matches](const dl_phdr_info& object) -> std::optional<Import> {
    size_t entry = 0;
    const auto is_wanted = [&](const modules::Import& import) {
      entry = !import.is_weak && may_be_entry_point(import.name) ? find_entry_point(import.name)
                                                                 : kEntryPoints.size();
      return entry < kEntryPoints.size() && matches(entry);
    };
    if (!DynamicSection(object).has_import(is_wanted)) return std::nullopt;
    return Import{entry, *object.dlpi_name != '\0' ? object.dlpi_name : program_invocation_short_name};
  });
}

std::optional<User> find_user_of_libgomp() {
  return search_objects([](const dl_phdr_info& object) -> std::optional<User> {
    const DynamicSection section(object);
    for (const Elf64_Dyn& entry : section.entries()) {
      if (entry.d_tag != DT_NEEDED) continue;
      const char* file = section.table<char>(DT_STRTAB) + entry.d_un.d_val;
      if (std::string_view(file).starts_with("libgomp")) return User{&entry, file};
    }
    return std::nullopt;
  });
}

uint64_t count_loads() {
  return search_objects([](const dl_phdr_info& object) { return object.dlpi_adds; });
}

}  // namespace extrae::modules::gomp
