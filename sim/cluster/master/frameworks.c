/* Frameworks that join, disconnect and leave. */
#include "cluster/master/master.h"

/* Tells the allocator all about a framework that it does not have. */
void master_register_framework(Cluster *cluster, Framework *framework)
{
    uint32_t count = framework->info.subscription_count;
    FrameworkInfo *info = arena_array(cluster->pool->arena, FrameworkInfo, 1);
    Subscription *subscriptions = arena_array(cluster->pool->arena, Subscription, count);
    Call call = call_for_seat(CALL_ADD_FRAMEWORK, framework->id, NULL);

    *info = framework->info;
    info->subscriptions = subscriptions;
    for (uint32_t i = 0; i < count; i++) {
        subscriptions[i] = framework->info.subscriptions[i];
        subscriptions[i].suppressed = framework->seats[i].suppressed_at_master;
    }
    call.framework_info = info;
    master_post(cluster, call);
    if (!framework->connected)
        master_post_disruption(cluster, call_for_seat(CALL_DEACTIVATE_FRAMEWORK, framework->id, NULL));
    framework->registered = true;
}

static void connect_framework(Cluster *cluster, Framework *framework)
{
    framework->connected = true;
    event_log_seat(cluster->log, EVENT_FRAMEWORK_CONNECTED, framework->id, NULL);
    if (framework->registered)
        master_post(cluster, call_for_seat(CALL_ACTIVATE_FRAMEWORK, framework->id, NULL));
    else
        master_register_framework(cluster, framework);
}

/* It subscribes with the roles suppressed that it has no use for yet. */
void master_add_framework(Cluster *cluster, Framework *framework)
{
    framework->joined = true;
    for (uint32_t i = 0; i < framework->spec->roles.count; i++) {
        framework->seats[i].suppressed_at_master = framework->seats[i].suppressed;
        if (framework->seats[i].suppressed)
            event_log_seat(cluster->log, EVENT_SUPPRESS, framework->id, framework->spec->roles.at[i]);
    }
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
    LIST_EACH (Task, task, framework->tasks)
        if (task->phase == TASK_RUNNING)
            master_end_task(cluster, task, fate_of_tasks, reason);
    framework->registered = framework->connected = false;
    framework->removed_by_call =
        master_post_disruption(cluster, call_for_seat(CALL_REMOVE_FRAMEWORK, framework->id, NULL));
}

void master_remove_framework(Cluster *cluster, Framework *framework)
{
    unregister(cluster, framework, EVENT_KILL, REASON_FRAMEWORK_LEFT);
    framework->left = true;
    event_log_seat(cluster->log, EVENT_FRAMEWORK_LEFT, framework->id, NULL);
}

void master_disconnect_framework(Cluster *cluster, Framework *framework, SimTime length)
{
    if (framework->left || !framework->joined)
        return;
    framework->reconnects_at = MAX(framework->reconnects_at, time_add(cluster->now, length));
    agenda_add(cluster, framework->reconnects_at, DUE_FRAMEWORK_RETURNS, framework);
    if (!framework->connected)
        return;
    framework->connected = false;
    framework->disconnected_at = cluster->now;
    event_log_seat(cluster->log, EVENT_FRAMEWORK_DISCONNECTED, framework->id, NULL);
    master_post_disruption(cluster, call_for_seat(CALL_DEACTIVATE_FRAMEWORK, framework->id, NULL));
    master_rescind_all(cluster, framework, NO_ID, REASON_FRAMEWORK_DISCONNECTED);
    agenda_add(cluster, time_add(cluster->now, framework->spec->failover_timeout), DUE_FRAMEWORK_TIMES_OUT, framework);
}

/* Its tasks are lost. If it returns, it registers afresh and starts them again. */
void master_framework_times_out(Cluster *cluster, Framework *framework)
{
    if (!framework->connected && cluster->now - framework->disconnected_at == framework->spec->failover_timeout)
        unregister(cluster, framework, EVENT_LOST, REASON_FRAMEWORK_DISCONNECTED);
}

void master_framework_returns(Cluster *cluster, Framework *framework)
{
    if (!framework->connected && !framework->left && framework->reconnects_at == cluster->now)
        connect_framework(cluster, framework);
}
