#include "import/workload.h"

#include "base/error.h"
#include "base/words.h"

enum { LONGEST_NAME = 200 };

Workload *workload_new(const char *name)
{
    Workload *workload = g_new(Workload, 1);

    *workload = (Workload){
        .notes = g_string_new(NULL),
        .settings = g_string_new(NULL),
        .agents = g_ptr_array_new(),
        .frameworks = g_ptr_array_new(),
        .agents_by_look = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .frameworks_by_name = g_hash_table_new(NULL, NULL),
        .texts = g_string_chunk_new(4096),
        .arena = arena_new(),
    };
    workload->name = workload_intern(workload, name);
    return workload;
}

void workload_free(Workload *workload)
{
    g_string_free(workload->notes, TRUE);
    g_string_free(workload->settings, TRUE);
    g_ptr_array_unref(workload->agents);
    g_ptr_array_unref(workload->frameworks);
    vec_free(workload->jobs);
    vec_free(workload->tallies);
    g_hash_table_unref(workload->agents_by_look);
    g_hash_table_unref(workload->frameworks_by_name);
    g_string_chunk_free(workload->texts);
    arena_free(workload->arena);
    g_free(workload);
}

const char *workload_intern(Workload *workload, const char *text)
{
    return text ? g_string_chunk_insert_const(workload->texts, text) : NULL;
}

/* The two joiners are parts of words and emoji. */
static bool is_visible(gunichar c)
{
    return c == 0x200c || c == 0x200d || (g_unichar_isprint(c) && !g_unichar_isspace(c));
}

static GString *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);

    for (const char *c = valid; *c; c = g_utf8_next_char(c))
        g_string_append_unichar(out, is_visible(g_utf8_get_char(c)) ? g_utf8_get_char(c) : ' ');
    return out;
}

const char *workload_name(Workload *workload, const char *text)
{
    g_autoptr(GString) name = printable(text);

    /* In a trace, {n} stands for a copy's number. */
    g_string_replace(name, "{n}", "(n)", 0);
    if (name->len > LONGEST_NAME) {
        guint hash = g_str_hash(name->str);

        g_string_truncate(name, (size_t)(g_utf8_prev_char(name->str + LONGEST_NAME) - name->str));
        g_string_append_printf(name, "-%08x", hash);
    }
    return workload_intern(workload, *g_strstrip(name->str) ? name->str : "unknown");
}

const char *workload_role(Workload *workload, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(workload_name(workload, text), "/", MAX_ROLE_DEPTH);
    g_autoptr(GString) role = g_string_new(NULL);

    if (strcmp(text, "*") == 0)
        return workload_intern(workload, text);
    for (char **part = parts; *part; part++) {
        bool is_reserved = **part == '-' || g_strv_contains((const char *const[]){"", ".", "..", "*", NULL}, *part);

        g_string_append(g_string_append(role, part == parts ? "" : "/"), is_reserved ? "_" : "");
        g_string_append(role, g_strdelimit(*part, " /,;()[]", '_'));
    }
    return workload_intern(workload, role->str);
}

AgentPlace workload_add_agents(Workload *workload, const AgentGroup *like)
{
    char *look = g_strdup_printf("%d %s %s", like->is_inactive, like->resources, like->more ? like->more : "");
    AgentGroup *group = g_hash_table_lookup(workload->agents_by_look, look);

    if (!group) {
        group = arena_array(workload->arena, AgentGroup, 1);
        *group = (AgentGroup){
            .resources = workload_intern(workload, like->resources),
            .more = workload_intern(workload, like->more),
            .name = workload_intern(workload, like->name),
            .first_host = like->first_host ? workload_name(workload, like->first_host) : NULL,
            .is_inactive = like->is_inactive,
        };
        g_ptr_array_add(workload->agents, group);
    }
    g_hash_table_insert(workload->agents_by_look, look, group);
    group->count += like->count;
    return (AgentPlace){group, group->count};
}

ImportedFramework *workload_get_framework(Workload *workload, const char *name)
{
    ImportedFramework *framework = g_hash_table_lookup(workload->frameworks_by_name, name);

    if (framework)
        return framework;
    framework = arena_array(workload->arena, ImportedFramework, 1);
    *framework = (ImportedFramework){
        .name = name, .index = workload->frameworks->len, .roles = g_ptr_array_new(), .settings = ""};
    arena_adopt(workload->arena, framework->roles, (GDestroyNotify)g_ptr_array_unref);
    g_hash_table_insert(workload->frameworks_by_name, (char *)name, framework);
    g_ptr_array_add(workload->frameworks, framework);
    return framework;
}

void framework_add_role(ImportedFramework *framework, const char *role)
{
    if (!g_ptr_array_find(framework->roles, role, NULL))
        g_ptr_array_add(framework->roles, (char *)role);
}

void workload_add_job(Workload *workload, ImportedJob job)
{
    job.order = workload->jobs.count;
    *vec_add(workload->jobs) = job;
}

void workload_note(Workload *workload, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* A line break in a user's text would end the comment that it goes into. */
    g_autoptr(GString) line = printable(text);
    g_string_append_c(g_string_append(workload->notes, line->str), '\n');
}

void workload_tally(Workload *workload, const char *why, size_t line)
{
    VEC_EACH (tally, workload->tallies)
        if (strcmp(tally->why, why) == 0) {
            tally->count++;
            return;
        }
    *vec_add(workload->tallies) =
        (ImportTally){why, 1, line ? arena_printf(workload->arena, "; the first is on line %zu", line) : ""};
}

void workload_note_tallies(Workload *workload)
{
    VEC_EACH (tally, workload->tallies) {
        g_autoptr(GString) text = g_string_new(tally->why);

        g_string_replace(text, "#", number_grouped(tally->count).text, 1);
        g_string_replace(text, "(s)", words_plural((double)tally->count), 0);
        workload_note(workload, "%s%s.", text->str, tally->first);
    }
    workload->tallies.count = 0;
}

void workload_note_read(Workload *workload, const char *file, const char *thing, uint64_t read, uint64_t kept)
{
    g_autofree char *name = g_filename_display_basename(file);

    workload_note(workload, "Read %s %s%s from %s and kept %s, whatever their status.", number_grouped(read).text,
                  thing, words_plural((double)read), name, number_grouped(kept).text);
    workload_note_tallies(workload);
}

SimTime workload_first_submission(const Workload *workload)
{
    SimTime first = TIME_FOREVER;

    VEC_EACH (job, workload->jobs)
        if (!job->running_on.group)
            first = MIN(first, job->submitted);
    return first;
}

bool workload_apply_window(Workload *workload, SimTime origin, const Window *window, GError **error)
{
    uint32_t kept = 0;
    SimTime last = 0;

    VEC_EACH (job, workload->jobs) {
        if (!job->running_on.group) {
            SimTime at = job->submitted - origin;

            last = MAX(last, at);
            if (at < window->from || at >= window->until)
                continue;
            at -= window->from;
            job->submitted = window->load == 1 ? at : time_round((double)at / window->load) / 1000 * 1000;
            if (job->submitted >= TIME_LIMIT)
                return fail_input(error, "%s: the jobs span more than the limit of %d years; pick a part with --until",
                                  workload->name, MAX_YEARS);
        }
        workload->jobs.at[kept++] = *job;
    }
    if (kept == 0 && workload->jobs.count > 0)
        return fail_input(error, "%s: no job is submitted between --from and --until; the last comes at %s",
                          workload->name, time_rounded(last).text);
    if (window->from > 0 || window->until != TIME_FOREVER)
        workload_note(workload, "Skipped %s submitted outside the window from %s until %s, whose start is time 0.",
                      number_grouped(workload->jobs.count - kept).text, time_rounded(window->from).text,
                      time_rounded(window->until).text);
    if (window->load != 1)
        workload_note(workload, "Scaled the load: jobs come %g times as fast, and run as long.", window->load);
    workload->jobs.count = kept;
    return true;
}
