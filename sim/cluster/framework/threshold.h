/* The least that waiting jobs must find before any of them can launch. Where that is not to be had, a search of the
 * size tree passes over them all. */
#pragma once

#include "cluster/framework/fit.h"

/* How the job's next launch is made up. */
LaunchShape launch_shape_of(const Job *job);

/* That of the queue's first job. */
void threshold_of_queue(Threshold *threshold, const JobQueue *queue);

/* Makes @threshold hold for the jobs of @other too. */
void threshold_lower(Threshold *threshold, const Threshold *other);

/* For all its launches together. */
const Resources *threshold_as_resources(const Threshold *threshold, ResourcePool *pool);

/* At most how many of its launches fit into @room, up to all. */
uint32_t threshold_count_fits(const Threshold *threshold, const Framework *framework, Room room);
