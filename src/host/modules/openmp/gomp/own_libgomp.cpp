// dlopen would answer the name libgomp.so.1 with this library, so the loader's search is repeated by path.
#include "host/modules/openmp/gomp/own_libgomp.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

#include "host/modules/openmp/gomp/imports.h"
#include "shared/platform/fixed_text.h"

namespace extrae::modules::gomp {
namespace {

constexpr std::string_view kFile = "libgomp.so.1";

// ldconfig's list of libraries, in order of preference.
class LoaderCache {
 public:
  LoaderCache() {
    const int file = open("/etc/ld.so.cache", O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    struct stat status{};
    void* pages = fstat(file, &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                                            : MAP_FAILED;
    close(file);
    if (pages != MAP_FAILED) file_ = {static_cast<const char*>(pages), static_cast<size_t>(status.st_size)};
  }
  ~LoaderCache() {
    if (!file_.empty()) munmap(const_cast<char*>(file_.data()), file_.size());
  }
  LoaderCache(const LoaderCache&) = delete;
  LoaderCache& operator=(const LoaderCache&) = delete;

  // Whether `accepts` holds for the path of some libgomp.
  template <typename Predicate>
  bool any_of(Predicate accepts) const {
    constexpr size_t kCountAt = 20;
    constexpr size_t kHeaderSize = 48;
    constexpr size_t kEntrySize = 24;
    constexpr size_t kPathAt = 8;
    std::string_view table = file_;
    table.remove_prefix(std::min(table.find("glibc-ld.so.cache1.1"), table.size()));
    const auto number_at = [table](size_t offset) {
      uint32_t number = 0;
      if (offset + sizeof number <= table.size()) std::memcpy(&number, table.data() + offset, sizeof number);
      return size_t{number};
    };
    for (size_t index = 0; index < std::min(number_at(kCountAt), table.size() / kEntrySize); ++index) {
      const size_t begin = number_at(kHeaderSize + index * kEntrySize + kPathAt);
      if (table.find('\0', begin) == std::string_view::npos) continue;
      const std::string_view path = table.data() + begin;
      if (platform::after_last(path, '/') == kFile && accepts(path)) return true;
    }
    return false;
  }

 private:
  std::string_view file_;
};

using SearchPath = std::unique_ptr<Dl_serinfo, decltype([](Dl_serinfo* list) { std::free(list); })>;

// Its DT_RPATH, LD_LIBRARY_PATH, its DT_RUNPATH and the system's directories.
SearchPath search_path_of(const void* address) {
  Dl_info unused;
  void* library = nullptr;
  Dl_serinfo size{};
  if (dladdr1(address, &unused, &library, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(library, RTLD_DI_SERINFOSIZE, &size) != 0)
    return nullptr;
  SearchPath list(static_cast<Dl_serinfo*>(std::malloc(size.dls_size)));
  if (list == nullptr) return nullptr;
  list->dls_size = size.dls_size;
  list->dls_cnt = size.dls_cnt;
  if (dlinfo(library, RTLD_DI_SERINFO, list.get()) != 0) return nullptr;
  return list;
}

}  // namespace

void* open_own_libgomp() {
  const std::optional<User> user = find_user_of_libgomp();
  if (user && user->libgomp != kFile) return dlopen(user->libgomp, RTLD_LAZY | RTLD_NOLOAD);

  void* library = nullptr;
  const auto opens = [&library](std::string_view path) {
    library = dlopen(path.data(), RTLD_LAZY);
    // This library, of whichever install, is the only libgomp that depends on the runtime.
    if (library != nullptr && dlsym(library, "Extrae_get_interface") != nullptr) library = nullptr;
    return library != nullptr;
  };
  const LoaderCache cache;
  const SearchPath directories = search_path_of(user ? user->address : kFile.data());
  for (size_t index = 0; directories != nullptr && index < directories->dls_cnt; ++index) {
    const std::string_view directory = (&directories->dls_serpath[0])[index].dls_name;
    platform::Path path;
    if (directory.ends_with("/extrae-openmp") || !path.assign({directory, "/", kFile})) continue;
    // The cache comes before the system's directories, which it lists too.
    if (cache.any_of([&path](std::string_view listed) { return listed == path; })) break;
    if (opens(path)) return library;
  }
  cache.any_of(opens);
  return library;
}

}  // namespace extrae::modules::gomp
