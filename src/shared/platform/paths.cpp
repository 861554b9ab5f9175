#include "shared/platform/paths.h"

#include <unistd.h>

#include "shared/platform/file_system.h"
#include "shared/platform/text.h"

namespace extrae::platform {

// In place: the result never overtakes the part that is still to be read.
void normalise(Path& path) {
  char* const text = path.data();
  if (text[0] != '/') return;
  size_t size = 0;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view name = take_item(rest, '/');
    if (name == "..") {
      size = before_last({text, size}, '/').size();
    } else if (!name.empty() && name != ".") {
      text[size++] = '/';
      std::char_traits<char>::move(text + size, name.data(), name.size());
      size += name.size();
    }
  }
  path.assign({{text, std::max<size_t>(size, 1)}});
}

void follow_link(Path& absolute_path, Path& scratch) {
  const ssize_t size = readlink(absolute_path.c_str(), scratch.data(), Path::kCapacity);
  if (size > 0)
    resolve_path(before_last(absolute_path, '/'), {scratch.data(), static_cast<size_t>(size)}, absolute_path);
}

}  // namespace extrae::platform
