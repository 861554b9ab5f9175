#include "offline/read/raw/follow/follower.h"

#include <utility>

#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/follow/followed_process.h"

namespace extrae::raw {

Follower::Follower(std::filesystem::path directory, CallListener& listener, ReadLimits limits)
    : directory_(std::move(directory)), listener_(listener), limits_(limits) {}

Follower::~Follower() = default;

void Follower::add(const std::filesystem::path& path) {
  try {
    RawFile file = read_raw_header(path);
    if (file.is_profile) {
      listener_.found_profile(file);
    } else if (listener_.follows(file)) {
      for (const auto& process : processes_) process->note_later_file(file);
      processes_.push_back(std::make_unique<FollowedProcess>(std::move(file), listener_, limits_, buffer_));
    }
  } catch (const io::Error& error) {
    if (std::error_code ignored; std::filesystem::exists(path, ignored))
      listener_.cannot_follow(error.what());
  }
}

void Follower::find_new_files() {
  std::set<std::filesystem::path> present;
  for (const std::filesystem::path& path : raw_files_in(directory_)) {
    if (!seen_.contains(path)) add(path);
    present.insert(present.end(), path);
  }
  seen_ = std::move(present);
}

void Follower::poll() {
  find_new_files();
  poll_known();
}

void Follower::poll_known() {
  std::erase_if(processes_, [](const std::unique_ptr<FollowedProcess>& process) { return !process->poll(); });
}

void Follower::for_each_open_call(
    const std::function<void(const RawFile&, const FollowedCall&)>& visit) const {
  for (const auto& process : processes_)
    process->visit_open_calls([&](const FollowedCall& call) { visit(process->file(), call); });
}

std::vector<Follower::Process> Follower::processes() const {
  std::vector<Process> all;
  all.reserve(processes_.size());
  for (const auto& process : processes_)
    all.push_back({&process->file(), process->position(), process->kept_since_ns(),
                   process->is_at_size_limit(), process->is_behind()});
  return all;
}

}  // namespace extrae::raw
