/* What a Mesos master says of itself at /state, /roles and /slaves, and the parts of the importer that reads it. */
#pragma once

#include "import/workload.h"
#include "resources/pool.h"

#include <jansson.h>

typedef struct RunningTask RunningTask;

/* @unused is within @total, and is what the tasks placed so far have left. @place is set once it is in the workload. */
typedef struct {
    AgentGroup look;
    AgentPlace place;
    const json_t *detail; /* its entry in /slaves, or else the one in /state */
    const Resources *total, *unused;
    RunningTask *tasks, *last_task;
} DumpAgent;

/* It is in the list of its @agent, and in the dump's @running. @volume is above 0 only if it is stateful. */
struct RunningTask {
    DumpAgent *agent;
    RunningTask *next; /* on that agent */
    const json_t *framework;
    const Resources *demand; /* with its volume */
    Amount volume;
    bool is_stateful;
    bool is_left_behind; /* in a role that its framework has left */
    ImportedJob job;
};

/* It owns the JSON, from which the agents and tasks borrow. Each of @agents has some resources. */
typedef struct {
    json_t *state, *roles, *slaves, *quota; /* all but the first may be NULL */
    const char *state_name, *quota_name;
    Workload *workload;
    ResourcePool *pool;
    GPtrArray *agents;
    GHashTable *agents_by_id;
    NameSet names; /* of the resources that agents have */
    VEC(RunningTask *) running;
    GError **error;
} Dump;

/* A file may hold several answers, one after another. */
bool dump_read(Dump *dump, char **paths);

/* False if the master's version is unknown. */
bool dump_is_before(const Dump *dump, unsigned major, unsigned minor);

/* "" if @object has no such text. */
const char *dump_text(const json_t *object, const char *key);

/* A number, even if it is in quotes; 0 if @value is none. */
double dump_number(const json_t *value);

/* Adds an amount, or ranges or a set as text, of the kind @name followed by @reservation. */
bool dump_add_resource(const Dump *dump, const Resources **sum, const char *name, const char *reservation,
                       const json_t *value);

/* Adds all of a mapping from names to such values. */
bool dump_add_summary(const Dump *dump, const Resources **sum, json_t *summary, const char *reservation);

/* Puts the file, and what @owner of it was being read, before the error. Yields false. */
bool dump_fail_in(const Dump *dump, const char *what, const char *owner);

/* The workload's copy of the text of @resources. */
const char *dump_resources_text(const Dump *dump, const Resources *resources);

/* dump_agents.c: reads the agents; and, once tasks are placed on them, adds them to the workload. */
bool dump_read_agents(Dump *dump);
void dump_add_agents(const Dump *dump);

/* dump_agents.c: of a master or an agent; NULL if it has none. */
const char *dump_region(const json_t *owner);

/* dump_frameworks.c: adds the frameworks and their completed tasks, and lists the running ones. */
bool dump_read_frameworks(Dump *dump);

/* dump_frameworks.c: NULL if none fits its name. */
const char *dump_guess_preset(const json_t *framework);

/* dump_stateful.c: sets `is_stateful` and `volume` in the tasks of @agent. */
void dump_find_stateful(const Dump *dump, const DumpAgent *agent);

/* dump_running.c: makes room for the running tasks on their agents; and, once those are added, adds the tasks. */
void dump_place_running(const Dump *dump);
void dump_add_running(const Dump *dump);

/* dump_settings.c: the flags, weights and quota. */
void dump_add_settings(const Dump *dump);
