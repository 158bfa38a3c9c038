/* A framework with the built-in model, with the test as the master. Its filters are of 5 s unless it says otherwise. */
#include "../support/sides.h"

#define AGENTS                                                                                                         \
    "agents: [{name: a, resources: 'cpus:8;disk:100', attributes: {rack: x}},"                                         \
    " {name: b, resources: 'cpus:8', attributes: {rack: y}}]\n"
#define JOB(keys) "{duration: 1h, " keys "}"
#define TASKS(count, cpus) JOB("tasks: " #count ", resources: {cpus: " #cpus "}")
#define JOB_AT(time) JOB("at: " time ", resources: {cpus: 2}")

/* At time 0, when it has joined. Its role is r. */
static Side *started(const char *keys, const char *jobs)
{
    g_autofree char *text = g_strdup_printf(AGENTS "frameworks: [{name: f, role: r, jobs: [%s], %s}]", jobs, keys);
    Side *side = side_new_frameworks(text, NULL);

    g_assert_true(g_str_has_prefix(side_run(side, "0"), "0 join"));
    return side;
}

/* One batch. Each of the sets, which may be NULL, is offered on its agent. */
static void offer_sets(Side *side, const Resources *on_first, const Resources *on_second)
{
    const Resources *sets[] = {on_first, on_second};
    OfferBatch batch = {{side->offers.count, side->offers.count}, 0, g_new(Offer, 2)};

    for (AgentId agent = 0; agent < 2; agent++) {
        if (!sets[agent])
            continue;
        *vec_add(side->offer_ids) = offer_id_after(batch.first, batch.count);
        *vec_add(side->offers) = batch.at[batch.count++] =
            (Offer){sets[agent], side->trace->frameworks.at[0].roles.at[0], agent, true};
    }
    network_send_notice(&side->run.network, &(Notice){NOTICE_OFFERS, 0, .offers = batch});
}

static void offer(Side *side, const char *on_first, const char *on_second)
{
    offer_sets(side, on_first ? side_resources(side, on_first) : NULL,
               on_second ? side_resources(side, on_second) : NULL);
}

static void rescind(Side *side, uint32_t number)
{
    const Offer *gone = &side->offers.at[number];

    network_send_notice(
        &side->run.network,
        &(Notice){NOTICE_RESCIND, 0, .rescinded = {side->offer_ids.at[number], gone->role, gone->agent}});
}

/* About the task of its last request. */
static void tell(Side *side, NoticeType type)
{
    Notice notice = notice_of_task(type, 0, &vec_last(side->tasks));

    notice.task.resources = NO_RESOURCES; /* the test's copy may have been collected */
    network_send_notice(&side->run.network, &notice);
}

/* What it answers at once to one batch. */
static void check_answer(const char *keys, const char *jobs, const char *on_first, const char *on_second,
                         const char *expected)
{
    g_autoptr(Side) side = started(keys, jobs);

    offer(side, on_first, on_second);
    assert_says(side, "0", expected);
}

static void test_it_launches_what_fits(void)
{
    check_answer("", TASKS(3, 2), "cpus:4", NULL, "0 accept 0 for 5, launch 0.0, launch 0.1");
    check_answer("", TASKS(3, 2), "cpus:3.999", NULL, "0 accept 0 for 5, launch 0.0");
    check_answer("", TASKS(3, 2), "cpus:1.999", NULL, "0 decline 0 for 5");
}

static void test_each_kind_of_answer_has_its_filter(void)
{
    const char *keys = "refuse: 1s, refuse_idle: 2s, refuse_launch: 3s";

    check_answer(keys, TASKS(2, 2), "cpus:2", "cpus:1", "0 accept 0 for 3, launch 0.0; 0 decline 1 for 1");
    check_answer(keys, TASKS(1, 2), "cpus:2", "cpus:1", "0 accept 0 for 3, launch 0.0; 0 decline 1 for 2");
}

static void test_only_an_agent_that_is_ruled_out_has_the_filter_for_constraints(void)
{
    check_answer("refuse_constraints: 9s", JOB("resources: {cpus: 2}, constraints: [{attribute: rack, equals: x}]"),
                 "cpus:1", "cpus:8", "0 decline 0 for 5; 0 decline 1 for 9");
}

static void test_offers_past_the_limit_of_a_decision_are_untried(void)
{
    const char *keys = "tasks_per_decision: 1, refuse_busy: 9s, refuse_idle: 7s";

    check_answer(keys, TASKS(2, 2), "cpus:8", "cpus:8", "0 accept 0 for 5, launch 0.0; 0 decline 1 for 9");
    check_answer(keys, TASKS(1, 2), "cpus:8", "cpus:8", "0 accept 0 for 5, launch 0.0; 0 decline 1 for 7");
}

static void test_it_packs_or_spreads(void)
{
    check_answer("placement: pack", TASKS(3, 2), "cpus:4", "cpus:4",
                 "0 accept 0 for 5, launch 0.0, launch 0.1; 0 accept 1 for 5, launch 0.2");
    check_answer("placement: spread", TASKS(3, 2), "cpus:4", "cpus:4",
                 "0 accept 0 for 5, launch 0.0, launch 0.2; 0 accept 1 for 5, launch 0.1");
}

static void test_it_keeps_to_its_tasks_per_offer(void)
{
    check_answer("tasks_per_offer: 2", TASKS(3, 1), "cpus:8", NULL, "0 accept 0 for 5, launch 0.0, launch 0.1");
}

static void test_a_misfit_blocks_others_only_in_a_line(void)
{
    check_answer("misfit: skip", TASKS(1, 8) "," TASKS(1, 1), "cpus:4", NULL, "0 accept 0 for 5, launch 1.0");
    check_answer("misfit: stop", TASKS(1, 8) "," TASKS(1, 1), "cpus:4", NULL, "0 decline 0 for 5");
}

static void test_a_misfit_goes_to_the_back_of_the_line(void)
{
    g_autoptr(Side) side = started("misfit: stop", TASKS(1, 8) "," TASKS(1, 1));

    offer(side, "cpus:4", NULL);
    offer(side, "cpus:4", NULL);
    assert_says(side, "0", "0 decline 0 for 5; 0 accept 1 for 5, launch 1.0");
}

static void test_it_avoids_only_agents_under_maintenance(void)
{
    g_autoptr(Side) side = started("avoid_maintenance: true", TASKS(2, 2));

    side->run.network.agents.at[0].under_maintenance = true;
    offer(side, "cpus:2", "cpus:2");
    assert_says(side, "0", "0 accept 1 for 5, launch 0.0; 0 decline 0 for 5");
}

static void test_it_thinks_about_one_batch_at_a_time(void)
{
    g_autoptr(Side) side = started("think: {batch: 1s, offer: 0.1s, task: 0.01s}", TASKS(1, 2));

    offer(side, "cpus:2", NULL);
    offer(side, "cpus:1", "cpus:1");
    assert_says(side, "1.109", "");
    assert_says(side, "9", "1.11 accept 0 for 5, launch 0.0; 2.31 decline 1 2 for 5");
}

static void test_an_offer_that_is_rescinded_unread_is_not_used(void)
{
    g_autoptr(Side) side = started("think: {batch: 1s}", TASKS(1, 2));

    offer(side, "cpus:1", NULL);
    offer(side, "cpus:1", NULL);
    offer(side, "cpus:2", "cpus:2");
    offer(side, "cpus:1", NULL);
    rescind(side, 2);
    assert_says(side, "9", "1 decline 0 for 5; 2 decline 1 for 5; 3 accept 3 for 5, launch 0.0; 4 decline 4 for 5");
}

static void test_a_hold_ends_at_its_time(void)
{
    g_autoptr(Side) side = started("hold: 10s", "");

    offer(side, "cpus:1", NULL);
    assert_says(side, "3", "");
    offer(side, "cpus:1", NULL);
    assert_says(side, "20", "10 decline 0 for 5; 13 decline 1 for 5");
}

static void test_held_offers_of_one_agent_are_used_as_one(void)
{
    g_autoptr(Side) side = started("hold: 10s", JOB_AT("4s"));

    offer(side, "cpus:1.25", "cpus:1.5");
    offer(side, "cpus:0.75", NULL);
    assert_says(side, "20", "4 accept 0 2 for 5, launch 0.0; 10 decline 1 for 5");
}

static void test_a_rescinded_offer_is_held_no_longer(void)
{
    g_autoptr(Side) side = started("hold: 10s", JOB_AT("4s"));

    offer(side, "cpus:1", NULL);
    offer(side, "cpus:0.5", NULL);
    offer(side, "cpus:0.5", NULL);
    rescind(side, 1);
    assert_says(side, "20", "10 decline 0 for 5; 10 decline 2 for 5");
}

static void test_a_second_offer_sends_both_back(void)
{
    g_autoptr(Side) side = started("hold: 10s, second_offer: decline", "");

    offer(side, "cpus:1", "cpus:1");
    offer(side, "cpus:1", NULL);
    assert_says(side, "20", "0 decline 2 for 5; 0 decline 0 for 5; 10 decline 1 for 5");
}

static void test_holds_are_released_no_faster_than_the_limit(void)
{
    g_autoptr(Side) side = started("hold: 10s, release: {max: 2, per: 3s}", "");

    offer(side, "cpus:1", "cpus:1");
    offer(side, "cpus:1", NULL);
    assert_says(side, "20", "10 decline 0 for 5; 10 decline 1 for 5; 13 decline 2 for 5");
}

static void test_it_suppresses_just_while_nothing_waits(void)
{
    g_autoptr(Side) side = started("suppress: true", JOB("at: 4s, tasks: 2, resources: {cpus: 2}"));

    g_assert_cmpstr(side->shown->str, ==, "0 join suppressed");
    assert_says(side, "5", "4 revive all");
    offer(side, "cpus:2", NULL);
    assert_says(side, "6", "5 accept 0 for 5, launch 0.0");
    offer(side, "cpus:2", NULL);
    assert_says(side, "7", "6 accept 1 for 5, launch 0.1; 6 suppress all");
}

static void test_an_early_revive_is_put_off(void)
{
    g_autoptr(Side) side =
        started("revive: true, revive_interval: 5s", JOB_AT("1s") "," JOB_AT("2s") "," JOB_AT("3s") "," JOB_AT("11s"));

    assert_says(side, "30", "1 revive all; 6 revive all; 11 revive all");
}

static void test_revives_take_tokens_from_a_bucket(void)
{
    g_autoptr(Side) side =
        started("revive: true, revive_burst: 2, revive_refill: 10s", JOB_AT("1s") "," JOB_AT("2s") "," JOB_AT("3s"));

    assert_says(side, "30", "1 revive all; 2 revive all; 11 revive all");
}

static void test_a_revive_is_repeated_only_if_tasks_still_wait(void)
{
    g_autoptr(Side) waits = started("revive: true, revive_repeat: 3s", JOB_AT("1s"));
    g_autoptr(Side) served = started("revive: true, revive_repeat: 3s", JOB_AT("1s"));

    assert_says(waits, "30", "1 revive all; 4 revive all");
    assert_says(served, "2", "1 revive all");
    offer(served, "cpus:2", NULL);
    assert_says(served, "30", "2 accept 0 for 5, launch 0.0");
}

static void test_with_no_master_it_only_remembers_its_signals(void)
{
    g_autoptr(Side) side = started("suppress: true", JOB("resources: {cpus: 2}, give_up: 2s"));

    side->run.network.master_is_up = false;
    assert_says(side, "5", "");
    side->run.network.master_is_up = true;
    network_hand_notice(&side->run.network, &(Notice){NOTICE_CONNECTED, .framework = 0});
    assert_says(side, "9", "5 subscribe suppressed");
}

static void test_it_acts_only_in_rounds(void)
{
    g_autoptr(Side) side = started("decide_every: 10s", TASKS(1, 2));

    assert_says(side, "13", "");
    offer(side, "cpus:2", NULL);
    assert_says(side, "30", "20 accept 0 for 5, launch 0.0");
}

static void test_it_gathers_until_offers_stop_coming(void)
{
    g_autoptr(Side) side = started("gather: 2s", TASKS(1, 2));

    offer(side, "cpus:1", NULL);
    assert_says(side, "1.5", "");
    offer(side, NULL, "cpus:2");
    assert_says(side, "9", "3.5 decline 0 for 5; 3.5 accept 1 for 5, launch 0.0");
}

static void test_a_job_that_found_no_room_backs_off(void)
{
    g_autoptr(Side) side = started("hold: 1h, retry_backoff: 1m", TASKS(1, 2));

    assert_says(side, "3.5", "");
    offer(side, "cpus:2", NULL);
    assert_says(side, "30", "7 accept 0 for 5, launch 0.0");
}

static void test_a_lost_task_starts_again_first_and_for_as_long(void)
{
    g_autoptr(Side) side = started("", "{tasks: 2, resources: {cpus: 2}, duration: {exponential: 1h}}");

    offer(side, "cpus:2", NULL);
    side_run(side, "1");
    tell(side, NOTICE_LOST);
    offer(side, "cpus:4", NULL);
    assert_says(side, "2", "1 accept 1 for 5, launch 0.0, launch 0.1");
    g_assert_cmpint(side->tasks.at[1].duration, ==, side->tasks.at[0].duration);
    g_assert_cmpint(side->tasks.at[2].duration, !=, side->tasks.at[0].duration);
}

static void check_loss(const char *time, const char *expected, const char *abandoned)
{
    g_autoptr(Side) side = started("", JOB("resources: {cpus: 2}, give_up: 10s"));

    offer(side, "cpus:2", NULL);
    side_run(side, time);
    tell(side, NOTICE_LOST);
    offer(side, "cpus:2", NULL);
    assert_says(side, "20", expected);
    g_assert_cmpstr(side->task_events->str, ==, abandoned);
}

static void test_a_task_that_is_lost_after_give_up_is_abandoned(void)
{
    check_loss("9.9", "9.9 accept 1 for 5, launch 0.0", "");
    check_loss("10.1", "10.1 decline 1 for 5", "abandon 0.0");
}

static void test_a_backlog_refills_until_it_ends(void)
{
    g_autoptr(Side) side = started("", JOB("backlog: 1, until: 10s, resources: {cpus: 2}"));

    offer(side, "cpus:4", NULL);
    assert_says(side, "10", "0 accept 0 for 5, launch 0.0, launch 1.0");
    g_assert_cmpstr(side->task_events->str, ==, "abandon 2.0");
    offer(side, "cpus:4", NULL);
    assert_says(side, "11", "10 decline 1 for 5");
}

static bool wants_finish(const char *keys)
{
    g_autoptr(Side) side = started(keys, TASKS(1, 2));

    offer(side, "cpus:2", NULL);
    side_run(side, "0");
    return side->tasks.at[0].wants_finish;
}

static void test_it_asks_to_hear_only_of_finishes_that_it_acts_on(void)
{
    g_assert_false(wants_finish(""));
    g_assert_true(wants_finish("revive_on_finish: true"));
    g_assert_true(wants_finish("stop: done"));
}

static void test_it_is_done_when_its_last_task_has_finished(void)
{
    g_autoptr(Side) side = started("stop: done", TASKS(1, 2));

    offer(side, "cpus:2", NULL);
    assert_says(side, "5", "0 accept 0 for 5, launch 0.0");
    tell(side, NOTICE_FINISHED);
    assert_says(side, "9", "5 teardown");
}

/* Its one task has reserved cpus:2 on the first agent, and waits for that to be offered. */
static Side *reserved(void)
{
    Side *side = started("", JOB("reserve: true, resources: {cpus: 2}"));

    offer(side, "cpus:2", NULL);
    assert_says(side, "0", "0 accept 0 for 5, reserve 0.0");
    tell(side, NOTICE_CONVERTED);
    return side;
}

static void test_a_stateful_task_launches_only_on_its_reservation(void)
{
    g_autoptr(Side) side = reserved();

    offer(side, "cpus:8", NULL);
    assert_says(side, "0", "0 decline 1 for 5");
    offer_sets(side, side->tasks.at[0].resources, NULL);
    assert_says(side, "0", "0 accept 2 for 5, launch 0.0");
}

static void check_end_of_stateful_task(NoticeType end, const char *expected)
{
    g_autoptr(Side) side = reserved();

    offer_sets(side, side->tasks.at[0].resources, NULL);
    side_run(side, "1");
    tell(side, end);
    offer_sets(side, side->tasks.at[0].resources, NULL);
    assert_says(side, "1", expected);
}

static void test_a_stateful_task_releases_its_reservation_only_when_it_has_finished(void)
{
    check_end_of_stateful_task(NOTICE_LOST, "1 accept 2 for 5, launch 0.0");
    check_end_of_stateful_task(NOTICE_FINISHED, "1 accept 2 for 5, release 0.0");
}

static void check_two_losses(const char *second, const char *expected)
{
    g_autoptr(Side) side = started("revive: true", TASKS(2, 2));

    offer(side, "cpus:4", NULL);
    side_run(side, "1");
    tell(side, NOTICE_LOST);
    side->tasks.count--;
    if (second)
        assert_says(side, second, "1 revive all");
    tell(side, NOTICE_LOST);
    assert_says(side, "9", expected);
}

static void test_it_reads_the_notices_of_one_instant_before_it_acts(void)
{
    check_two_losses(NULL, "1 revive all");
    check_two_losses("1.001", "1.001 revive all");
}

static void test_a_stateful_task_is_new_work_unless_its_reservation_was_just_made(void)
{
    g_autoptr(Side) side = started("revive: true", JOB("reserve: true, resources: {cpus: 2}"));

    offer(side, "cpus:2", NULL);
    side_run(side, "1");
    tell(side, NOTICE_CONVERTED);
    offer_sets(side, side->tasks.at[0].resources, NULL);
    assert_says(side, "2", "1 accept 1 for 5, launch 0.0");
    tell(side, NOTICE_FINISHED);
    assert_says(side, "3", "2 revive all");
}

static void test_an_inverse_offer_is_answered_with_refuse(void)
{
    g_autoptr(Side) side = started("refuse: 7s, refuse_idle: 9s", "");

    network_send_notice(&side->run.network, &(Notice){NOTICE_INVERSE_OFFER, 0, .agent = 1});
    assert_says(side, "1", "0 answer 1 for 7");
}

/* The program holds its offer until a job comes. Nobody else keeps that offer's resources from being collected. */
static void test_a_program_keeps_its_own_offers(void)
{
    g_autofree char *script = g_shell_quote("while read -r line; do case $line in"
                                            " *submitted*) echo '{\"type\":\"launch\",\"offers\":[1],\"job\":1}';;"
                                            " *decide*) echo '{\"type\":\"done\"}';; esac; done");
    g_autofree char *scheduler = g_strconcat("f=sh -c ", script, NULL);
    g_autoptr(Side) side = side_new_frameworks(AGENTS "frameworks: [{name: f, jobs: [" JOB_AT("4s") "]}]", scheduler);

    assert_says(side, "0", "0 join");
    offer(side, "cpus:2.125", NULL);
    assert_says(side, "1", "");
    offer(side, "cpus:0.125", NULL);
    assert_says(side, "9", "4 accept 0 for 5, launch 0.0");
}

void add_framework_tests(void)
{
    g_test_add_func("/framework/a-program-keeps-its-own-offers", test_a_program_keeps_its_own_offers);
    g_test_add_func("/framework/it-launches-what-fits", test_it_launches_what_fits);
    g_test_add_func("/framework/each-kind-of-answer-has-its-filter", test_each_kind_of_answer_has_its_filter);
    g_test_add_func("/framework/only-an-agent-that-is-ruled-out-has-the-filter-for-constraints",
                    test_only_an_agent_that_is_ruled_out_has_the_filter_for_constraints);
    g_test_add_func("/framework/offers-past-the-limit-of-a-decision-are-untried",
                    test_offers_past_the_limit_of_a_decision_are_untried);
    g_test_add_func("/framework/it-packs-or-spreads", test_it_packs_or_spreads);
    g_test_add_func("/framework/it-keeps-to-its-tasks-per-offer", test_it_keeps_to_its_tasks_per_offer);
    g_test_add_func("/framework/a-misfit-blocks-others-only-in-a-line", test_a_misfit_blocks_others_only_in_a_line);
    g_test_add_func("/framework/a-misfit-goes-to-the-back-of-the-line", test_a_misfit_goes_to_the_back_of_the_line);
    g_test_add_func("/framework/it-avoids-only-agents-under-maintenance", test_it_avoids_only_agents_under_maintenance);
    g_test_add_func("/framework/it-thinks-about-one-batch-at-a-time", test_it_thinks_about_one_batch_at_a_time);
    g_test_add_func("/framework/an-offer-that-is-rescinded-unread-is-not-used",
                    test_an_offer_that_is_rescinded_unread_is_not_used);
    g_test_add_func("/framework/a-hold-ends-at-its-time", test_a_hold_ends_at_its_time);
    g_test_add_func("/framework/held-offers-of-one-agent-are-used-as-one",
                    test_held_offers_of_one_agent_are_used_as_one);
    g_test_add_func("/framework/a-rescinded-offer-is-held-no-longer", test_a_rescinded_offer_is_held_no_longer);
    g_test_add_func("/framework/a-second-offer-sends-both-back", test_a_second_offer_sends_both_back);
    g_test_add_func("/framework/holds-are-released-no-faster-than-the-limit",
                    test_holds_are_released_no_faster_than_the_limit);
    g_test_add_func("/framework/it-suppresses-just-while-nothing-waits", test_it_suppresses_just_while_nothing_waits);
    g_test_add_func("/framework/an-early-revive-is-put-off", test_an_early_revive_is_put_off);
    g_test_add_func("/framework/revives-take-tokens-from-a-bucket", test_revives_take_tokens_from_a_bucket);
    g_test_add_func("/framework/a-revive-is-repeated-only-if-tasks-still-wait",
                    test_a_revive_is_repeated_only_if_tasks_still_wait);
    g_test_add_func("/framework/with-no-master-it-only-remembers-its-signals",
                    test_with_no_master_it_only_remembers_its_signals);
    g_test_add_func("/framework/it-acts-only-in-rounds", test_it_acts_only_in_rounds);
    g_test_add_func("/framework/it-gathers-until-offers-stop-coming", test_it_gathers_until_offers_stop_coming);
    g_test_add_func("/framework/a-job-that-found-no-room-backs-off", test_a_job_that_found_no_room_backs_off);
    g_test_add_func("/framework/a-lost-task-starts-again-first-and-for-as-long",
                    test_a_lost_task_starts_again_first_and_for_as_long);
    g_test_add_func("/framework/a-task-that-is-lost-after-give-up-is-abandoned",
                    test_a_task_that_is_lost_after_give_up_is_abandoned);
    g_test_add_func("/framework/a-backlog-refills-until-it-ends", test_a_backlog_refills_until_it_ends);
    g_test_add_func("/framework/it-asks-to-hear-only-of-finishes-that-it-acts-on",
                    test_it_asks_to_hear_only_of_finishes_that_it_acts_on);
    g_test_add_func("/framework/it-is-done-when-its-last-task-has-finished",
                    test_it_is_done_when_its_last_task_has_finished);
    g_test_add_func("/framework/a-stateful-task-launches-only-on-its-reservation",
                    test_a_stateful_task_launches_only_on_its_reservation);
    g_test_add_func("/framework/a-stateful-task-releases-its-reservation-only-when-it-has-finished",
                    test_a_stateful_task_releases_its_reservation_only_when_it_has_finished);
    g_test_add_func("/framework/it-reads-the-notices-of-one-instant-before-it-acts",
                    test_it_reads_the_notices_of_one_instant_before_it_acts);
    g_test_add_func("/framework/a-stateful-task-is-new-work-unless-its-reservation-was-just-made",
                    test_a_stateful_task_is_new_work_unless_its_reservation_was_just_made);
    g_test_add_func("/framework/an-inverse-offer-is-answered-with-refuse",
                    test_an_inverse_offer_is_answered_with_refuse);
}
