/* Notes on weights, quota and sorters. */
#include "trace/notebook.h"

#include "trace/allocator_keys.h"

typedef struct {
    uint32_t frameworks;      /* of its own; those that come and go count as two */
    uint32_t children;        /* that are in use */
    const RolePath *sub_role; /* one that a framework has */
} RoleUse;

typedef struct {
    Notebook *notebook;
    RoleUse *uses; /* by id */
    RoleUse root;
} RoleTree;

static RoleUse *use_of(RoleTree *tree, const RolePath *role)
{
    return role ? &tree->uses[role->id] : &tree->root;
}

static bool is_in_use(const RoleUse *use)
{
    return use->frameworks > 0 || use->children > 0;
}

static void add_use(RoleTree *tree, const RolePath *role, uint32_t frameworks)
{
    bool is_new = !is_in_use(use_of(tree, role));

    use_of(tree, role)->frameworks += frameworks;
    for (const RolePath *child = role; child; child = child->parent) {
        RoleUse *parent = use_of(tree, child->parent);
        bool was_idle = !is_in_use(parent);

        parent->children += is_new;
        parent->sub_role = parent->sub_role ? parent->sub_role : role;
        is_new = was_idle;
    }
}

/* A role's own frameworks compete as one with its sub-roles. */
static bool has_rival(RoleTree *tree, const RolePath *role)
{
    const RoleUse *parent = use_of(tree, role->parent);

    return parent->children + (parent->frameworks > 0) > 1;
}

static void note_weight(RoleTree *tree, Section section, const char *key, const RolePath *role)
{
    if (!is_in_use(use_of(tree, role)))
        notebook_add(tree->notebook, section, key, NO_EFFECT "no framework has the role %s or a sub-role of it",
                     role->text);
    else if (!has_rival(tree, role))
        notebook_add(tree->notebook, section, key,
                     NO_EFFECT "a weight counts among sibling roles, and %s has none in use", role->text);
}

static void note_amounts(Notebook *notebook, Section section, const char *key, const Bounds *bounds, bool are_limits)
{
    const Trace *trace = notebook->trace;

    NAMES_EACH (name, bounds->names) {
        const char *resource = trace->pool->vocabulary.names[name];
        ShortText total = number_fixed(trace->total.of[name], 3);

        if (!(notebook->facts.scalar_names & NAME_BIT(name)) && notebook->facts.names & NAME_BIT(name))
            notebook_add(notebook, section, key, "has no effect on %s: quota covers numbers, not ranges or sets",
                         resource);
        else if (notebook->facts.resizes || bounds->amounts.of[name] <= trace->total.of[name])
            continue;
        else if (are_limits)
            notebook_add(notebook, section, key, "has no effect on %s: the whole cluster has only %s", resource,
                         total.text);
        else
            notebook_add(notebook, section, key, "can never be met: the whole cluster has only %s %s", total.text,
                         resource);
    }
}

static void note_quota(RoleTree *tree, Section section, const RolePath *role, const Quota *quota)
{
    Notebook *notebook = tree->notebook;
    const RoleUse *use = use_of(tree, role);
    bool guarantees = false;

    NAMES_EACH (name, quota->guarantees.names)
        guarantees |= quota->guarantees.amounts.of[name] > 0;
    if (guarantees && use->sub_role)
        notebook_add(
            notebook, section, "guarantees",
            "does not cover the sub-role %s: as in Mesos, what is held back is offered only to frameworks in %s itself",
            use->sub_role->text, role->text);
    else if (guarantees && !is_in_use(use))
        notebook_add(notebook, section, "guarantees", "holds resources back for nobody: no framework has the role %s",
                     role->text);
    if (quota->limits.names && use->sub_role)
        notebook_add(notebook, section, "limits",
                     "does not cover the sub-role %s: as in Mesos, what it uses counts, but only offers to frameworks "
                     "in %s itself are cut",
                     use->sub_role->text, role->text);
    else if (quota->limits.names && !is_in_use(use))
        notebook_add(notebook, section, "limits", NO_EFFECT "no framework has the role %s", role->text);
    note_amounts(notebook, section, "guarantees", &quota->guarantees, false);
    note_amounts(notebook, section, "limits", &quota->limits, true);
}

static void note_role_events(RoleTree *tree)
{
    const Trace *trace = tree->notebook->trace;

    SPECS_EACH (EventSpec, event, trace->events) {
        ShortText index;
        Section section = notebook_event_section(tree->notebook, event, &index);

        if (event->at <= trace->duration && event_is_call(event, CALL_SET_WEIGHT) &&
            !is_in_use(use_of(tree, event->step.role)))
            note_weight(tree, section, NULL, event->step.role);
        if (event->at > trace->duration || !event_is_call(event, CALL_SET_QUOTA))
            continue;

        g_autofree char *name = g_strconcat(index.text, ".set_quota", NULL);
        note_quota(tree, (Section){event->step.source, NULL, "events", name, 0}, event->step.role, event->step.quota);
    }
}

/* Even then `random` makes draws, and so changes later ones as another seed would. */
static void note_sorters(RoleTree *tree)
{
    const Trace *trace = tree->notebook->trace;
    Section section = {
        .map = yaml_get(&trace->document->root, "allocator"), .schema = &allocator_schema, .list = "allocator"};
    bool roles_compete = tree->root.children > 1;
    bool frameworks_compete = false;

    for (guint id = 0; id < g_hash_table_size(trace->pool->vocabulary.roles); id++) {
        roles_compete |= tree->uses[id].children + (tree->uses[id].frameworks > 0) > 1;
        frameworks_compete |= tree->uses[id].frameworks > 1;
    }
    if (!roles_compete)
        notebook_add(tree->notebook, section, "role_sorter", "has nothing to put in order: only one role is in use");
    if (!frameworks_compete)
        notebook_add(tree->notebook, section, "framework_sorter",
                     "has nothing to put in order: no role has more than one framework");
}

void note_roles(Notebook *notebook)
{
    const Trace *trace = notebook->trace;
    const Schema *schema = schema_field(&trace_schema, "roles")->type->schema;
    g_autofree RoleUse *uses = g_new0(RoleUse, g_hash_table_size(trace->pool->vocabulary.roles) + 1);
    RoleTree tree = {notebook, uses, {0}};

    SPECS_EACH (FrameworkSpec, framework, trace->frameworks)
        for (uint32_t i = 0; i < framework->roles.count; i++)
            add_use(&tree, framework->roles.at[i], framework->arrivals.repeats ? 2 : 1);
    SPECS_EACH (RoleSpec, role, trace->roles) {
        Section section = {role->entry.source, schema, "roles", role->entry.name, 0};

        note_weight(&tree, section, "weight", role->path);
        note_quota(&tree, section, role->path, role->quota);
    }
    note_role_events(&tree);
    note_sorters(&tree);
}
