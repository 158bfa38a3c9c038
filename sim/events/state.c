#include "events/state.h"

#include "resources/conversion.h"

static void job_free(void *object)
{
    JobState *job = object;

    if (job->peers && !job_peer_key(&job->info, job->framework))
        peers_free(job->peers);
    g_free(job->tasks);
    g_free(job->account);
    g_free(job);
}

static void service_free(void *object)
{
    ServiceState *service = object;

    g_free(service->account);
    g_free(service);
}

void state_init(ClusterState *state, ResourcePool *pool)
{
    *state =
        (ClusterState){.pool = pool,
                       .jobs = g_hash_table_new_full(NULL, NULL, NULL, job_free),
                       .services = g_hash_table_new_full(NULL, NULL, NULL, service_free),
                       .peers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)peers_free)};
}

static void free_subscriptions(FrameworkState *framework)
{
    for (uint32_t i = 0; framework->subscriptions && i < framework->info->subscription_count; i++)
        g_free(framework->subscriptions[i].account);
    g_clear_pointer(&framework->subscriptions, g_free);
}

void state_clear(ClusterState *state)
{
    VEC_EACH (framework, state->frameworks) {
        free_subscriptions(*framework);
        g_free(*framework);
    }
    VEC_EACH (agent, state->agents) {
        vec_free(agent->more_offers);
        vec_free(agent->executors);
    }
    g_hash_table_unref(state->jobs);
    g_hash_table_unref(state->services);
    g_hash_table_unref(state->peers);
    vec_free(state->agents);
    vec_free(state->first_offers);
    vec_free(state->frameworks);
    vec_free(state->present);
    vec_free(state->roles);
    vec_free(state->changed_subscriptions);
    vec_free(state->changed_agents);
}

void state_mark(const ClusterState *state)
{
    GHashTableIter jobs;
    void *entry;

    VEC_EACH (agent, state->agents) {
        resources_mark(agent->total);
        resources_mark(agent->used);
        VEC_EACH (offer, agent->more_offers)
            resources_mark(offer->resources);
        VEC_EACH (executor, agent->executors)
            resources_mark(executor->resources);
    }
    VEC_EACH (offer, state->first_offers)
        resources_mark(offer->resources);
    g_hash_table_iter_init(&jobs, state->jobs);
    while (g_hash_table_iter_next(&jobs, NULL, &entry)) {
        const JobState *job = entry;

        resources_mark(job->demand);
        for (uint32_t i = 0; job->tasks && i < job->task_count; i++)
            if (job->tasks[i].is == TASK_IS_RUNNING)
                resources_mark(job->tasks[i].resources);
    }
}

void state_retire_frameworks(ClusterState *state)
{
    uint32_t kept = 0;

    VEC_EACH (framework, state->present)
        if ((*framework)->left && (*framework)->open_jobs == 0)
            free_subscriptions(*framework);
        else
            state->present.at[kept++] = *framework;
    state->present.count = kept;
}

JobState *state_job(ClusterState *state, JobId id)
{
    if (!state->last_job || state->last_job->id != id || state->pool->test.no_short_cuts)
        state->last_job = g_hash_table_lookup(state->jobs, GUINT_TO_POINTER(id));
    return state->last_job;
}

void state_prefetch_task(ClusterState *state, const Event *event)
{
    const JobState *job = state_job(state, event->job);

    if (!job || !job->tasks)
        return;
    __builtin_prefetch(&job->tasks[event->task]);
    __builtin_prefetch(&job->tasks[event->task].resources);
    __builtin_prefetch(state->agents.at[event->agent].info);
}

static int compare_jobs(const void *a, const void *b)
{
    return COMPARE((*(const JobState *const *)a)->id, (*(const JobState *const *)b)->id);
}

GPtrArray *state_dup_jobs(const ClusterState *state)
{
    GPtrArray *jobs = g_ptr_array_new();
    GHashTableIter iterator;
    void *job;

    g_hash_table_iter_init(&iterator, state->jobs);
    while (g_hash_table_iter_next(&iterator, NULL, &job))
        g_ptr_array_add(jobs, job);
    g_ptr_array_sort(jobs, compare_jobs);
    return jobs;
}

SimTime job_waiting_since(const JobState *job)
{
    SimTime since = job->has_restarts ? TIME_FOREVER : job->submitted;

    for (uint32_t i = 0; job->has_restarts && i < job->task_count; i++)
        if (job->tasks[i].is == TASK_IS_WAITING)
            since = MIN(since, job->tasks[i].waiting_since);
    return since;
}

static inline AgentState *touch_agent(ClusterState *state, AgentId id)
{
    AgentState *agent = &state->agents.at[id];

    if (G_UNLIKELY(agent->irregular) && !agent->changed) {
        agent->changed = true;
        *vec_add(state->changed_agents) = id;
    }
    return agent;
}

static inline SubscriptionState *touch_subscription(ClusterState *state, const Event *event)
{
    SubscriptionState *subscription = state_subscription(state, event->framework, event->role);

    if (!subscription->changed) {
        subscription->changed = true;
        *vec_add(state->changed_subscriptions) = subscription;
    }
    return subscription;
}

static void overdraw(ClusterState *state)
{
    g_assert(state->is_from_file);
    state->is_overdrawn = true;
}

static inline const Resources *changed_by(ClusterState *state, const Resources *held, const Resources *by, Amount sign)
{
    if (sign > 0)
        return resources_add(state->pool, held, by);
    if (!state->is_from_file || resources_contain(held, by))
        return resources_deduct(state->pool, held, by);
    overdraw(state);
    return held;
}

const Resources *state_offered(const ClusterState *state, AgentId agent)
{
    const AgentState *on = &state->agents.at[agent];
    const Resources *first = state->first_offers.at[agent].resources;

    if (on->more_offers.count == 0)
        return first;

    g_autofree const Resources **more = g_new(const Resources *, on->more_offers.count);
    for (uint32_t i = 0; i < on->more_offers.count; i++)
        more[i] = on->more_offers.at[i].resources;
    return resources_add(state->pool, first, resources_sum(state->pool, more, on->more_offers.count));
}

static inline OfferState *offer_of(AgentState *agent, OfferState *first, FrameworkId framework, const RolePath *role)
{
    OfferState empty = {NO_RESOURCES, role, framework, false};

    if (first->resources == NO_RESOURCES)
        *first = empty;
    if (first->framework == framework && first->role == role)
        return first;
    VEC_EACH (offer, agent->more_offers)
        if (offer->framework == framework && offer->role == role)
            return offer;
    *vec_add(agent->more_offers) = empty;
    return &vec_last(agent->more_offers);
}

static void change_offer_at(ClusterState *state, const Event *event, SubscriptionState *subscription,
                            AgentResources on_agent, Amount sign)
{
    AgentState *agent = touch_agent(state, on_agent.agent);
    OfferState *first = &state->first_offers.at[on_agent.agent];
    OfferState *offer = offer_of(agent, first, event->framework, event->role);

    offer->resources = changed_by(state, offer->resources, on_agent.resources, sign);
    if (offer->resources == NO_RESOURCES && agent->more_offers.count > 0)
        *offer = agent->more_offers.at[--agent->more_offers.count];
    first->needs_agent = agent->irregular || agent->more_offers.count > 0;
    quantities_count(&subscription->offered, on_agent.resources, 0, sign);
}

static inline void change_offered(ClusterState *state, const Event *event, const Resources *by, Amount sign)
{
    change_offer_at(state, event, touch_subscription(state, event), (AgentResources){by, event->agent}, sign);
}

static ALWAYS_INLINE SubscriptionState *change_offers(ClusterState *state, const Event *event, Amount sign)
{
    enum { LEAD = 16 };
    SubscriptionState *subscription = touch_subscription(state, event);
    OfferState *const offers = state->first_offers.at;
    const RolePath *const role = event->role;
    const FrameworkId framework = event->framework;
    AgentResources room;
    AgentResourcesList per_agent = event_per_agent(event, &room);
    Narrow sum = {0};

    PER_AGENT_EACH (on_agent, per_agent) {
        const Resources *resources = on_agent->resources;
        OfferState *offer = &offers[on_agent->agent];
        /* Mostly it is the agent's only offer, and comes or goes whole. With no short cuts, each needs its agent. */
        bool is_whole = sign > 0
                            ? offer->resources == NO_RESOURCES
                            : offer->resources == resources && offer->framework == framework && offer->role == role;

        if (per_agent.count > LEAD && on_agent_end - on_agent > LEAD)
            __builtin_prefetch(&offers[on_agent[LEAD].agent]);
        if (G_LIKELY(is_whole && !offer->needs_agent && !resources_are_wide(resources))) {
            offer->resources = sign > 0 ? resources : NO_RESOURCES;
            if (sign > 0) {
                offer->role = role;
                offer->framework = framework;
            }
            sum = narrow_plus(sum, resources->amounts);
        } else {
            /* Where one offer is not whole, the next seldom are. */
            if (per_agent.count > LEAD && on_agent_end - on_agent > LEAD / 2) {
                __builtin_prefetch(&state->agents.at[on_agent[LEAD / 2].agent]);
                __builtin_prefetch(offers[on_agent[LEAD / 2].agent].resources);
            }
            change_offer_at(state, event, subscription, *on_agent, sign);
        }
    }
    narrow_count(subscription->offered.of, sum, sign);
    return subscription;
}

static SubscriptionState *change_used(ClusterState *state, const Event *event, Amount sign)
{
    AgentState *agent = touch_agent(state, event->agent);
    SubscriptionState *subscription = touch_subscription(state, event);

    agent->used = changed_by(state, agent->used, event->resources, sign);
    quantities_count(&subscription->used, event->resources, 0, sign);
    return subscription;
}

const ExecutorState *agent_executor(const AgentState *agent, FrameworkId framework, const RolePath *role)
{
    VEC_EACH (executor, agent->executors)
        if (executor->framework == framework && executor->role == role)
            return executor;
    return NULL;
}

static void change_executor(ClusterState *state, const Event *event)
{
    AgentState *agent = &state->agents.at[event->agent];
    const ExecutorState *executor = agent_executor(agent, event->framework, event->role);
    bool starts = event->type == EVENT_EXECUTOR_STARTED;

    if (starts ? executor != NULL : !executor || executor->resources != event->resources) {
        overdraw(state);
        return;
    }
    if (starts && event->reason != REASON_PLACED)
        change_offered(state, event, event->resources, -1);
    change_used(state, event, starts ? 1 : -1);
    if (starts)
        *vec_add(agent->executors) = (ExecutorState){event->resources, event->role, event->framework};
    else
        vec_remove(agent->executors, (uint32_t)(executor - agent->executors.at));
}

static void set_total(ClusterState *state, AgentId id, const Resources *total, bool irregular)
{
    AgentState *agent = &state->agents.at[id];

    quantities_count(&state->total, agent->total, 0, -1);
    quantities_count(&state->total, total, 0, 1);
    state->names |= total->names;
    if (total->names & ~state->scalar_names)
        ITEMS_EACH (item, total)
            state->scalar_names |= item->traits & TRAIT_MEMBERS ? 0 : NAME_BIT(item->name);
    agent->has_had_other_total |= agent->total != NO_RESOURCES;
    agent->total = total;
    agent->irregular |= irregular || state->pool->test.no_short_cuts || total->traits & TRAIT_RESERVED;
    state->first_offers.at[id].needs_agent |= agent->irregular;
    touch_agent(state, id);
    state->total_changed = true;
}

static void change_waiting(ClusterState *state, JobState *job, int64_t tasks)
{
    GQueue *waiting_jobs = &state->frameworks.at[job->framework]->waiting_jobs;

    if (job->waiting == 0)
        list_append(waiting_jobs, &job->link, job);
    job->waiting += (uint32_t)tasks;
    if (job->waiting == 0)
        g_queue_unlink(waiting_jobs, &job->link);
    job->subscription->waiting += (uint64_t)tasks;
}

static void change_waiting_for_home(JobState *job, int tasks)
{
    job->waiting_for_home += (uint32_t)tasks;
    job->subscription->waiting_for_home += (uint32_t)tasks;
}

static void add_job(ClusterState *state, const Event *event)
{
    JobState *job = g_new(JobState, 1);

    *job = (JobState){.id = event->job,
                      .framework = event->framework,
                      .number = event->number,
                      .subscription = state_subscription(state, event->framework, event->role),
                      .role = event->role,
                      .demand = event->resources,
                      .info = *event->job_info,
                      .submitted = event->time,
                      .first_launch = -1,
                      .volume_agent = NO_ID,
                      .task_count = (uint32_t)event->count,
                      .open = (uint32_t)event->count};
    g_hash_table_insert(state->jobs, GUINT_TO_POINTER(job->id), job);
    state->frameworks.at[job->framework]->open_jobs++;
    change_waiting(state, job, job->task_count);
    if (job->info.service || job->info.constraints)
        state_enrol_job(state, job);
}

static TaskState *task_of(JobState *job, uint64_t index)
{
    if (!job->tasks) {
        TaskState fresh = job_task(job, 0);

        job->tasks = g_new(TaskState, job->task_count);
        for (uint32_t i = 0; i < job->task_count; i++)
            job->tasks[i] = fresh;
    }
    return &job->tasks[index];
}

static inline void count_task(ClusterState *state, const JobState *job, const TaskState *task, int sign)
{
    if (G_UNLIKELY(job->service || job->peers))
        state_count_task(state, job, task, sign);
}

static void set_home(ClusterState *state, JobState *job, uint64_t index, AgentId agent)
{
    if (job->info.shares_volume) {
        job->volume_agent = agent;
        return;
    }

    TaskState *task = task_of(job, index);
    count_task(state, job, task, -1);
    change_waiting_for_home(job, !task->has_home);
    task->has_home = true;
    task->agent = agent;
    count_task(state, job, task, 1);
}

static void convert(ClusterState *state, const Event *event)
{
    Conversion conversion = conversion_of(state->pool, event->conversion, event->resources);

    /* An agent that has shrunk may lack some of what is converted on an earlier offer. */
    set_total(state, event->agent, conversion_apply(state->pool, conversion, state->agents.at[event->agent].total),
              true);
    if (event->framework != NO_ID) {
        change_offered(state, event, conversion.consumed, -1);
        change_offered(state, event, conversion.produced, 1);
    }
    if (event->conversion != CONVERT_RESERVE || event->resources->items->kind->claim_job == NO_ID)
        return;

    /* The reservation of a task that the trace placed takes no offer, and so names no framework. */
    JobState *job = state_job(state, event->resources->items->kind->claim_job);
    uint32_t index = event->resources->items->kind->claim_task;
    if (job && (event->framework == NO_ID || job->framework == event->framework) && index < job->task_count &&
        job_task(job, index).is == TASK_IS_WAITING)
        set_home(state, job, index, event->agent);
}

static void move_task(ClusterState *state, const Event *event)
{
    JobState *job = state_job(state, event->job);
    TaskState *task = task_of(job, event->task);

    count_task(state, job, task, -1);
    if (event->type == EVENT_LAUNCH || event->type == EVENT_ABANDON) {
        change_waiting(state, job, -1);
        change_waiting_for_home(job, -task->has_home);
    } else {
        if (task->agent != event->agent || task->role != event->role || task->resources != event->resources)
            overdraw(state);
        change_used(state, event, -1)->running--;
    }

    if (event->type == EVENT_LAUNCH) {
        if (event->reason != REASON_PLACED)
            change_offered(state, event, event->resources, -1);
        change_used(state, event, 1)->running++;
        *task = (TaskState){TASK_IS_RUNNING, event->reason == REASON_PLACED,
                            task->has_home,  !job->info.has_startup,
                            event->agent,    task->waiting_since,
                            event->time,     task->waited + event->time - task->waiting_since,
                            event->role,     event->resources};
        job->first_launch = job->first_launch < 0 ? event->time : job->first_launch;
        if (event->reason == REASON_REMOTE)
            job->awaits_data_until = 0;
    } else if (event->type == EVENT_LOST) {
        task->is = TASK_IS_WAITING;
        task->is_placed = task->is_healthy = false;
        change_waiting_for_home(job, task->has_home);
        task->waiting_since = event->time;
        job->has_restarts = true;
        change_waiting(state, job, 1);
    } else if (--job->open > 0) {
        task->is = TASK_IS_OVER;
        job->gave_up |= event->reason == REASON_GAVE_UP;
    } else {
        state->frameworks.at[job->framework]->open_jobs--;
        state->last_job = NULL;
        g_hash_table_remove(state->jobs, GUINT_TO_POINTER(event->job));
        return;
    }
    count_task(state, job, task, 1);
}

static void declare_framework(ClusterState *state, const FrameworkInfo *info)
{
    FrameworkState *framework = g_new0(FrameworkState, 1);

    framework->info = info;
    framework->subscriptions = g_new0(SubscriptionState, info->subscription_count);
    for (uint32_t i = 0; i < info->subscription_count; i++)
        framework->subscriptions[i].role = info->subscriptions[i].role;
    *vec_add(state->frameworks) = framework;
    *vec_add(state->present) = framework;
}

static void change_agent(ClusterState *state, const Event *event)
{
    while (state->agents.count <= event->agent) {
        *vec_add(state->agents) = (AgentState){.used = NO_RESOURCES, .total = NO_RESOURCES};
        *vec_add(state->first_offers) = (OfferState){.resources = NO_RESOURCES};
    }

    AgentState *agent = &state->agents.at[event->agent];
    if (event->type == EVENT_AGENT_ADDED || event->type == EVENT_AGENT_UPDATED) {
        state->known_agents += !agent->info;
        agent->info = event->agent_info;
        set_total(state, event->agent, event->resources, event->type == EVENT_AGENT_UPDATED);
    } else if (event->type == EVENT_AGENT_REMOVED) {
        set_total(state, event->agent, NO_RESOURCES, false);
        state_change_contact(state, event);
        agent->slowdown = 0;
    }
    if (event->type == EVENT_AGENT_UPDATED)
        return;
    agent->active = event->type == EVENT_AGENT_ADDED || event->type == EVENT_AGENT_ACTIVATED;
    agent->present = event->type != EVENT_AGENT_REMOVED;
    agent->under_maintenance &= agent->present;
}

static void change_framework(ClusterState *state, const Event *event)
{
    FrameworkState *framework = state->frameworks.at[event->framework];

    if (event->type == EVENT_THINK) {
        framework->thinks_until = time_add(event->time, event->length);
    } else if (event->type == EVENT_SUPPRESS || event->type == EVENT_REVIVE) {
        for (uint32_t i = 0; i < framework->info->subscription_count; i++)
            if (!event->role || event->role == framework->subscriptions[i].role)
                framework->subscriptions[i].suppressed = event->type == EVENT_SUPPRESS;
    } else {
        framework->connected = event->type == EVENT_FRAMEWORK_CONNECTED;
        framework->left |= event->type == EVENT_FRAMEWORK_LEFT;
    }
}

static void change_role(ClusterState *state, const Event *event)
{
    vec_cover(state->roles, event->role->id);
    state->roles.at[event->role->id].path = event->role;
    if (event->type == EVENT_QUOTA)
        state->roles.at[event->role->id].quota = event->quota;
    else
        state->roles.at[event->role->id].weight = event->weight;
}

static void forget_offers(FrameworkState *framework)
{
    for (uint32_t i = 0; framework->subscriptions && i < framework->info->subscription_count; i++)
        framework->subscriptions[i].offers = framework->subscriptions[i].last_in_use = 0;
}

static void change_master(ClusterState *state, const Event *event)
{
    state->master_is_down = event->type == EVENT_MASTER_FAILED;
    state->allocation_is_paused = false;
    VEC_EACH (framework, state->present)
        forget_offers(*framework);
}

static void see_call(ClusterState *state, const Event *event)
{
    if (event->call == CALL_REMOVE_FRAMEWORK)
        forget_offers(state->frameworks.at[event->framework]);
    if (event->call != CALL_ADD_USED || !state->frameworks.at[event->framework]->subscriptions)
        return;

    SubscriptionState *subscription = state_subscription(state, event->framework, event->role);
    subscription->offers += subscription->last_in_use != event->agent + 1;
    subscription->last_in_use = event->agent + 1;
}

static void apply_rare(ClusterState *state, const Event *event)
{
    switch (event->type) {
    case EVENT_MAINTENANCE_STARTED:
    case EVENT_MAINTENANCE_STOPPED:
        state->agents.at[event->agent].under_maintenance = event->type == EVENT_MAINTENANCE_STARTED;
        break;
    case EVENT_AGENT_SILENT:
    case EVENT_AGENT_HEARD:
    case EVENT_AGENT_UNREGISTERED:
    case EVENT_AGENT_REREGISTERED:
        state_change_contact(state, event);
        break;
    case EVENT_ALLOCATION_PAUSED:
    case EVENT_ALLOCATION_RESUMED:
        state->allocation_is_paused = event->type == EVENT_ALLOCATION_PAUSED;
        break;
    case EVENT_MASTER_FAILED:
    case EVENT_MASTER_RECOVERED:
        change_master(state, event);
        break;
    case EVENT_HEALTHY:
    case EVENT_SCALE:
    case EVENT_DEPLOY_STARTED:
    case EVENT_DEPLOY_ENDED:
        state_change_service(state, event);
        break;
    case EVENT_EXECUTOR_STARTED:
    case EVENT_EXECUTOR_ENDED:
        change_executor(state, event);
        break;
    case EVENT_AWAITS_DATA:
        state_job(state, event->job)->awaits_data_until = time_add(event->time, event->length);
        break;
    case EVENT_CONFLICT:
        state_job(state, event->job)->has_conflicted = true;
        break;
    case EVENT_SLOWDOWN:
        state->agents.at[event->agent].slowdown = event->factor;
        break;
    case EVENT_QUOTA:
    case EVENT_WEIGHT:
        change_role(state, event);
        break;
    default:
        break;
    }
}

void state_apply(ClusterState *state, const Event *event)
{
    switch (event->type) {
    case EVENT_OFFER:
        change_offers(state, event, 1)->offers += event_times(event);
        break;
    case EVENT_OFFERS_SO_FAR:
        state_subscription(state, event->framework, event->role)->offers = event->count;
        break;
    case EVENT_CALL:
        see_call(state, event);
        break;
    case EVENT_TASK_HOME:
        set_home(state, state_job(state, event->job), event->task, event->agent);
        break;
    case EVENT_DECLINE:
    case EVENT_LEFTOVER:
    case EVENT_RESCIND:
        change_offers(state, event, -1);
        break;
    case EVENT_CONVERT:
        convert(state, event);
        break;
    case EVENT_JOB:
        add_job(state, event);
        break;
    case EVENT_LAUNCH:
    case EVENT_FINISH:
    case EVENT_LOST:
    case EVENT_KILL:
    case EVENT_ABANDON:
        move_task(state, event);
        break;
    case EVENT_AGENT_ADDED:
    case EVENT_AGENT_UPDATED:
    case EVENT_AGENT_REMOVED:
    case EVENT_AGENT_ACTIVATED:
    case EVENT_AGENT_DEACTIVATED:
        change_agent(state, event);
        break;
    case EVENT_FRAMEWORK_DECLARED:
        declare_framework(state, event->framework_info);
        break;
    case EVENT_SUPPRESS:
    case EVENT_REVIVE:
    case EVENT_THINK:
    case EVENT_FRAMEWORK_CONNECTED:
    case EVENT_FRAMEWORK_DISCONNECTED:
    case EVENT_FRAMEWORK_LEFT:
        change_framework(state, event);
        break;
    case EVENT_PASS:
    case EVENT_FILTER_SET:
    case EVENT_FILTER_EXPIRED:
    case EVENT_FILTER_CLEARED:
        break;
    default:
        apply_rare(state, event);
        break;
    }
}
