/* Slurm's ways of writing counts, GPUs and lists of nodes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Reads "1K" or "1.50K", where K is 1,024, or the least of a pending job's "2-4". False for anything else. */
bool slurm_parse_count(const char *text, double *count);

typedef struct {
    double count;
    bool is_for_the_job, is_for_each_task; /* if the list says so; the second also stands for each socket */
    bool has_shares;                       /* it names parts of a GPU too */
} SlurmGpus;

/* From a list of TRES, such as "cpu=8,gres/gpu:a100=2", or of GRES, such as "gpu:a100:4(S:0,1),mps:100". */
SlurmGpus slurm_count_gpus(const char *list);

/* Whether @text, in the column called @header, stands for several nodes. */
bool slurm_is_host_list(const char *header, const char *text);

/* The names in "a,n[01-04,07]" or "r[1-2]n[1-8]". NULL if it is not such a list, or has more than @most. */
GPtrArray *slurm_dup_hosts(const char *list, guint most);
