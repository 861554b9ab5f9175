// Every setting. Parsing, `extrae config` and the tables of docs/settings.md all come from here.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace extrae::config {

// With the form in which the value is stored, and given to modules.
enum class Kind : uint8_t {
  kText,
  kFileName,      // with no directory
  kSwitch,        // "1" or "0"
  kStrictSwitch,  // the same, and no other word is understood
  kChoice,        // in lower case
  kNumber,
  kBytes,   // with no suffix
  kTime,    // in nanoseconds, followed by "ns"
  kNames,   // with commas and no blanks
  kRanges,  // such as "1-3,5"
};

enum Rule : uint8_t {
  kPlain = 0,
  kXmlDecides = 1,  // as in Extrae, the variable is ignored when there is an XML
  kRunDecides = 2,  // the XML's value is ignored under `extrae run`
  kInverted = 4,    // an XML sets it to 1 unless its element is enabled
  kPerSet = 8,      // one item for each set of counters, with ';' between them
  kInputFile = 16,  // a child in another directory reads its parent's
  kIsBound = 32,    // unlike in Extrae's settings, a fraction counts, and m is minutes
};

struct SettingInfo {
  const char* name;      // after "extrae." it is the Java property
  const char* variable;  // in the environment
  Kind kind;
  int rules;
  std::string_view default_value;
  // "a/b" is the element's text, or for a switch whether it is enabled. "a/b@c" is an attribute.
  std::string_view xml;
  std::string_view choices;  // with '|' between them
};

// The same with what it means. Only the command needs that, so the runtime is linked without these.
struct SettingRow {
  const char* name;
  const char* variable;
  Kind kind;
  int rules;
  std::string_view default_value;
  std::string_view xml;
  std::string_view meaning;
  std::string_view choices{};
};

// clang-format off
inline constexpr auto kSettingRows = std::to_array<SettingRow>({
    {"output", "EXTRAE_OUTPUT", Kind::kText, kPlain, "", "", "Record, and write these traces at `Fini` or exit. Separate several with commas"},
    {"on", "EXTRAE_ON", Kind::kStrictSwitch, kXmlDecides | kRunDecides, "", "@enabled", "`1` records raw files. `0` hides the line that says that tracing is off"},
    {"mode", "EXTRAE_MODE", Kind::kChoice, kPlain, "trace", "", "`profile` keeps only totals, in space that does not grow with the run", "trace|profile"},
    {"vt_mode", "VT_MODE", Kind::kChoice, kPlain, "", "", "VampirTrace's: `stat` alone is a profile", "trace|stat|stat:trace|trace:stat"},
    {"config_file", "EXTRAE_CONFIG_FILE", Kind::kText, kInputFile, "", "", "An `extrae.xml`. `MPTRACE_CONFIG_FILE` is its older name"},
    {"skip_auto_library_initialize", "EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE", Kind::kSwitch, kPlain, "0", "", "Start at `Init`, not when the library loads"},
    {"unset_preload", "EXTRAE_UNSET_PRELOAD", Kind::kSwitch, kPlain, "0", "", "Remove `LD_PRELOAD` when the library loads, so that children do not get it"},
    {"clock", "EXTRAE_CLOCK", Kind::kChoice, kPlain, "auto", "", "`counter` uses the CPU counter even if it may be unsteady; `system` is `monotonic`", "auto|counter|system|monotonic|monotonic_raw"},
    {"categories", "EXTRAE_CATEGORIES", Kind::kText, kPlain, "", "", "Which categories of regions record, such as `solver,mesh*` or `-io`"},
    {"control_file", "EXTRAE_CONTROL_FILE", Kind::kText, kXmlDecides, "", "trace-control/file", "Record only while this file exists"},
    {"control_time", "EXTRAE_CONTROL_TIME", Kind::kTime, kXmlDecides, "1000000000ns", "trace-control/file@frequency", "How often to look for the control file"},

    {"program_name", "EXTRAE_PROGRAM_NAME", Kind::kFileName, kXmlDecides, "TRACE", "storage/trace-prefix", "The prefix of raw files' names"},
    {"dir", "EXTRAE_DIR", Kind::kText, kXmlDecides | kRunDecides, "", "storage/temporal-directory", "Where raw files go, instead of beside the output or in the working directory. It is created if missing"},
    {"final_dir", "EXTRAE_FINAL_DIR", Kind::kText, kXmlDecides | kRunDecides, "", "storage/final-directory", "Where raw files go, leaving only the live buffers in the directory above"},
    {"run_dir", "EXTRAE_RUN_DIR", Kind::kText, kPlain, "", "", "Set by `extrae run`: where it collects the raw files"},
    {"run_id", "EXTRAE_RUN_ID", Kind::kText, kPlain, "", "", "Processes that share this text are one run"},
    {"parent_run", "EXTRAE_PARENT_RUN", Kind::kText, kPlain, "", "", "Set by a traced process, so that its children join its run"},
    {"in_workflow", "EXTRAE_IN_WORKFLOW", Kind::kSwitch, kPlain, "0", "", "Set by the Nextflow plugin, which merges the raw files: `extrae run` writes only a trace that it is asked for"},
    {"cmd_prefix", "EXTRAE_CMD_PREFIX", Kind::kText, kPlain, "", "", "The directory, or the start of the path, of the state file of `extrae-cmd`"},
    {"file_size", "EXTRAE_FILE_SIZE", Kind::kNumber, kXmlDecides, "", "storage/size", "A process stops recording when its raw file has this many MiB"},
    {"minimum_time", "EXTRAE_MINIMUM_TIME", Kind::kTime, kXmlDecides, "", "others/minimum-time", "Record for at least this long, whatever the size of the file"},

    {"max_size", "EXTRAE_MAX_SIZE", Kind::kBytes, kIsBound, "", "", "Keep the newest part of a process's recording, in raw files of at most this size"},
    {"max_age", "EXTRAE_MAX_AGE", Kind::kTime, kIsBound, "", "", "Keep only this much of its time. Here `10m` is ten minutes"},
    {"keep_ended", "EXTRAE_KEEP_ENDED", Kind::kNumber, kPlain, "16", "", "With either bound, the directory keeps the raw files of at least so many processes that have ended"},
    {"snapshot_on", "EXTRAE_SNAPSHOT_ON", Kind::kText, kPlain, "", "", "Save the moments around a slow region or span, such as `request>50ms`. Separate several with commas"},
    {"snapshot_count", "EXTRAE_SNAPSHOT_COUNT", Kind::kNumber, kPlain, "10", "", "How many of those snapshots are kept: the slowest"},

    {"buffer_size", "EXTRAE_BUFFER_SIZE", Kind::kNumber, kXmlDecides, "", "buffer/size", "Events that each thread's buffer holds, at 16 bytes each"},
    {"buffer_bytes", "EXTRAE_BUFFER_BYTES", Kind::kBytes, kPlain, "", "", "The same in bytes"},
    {"thread_buffer_bytes", "EXTRAE_THREAD_BUFFER_BYTES", Kind::kBytes, kPlain, "", "", "Another size for all threads but the first"},
    {"vt_buffer_size", "VT_BUFFER_SIZE", Kind::kBytes, kPlain, "", "", "VampirTrace's: the first thread's buffer. Alone, it gives others 10% each, and the first then 70%"},
    {"vt_thread_buffer_size", "VT_THREAD_BUFFER_SIZE", Kind::kBytes, kPlain, "", "", "VampirTrace's: each other thread's buffer"},
    {"circular_buffer", "EXTRAE_CIRCULAR_BUFFER", Kind::kSwitch, kXmlDecides, "0", "buffer/circular", "Keep the newest records of the process: at least as many bytes as the buffer size"},
    {"profile_entries", "EXTRAE_PROFILE_ENTRIES", Kind::kNumber, kPlain, "16384", "", "In profile mode, the totals that each thread has room for; from 256 to 1048576"},

    {"merge", "EXTRAE_MERGE", Kind::kSwitch, kPlain, "0", "merge", "Write a Paraver trace at the end, if no output is set"},
    {"merge_name", "EXTRAE_MERGE_NAME", Kind::kText, kPlain, "", "merge", "Its name, to which `.prv` is added if need be; by default the program's"},
    {"merge_binary", "EXTRAE_MERGE_BINARY", Kind::kText, kPlain, "", "merge@binary", "A copy of the program, to name addresses by. It also gives the default name"},
    {"translate_addresses", "EXTRAE_TRANSLATE_ADDRESSES", Kind::kSwitch, kPlain, "1", "merge@translate-addresses", "Off: code addresses stay numbers in the trace"},
    {"disable_merge", "EXTRAE_DISABLE_MERGE", Kind::kSwitch, kPlain, "0", "", "Leave only raw files, whatever the XML and the other variables say"},
    {"keep_mpits", "EXTRAE_KEEP_MPITS", Kind::kSwitch, kPlain, "1", "merge@keep-mpits", "Off: delete the raw files once the traces are safely written"},
    {"overwrite", "EXTRAE_OVERWRITE", Kind::kSwitch, kPlain, "1", "merge@overwrite", "Off: write `NAME.0001.prv` if `NAME.prv` exists"},
    {"synchronization", "EXTRAE_SYNCHRONIZATION", Kind::kChoice, kPlain, "default", "merge@synchronization", "`no` aligns hosts by their wall clocks, the others at their barrier", "default|node|task|no"},
    {"merge_memory", "EXTRAE_MERGE_MEMORY", Kind::kNumber, kPlain, "", "merge@max-memory", "MiB for sorting states and messages, of which at most 1024 are used"},
    {"labels", "EXTRAE_LABELS", Kind::kText, kPlain, "", "", "A file of labels in `.pcf` syntax, which every merge adds to the trace"},

    {"functions", "EXTRAE_FUNCTIONS", Kind::kText, kXmlDecides | kInputFile, "", "user-functions@list", "A file that lists the compiled functions, Java methods or Python functions to trace"},
    {"exclude_automatic_functions", "EXTRAE_EXCLUDE_AUTOMATIC_FUNCTIONS", Kind::kSwitch, kPlain, "0", "user-functions@exclude-automatic-functions", "Without that list, record no compiled function instead of all"},
    {"filter", "EXTRAE_FILTER", Kind::kText, kInputFile, "", "", "A file of rules for compiled functions and named regions, in Score-P's or VampirTrace's syntax"},
    {"scorep_filtering_file", "SCOREP_FILTERING_FILE", Kind::kText, kInputFile, "", "", "Score-P's name for it"},
    {"vt_filter_spec", "VT_FILTER_SPEC", Kind::kText, kInputFile, "", "", "VampirTrace's name for it"},

    {"disable_mpi", "EXTRAE_DISABLE_MPI", Kind::kSwitch, kXmlDecides | kInverted, "0", "mpi", "Leave out MPI calls"},
    {"mpi_comm_calls", "EXTRAE_MPI_COMM_CALLS", Kind::kSwitch, kPlain, "1", "mpi/comm-calls", "Record queries of rank and size"},
    {"mpi_log", "EXTRAE_MPI_LOG", Kind::kSwitch, kPlain, "0", "", "Print each call with its arguments on stderr"},
    {"control_glops", "EXTRAE_CONTROL_GLOPS", Kind::kRanges, kXmlDecides, "", "trace-control/global-ops", "Record only between these counts of world collectives"},

    {"local_transfers", "EXTRAE_LOCAL_TRANSFERS", Kind::kSwitch, kPlain, "0", "", "Also record a PE's or a UPC thread's transfers to itself"},
    {"shmem_caller", "EXTRAE_SHMEM_CALLER", Kind::kRanges, kPlain, "1", "callers/shmem", "Levels of the stack to record at OpenSHMEM calls"},

    {"disable_omp", "EXTRAE_DISABLE_OMP", Kind::kSwitch, kXmlDecides | kInverted, "0", "openmp", "Leave out OpenMP"},
    {"omp_locks", "EXTRAE_OMP_LOCKS", Kind::kSwitch, kXmlDecides, "", "openmp/locks", "`1` records all locking, `0` none, and unset the waits"},
    {"omp_tasks", "EXTRAE_OMP_TASKS", Kind::kSwitch, kPlain, "1", "openmp/task", "Record tasks"},
    {"omp_task_dependencies", "EXTRAE_OMP_TASK_DEPENDENCIES", Kind::kSwitch, kPlain, "1", "openmp/task@dependencies", "Link tasks to their creation"},
    {"omp_taskloop", "EXTRAE_OMP_TASKLOOP", Kind::kSwitch, kPlain, "1", "openmp/taskloop", "Record task loops"},
    {"omp_taskloop_dependencies", "EXTRAE_OMP_TASKLOOP_DEPENDENCIES", Kind::kSwitch, kPlain, "1", "openmp/taskloop@dependencies", "Link their tasks too"},

    {"disable_pthread", "EXTRAE_DISABLE_PTHREAD", Kind::kSwitch, kXmlDecides | kInverted, "0", "pthread", "Leave out pthread calls"},
    {"pthread_locks", "EXTRAE_PTHREAD_LOCKS", Kind::kSwitch, kXmlDecides, "", "pthread/locks", "`1` records all synchronization, `0` none, and unset the calls that wait or wake"},

    {"mpi_caller", "EXTRAE_MPI_CALLER", Kind::kRanges, kXmlDecides, "", "callers/mpi", "Levels of the stack to record at MPI calls"},
    {"sampling_caller", "EXTRAE_SAMPLING_CALLER", Kind::kRanges, kXmlDecides, "", "callers/sampling", "The same at samples. Unset, a trace has all levels; `0` is none"},
    {"heap_caller", "EXTRAE_HEAP_CALLER", Kind::kRanges, kPlain, "1", "callers/dynamic-memory", "The same at allocations, where level 1 reaches up to the program's own code; `0` is none"},
    {"io_caller", "EXTRAE_IO_CALLER", Kind::kRanges, kPlain, "1", "callers/input-output", "The same at I/O calls"},

    {"counters", "EXTRAE_COUNTERS", Kind::kNames, kXmlDecides | kPerSet, "", "counters/cpu/set", "PAPI's names, with `;` between sets here and in the next two"},
    {"counters_domain", "EXTRAE_COUNTERS_DOMAIN", Kind::kChoice, kXmlDecides | kPerSet, "", "counters/cpu/set@domain", "What is counted", "user|kernel|other|all"},
    {"counters_change_time", "EXTRAE_COUNTERS_CHANGE_TIME", Kind::kTime, kPerSet, "", "counters/cpu/set@changeat-time", "Go on to the next set after this long"},
    {"counters_first_set", "EXTRAE_COUNTERS_FIRST_SET", Kind::kText, kPlain, "1", "counters/cpu@starting-set-distribution", "The set to begin with, or the name of a distribution"},
    {"mpi_counters_on", "EXTRAE_MPI_COUNTERS_ON", Kind::kSwitch, kXmlDecides, "0", "mpi/counters", "Read counters at MPI calls"},
    {"omp_counters_on", "EXTRAE_OMP_COUNTERS_ON", Kind::kSwitch, kXmlDecides, "0", "openmp/counters", "The same at OpenMP constructs"},
    {"pthread_counters_on", "EXTRAE_PTHREAD_COUNTERS_ON", Kind::kSwitch, kXmlDecides, "0", "pthread/counters", "The same at pthread calls"},
    {"functions_counters_on", "EXTRAE_FUNCTIONS_COUNTERS_ON", Kind::kSwitch, kXmlDecides, "0", "user-functions/counters", "The same at user functions"},
    {"cpu_time", "EXTRAE_CPU_TIME", Kind::kSwitch, kPlain, "1", "", "Read each thread's CPU clock with its events, at most once a millisecond"},
    {"rusage", "EXTRAE_RUSAGE", Kind::kSwitch, kXmlDecides, "0", "counters/resource-usage", "Record the process's use of resources over time"},
    {"memusage", "EXTRAE_MEMUSAGE", Kind::kSwitch, kXmlDecides, "0", "counters/memory-usage", "Record the size of the heap over time"},

    {"sampling_period", "EXTRAE_SAMPLING_PERIOD", Kind::kTime, kXmlDecides, "", "sampling@period", "Sample each thread this often. `--with sampling` alone means `10ms`"},
    {"sampling_variability", "EXTRAE_SAMPLING_VARIABILITY", Kind::kTime, kXmlDecides, "", "sampling@variability", "Vary the period by up to this much either way"},
    {"sampling_clocktype", "EXTRAE_SAMPLING_CLOCKTYPE", Kind::kChoice, kXmlDecides, "default", "sampling@type", "`default` and `prof` are the thread's CPU time, `virtual` its user time", "default|real|virtual|prof"},

    {"io", "EXTRAE_IO", Kind::kSwitch, kPlain, "1", "input-output", "Record I/O calls, if the `io` module is loaded"},
    {"io_internals", "EXTRAE_IO_INTERNALS", Kind::kSwitch, kPlain, "0", "input-output@internals", "Also record those that MPI makes inside its calls"},

    {"heap", "EXTRAE_HEAP", Kind::kSwitch, kPlain, "1", "dynamic-memory", "Record heap calls, if the `heap` module is loaded"},
    {"heap_alloc", "EXTRAE_HEAP_ALLOC", Kind::kSwitch, kPlain, "1", "dynamic-memory/alloc", "Record allocations"},
    {"heap_threshold", "EXTRAE_HEAP_THRESHOLD", Kind::kBytes, kPlain, "0", "dynamic-memory/alloc@threshold", "Only those of at least this size"},
    {"heap_free", "EXTRAE_HEAP_FREE", Kind::kSwitch, kPlain, "1", "dynamic-memory/free", "Record their release"},

    {"initial_mode", "EXTRAE_INITIAL_MODE", Kind::kChoice, kXmlDecides, "detail", "@initial-mode", "Record every call, or only long stretches of computation", "detail|bursts|burst"},
    {"burst_threshold", "EXTRAE_BURST_THRESHOLD", Kind::kTime, kXmlDecides, "", "burst@threshold", "The shortest burst that is recorded; 10 ms if unset"},
    {"mpi_statistics", "EXTRAE_MPI_STATISTICS", Kind::kSwitch, kXmlDecides, "0", "burst@mpi-statistics", "Summarise the MPI calls between bursts"},
});
// clang-format on

inline constexpr auto kSettings = [] {
  std::array<SettingInfo, kSettingRows.size()> settings{};
  std::ranges::transform(kSettingRows, settings.begin(), [](const SettingRow& row) {
    // A null pointer needs no relocation.
    const std::string_view xml = row.xml.empty() ? std::string_view() : row.xml;
    return SettingInfo{row.name, row.variable, row.kind, row.rules, row.default_value, xml, row.choices};
  });
  return settings;
}();

// The size of the table if there is none of that name.
constexpr uint8_t row_of(std::string_view name) {
  const auto has_name = [name](const SettingInfo& entry) { return name == entry.name; };
  return static_cast<uint8_t>(std::ranges::find_if(kSettings, has_name) - kSettings.begin());
}

// A row of the table. Those that only modules read, by name, have no constant.
enum class Setting : uint8_t {
  kOutput = row_of("output"),
  kOn = row_of("on"),
  kMode = row_of("mode"),
  kVampirMode = row_of("vt_mode"),
  kConfigFile = row_of("config_file"),
  kSkipAutoStart = row_of("skip_auto_library_initialize"),
  kUnsetPreload = row_of("unset_preload"),
  kClock = row_of("clock"),
  kCategories = row_of("categories"),
  kControlFile = row_of("control_file"),
  kControlTime = row_of("control_time"),
  kProgramName = row_of("program_name"),
  kDirectory = row_of("dir"),
  kFinalDirectory = row_of("final_dir"),
  kRunDirectory = row_of("run_dir"),
  kRunId = row_of("run_id"),
  kParentRun = row_of("parent_run"),
  kInWorkflow = row_of("in_workflow"),
  kCommandPrefix = row_of("cmd_prefix"),
  kFileSize = row_of("file_size"),
  kMinimumTime = row_of("minimum_time"),
  kMaxSize = row_of("max_size"),
  kMaxAge = row_of("max_age"),
  kKeepEnded = row_of("keep_ended"),
  kSnapshotOn = row_of("snapshot_on"),
  kSnapshotCount = row_of("snapshot_count"),
  kBufferEvents = row_of("buffer_size"),
  kBufferBytes = row_of("buffer_bytes"),
  kThreadBufferBytes = row_of("thread_buffer_bytes"),
  kVampirBuffer = row_of("vt_buffer_size"),
  kVampirThreadBuffer = row_of("vt_thread_buffer_size"),
  kCircularBuffer = row_of("circular_buffer"),
  kProfileEntries = row_of("profile_entries"),
  kMerge = row_of("merge"),
  kMergeName = row_of("merge_name"),
  kMergeBinary = row_of("merge_binary"),
  kTranslateAddresses = row_of("translate_addresses"),
  kDisableMerge = row_of("disable_merge"),
  kKeepRaw = row_of("keep_mpits"),
  kOverwrite = row_of("overwrite"),
  kSynchronization = row_of("synchronization"),
  kMergeMemory = row_of("merge_memory"),
  kCpuTime = row_of("cpu_time"),
  kLabels = row_of("labels"),
  kMpiCaller = row_of("mpi_caller"),
  kFunctionCounters = row_of("functions_counters_on"),
};

constexpr const SettingInfo& info(Setting setting) { return kSettings[static_cast<size_t>(setting)]; }
constexpr Setting setting_of(const SettingInfo& entry) {
  return static_cast<Setting>(&entry - kSettings.data());
}
constexpr std::string_view meaning_of(const SettingInfo& entry) {
  return kSettingRows[static_cast<size_t>(setting_of(entry))].meaning;
}
constexpr bool has_rule(const SettingInfo& entry, Rule rule) { return (entry.rules & rule) != 0; }

// Null if there is none of that name.
constexpr const SettingInfo* find_setting(std::string_view name) {
  const size_t row = row_of(name);
  return row < kSettings.size() ? &kSettings[row] : nullptr;
}

// The rows from `first_row` to the next topic's.
struct Topic {
  std::string_view title;
  uint8_t first_row;
};

inline constexpr auto kTopics = std::to_array<Topic>({
    {"Starting", row_of("output")},
    {"Raw files", row_of("program_name")},
    {"Leaving it on", row_of("max_size")},
    {"Buffers", row_of("buffer_size")},
    {"Merging", row_of("merge")},
    {"User functions", row_of("functions")},
    {"MPI", row_of("disable_mpi")},
    {"PGAS", row_of("local_transfers")},
    {"OpenMP", row_of("disable_omp")},
    {"Pthreads", row_of("disable_pthread")},
    {"Callers", row_of("mpi_caller")},
    {"Counters", row_of("counters")},
    {"Sampling", row_of("sampling_period")},
    {"I/O", row_of("io")},
    {"Heap", row_of("heap")},
    {"Burst mode", row_of("initial_mode")},
});

constexpr const Topic& topic_of(const SettingInfo& entry) {
  const auto row = static_cast<uint8_t>(setting_of(entry));
  return *(std::ranges::upper_bound(kTopics, row, {}, &Topic::first_row) - 1);
}

}  // namespace extrae::config
