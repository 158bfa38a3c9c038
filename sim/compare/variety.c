#include "compare/variety.h"

static bool offers_a_choice(const Law *law)
{
    const Choice *possible = NULL;

    for (const Choice *choice = law->choices; choice < law->choices + law->choice_count; choice++) {
        if (choice->weight_so_far <= (possible ? possible->weight_so_far : 0))
            continue;
        if (possible && possible->value != choice->value)
            return true;
        possible = choice;
    }
    return false;
}

static bool is_random(const Distribution *distribution)
{
    const Law *law = distribution->law;

    if (!law)
        return false;
    if (law->type == LAW_CHOICE)
        return offers_a_choice(law);
    if (law->type == LAW_UNIFORM)
        return law->a < law->b;
    if (law->type == LAW_NORMAL)
        return law->b > 0;
    return law->a > 0 && (law->type != LAW_LOGNORMAL || law->b > 0);
}

static bool arrives_at_random(const Arrivals *arrivals)
{
    return arrivals && arrivals->repeats && is_random(&arrivals->every);
}

static bool job_is_random(const JobSpec *job)
{
    for (uint32_t i = 0; job->demand && i < job->demand->drawn.count; i++)
        if (is_random(&job->demand->drawn.at[i].amount))
            return true;
    return arrives_at_random(job->arrivals) || is_random(&job->tasks) || is_random(&job->duration);
}

Variety variety_of(const Trace *trace)
{
    bool draws = false;
    double fixed_jobs = 0;

    for (uint32_t i = 0; i < trace->frameworks.count; i++) {
        const FrameworkSpec *framework = &trace->frameworks.at[i];
        bool comes_at_random = arrives_at_random(&framework->arrivals);

        draws |= comes_at_random;
        for (uint32_t j = 0; j < framework->jobs.count; j++)
            draws |= job_is_random(&framework->jobs.at[j]);
        for (uint32_t j = 0; j < framework->listed.count && !comes_at_random; j++)
            fixed_jobs += !job_is_random(framework->listed.at[j]) && !framework->listed.at[j]->backlog &&
                          !framework->listed.at[j]->placed;
    }
    if (!draws)
        return VARIETY_NONE;
    return 2 * fixed_jobs > trace->expected_jobs ? VARIETY_MINOR : VARIETY_FULL;
}

const char *variety_name(Variety variety)
{
    static const char *const names[] = {"chance_only", "part_of_workload", "workload"};

    return names[variety];
}

const char *variety_get_caveat(Variety variety)
{
    if (variety == VARIETY_NONE)
        return "Seeds cannot vary this workload: every seed has the same jobs, and only chance in the allocator and "
               "the "
               "schedulers differs. The result holds for these jobs, and is no evidence about other workloads.\n";
    if (variety == VARIETY_MINOR)
        return "Seeds cannot vary most of this workload, since most jobs are listed. The result holds for those jobs, "
               "and is no evidence about others.\n";
    return "";
}
