// A workflow in a run file: the text of its journal or trace file, and what is needed to read that text the
// same way on any machine. The run has an application for each task that left raw files.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "offline/read/nextflow/run.h"
#include "offline/read/raw/files/indexed_run.h"

namespace extrae::readers::nextflow {

bool has_workflow(const raw::IndexedRun& run);

// `workflow` is what was read from `text`.
void attach_workflow(std::string text, const Run& workflow, raw::IndexedRun& run);
std::unique_ptr<Run> attached_workflow(const raw::IndexedRun& run, io::Findings& findings);

// That of the run's next application, and those of all.
void attach_work_directory(const std::string& directory, raw::IndexedRun& run);
std::vector<std::string_view> attached_work_directories(const raw::IndexedRun& run);

}  // namespace extrae::readers::nextflow
