/* Frameworks that join, disconnect and leave. */
#include "cluster/master/master.h"

#include "cluster/child/child.h"

static void post_description(Cluster *cluster, const Framework *framework, CallType type)
{
    uint32_t count = framework->info.subscription_count;
    FrameworkInfo *info = arena_array(cluster->pool->arena, FrameworkInfo, 1);
    Subscription *subscriptions = arena_array(cluster->pool->arena, Subscription, count);
    Call call = call_for_subscription(type, framework->id, NULL);

    *info = framework->info;
    info->subscriptions = subscriptions;
    for (uint32_t i = 0; i < count; i++) {
        subscriptions[i] = framework->info.subscriptions[i];
        subscriptions[i].suppressed = framework->seats[i].suppressed_at_master;
    }
    call.framework_info = info;
    master_post(cluster, call);
}

/* Tells the allocator all about a framework that it does not have. */
static void register_framework(Cluster *cluster, Framework *framework)
{
    post_description(cluster, framework, CALL_ADD_FRAMEWORK);
    if (!framework->connected)
        master_post_disruption(cluster, call_for_subscription(CALL_DEACTIVATE_FRAMEWORK, framework->id, NULL));
    framework->registered = true;
}

/* A subscription names the roles that the framework wants suppressed. Returns whether that is news to the master. */
static bool adopt_suppressed_roles(Cluster *cluster, Framework *framework, Reason reason)
{
    bool is_news = false;

    for (uint32_t i = 0; i < framework->spec->roles.count; i++) {
        Seat *seat = &framework->seats[i];

        if (seat->suppressed_at_master == seat->suppressed)
            continue;
        seat->suppressed_at_master = seat->suppressed;
        event_log_framework(cluster->log, seat->suppressed ? EVENT_SUPPRESS : EVENT_REVIVE, framework->id,
                            framework->spec->roles.at[i])
            ->reason = (uint8_t)reason;
        is_news = true;
    }
    return is_news;
}

static void connect_framework(Cluster *cluster, Framework *framework)
{
    framework->connected = true;
    event_log_framework(cluster->log, EVENT_FRAMEWORK_CONNECTED, framework->id, NULL);
    child_note_connection(cluster, framework, framework_is_online(cluster, framework));

    bool has_changed = cluster->actor && adopt_suppressed_roles(cluster, framework, REASON_FRAMEWORK_CHANGED);
    if (!framework->registered) {
        register_framework(cluster, framework);
        return;
    }
    if (has_changed)
        post_description(cluster, framework, CALL_UPDATE_FRAMEWORK);
    master_post(cluster, call_for_subscription(CALL_ACTIVATE_FRAMEWORK, framework->id, NULL));
}

/* It subscribes with the roles suppressed that it has no use for yet. */
void master_add_framework(Cluster *cluster, Framework *framework)
{
    framework->joined = true;
    adopt_suppressed_roles(cluster, framework, REASON_NONE);
    connect_framework(cluster, framework);
    /* The only tasks that it can have yet are those that the trace placed. */
    LIST_EACH (Task, task, framework->tasks) {
        master_launch(cluster, task, REASON_PLACED);
        master_post(cluster, call_at_place(CALL_ADD_USED, framework->id, task->role, task->agent, task->resources));
    }
}

static void unregister(Cluster *cluster, Framework *framework, EventType fate_of_tasks, Reason reason)
{
    if (!framework->registered)
        return;
    master_rescind_all(cluster, framework, NO_ID, reason);
    master_rescind_inverse_offers(cluster, framework, NO_ID, false);
    LIST_EACH (Task, task, framework->tasks)
        if (task->phase == TASK_RUNNING)
            master_end_task(cluster, task, fate_of_tasks, reason);
    framework->registered = framework->connected = false;
    framework->removed_by_call =
        master_post_disruption(cluster, call_for_subscription(CALL_REMOVE_FRAMEWORK, framework->id, NULL));
}

static void tear_down(Cluster *cluster, Framework *framework)
{
    unregister(cluster, framework, EVENT_KILL, REASON_FRAMEWORK_LEFT);
    event_log_framework(cluster->log, EVENT_FRAMEWORK_LEFT, framework->id, NULL);
}

/* A teardown is a call like any other, so it needs a connection. */
void master_remove_framework(Cluster *cluster, Framework *framework)
{
    framework->left = true;
    if (!framework->registered || framework_is_online(cluster, framework))
        tear_down(cluster, framework);
}

static void break_connection(Cluster *cluster, Framework *framework)
{
    framework->connection++;
    child_note_connection(cluster, framework, false);
}

void master_disconnect_framework(Cluster *cluster, Framework *framework, SimTime length)
{
    if ((framework->left && !framework->registered) || !framework->joined)
        return;
    framework->reconnects_at = MAX(framework->reconnects_at, time_add(cluster->now, length));
    agenda_add(cluster, framework->reconnects_at, DUE_FRAMEWORK_RETURNS, framework);
    if (!framework->connected)
        return;
    framework->connected = false;
    framework->disconnected_at = cluster->now;
    break_connection(cluster, framework);
    event_log_framework(cluster->log, EVENT_FRAMEWORK_DISCONNECTED, framework->id, NULL);
    master_post_disruption(cluster, call_for_subscription(CALL_DEACTIVATE_FRAMEWORK, framework->id, NULL));
    master_rescind_all(cluster, framework, NO_ID, REASON_FRAMEWORK_DISCONNECTED);
    master_rescind_inverse_offers(cluster, framework, NO_ID, true);
    agenda_add(cluster, time_add(cluster->now, framework->spec->failover_timeout), DUE_FRAMEWORK_TIMES_OUT, framework);
}

/* Its tasks are lost. If it returns, it registers afresh and starts them again. */
void master_framework_times_out(Cluster *cluster, Framework *framework)
{
    if (framework->connected || !framework->registered ||
        cluster->now - framework->disconnected_at != framework->spec->failover_timeout)
        return;
    if (framework->left)
        tear_down(cluster, framework);
    else
        unregister(cluster, framework, EVENT_LOST, REASON_FRAMEWORK_DISCONNECTED);
}

void master_framework_returns(Cluster *cluster, Framework *framework)
{
    if (framework->connected || framework->reconnects_at != cluster->now)
        return;
    if (!framework->left)
        connect_framework(cluster, framework);
    else if (framework->registered && cluster->actor)
        tear_down(cluster, framework);
}

void master_cut_off_frameworks(Cluster *cluster)
{
    VEC_EACH (framework, cluster->frameworks)
        if ((*framework)->connected)
            break_connection(cluster, *framework);
}

void master_recover_framework(Cluster *cluster, Framework *framework)
{
    framework->removed_by_call = 0;
    if (!framework->registered)
        return;
    if (framework->connected && !framework->left) {
        adopt_suppressed_roles(cluster, framework, REASON_FRAMEWORK_CHANGED);
        child_note_connection(cluster, framework, true);
    }
    register_framework(cluster, framework);
}

void master_finish_teardowns(Cluster *cluster)
{
    VEC_EACH (framework, cluster->frameworks)
        if ((*framework)->left && (*framework)->registered && (*framework)->reconnects_at <= cluster->now)
            tear_down(cluster, *framework);
}
