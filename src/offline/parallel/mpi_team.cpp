// There is one kind of collective call. A rank that fails makes it once more, with its error in place of
// data, and so answers whichever exchange the others have come to.
#include "offline/parallel/mpi_team.h"

#include <dlfcn.h>

#include <climits>

#include "offline/io/findings.h"
#include "offline/parallel/bridge.h"

namespace extrae::parallel {
namespace {

constexpr char kData = 'D';
constexpr char kFailure = 'F';

// Every rank knows of it already.
class SharedError : public io::Error {
 public:
  using io::Error::Error;
};

class MpiTeam final : public io::Team {
 public:
  explicit MpiTeam(const Bridge& bridge) : bridge_(bridge) { bridge_.start(&rank_, &size_); }
  ~MpiTeam() override { bridge_.finish(); }
  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;

  uint32_t rank() const override { return static_cast<uint32_t>(rank_); }
  uint32_t size() const override { return static_cast<uint32_t>(size_); }

  std::vector<std::string> exchange(std::string_view bytes) override {
    std::vector<std::string> parts = exchange_tagged(kData, bytes);
    for (size_t rank = 0; rank < parts.size(); ++rank) {
      const bool has_failed = parts[rank].front() == kFailure;
      parts[rank].erase(0, 1);
      if (has_failed) throw SharedError("rank " + std::to_string(rank) + ": " + parts[rank]);
    }
    return parts;
  }

  void together(const std::function<void()>& work) override {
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

 private:
  std::vector<std::string> exchange_tagged(char tag, std::string_view bytes) const {
    const std::string own = tag + std::string(bytes);
    const uint64_t own_size = own.size();
    std::vector<uint64_t> sizes(size());
    std::vector<int> counts(size(), sizeof own_size);
    std::vector<int> offsets(size());
    for (size_t rank = 0; rank < sizes.size(); ++rank)
      offsets[rank] = static_cast<int>(rank * sizeof own_size);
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
    for (size_t rank = 0; rank < sizes.size(); ++rank)
      parts.push_back(all.substr(offsets[rank], sizes[rank]));
    return parts;
  }

  const Bridge& bridge_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

std::unique_ptr<io::Team> join_mpi_team(const std::filesystem::path& library) {
  // Global, since MPI's plugins look for its symbols.
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* bridge = handle != nullptr ? dlsym(handle, kBridgeSymbol) : nullptr;
  if (bridge == nullptr) throw io::Error(dlerror());  // NOLINT(concurrency-mt-unsafe): glibc's is per thread
  return std::make_unique<MpiTeam>(*static_cast<const Bridge*>(bridge));
}

}  // namespace extrae::parallel
