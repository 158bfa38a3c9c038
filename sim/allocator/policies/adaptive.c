/* Mesos's filters and Mesos's order, until an agent keeps coming back unused. Every sixth offer of such an agent is
 * then a rescue: it goes to a framework that uses its offers, or to the one most overdue for a probe.
 * docs/policies.md has the rule and its reasons. */
#include "allocator/filter_policy.h"

enum {
    /* The declines in a row before a rescue. Mesos's order keeps 5 offers in 6, so it goes round 20% more slowly. */
    PATIENCE = 5,
    /* The launches that count towards a framework's part of the probes. */
    MOST_CREDIT = 10,
    /* The parts sum to at most 2, so probes that beat this claim take at most half of the rescues. */
    HUNGRY_CLAIM = 4,
};

/* However slow passes are, a hungry framework waits about this long for an agent that others decline. */
#define LONGEST_HUNGER (10 * TIME_SECOND)

/* Counts of rescues, which are the policy's clocks. Offers too small to use do not hurry the probes that matter. */
typedef struct {
    uint64_t all, useful;
} Rescues;

/* A launch may be of many tasks, so its size is only a guess at what the framework needs. */
typedef enum {
    SATED,
    HUNGRY_FOR_OWN_SIZE, /* it has since declined only offers smaller than any launch of its own */
    HUNGRY,              /* it has launched or revived, and since declined only offers smaller than anyone's launch */
} Hunger;

typedef struct {
    Hunger hunger;
    bool asked; /* it has had an offer since it last launched or revived */
    uint32_t credit;
    Rescues offered_at; /* its last offer, and its last useful one */
    Bounds least;       /* of each resource, the least that it has launched on */
} Record;

typedef struct {
    uint64_t declines;    /* since a launch here, or since a pass found nobody to offer it to */
    SimTime pass;         /* the start of the last pass that gave it a turn */
    SimTime heard;        /* and of the last that heard claims on it, or found no streak */
    bool offered;         /* in its last turn */
    FrameworkId launcher; /* whose leftover may follow, plus one */
} Streak;

typedef struct {
    VEC(Record) records; /* by framework */
    VEC(Streak) streaks; /* by agent */
    Rescues rescues;
    Bounds least; /* of each resource, the least that any framework has launched on */
    bool has_seen_launch;
    bool probes;                   /* in this turn; otherwise only the hungry have a claim */
    uint32_t frameworks, credit;   /* of those that are there */
    double parts[MOST_CREDIT + 1]; /* a framework's part of the probes, by its credit; it follows those two */
    const Resources *weighed;      /* in this turn: the last offer that was held against @least */
    bool meets_least;
} Adaptive;

static void *state_new(void)
{
    return g_new0(Adaptive, 1);
}

static void state_free(void *state)
{
    Adaptive *adaptive = state;

    vec_free(adaptive->records);
    vec_free(adaptive->streaks);
    g_free(adaptive);
}

/* One that has never launched is taken to want what others have. */
static bool is_useful(const Adaptive *adaptive, const Record *record, const Resources *offer)
{
    return bounds_are_met(record->credit > 0 ? &record->least : &adaptive->least, offer);
}

/* Whether it lacks a resource that every launch so far has needed. */
static bool is_scrap(const Adaptive *adaptive, const Resources *offer)
{
    NAMES_EACH (name, adaptive->least.names & ~offer->names)
        if (adaptive->least.amounts.of[name] > 0)
            return true;
    return false;
}

static void refresh_parts(Adaptive *adaptive)
{
    for (unsigned credit = 0; credit <= MOST_CREDIT; credit++)
        adaptive->parts[credit] = MAX((double)credit / MAX(adaptive->credit, 1), 1.0 / MAX(adaptive->frameworks, 1));
}

static void add_credit(Adaptive *adaptive, Record *record, const Resources *launched)
{
    bounds_lower(&record->least, launched, record->credit == 0);
    bounds_lower(&adaptive->least, launched, !adaptive->has_seen_launch);
    adaptive->has_seen_launch = true;
    if (record->credit < MOST_CREDIT) {
        record->credit++;
        adaptive->credit++;
        refresh_parts(adaptive);
    }
}

static void note_hunger(Record *record)
{
    record->hunger = HUNGRY;
    record->asked = false;
}

static void note_decline(Adaptive *adaptive, const Call *decline)
{
    Record *record = &adaptive->records.at[decline->framework];
    Streak *streak = &adaptive->streaks.at[decline->agent];

    if (streak->launcher == decline->framework + 1)
        return;
    streak->declines++;
    if (!record->asked)
        return;
    if (is_useful(adaptive, record, decline->resources))
        record->hunger = SATED;
    else if (bounds_are_met(&adaptive->least, decline->resources))
        record->hunger = MIN(record->hunger, HUNGRY_FOR_OWN_SIZE);
}

static void on_call(const PluginContext *context, const Call *call, SimTime now G_GNUC_UNUSED)
{
    Adaptive *adaptive = context->state;

    switch (call->type) {
    case CALL_DECLINE:
        if (call->resources != NO_RESOURCES)
            note_decline(adaptive, call);
        break;
    case CALL_ADD_AGENT:
        vec_cover(adaptive->streaks, call->agent);
        adaptive->streaks.at[call->agent] = (Streak){0};
        break;
    case CALL_ADD_FRAMEWORK:
        vec_cover(adaptive->records, call->framework);
        adaptive->records.at[call->framework] = (Record){.offered_at = adaptive->rescues};
        adaptive->frameworks++;
        refresh_parts(adaptive);
        break;
    case CALL_REMOVE_FRAMEWORK:
        adaptive->credit -= adaptive->records.at[call->framework].credit;
        adaptive->frameworks--;
        refresh_parts(adaptive);
        break;
    case CALL_ADD_USED:
        add_credit(adaptive, &adaptive->records.at[call->framework], call->resources);
        break;
    case CALL_LAUNCH:
        add_credit(adaptive, &adaptive->records.at[call->framework], call->resources);
        note_hunger(&adaptive->records.at[call->framework]);
        adaptive->streaks.at[call->agent].declines = 0;
        adaptive->streaks.at[call->agent].launcher = call->framework + 1;
        break;
    case CALL_REVIVE:
        note_hunger(&adaptive->records.at[call->framework]);
        break;
    default:
        break;
    }
}

static bool on_offer(const PluginContext *context, FrameworkId framework, AgentId agent, const Resources *offer,
                     bool by_claim)
{
    Adaptive *adaptive = context->state;
    Record *record = &adaptive->records.at[framework];

    adaptive->rescues.all += by_claim;
    record->offered_at.all = adaptive->rescues.all;
    if (is_useful(adaptive, record, offer)) {
        adaptive->rescues.useful += by_claim;
        record->offered_at.useful = adaptive->rescues.useful;
    }
    record->asked = true;
    adaptive->streaks.at[agent].offered = true;
    adaptive->streaks.at[agent].launcher = 0;
    return !by_claim && !is_scrap(adaptive, offer);
}

static bool hears_claims(const PluginContext *context, AgentId agent, SimTime pass)
{
    Adaptive *adaptive = context->state;
    Streak *streak = &adaptive->streaks.at[agent];

    adaptive->weighed = NULL;
    if (streak->pass != pass) {
        /* If nobody could be offered it, nobody was passed over. */
        if (!streak->offered)
            streak->declines = 0;
        streak->pass = pass;
        streak->offered = false;
    }
    /* Agents take their later rescues in different passes, so that a large cluster has some in each. */
    adaptive->probes = streak->declines == PATIENCE ||
                       (streak->declines > PATIENCE && (streak->declines + agent) % (PATIENCE + 1) == PATIENCE);
    if (streak->declines == 0 || adaptive->probes || pass - streak->heard >= LONGEST_HUNGER)
        streak->heard = pass;
    return streak->declines > 0 && streak->heard == pass;
}

/* Every framework is asked about the same offer, and most have never launched. */
static inline bool meets_least(Adaptive *adaptive, const Resources *offer)
{
    if (offer != adaptive->weighed) {
        adaptive->weighed = offer;
        adaptive->meets_least = bounds_are_met(&adaptive->least, offer);
    }
    return adaptive->meets_least;
}

static double claim(const PluginContext *context, FrameworkId framework, const Resources *offer)
{
    Adaptive *adaptive = context->state;
    const Record *record = &adaptive->records.at[framework];
    bool useful = record->credit > 0 ? is_useful(adaptive, record, offer) : meets_least(adaptive, offer);

    if (record->hunger != SATED && (record->hunger == HUNGRY ? meets_least(adaptive, offer) : useful))
        return HUNGRY_CLAIM;
    if (!adaptive->probes)
        return 0;

    double part = adaptive->parts[record->credit > 0 && !is_scrap(adaptive, offer) ? record->credit : 0];
    uint64_t missed =
        useful ? adaptive->rescues.useful - record->offered_at.useful : adaptive->rescues.all - record->offered_at.all;
    return (double)(int64_t)(missed + 1) * part;
}

const FilterPolicy adaptive_policy = {
    .plugin.name = "adaptive",
    .plugin.has_long_memory = true,
    .plugin.state_new = state_new,
    .plugin.state_free = state_free,
    .plugin.on_call = on_call,
    .on_offer = on_offer,
    .hears_claims = hears_claims,
    .claim = claim,
};
