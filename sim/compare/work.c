#include "compare/work.h"

#include <math.h>

static double count_at(const json_t *account, const char *key)
{
    return json_number_value(json_object_get(account, key));
}

Work work_of(const json_t *account)
{
    double dropped = count_at(account, "tasks_abandoned");

    return (Work){1, count_at(account, "tasks_submitted"), count_at(account, "tasks_started"), dropped,
                  fmax(dropped + count_at(account, "tasks_waiting"), count_at(account, "tasks_never_started"))};
}

void work_add(Work *sum, Work work)
{
    sum->accounts += work.accounts;
    sum->submitted += work.submitted;
    sum->started += work.started;
    sum->dropped += work.dropped;
    sum->undone += work.undone;
}

static double part_of(Work work, double tasks)
{
    return work.started + work.undone > 0 ? tasks / (work.started + work.undone) : NAN;
}

double work_dropped_part(Work work)
{
    return part_of(work, work.dropped);
}

double work_undone_part(Work work)
{
    return part_of(work, work.undone);
}
