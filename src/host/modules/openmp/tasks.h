// The callbacks for explicit tasks. All that is known of a task fits the word that the runtime keeps for it.
#pragma once

#include <omp-tools.h>

namespace extrae::modules::openmp {

void on_task_create(ompt_data_t* parent, const ompt_frame_t* frame, ompt_data_t* task, int flags,
                    int has_dependences, const void* code);
void on_task_schedule(ompt_data_t* prior, ompt_task_status_t status, ompt_data_t* next);

}  // namespace extrae::modules::openmp
