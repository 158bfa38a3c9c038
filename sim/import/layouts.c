#include "import/layouts.h"

#define PERCENT 0.01
#define GB 1024.0

/* The traces of 2017 and 2018 give sizes only as a part of some largest one, on a scale to 1 or to 100. */
#define FULL_SCALE (100 * GB)
#define SCALED "Its sizes are only relative, and their full scale is taken as 100 GB."

#define NUMBER "[-+.0-9eE]*"
#define STATUS "(Ready|Waiting|Running|Terminated|Failed|Cancelled|Interr?upted)"
#define TASKS_2017 "Assumed Alibaba's batch tasks of 2017, where 100 cpus are one core. " SCALED
#define TASKS_2020 "Assumed Alibaba's tasks of 2020, where 100 is one core or GPU, and memory is in GB."
#define INSTANCES_2025 "Assumed Alibaba's instances of 2025, whose sizes are in GB."

/* In 2020 gpu_type is what a task was given, not what it asked for. In 2025 role is a kind of node. */
#define COLUMNS_2020                                                                                                   \
    {                                                                                                                  \
        {"cpus", "plan_cpu", PERCENT}, {"gpus", "plan_gpu", PERCENT}, {"mem", "plan_mem", GB},                         \
        {                                                                                                              \
            "model", "", 0                                                                                             \
        }                                                                                                              \
    }
#define SIZES_2025                                                                                                     \
    {"mem", "memory_request", GB}, {"disk", "disk_request", GB},                                                       \
    {                                                                                                                  \
        "framework", "app_name", 0                                                                                     \
    }

const Layout job_layouts[] = {
    {.note = TASKS_2017,
     .marks = "create_timestamp plan_cpu",
     .pattern = "^-?\\d+,-?\\d*,\\d*,\\d*,\\d+," STATUS "(," NUMBER "){2},?$",
     .header = "create_timestamp modify_timestamp job_id task_id instance_num status plan_cpu plan_mem",
     .columns = {{"submit", "create_timestamp", 1},
                 {"end", "modify_timestamp", 1},
                 {"cpus", "plan_cpu", PERCENT},
                 {"mem", "plan_mem", FULL_SCALE}}},
    {.note = TASKS_2017,
     .marks = "task_create_time number_of_cpus_requested_per_instance_in_the_task",
     .columns = {{"submit", "task_create_time", 1},
                 {"end", "task_end_time", 1},
                 {"tasks", "number_of_instances", 0},
                 {"cpus", "number_of_cpus_requested_per_instance_in_the_task", PERCENT},
                 {"mem", "normalized_memory_requested_per_instance_in_the_task", FULL_SCALE}}},
    {.note = TASKS_2020,
     .marks = "plan_gpu",
     .pattern = "^[^,]+,[^,]+," NUMBER "," STATUS "(," NUMBER "){5},\\w*,?$",
     .header = "job_name task_name inst_num status start_time end_time plan_cpu plan_mem plan_gpu gpu_type",
     .columns = COLUMNS_2020},
    {.note = "Assumed Alibaba's batch tasks of 2018, where 100 cpus are one core. " SCALED,
     .marks = "task_type plan_cpu",
     .pattern = "^[^,]+," NUMBER ",j_\\w+,[^,]+," STATUS "(," NUMBER "){4},?$",
     .header = "task_name instance_num job_name task_type status start_time end_time plan_cpu plan_mem",
     .columns = {{"cpus", "plan_cpu", PERCENT}, {"mem", "plan_mem", FULL_SCALE / 100}, {"start", "start_time", 1}}},
    {.note = TASKS_2020, .marks = "inst_num plan_cpu", .columns = COLUMNS_2020},
    {.note = "Assumed Alibaba's containers of 2017, whose cpus are whole cores. " SCALED,
     .marks = "plan_cpu plan_disk",
     .columns = {{"cpus", "plan_cpu", 1}, {"mem", "plan_mem", FULL_SCALE}, {"disk", "plan_disk", FULL_SCALE}}},
    {.note = "Assumed that a plan_cpu of 100 is one core, as in Alibaba's traces.",
     .marks = "plan_cpu",
     .columns = {{"cpus", "plan_cpu", PERCENT}}},
    {.note = "Assumed Alibaba's containers of 2018, where 100 cpus are one core. " SCALED,
     .marks = "app_du cpu_request",
     .columns = {{"cpus", "cpu_request", PERCENT}, {"mem", "mem_size", FULL_SCALE / 100}, {"framework", "app_du", 0}}},
    {.note = INSTANCES_2025, .marks = "instance_sn", .columns = {SIZES_2025, {"role", "", 0}}},
    {.note = INSTANCES_2025,
     .marks = "cpu_request memory_request creation_time scheduled_time deletion_time",
     .columns = {SIZES_2025}},
    {0},
};

const Layout node_layouts[] = {
    {.note = "Assumed Alibaba's machines of 2017. " SCALED,
     .marks = "event_detail normalized_memory",
     .pattern = "^-?\\d+,\\d+,(add|softerror|harderror),[^,]*(," NUMBER "){3},?$",
     .header = "timestamp machine_id event_type event_detail number_of_cpus normalized_memory normalized_disk_space",
     .columns = {{"cpus", "number_of_cpus", 1},
                 {"mem", "normalized_memory", FULL_SCALE},
                 {"disk", "normalized_disk_space", FULL_SCALE}}},
    {.note = "Assumed Alibaba's machines of 2018. " SCALED,
     .marks = "failure_domain_1 mem_size",
     .pattern = "^m_\\d+,\\d+," NUMBER ",[^,]*,\\d+," NUMBER ",[A-Za-z_]+,?$",
     .header = "machine_id time_stamp failure_domain_1 failure_domain_2 cpu_num mem_size status",
     .columns = {{"mem", "mem_size", FULL_SCALE / 100}}},
    {.note = "Assumed Alibaba's machines of 2020, whose memory is in GB.",
     .marks = "cap_mem",
     .pattern = "^\\w+,(CPU|MISC|T4|P100|V100|V100M32)(,[.0-9]+){3},?$",
     .header = "machine gpu_type cap_cpu cap_mem cap_gpu",
     .columns = {{"mem", "cap_mem", GB}}},
    {0},
};

static char *dup_joined(const CellRows *rows, uint32_t row)
{
    GString *joined = g_string_new(NULL);

    for (uint32_t i = 0; i < cell_rows_width(rows, row); i++) {
        /* A comma within a cell is a decimal one, and must not pass for the end of the cell. */
        g_autofree char *text = g_strdelimit(g_strdup(cell_rows_get(rows, row)[i].text), ",", '.');

        g_string_append(g_string_append(joined, i ? "," : ""), text);
    }
    return g_string_free(joined, FALSE);
}

const Layout *layout_of_rows(const Layout *layouts, const CellRows *rows, uint32_t first)
{
    enum { MOST_TRIED = 10 };

    for (uint32_t row = first; row < MIN(rows->ends.count, first + MOST_TRIED); row++) {
        g_autofree char *joined = dup_joined(rows, row);

        for (const Layout *layout = layouts; layout->note; layout++)
            if (layout->pattern && g_regex_match_simple(layout->pattern, joined, G_REGEX_RAW | G_REGEX_CASELESS, 0))
                return layout;
    }
    return NULL;
}

const Layout *layout_of_header(const Layout *layouts, const Table *table)
{
    for (; layouts->note; layouts++) {
        g_auto(GStrv) marks = g_strsplit(layouts->marks, " ", -1);
        char **mark = marks;

        while (*mark && table_find(table, *mark) >= 0)
            mark++;
        if (!*mark)
            return layouts;
    }
    return NULL;
}
