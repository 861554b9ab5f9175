// The ranks of an MPI job as a team.
#pragma once

#include <filesystem>
#include <string>

#include "offline/io/team.h"
#include "offline/parallel/bridge.h"

namespace extrae::parallel {

// Throws io::Error if it is missing, or its MPI is.
const Bridge& load_bridge(const std::filesystem::path& library);

class MpiTeam final : public io::Team {
 public:
  // Both wait for all ranks.
  explicit MpiTeam(const Bridge& bridge);
  ~MpiTeam() override;
  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;

  uint32_t rank() const override { return static_cast<uint32_t>(rank_); }
  uint32_t size() const override { return static_cast<uint32_t>(size_); }
  std::vector<std::string> exchange(std::string_view bytes) override;
  void together(const std::function<void()>& work) override;

 private:
  std::vector<std::string> exchange_tagged(char tag, std::string_view bytes) const;

  const Bridge& bridge_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace extrae::parallel
