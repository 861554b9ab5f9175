// There is one kind of collective call. A rank that fails makes it once more, with its error in place of
// data, and so answers whichever exchange the others have come to.
#include "offline/parallel/mpi_team.h"

#include <dlfcn.h>

#include <climits>

#include "offline/io/findings.h"

namespace extrae::parallel {
namespace {

constexpr char kData = 'D';
constexpr char kFailure = 'F';

// Every rank knows of it already.
class SharedError : public io::Error {
 public:
  using io::Error::Error;
};

}  // namespace

const Bridge& load_bridge(const std::filesystem::path& library) {
  // Global, since MPI's plugins look for its symbols.
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* bridge = handle != nullptr ? dlsym(handle, kBridgeSymbol) : nullptr;
  if (bridge == nullptr) throw io::Error(dlerror());  // NOLINT(concurrency-mt-unsafe): glibc's is per thread
  return *static_cast<const Bridge*>(bridge);
}

MpiTeam::MpiTeam(const Bridge& bridge) : bridge_(bridge) { bridge_.start(&rank_, &size_); }

MpiTeam::~MpiTeam() { bridge_.finish(); }

std::vector<std::string> MpiTeam::exchange_tagged(char tag, std::string_view bytes) const {
  const std::string own = tag + std::string(bytes);
  const uint64_t own_size = own.size();
  std::vector<uint64_t> sizes(size());
  std::vector<int> counts(size(), sizeof own_size);
  std::vector<int> offsets(size());
  for (size_t rank = 0; rank < sizes.size(); ++rank) offsets[rank] = static_cast<int>(rank * sizeof own_size);
  bridge_.all_gather(&own_size, sizes.data(), counts.data(), offsets.data());

  uint64_t total = 0;
  for (size_t rank = 0; rank < sizes.size(); ++rank) {
    offsets[rank] = static_cast<int>(total);
    counts[rank] = static_cast<int>(sizes[rank]);
    total += sizes[rank];
  }
  if (total > INT_MAX) throw SharedError("the ranks have more than 2 GiB to tell each other; use fewer");
  std::string all(total, '\0');
  bridge_.all_gather(own.data(), all.data(), counts.data(), offsets.data());
  std::vector<std::string> parts;
  parts.reserve(sizes.size());
  for (size_t rank = 0; rank < sizes.size(); ++rank) parts.push_back(all.substr(offsets[rank], sizes[rank]));
  return parts;
}

std::vector<std::string> MpiTeam::exchange(std::string_view bytes) {
  std::vector<std::string> parts = exchange_tagged(kData, bytes);
  for (size_t rank = 0; rank < parts.size(); ++rank) {
    const bool has_failed = parts[rank].front() == kFailure;
    parts[rank].erase(0, 1);
    if (has_failed) throw SharedError("rank " + std::to_string(rank) + ": " + parts[rank]);
  }
  return parts;
}

void MpiTeam::together(const std::function<void()>& work) {
  try {
    work();
  } catch (const SharedError&) {
    throw;
  } catch (const std::exception& error) {
    exchange_tagged(kFailure, error.what());
    throw;
  }
  meet();
}

}  // namespace extrae::parallel
