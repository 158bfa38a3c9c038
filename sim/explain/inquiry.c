#include "explain/inquiry.h"

#include "base/error.h"
#include "base/words.h"

static bool is_subject(Subject subject, const FrameworkInfo *info)
{
    bool has_role = !subject.role;

    for (uint32_t i = 0; !has_role && i < info->subscription_count; i++)
        has_role = role_answers_to(info->subscriptions[i].role, subject.role);
    return has_role && (!subject.framework || framework_answers_to(info, subject.framework) ||
                        g_str_equal(info->entry_name, subject.framework));
}

static Watch *watch_of(const Inquiry *inquiry, FrameworkId id)
{
    return id < inquiry->watched.count ? inquiry->watched.at[id].watch : NULL;
}

static bool is_due(const Inquiry *inquiry, FrameworkId id)
{
    return !inquiry->has_ended &&
           (sampling_follows(&inquiry->sampling, id, inquiry->now) ||
            (inquiry->insisted &&
             g_str_equal(recording_framework(inquiry->judge.recording, id)->report_name, inquiry->insisted)));
}

static void follow_if_due(Inquiry *inquiry, FrameworkId id)
{
    Watched *watched = &inquiry->watched.at[id];

    if (watched->watch && !watched->is_followed && watch_get_waiting(watched->watch) > 0 && is_due(inquiry, id)) {
        watched->is_followed = true;
        *vec_add(inquiry->followed) = id;
    }
}

static void stop_following(Inquiry *inquiry, uint32_t index)
{
    Watched *watched = &inquiry->watched.at[inquiry->followed.at[index]];

    watch_stop(watched->watch);
    watched->is_followed = false;
    vec_remove(inquiry->followed, index);
}

static void choose_followed(Inquiry *inquiry)
{
    for (uint32_t i = inquiry->followed.count; i-- > 0;)
        if (!is_due(inquiry, inquiry->followed.at[i]))
            stop_following(inquiry, i);
    for (FrameworkId id = 0; id < inquiry->watched.count; id++)
        follow_if_due(inquiry, id);
}

/* The work of a first look at every agent, for those that have only just come to be followed. */
static uint64_t count_first_judgements(const Inquiry *inquiry)
{
    uint64_t newcomers = 0;

    VEC_EACH (id, inquiry->followed)
        newcomers += !watch_has_looked(watch_of(inquiry, *id));
    return newcomers * inquiry->judge.recording->state.agents.count;
}

static void advance(Inquiry *inquiry, SimTime time)
{
    enum { EVENTS_A_JUDGEMENT = 4 };
    Sampling *sampling = &inquiry->sampling;
    SimTime measured = time - MIN(time, MAX(inquiry->now, inquiry->judge.recording->facts.settings.warmup));

    inquiry->waited += measured * inquiry->waiting_frameworks;
    inquiry->task_seconds += time_seconds(measured) * (double)inquiry->waiting_tasks;
    while (sampling_foresee(sampling, count_first_judgements(inquiry), inquiry->waiting_frameworks))
        choose_followed(inquiry);
    while (inquiry->now < time) {
        SimTime until = time;
        double weight = sampling_weight(sampling, inquiry->now, &until);

        for (uint32_t i = inquiry->followed.count; i-- > 0;)
            if (!watch_charge(watch_of(inquiry, inquiry->followed.at[i]), inquiry->now, until,
                              sampling_follows(sampling, inquiry->followed.at[i], inquiry->now) ? weight : 0))
                stop_following(inquiry, i);
        inquiry->now = until;
        if (sampling_adapt(sampling, inquiry->blame.judgements + inquiry->events_followed / EVENTS_A_JUDGEMENT,
                           inquiry->events, inquiry->waiting_frameworks, until))
            choose_followed(inquiry);
    }
    inquiry->idle_until = TIME_FOREVER;
    sampling_weight(sampling, time, &inquiry->idle_until);
}

static void note_beside_waiting(Blame *blame, const Event *event)
{
    blame->preempted += event->type == EVENT_LOST && event->reason == REASON_PREEMPTED;
    if (event->type == EVENT_JOB && event->job_info->stage <= 1 && event->job_info->held_back > 0) {
        blame->dependent_jobs++;
        blame->held_back += time_seconds(event->job_info->held_back);
    }
}

static void see_own(Inquiry *inquiry, Watch *watch, const Event *event)
{
    uint64_t before = watch_get_waiting(watch);

    if (event->time >= inquiry->judge.recording->facts.settings.warmup)
        note_beside_waiting(&inquiry->blame, event);
    filter_book_apply(&inquiry->acting->filters, event);
    watch_see_own(watch, event);
    inquiry->waiting_tasks += watch_get_waiting(watch) - before;
    inquiry->waiting_frameworks += (uint32_t)((watch_get_waiting(watch) > 0) - (before > 0));
    follow_if_due(inquiry, event->framework);
}

static void show_agent(Inquiry *inquiry, const Event *event)
{
    if (event_in(event, CLASS_FILTER)) {
        if (watch_of(inquiry, event->framework) && inquiry->watched.at[event->framework].is_followed)
            watch_see_agent(watch_of(inquiry, event->framework), event);
        return;
    }
    inquiry->events_followed += inquiry->followed.count;
    VEC_EACH (id, inquiry->followed)
        watch_see_agent(watch_of(inquiry, *id), event);
}

static void see_closely(Inquiry *inquiry, Watch *own, const Event *event)
{
    if (inquiry->special_roles != inquiry->acting->special_roles.count)
        VEC_EACH (id, inquiry->followed)
            watch_see_all_agents(watch_of(inquiry, *id));
    inquiry->special_roles = inquiry->acting->special_roles.count;
    if (inquiry->judge.recording->in_snapshot)
        inquiry->now = MAX(inquiry->now, event->time);
    else if (event->time != inquiry->now)
        advance(inquiry, event->time);
    if (event->agent != NO_ID && event->type != EVENT_CALL)
        show_agent(inquiry, event);
    if (event->type == EVENT_SLOWDOWN)
        inquiry->blame.worst_slowdown = MAX(inquiry->blame.worst_slowdown, event->factor);
    if (event->type == EVENT_MASTER_FAILED) {
        filter_book_clear(&inquiry->judge.filters);
        VEC_EACH (id, inquiry->followed)
            watch_see_all_agents(watch_of(inquiry, *id));
    }
    if (own) {
        see_own(inquiry, own, event);
    } else if (event->type == EVENT_FRAMEWORK_DECLARED && is_subject(inquiry->subject, event->framework_info)) {
        inquiry->subjects++;
        vec_cover(inquiry->watched, event->framework);
        inquiry->watched.at[event->framework].watch =
            watch_new(inquiry->acting, &inquiry->blame, event->framework, inquiry->subject.role);
    }
}

static void see(void *object, const Event *event)
{
    Inquiry *inquiry = object;
    Watch *own = watch_of(inquiry, event->framework);

    inquiry->events += event_times(event);
    if (own || inquiry->followed.count > 0 || event->time >= inquiry->idle_until ||
        !event_in(event, CLASS_OFFER | CLASS_FILTER | CLASS_ALLOCATOR))
        see_closely(inquiry, own, event);
    if (inquiry->acting == &inquiry->judge)
        judge_see(&inquiry->judge, event);
}

/* Those that touch no obstacle. */
static bool takes_row(void *object, const Event *row)
{
    const Inquiry *inquiry = object;

    return row->type == EVENT_CALL ||
           (event_in(row, CLASS_FILTER) ? !watch_of(inquiry, row->framework) : inquiry->followed.count == 0);
}

static void mark(void *object)
{
    const Inquiry *inquiry = object;

    judge_mark(&inquiry->judge);
    blame_mark(&inquiry->blame);
    VEC_EACH (watched, inquiry->watched)
        if (watched->watch)
            watch_mark(watched->watch);
}

Inquiry *inquiry_new(Recording *recording, Subject subject)
{
    Inquiry *inquiry = g_new0(Inquiry, 1);

    inquiry->subject = subject;
    inquiry->judge.recording = recording;
    inquiry->acting = &inquiry->judge;
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    VEC_EACH (watched, inquiry->watched)
        g_clear_pointer(&watched->watch, watch_free);
    judge_clear(&inquiry->judge);
    blame_clear(&inquiry->blame);
    vec_free(inquiry->watched);
    vec_free(inquiry->followed);
    g_free(inquiry);
}

static bool fail_no_subject(const Inquiry *inquiry, GError **error)
{
    const Recording *recording = inquiry->judge.recording;
    Subject subject = inquiry->subject;
    g_autoptr(GPtrArray) roles = g_ptr_array_new();

    VEC_EACH (framework, recording->state.frameworks) {
        const FrameworkInfo *info = (*framework)->info;

        for (uint32_t i = 0; is_subject((Subject){subject.framework, NULL}, info) && i < info->subscription_count; i++)
            if (!g_ptr_array_find(roles, info->subscriptions[i].role->text, NULL))
                g_ptr_array_add(roles, (char *)info->subscriptions[i].role->text);
    }
    if (roles->len == 0 && subject.framework)
        return recording_check_selection(recording, subject.framework, NULL, error);
    g_ptr_array_add(roles, NULL);

    g_autofree char *advice = words_advise((const char *const *)roles->pdata, subject.role);
    return fail_input(error, "--role %s: %s has that role by then; %s", subject.role,
                      subject.framework ? "no such framework" : "no framework", advice);
}

static Listener inquiry_listener(Inquiry *inquiry)
{
    return (Listener){see, mark, inquiry, takes_row};
}

void inquiry_insist(Inquiry *inquiry, const char *report_name)
{
    inquiry->insisted = report_name;
    choose_followed(inquiry);
}

Listener inquiry_begin(Inquiry *inquiry, unsigned thrift)
{
    const Recording *recording = inquiry->judge.recording;

    if (!inquiry->is_exact && !recording->pool->test.no_short_cuts)
        inquiry->sampling = sampling_for_run(recording_end(recording), recording->facts.allocator.interval, thrift);
    return inquiry_listener(inquiry);
}

void inquiry_end(Inquiry *inquiry)
{
    inquiry->has_ended = true;
    choose_followed(inquiry);
    if (inquiry->sampling.has_sampled && inquiry->blame.waited > 0)
        blame_scale_to(&inquiry->blame, inquiry->waited, inquiry->task_seconds);
}

static bool play_whole(Inquiry *inquiry, GError **error)
{
    Listener listener = inquiry_begin(inquiry, 1);

    if (!recording_play(inquiry->judge.recording, 0, TIME_FOREVER, &listener, error))
        return false;
    inquiry_end(inquiry);
    return true;
}

bool inquiry_play(Inquiry *inquiry, SimTime at, GError **error)
{
    Recording *recording = inquiry->judge.recording;
    Listener listener = inquiry_listener(inquiry);

    /* Who was passed over needs the last passes, not only a snapshot. */
    if (at == TIME_FOREVER
            ? !play_whole(inquiry, error)
            : !recording_check_time(recording, at, error) ||
                  !recording_play(recording, at - 2 * recording->facts.allocator.interval, at, &listener, error))
        return false;
    return inquiry->watched.count > 0 || fail_no_subject(inquiry, error);
}

Watch *inquiry_get_oldest(Inquiry *inquiry)
{
    Watch *oldest = NULL;

    VEC_EACH (id, inquiry->followed) {
        Watch *watch = watch_of(inquiry, *id);

        if (watch_get_job(watch) && (!oldest || watch_get_job(watch)->id < watch_get_job(oldest)->id))
            oldest = watch;
    }
    return oldest;
}

char *subject_dup_name(Subject subject)
{
    if (!subject.role)
        return g_strdup(subject.framework);
    return subject.framework ? g_strconcat(subject.framework, " in role ", subject.role, NULL)
                             : g_strconcat("role ", subject.role, NULL);
}
