#include "cluster/agenda.h"

#include "cluster/child/child.h"
#include "cluster/framework/framework.h"
#include "cluster/master/master.h"

static bool is_work(Due due)
{
    return due < DUE_ALLOCATOR_MAIL;
}

void agenda_add(Cluster *cluster, SimTime time, Due due, const void *item)
{
    if (time == TIME_FOREVER)
        return;
    cluster->work_due += is_work(due);
    calendar_push(&cluster->agenda, (HeapEntry){time, cluster->next_order++, (void *)item, due});
}

void agenda_add_mail(Cluster *cluster)
{
    cluster->mail = (HeapEntry){cluster->now, cluster->next_order++, NULL, DUE_ALLOCATOR_MAIL};
}

static void send(Cluster *cluster, Due due)
{
    *fifo_add(cluster->in_transit) =
        (HeapEntry){cluster->now + cluster->trace->master.latency, cluster->next_order++, NULL, due};
}

void agenda_send_message(Cluster *cluster, Message message)
{
    *fifo_add(cluster->messages) = message;
    send(cluster, DUE_MESSAGE);
}

void agenda_send_notice(Cluster *cluster, Notice notice)
{
    *fifo_add(cluster->notices) = notice;
    send(cluster, DUE_NOTICE);
}

static void deliver_message(Cluster *cluster)
{
    Message message = *fifo_first(cluster->messages);

    fifo_drop_first(cluster->messages);
    master_receive(cluster, &message);
    vec_free(message.replies);
}

static void deliver_notice(Cluster *cluster)
{
    Notice notice = *fifo_first(cluster->notices);

    fifo_drop_first(cluster->notices);
    scheduler_receive(cluster, &notice);
}

static void act_at_master(Cluster *cluster, Due due, void *item)
{
    switch (due) {
    case DUE_AGENTS_START:
        master_start_agents(cluster, item);
        break;
    case DUE_AGENT_RETURNS:
        master_agent_returns(cluster, item);
        break;
    case DUE_FRAMEWORK_TIMES_OUT:
        master_framework_times_out(cluster, item);
        break;
    case DUE_FRAMEWORK_RETURNS:
        master_framework_returns(cluster, item);
        break;
    case DUE_MASTER_RETURNS:
        master_returns(cluster);
        break;
    case DUE_PING:
        master_ping(cluster, item);
        break;
    case DUE_SILENCE_ENDS:
        master_end_silence(cluster, item);
        break;
    case DUE_AGENT_REGISTERS:
        master_reregister_agent(cluster, item);
        break;
    case DUE_REGISTRATION_TIMEOUT:
        master_time_out_registrations(cluster);
        break;
    case DUE_PAUSE_TIMEOUT:
        master_time_out_pause(cluster);
        break;
    case DUE_TRACE_EVENT:
        master_play_event(cluster, item);
        break;
    default:
        g_assert_not_reached();
    }
}

static void act(Cluster *cluster, Due due, void *item)
{
    switch (due) {
    case DUE_FRAMEWORK_STARTS:
        framework_start(cluster, item);
        break;
    case DUE_FRAMEWORK_STOPS:
        framework_stop(cluster, item);
        break;
    case DUE_LISTED_JOBS:
        workload_submit_listed(cluster, item);
        break;
    case DUE_ARRIVAL:
        workload_arrive(cluster, item);
        break;
    case DUE_BACKLOG_ENDS:
        workload_end_backlog(cluster, item);
        break;
    case DUE_GIVE_UP:
        job_give_up(cluster, item);
        break;
    case DUE_TASK_ENDS:
        master_task_timer(cluster, item);
        break;
    case DUE_REVIVE:
        signals_revive_timer(cluster, item);
        break;
    case DUE_ALLOCATOR_MAIL:
        cluster->actor_has_mail = false;
        break;
    case DUE_MESSAGE:
        deliver_message(cluster);
        break;
    case DUE_NOTICE:
        deliver_notice(cluster);
        break;
    case DUE_OFFER_TIMEOUT:
        master_time_out_offers(cluster, item);
        break;
    case DUE_THOUGHT_ENDS:
        scheduler_end_thought(cluster, item);
        break;
    case DUE_HOLD_ENDS:
    case DUE_NEWS:
        scheduler_continue(cluster, item);
        break;
    case DUE_WAKE_UP:
        child_wake(cluster, item);
        break;
    case DUE_PACE:
        pace_timer(cluster, item);
        break;
    case DUE_REVIVE_REPEAT:
        revives_repeat(cluster, item);
        break;
    default:
        act_at_master(cluster, due, item);
    }
}

void agenda_step(Cluster *cluster)
{
    const HeapEntry *first = agenda_first(cluster);
    HeapEntry entry = *first;

    if (first == &cluster->mail)
        cluster->mail.time = TIME_FOREVER;
    else if (first == calendar_first(&cluster->agenda))
        calendar_drop_first(&cluster->agenda);
    else
        fifo_drop_first(cluster->in_transit);
    cluster->log->now = cluster->now = entry.time;
    if (is_work(entry.tag)) {
        cluster->work_due--;
        cluster->last_progress = cluster->now;
    }
    act(cluster, entry.tag, entry.item);
}
