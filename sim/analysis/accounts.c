#include "analysis/accounts.h"

const char *const tally_names[TALLY_COUNT] = {
    "offers",         "declines",       "rescinds",        "inverse_offers",  "revives",       "filters_set",
    "filters_unseen", "jobs_submitted", "jobs_abandoned",  "tasks_submitted", "tasks_started", "tasks_finished",
    "tasks_lost",     "tasks_killed",   "tasks_abandoned", "tasks_waiting",
};

const char *const span_names[SPAN_COUNT] = {"wait", "job_wait", "job_time"};

void tally_merge(Tally *into, const Tally *from)
{
    for (size_t i = 0; i < TALLY_COUNT; i++)
        into->counts[i] += from->counts[i];
    for (size_t i = 0; i < SPAN_COUNT; i++)
        histogram_merge(&into->spans[i], &from->spans[i]);
}

void tally_clear(Tally *tally)
{
    for (size_t i = 0; i < SPAN_COUNT; i++)
        histogram_clear(&tally->spans[i]);
}
