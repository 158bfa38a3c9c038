/* Putting waiting tasks on one slot of the decision that is being made. */
#pragma once

#include "cluster/model/records.h"
#include "rules/access.h"

static inline bool model_avoids(const Model *model, AgentId agent)
{
    const Framework *framework = model->framework;

    return framework->info.habits &&
           rule_avoids(&framework->info, framework_public_agent(framework, agent)->under_maintenance);
}

/* What a task of @queue would take of @slot, or NULL. */
const Resources *slot_fit(const Model *model, const Slot *slot, const JobQueue *queue);

/* Puts the job's next task there, on what slot_fit() gave. */
void slot_add_next_of(Model *model, Slot *slot, Job *job, const Resources *taken);

/* These add tasks until it has @most: stateful ones whose reservations it has, and the oldest that fit. One that does
 * not fit blocks none behind it. */
void slot_use_claims(Model *model, Slot *slot, uint32_t most);
void slot_fill(Model *model, Slot *slot, uint32_t most);
