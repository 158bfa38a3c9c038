#include "allocator/actor.h"

#include "allocator/cost.h"
#include "allocator/plugins.h"
#include "base/fifo.h"

typedef enum { LETTER_CALL, LETTER_DECLINES, LETTER_TICK, LETTER_PASS, LETTER_TIMER, LETTER_EXPIRY } LetterType;

/* It stands for @count like letters in a row. What they are about waits in queues of its own. */
typedef struct {
    LetterType type;
    uint32_t count;
} Letter;

typedef struct {
    Call call;
    SimTime sent;
} PostedCall;

/* Invariants:
 * - The mailbox's calls and rows of declines are @calls, in order; the agents of those rows are @per_agent.
 * - @letters is the sum of the mailbox's counts, and @pass_is_queued says whether one of them is a pass.
 * - No letter is opened before @busy_until, or while a pass is running. */
struct Actor {
    const AllocatorConfig *config;
    Allocator *allocator;
    EventLog *log;
    SimTime call_cost, expiry_cost;

    SimTime now, busy_until;
    FIFO(Letter) mailbox;
    FIFO(PostedCall) calls;
    FIFO(AgentResources) per_agent;
    uint64_t letters, calls_posted, calls_handled;

    SimTime tick_due; /* TIME_FOREVER from when it fires until its pass ends */
    uint64_t tick_order;
    bool pass_is_queued, pass_is_periodic, is_paused;
    const PassResult *running_pass;
    SimTime pass_length;

    bool takes_short_cuts;
    int64_t idle_passes; /* where there are none: how many of the next passes would have been skipped */

    AllocatorConfig without_offers; /* @config, if its mechanism makes none: it costs nothing and sets no filters */
};

void actor_set_tick(Actor *actor)
{
    actor->tick_due = actor->now + actor->config->interval;
    actor->tick_order = allocator_next_timer_order(actor->allocator);
}

Actor *actor_new(const AllocatorConfig *config, ResourcePool *pool, Random random, EventLog *log, SimTime now)
{
    Actor *actor = g_new0(Actor, 1);

    if (config->mechanism_type != MECHANISM_OFFERS) {
        actor->without_offers = *config;
        actor->without_offers.cost = (CostModel){0};
        plugins_choose(&actor->without_offers, SLOT_FILTER_POLICY, plugins_find(SLOT_FILTER_POLICY, "mesos"));
        config = &actor->without_offers;
    }
    actor->config = config;
    actor->allocator = allocator_new(config, pool, random, log);
    actor->log = log;
    actor->call_cost = cost_scaled(&config->cost, config->cost.call);
    actor->expiry_cost = cost_scaled(&config->cost, config->cost.expiry);
    actor->takes_short_cuts = !pool->test.no_short_cuts;
    actor->now = now;
    actor_set_tick(actor);
    return actor;
}

void actor_free(Actor *actor)
{
    allocator_free(actor->allocator);
    fifo_free(actor->mailbox);
    fifo_free(actor->calls);
    fifo_free(actor->per_agent);
    g_free(actor);
}

void actor_mark(const Actor *actor)
{
    allocator_mark(actor->allocator);
    for (uint32_t i = 0; i < actor->calls.count; i++)
        resources_mark(fifo_at(actor->calls, i)->call.resources);
    for (uint32_t i = 0; i < actor->per_agent.count; i++)
        resources_mark(fifo_at(actor->per_agent, i)->resources);
}

Allocator *actor_get_allocator(const Actor *actor)
{
    return actor->allocator;
}

SimTime actor_now(const Actor *actor)
{
    return actor->now;
}

static inline void set_clock(Actor *actor, SimTime now)
{
    actor->now = now;
    if (actor->log)
        actor->log->now = now;
}

static inline void send_letters(Actor *actor, LetterType type, uint32_t count)
{
    *fifo_add(actor->mailbox) = (Letter){type, count};
    actor->letters += count;
}

uint64_t actor_post(Actor *actor, const Call *call)
{
    *fifo_add(actor->calls) = (PostedCall){*call, actor->now};
    send_letters(actor, LETTER_CALL, 1);
    return ++actor->calls_posted;
}

uint64_t actor_post_declines(Actor *actor, const Call *call, AgentResourcesList per_agent)
{
    *fifo_add(actor->calls) = (PostedCall){*call, actor->now};
    memcpy(fifo_extend(actor->per_agent, per_agent.count), per_agent.at, per_agent.count * sizeof(AgentResources));
    send_letters(actor, LETTER_DECLINES, per_agent.count);
    return actor->calls_posted += per_agent.count;
}

static void end_period(Actor *actor)
{
    if (actor->pass_is_periodic)
        actor_set_tick(actor);
    actor->pass_is_periodic = false;
}

/* While it is paused. The ticks go on. */
static void forgo_pass(Actor *actor)
{
    actor->pass_is_queued = false;
    allocator_drop_requests(actor->allocator);
    end_period(actor);
}

static inline void queue_pass_if_wanted(Actor *actor)
{
    if (actor->pass_is_queued || !allocator_wants_pass(actor->allocator))
        return;
    if (actor->is_paused) {
        forgo_pass(actor);
    } else {
        actor->pass_is_queued = true;
        send_letters(actor, LETTER_PASS, 1);
    }
}

bool actor_handle_now(Actor *actor, const Call *call)
{
    bool applied = allocator_handle(actor->allocator, call, actor->now);

    if (call->type == CALL_PAUSE || call->type == CALL_RESUME)
        actor->is_paused = call->type == CALL_PAUSE;
    queue_pass_if_wanted(actor);
    return applied;
}

static void log_calls(Actor *actor, const PostedCall *posted, AgentResourcesList per_agent)
{
    if (actor->log)
        event_log_calls(actor->log, &posted->call, per_agent, posted->sent, actor->letters);
}

static void handle_declines(Actor *actor, uint32_t count, bool are_last)
{
    const PostedCall *posted = fifo_first(actor->calls);
    AgentResourcesList per_agent = {fifo_first(actor->per_agent), count};

    log_calls(actor, posted, per_agent);
    allocator_decline(actor->allocator, &posted->call, per_agent, actor->now);
    fifo_drop(actor->per_agent, count);
    actor->calls_handled += count;
    actor->busy_until = actor->now + actor->call_cost;
    if (are_last)
        fifo_drop_first(actor->calls);
}

static bool handle_call(Actor *actor, ActorNews *news)
{
    const PostedCall *posted = fifo_first(actor->calls);
    bool is_news = posted->call.type == CALL_CONVERT && posted->call.framework == NO_ID;

    log_calls(actor, posted, (AgentResourcesList){&(AgentResources){posted->call.resources, posted->call.agent}, 1});
    bool applied = actor_handle_now(actor, &posted->call);
    actor->calls_handled++;
    if (posted->call.type != CALL_ADD_USED)
        actor->busy_until = actor->now + actor->call_cost;
    if (is_news)
        *news = (ActorNews){.operation = posted->call, .applied = applied, .calls_handled = actor->calls_handled};
    fifo_drop_first(actor->calls);
    return is_news;
}

static const Resources *headroom_to_log(const Actor *actor)
{
    return actor->log ? allocator_headroom(actor->allocator) : NULL;
}

static void log_passes(Actor *actor, int64_t count, SimTime length, const Resources *headroom)
{
    if (!actor->log)
        return;
    Event *event = event_log_agent(actor->log, EVENT_PASS, NO_ID, headroom);
    event->count = (uint64_t)count;
    event->length = length;
    event->period = length + actor->config->interval;
}

static void begin_pass(Actor *actor)
{
    const Resources *headroom = headroom_to_log(actor);

    actor->pass_is_queued = false;
    actor->running_pass = allocator_begin_pass(actor->allocator, actor->now, actor->idle_passes > 0);
    actor->idle_passes -= actor->idle_passes > 0;
    actor->pass_length = cost_of_pass(&actor->config->cost, &actor->running_pass->work);
    actor->busy_until = actor->now + actor->pass_length;
    allocator_price_pass(actor->allocator, actor->pass_length);
    log_passes(actor, 1, actor->pass_length, headroom);
}

static bool end_pass(Actor *actor, ActorNews *news)
{
    const PassResult *pass = g_steal_pointer(&actor->running_pass);

    end_period(actor);
    *news = (ActorNews){.pass = pass, .calls_handled = actor->calls_handled};
    return pass->grants.count > 0 || pass->inverse_offers.count > 0 || pass->reclaims.count > 0;
}

static inline bool open_letter(Actor *actor, ActorNews *news)
{
    Letter *first = fifo_first(actor->mailbox);
    LetterType type = first->type;
    /* Those that take time are opened one by one. */
    uint32_t count = (type == LETTER_DECLINES && actor->call_cost) || (type == LETTER_EXPIRY && actor->expiry_cost)
                         ? 1
                         : first->count;
    bool are_last = (first->count -= count) == 0;

    actor->letters -= count;
    if (are_last)
        fifo_drop_first(actor->mailbox);
    switch (type) {
    case LETTER_CALL:
        return handle_call(actor, news);
    case LETTER_DECLINES:
        handle_declines(actor, count, are_last);
        break;
    case LETTER_TICK:
        actor->pass_is_periodic = true;
        allocator_request_full_pass(actor->allocator);
        queue_pass_if_wanted(actor);
        break;
    case LETTER_PASS:
        if (actor->is_paused)
            forgo_pass(actor);
        else
            begin_pass(actor);
        break;
    case LETTER_TIMER:
        send_letters(actor, LETTER_EXPIRY, count);
        break;
    case LETTER_EXPIRY:
        allocator_handle_expiries(actor->allocator, count);
        actor->busy_until = actor->now + actor->expiry_cost;
        break;
    }
    return false;
}

/* At a tick: does in one step the periodic passes that are known to offer nothing and that end by @horizon. */
static bool skip_idle_passes(Actor *actor, SimTime horizon)
{
    SimTime last_end = MIN(horizon, allocator_idle_until(actor->allocator) - 1);

    if (last_end < actor->now || actor->mailbox.count > 0 || actor->running_pass || actor->busy_until > actor->now)
        return false;
    PassWork work = allocator_idle_work(actor->allocator);
    SimTime length = cost_of_pass(&actor->config->cost, &work);
    SimTime period = length + actor->config->interval;
    if (last_end - actor->now < length)
        return false;

    int64_t count = (last_end - actor->now - length) / period + 1;
    if (!actor->takes_short_cuts) {
        actor->idle_passes = count;
        return false;
    }
    allocator_skip_passes(actor->allocator, count, length);
    log_passes(actor, count, length, headroom_to_log(actor));
    set_clock(actor, actor->now + (count - 1) * period + length);
    actor_set_tick(actor);
    return true;
}

static void fire_tick(Actor *actor, SimTime horizon)
{
    if (actor->idle_passes == 0 && skip_idle_passes(actor, horizon))
        return;
    actor->tick_due = TIME_FOREVER;
    send_letters(actor, LETTER_TICK, 1);
}

/* A timer's letter only sends that of the expiry. If nothing can come between the two, that is sent at once. */
static inline void fire_expiries(Actor *actor)
{
    uint32_t count = allocator_fire_expiries(actor->allocator);
    uint64_t order;
    bool is_alone = actor->mailbox.count == 0 && !actor->running_pass && actor->busy_until <= actor->now &&
                    MIN(actor->tick_due, allocator_next_expiry(actor->allocator, &order)) > actor->now;

    send_letters(actor, is_alone && actor->takes_short_cuts ? LETTER_EXPIRY : LETTER_TIMER, count);
}

bool actor_run(Actor *actor, SimTime horizon, ActorNews *news)
{
    for (;;) {
        uint64_t expiry_order;
        SimTime expiry = allocator_next_expiry(actor->allocator, &expiry_order);
        SimTime timer = MIN(expiry, actor->tick_due);
        SimTime work = actor->running_pass || actor->mailbox.count ? MAX(actor->busy_until, actor->now) : TIME_FOREVER;

        if (MIN(timer, work) > horizon) {
            set_clock(actor, horizon);
            return false;
        }
        set_clock(actor, MIN(timer, work));
        if (work < timer) {
            if (actor->running_pass ? end_pass(actor, news) : open_letter(actor, news))
                return true;
        } else if (expiry < actor->tick_due || (expiry == actor->tick_due && expiry_order < actor->tick_order)) {
            fire_expiries(actor);
        } else {
            fire_tick(actor, horizon);
        }
    }
}
