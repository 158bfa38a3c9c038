/* What goes on around a scheduler's decisions, whoever makes them. */
#include "cluster/framework/framework.h"

static void decline_for(Framework *framework, Offer *first, uint32_t count, SimTime refuse)
{
    /* A revive after each decline would clear the filter, and bring the offer back as fast as messages travel. With no
     * filter it comes back at each pass, which keeps it from others just as well. */
    if (framework->spec->revive_while_waiting && framework->waiting > 0 && !framework->child)
        refuse = 0;
    for (Offer *offer = first; offer < first + count; offer++)
        offer->state = OFFER_DONE;
    *vec_add(framework->replies) = (Reply){.offer = first, .refuse = refuse, .following = count - 1};
}

void scheduler_decline(const Cluster *cluster, Framework *framework, Offer *first, uint32_t count)
{
    const FrameworkSpec *spec = framework->spec;

    if (framework->waiting == 0)
        decline_for(framework, first, count, spec->refuse_idle);
    else if (!spec->has_constrained_jobs || spec->refuse_constraints == spec->refuse)
        decline_for(framework, first, count, spec->refuse);
    else
        for (Offer *offer = first; offer < first + count; offer++)
            decline_for(framework, offer, 1,
                        shelves_rule_out(cluster, framework, offer->agent) ? spec->refuse_constraints : spec->refuse);
}

void scheduler_decline_untried(Framework *framework, Offer *first, uint32_t count)
{
    decline_for(framework, first, count, framework->spec->refuse_busy);
}

void scheduler_think(Cluster *cluster, Framework *framework, SimTime length)
{
    if (length == 0)
        return;
    framework->thinking = true;
    cluster->longest_pause = MAX(cluster->longest_pause, length);
    event_log_framework(cluster->log, EVENT_THINK, framework->id, NULL)->length = length;
    agenda_add(cluster, cluster->now + length, DUE_THOUGHT_ENDS, framework);
}

void scheduler_send_replies(Cluster *cluster, Framework *framework)
{
    if (framework->replies.count > 0)
        agenda_send_message(
            cluster, (Message){.type = TO_MASTER_REPLIES, .framework = framework, .replies = framework->replies});
    else
        vec_free(framework->replies);
    framework->replies = (Replies){0};
}

static bool is_done(const Framework *framework)
{
    return framework->spec->stop == STOP_WHEN_DONE && !framework->left && framework->waiting == 0 &&
           framework->live_tasks == 0 && workload_is_over(framework);
}

void scheduler_continue(Cluster *cluster, Framework *framework)
{
    while (framework->joined && !framework->thinking)
        if (!framework->scheduler->decide(cluster, framework)) {
            framework->scheduler->speak(cluster, framework);
            if (is_done(framework))
                framework_stop(cluster, framework);
            return;
        }
}

void scheduler_end_thought(Cluster *cluster, Framework *framework)
{
    framework->thinking = false;
    framework->scheduler->speak(cluster, framework);
    scheduler_continue(cluster, framework);
}

void scheduler_drop_offer(Cluster *cluster, Framework *framework, Offer *offer)
{
    Batch *batch = offer->batch;

    if (offer->state != OFFER_DONE)
        batch->references--; /* the offer's own; the notice still has one */
    if (offer->state == OFFER_HELD)
        held_remove(cluster, framework, offer);
    offer->state = OFFER_DONE;
    batch_release(cluster, batch);
}

static void settle_task(Cluster *cluster, Task *task, NoticeType notice)
{
    if (task->reserved)
        stateful_hear(cluster, task, notice);
    else if (notice == NOTICE_FINISHED)
        task_forget(cluster, task);
    else
        task_wait_again(cluster, task);
}

void scheduler_receive(Cluster *cluster, const Notice *notice)
{
    Framework *framework = notice->framework;

    framework->scheduler->hear(cluster, notice);
    if (notice->type == NOTICE_INVERSE_OFFER)
        agenda_send_message(
            cluster, (Message){.type = TO_MASTER_INVERSE_ANSWER, .framework = framework, .agent = notice->agent});
    else if (notice->type != NOTICE_OFFERS && notice->type != NOTICE_RESCIND)
        settle_task(cluster, notice->task, notice->type);
    /* When several notices come at once, such as the losses of one agent, it reads them all before it acts. */
    if (notice->type != NOTICE_OFFERS && cluster->notices.count > 0 &&
        fifo_first(cluster->notices)->framework == framework && agenda_first(cluster)->time == cluster->now &&
        agenda_first(cluster)->tag == DUE_NOTICE)
        return;
    scheduler_continue(cluster, framework);
}
