#include "offline/read/nextflow/joined_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "offline/io/text.h"
#include "offline/read/nextflow/saved_workflow.h"
#include "offline/read/raw/cut/cut.h"
#include "offline/read/raw/files/inputs.h"

namespace extrae::readers::nextflow {
namespace {

namespace fs = std::filesystem;
using Applications = std::vector<std::vector<raw::FileIndex>>;

std::vector<Job> jobs_among(const std::vector<Placement>& placements) {
  std::vector<Job> jobs;
  for (const Placement& placement : placements) {
    const Task& task = *placement.task;
    const std::string& directory = task.texts[kWorkDirectory];
    const bool is_remote = directory.find("://") != std::string::npos;
    if (task.status == Status::kCached || directory.empty() || is_remote) continue;
    const int64_t attempt = task.numbers[kAttempt].value_or(1);
    jobs.push_back(
        {io::as_utf8(task.texts[kName]) + (attempt > 1 ? fmt::format(" [attempt {}]", attempt) : ""),
         directory, &placement});
  }
  return jobs;
}

// Keeps the jobs that left raw files, and returns those.
std::vector<raw::Run> find_runs(std::vector<Job>& jobs, io::Findings& findings) {
  std::vector<raw::Run> runs;
  std::vector<Job> traced;
  std::vector<std::string> gone;
  for (Job& job : jobs) {
    const fs::path directory = job.directory / format::kTaskDirectory;
    std::error_code ignored;
    if (!fs::is_directory(directory, ignored)) {
      if (!fs::is_directory(job.directory, ignored)) gone.push_back(job.directory);
      continue;
    }
    try {
      raw::Run run = raw::read_whole_directory(directory, findings);
      if (run.empty()) continue;
      runs.push_back(std::move(run));
      traced.push_back(std::move(job));
    } catch (const std::runtime_error& error) {
      findings.warn(fmt::format("left out what ran inside {}: {}", job.name, error.what()));
    }
  }
  if (!gone.empty()) {
    findings.note(fmt::format("cannot look inside {} with no work directory here, such as {}",
                              io::counted(gone.size(), "task"), gone.front()));
  }
  jobs = std::move(traced);
  return runs;
}

void index_work_directories(std::vector<Job> jobs, raw::IndexedRun& recorded, io::Progress& progress) {
  const std::vector<raw::Run> runs = find_runs(jobs, recorded.findings);
  if (!runs.empty()) raw::begin_indexing(runs, progress);
  for (size_t index = 0; index < runs.size(); ++index) {
    try {
      recorded.applications.push_back(
          raw::index_application(runs[index], recorded.store, progress, recorded.findings));
      attach_work_directory(jobs[index].directory, recorded);
    } catch (const std::runtime_error& error) {
      recorded.findings.warn(fmt::format("left out what ran inside {}: {}", jobs[index].name, error.what()));
    }
  }
  raw::cut(recorded);
}

// Keeps the jobs that have an application, and returns those.
Applications applications_of(std::vector<Job>& jobs, const raw::IndexedRun& recorded,
                             io::Findings& findings) {
  std::multimap<std::string_view, size_t> unclaimed;
  for (const std::string_view directory : attached_work_directories(recorded))
    unclaimed.emplace(directory, unclaimed.size());
  Applications applications;
  size_t claimed = 0;
  for (Job& job : std::exchange(jobs, {})) {
    const auto found = unclaimed.find(job.directory.native());
    if (found == unclaimed.end()) continue;
    const std::vector<raw::FileIndex>& files = recorded.applications[found->second];
    unclaimed.erase(found);
    ++claimed;
    if (files.empty()) continue;
    applications.push_back(files);
    jobs.push_back(std::move(job));
  }
  findings.warn_of("left out what ran inside ", recorded.applications.size() - claimed, "task",
                   " that the journal does not have");
  return applications;
}

// The workflow becomes the first task and the first application.
void make_room(model::Mpi& mpi) {
  for (std::vector<uint32_t>& group : mpi.groups) {
    for (uint32_t& task : group) ++task;
  }
  for (model::MpiCommunicator& communicator : mpi.communicators) {
    ++communicator.application;
    if (!communicator.grid) continue;
    auto& coordinates = communicator.grid->coordinates;
    for (auto& [task, place] : std::exchange(coordinates, {})) coordinates[task + 1] = std::move(place);
  }
}

}  // namespace

JoinedTrace::JoinedTrace(std::unique_ptr<Run> run, const std::shared_ptr<raw::IndexedRun>& recorded,
                         Inside inside, raw::Options options, io::Progress& progress, io::Findings& findings)
    : workflow_(std::move(run), findings),
      jobs_(workflow_.header().has_times ? jobs_among(workflow_.placements()) : std::vector<Job>()),
      findings_(findings) {
  // The barriers of different jobs have nothing to do with each other.
  options.use_barriers = false;
  options.takes_profiles = false;
  if (inside == Inside::kInWorkDirectories) index_work_directories(jobs_, *recorded, progress);
  for (const io::Finding& finding : recorded->findings.all()) findings.add(finding);
  merge_jobs(recorded, options, progress);
}

// If they fail together, each is tried alone to find those at fault.
void JoinedTrace::merge_jobs(const std::shared_ptr<raw::IndexedRun>& recorded, const raw::Options& options,
                             io::Progress& progress) {
  Applications runs = applications_of(jobs_, *recorded, findings_);
  const auto failure_of = [&](const Applications& some) -> std::optional<std::string> {
    try {
      inside_findings_ = {};
      inside_ = std::make_unique<raw::MergedTrace>(recorded, some, options, progress, inside_findings_);
      inside_->trace({});
      return std::nullopt;
    } catch (const std::runtime_error& error) {
      inside_ = nullptr;
      return error.what();
    }
  };
  if (runs.empty() || !failure_of(runs)) return;
  Applications usable;
  std::vector<Job> jobs = std::exchange(jobs_, {});
  for (size_t index = 0; index < runs.size(); ++index) {
    if (const auto failure = failure_of({runs[index]})) {
      findings_.warn(fmt::format("left out what ran inside {}: {}", jobs[index].name, *failure));
    } else {
      usable.push_back(std::move(runs[index]));
      jobs_.push_back(std::move(jobs[index]));
    }
  }
  if (usable.empty()) return;
  if (const auto failure = failure_of(usable))
    findings_.warn("left out what ran inside the tasks: " + *failure);
}

void JoinedTrace::pass_on_findings() {
  const io::Findings found = std::exchange(inside_findings_, {});
  for (const io::Finding& finding : found.all()) findings_.add(finding);
}

model::Trace& JoinedTrace::trace(const model::View& view) {
  if (inside_ == nullptr) return *this;
  model::View rest = view;
  rest.max_rows -=
      static_cast<uint32_t>(std::min<size_t>(workflow_.header().topology.threads.size(), view.max_rows / 2));
  parts_.inside = &inside_->trace(rest);
  pass_on_findings();
  join_headers();
  join_topologies();
  add_launches();
  return *this;
}

void JoinedTrace::join_headers() {
  const model::Header& outside = workflow_.header();
  const model::Header& inside = parts_.inside->header();
  header_ = inside;
  header_.start_wall_ns = std::min(outside.start_wall_ns, inside.start_wall_ns);
  parts_.workflow_delay = outside.start_wall_ns - header_.start_wall_ns;
  parts_.inside_delay = inside.start_wall_ns - header_.start_wall_ns;
  header_.duration =
      std::max(outside.duration + parts_.workflow_delay, inside.duration + parts_.inside_delay);
  if (inside.complete_from > 0) header_.complete_from += parts_.inside_delay;
  header_.event_count += outside.event_count;
  header_.message_count += outside.message_count;
  header_.is_workflow = true;
  header_.states.insert(outside.states.begin(), outside.states.end());
  make_room(header_.mpi);
}

void JoinedTrace::join_topologies() {
  const model::Topology& outside = workflow_.header().topology;
  model::Topology& topology = header_.topology;
  std::vector<uint32_t> processes(jobs_.size());
  for (model::Task& task : topology.tasks) {
    if (const uint32_t number = ++processes[task.application]; number > 1)
      task.name += fmt::format(" #{}", number);
    const std::string& job = jobs_[task.application++].name;
    task.name = task.name.empty() ? job : fmt::format("{}: {}", job, task.name);
  }
  uint32_t number = 0;
  uint32_t previous_task = model::kNoTask;
  for (model::Thread& thread : topology.threads) {
    // Paraver shows only the names of rows.
    number = std::exchange(previous_task, thread.task) == thread.task ? number + 1 : 1;
    thread.name = fmt::format("{}: {}", topology.tasks[thread.task].name,
                              thread.name.empty() ? fmt::format("Thread {}", number) : thread.name);
    ++thread.task;
  }
  for (model::Communicator& communicator : topology.communicators) ++communicator.application;
  for (model::Intercommunicator& communicator : topology.intercommunicators) ++communicator.application;
  model::Task engine = outside.tasks.front();
  engine.node = static_cast<uint32_t>(
      std::ranges::find(topology.nodes, outside.nodes.front().name, &model::Node::name) -
      topology.nodes.begin());
  if (engine.node == topology.nodes.size()) topology.nodes.push_back(outside.nodes.front());
  topology.tasks.insert(topology.tasks.begin(), std::move(engine));
  topology.threads.insert(topology.threads.begin(), outside.threads.begin(), outside.threads.end());
}

// The engine stamps a job after it launches it, so a process may seem to begin first.
void JoinedTrace::add_launches() {
  constexpr uint64_t kMostDistance = 60'000'000'000;
  parts_.launches.clear();
  uint64_t stray_processes = 0;
  const std::vector<model::Task>& tasks = header_.topology.tasks;
  uint32_t thread = tasks.front().thread_count;
  for (uint32_t task = 1; task < tasks.size(); thread += tasks[task++].thread_count) {
    const std::optional<uint64_t> start = inside_->start_of(task - 1);
    if (!start) continue;
    const Placement& job = *jobs_[tasks[task].application - 1].placement;
    const uint64_t began = *start + parts_.inside_delay;
    const uint64_t sent =
        std::clamp(began, job.submit + parts_.workflow_delay + 1, job.end + parts_.workflow_delay);
    const uint64_t received = std::max(sent, began);
    if (received - std::min(sent, began) > kMostDistance) ++stray_processes;
    parts_.launches.push_back(model::flow({thread_of(job)}, sent, {thread}, received));
  }
  std::ranges::stable_sort(parts_.launches, {}, &model::Arrow::departed);
  header_.message_count += parts_.launches.size();
  if (stray_processes == 0 || std::exchange(has_warned_of_clocks_, true)) return;
  findings_.warn(
      fmt::format("{} began over a minute outside the time of its task: the hosts' clocks differ, or "
                  "the workflow's dates are of another time zone than TZ",
                  io::counted(stray_processes, "program")));
}

model::Repairs JoinedTrace::replay(model::Sink& sink) {
  const model::Repairs repairs = replay_joined(parts_, header_, sink);
  pass_on_findings();
  return repairs;
}

std::string JoinedTrace::summary() const {
  const model::Header& whole = header();
  if (!whole.has_times) return io::counted(workflow_.placements().size(), "task") + " with no times";
  return fmt::format("{}, {}, {}, {:.3f} s", io::counted(workflow_.placements().size(), "task"),
                     io::counted(workflow_.header().message_count, "arrow"),
                     io::counted(whole.topology.tasks.size() - 1, "traced program"),
                     static_cast<double>(whole.duration) / 1e9);
}

}  // namespace extrae::readers::nextflow
