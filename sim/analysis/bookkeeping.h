/* Shared by the files that keep a Measures. */
#pragma once

#include "analysis/measured.h"

/* holdings.c: amounts and shares over time */
RoleAccount *holdings_role(Measures *measures, const RolePath *path);
void holdings_open_accounts(Measures *measures, FrameworkState *framework);
void holdings_close_share(Measures *measures, Account *account);

/* Brings the accounts up to the state, before the clock moves on. */
void holdings_settle(Measures *measures);

/* For tests, after that: aborts unless they are what the state adds up to. */
void holdings_check(const Measures *measures);

/* work.c: tasks and jobs. A job is seen once the state has it, and an event of a task before it is applied. */
void work_begin(Measures *measures);
void work_see_job(Measures *measures, JobState *job);
void work_see_task(Measures *measures, const Event *event);
void work_close(Measures *measures);
void work_mark(const Measures *measures);
void work_free(Measures *measures);

/* ideal.c: the run in which everyone always has their fair share. The next event is at @time. */
void ideal_see_job(Measures *measures, const JobState *job);
void ideal_step(Measures *measures, SimTime time);
void ideal_close(Measures *measures);

/* samples.c */

/* A round interval that divides @length into 500 to 1,250 parts. */
SimTime round_interval(SimTime length);
void samples_begin(Measures *measures);
void samples_count_passes(Measures *measures, SimTime before);
void samples_take(Measures *measures);
void samples_close(Measures *measures);
void sample_clear(Sample *sample);
