/* Shared by the files that keep a Measures. */
#pragma once

#include "analysis/measures.h"

static inline SeatAccount *account_of_seat(const SeatState *seat)
{
    return seat->account;
}

/* Loops over the seats of a FrameworkState. */
#define SEATS_EACH(seat, framework)                                                                                    \
    for (SeatState *seat = (framework)->seats; seat < (framework)->seats + (framework)->info->subscription_count;      \
         seat++)

/* holdings.c: amounts and shares over time */
RoleAccount *holdings_role(Measures *measures, const RolePath *path);
void holdings_open_accounts(Measures *measures, FrameworkState *framework);
void holdings_count_consumed(Measures *measures, const Event *event, Amount sign);
void holdings_close_share(Measures *measures, Account *account);

/* Brings the accounts up to the state, before the clock moves on. */
void holdings_settle(Measures *measures);

/* work.c: tasks and jobs. Events are seen before they are applied to the state. */
void work_see_job(Measures *measures, const Event *event);
void work_see_task(Measures *measures, const Event *event);
void work_close(Measures *measures);

/* samples.c */
void samples_begin(Measures *measures);
void samples_count_passes(Measures *measures, SimTime before);
void samples_take(Measures *measures);
void samples_close(Measures *measures);
void sample_clear(Sample *sample);

/* starvation.c: sets is_starved on the accounts that are so at @time */
void starvation_find(Measures *measures, SimTime time);
void starvation_name_obstacles(Measures *measures);
