#include "cli/command.h"

#include "base/words.h"
#include "cli/recorded.h"
#include "replay/replay.h"

typedef struct {
    char *from, *until, *at, *framework, *agent, *format;
    char **events;
    gboolean verify;
} Options;

static void options_clear(Options *options)
{
    char *const texts[] = {options->from,      options->until, options->at,
                           options->framework, options->agent, options->format};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->events);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool find_word(const char *option, const char *const *words, const char *word, int *index, GError **error)
{
    g_autofree char *advice = words_advise(words, word);

    *index = words_find(words, word);
    return *index >= 0 || fail_input(error, "--%s: unknown %s '%s'; %s", option, option, word, advice);
}

static bool read_selection(const Options *options, Selection *selection, GError **error)
{
    g_autofree char *joined = options->events ? g_strjoinv(",", options->events) : g_strdup("");
    g_auto(GStrv) kinds = g_strsplit(joined, ",", -1);

    *selection = (Selection){0, TIME_FOREVER, options->framework, options->agent, options->events ? 0 : UINT64_MAX};
    g_autofree const char **names = event_dup_names();
    for (char **kind = kinds; *kind; kind++) {
        int type;

        if (!find_word("event", names, g_strstrip(*kind), &type, error))
            return false;
        selection->types |= UINT64_C(1) << type;
    }
    return option_time("from", options->from, &selection->from, error) &&
           option_time("until", options->until, &selection->until, error) &&
           (selection->from <= selection->until || fail_input(error, "--from is after --until; swap them"));
}

static bool verify(Recording *recording, GError **error)
{
    g_autofree char *path = recording_dup_neighbour(recording, "summary.json");
    g_autofree char *summary = NULL;

    g_file_get_contents(path, &summary, NULL, NULL);
    return replay_verify(recording, summary, stdout, error);
}

static bool replay(const char *folder, const Options *options, GError **error)
{
    enum { TEXT, JSONL, SCRIPT };
    int format = TEXT;
    SimTime at = 0;
    Selection selection;
    bool narrows = options->from || options->until || options->events;

    if (!read_selection(options, &selection, error) || !option_time("at", options->at, &at, error) ||
        (options->format &&
         !find_word("format", (const char *const[]){"text", "jsonl", "script", NULL}, options->format, &format, error)))
        return false;
    if (options->at && (narrows || format != TEXT || options->verify))
        return fail_input(error, "--at prints the state as text; it goes with --framework and --agent only");
    if ((options->verify || format == SCRIPT) &&
        (narrows || options->framework || options->agent || (options->verify && options->format)))
        return fail_input(error, "%s takes the whole run; leave out the other options",
                          options->verify ? "--verify" : "--format script");

    g_autoptr(Recording) recording = recording_open(folder, error);
    if (!recording || options->verify)
        return recording && verify(recording, error);

    bool done = options->at        ? replay_moment(recording, at, &selection, stdout, error)
                : format == SCRIPT ? replay_export(recording, stdout, error)
                                   : replay_list(recording, &selection, format == JSONL, stdout, error);
    note_if_incomplete(recording);
    return done;
}

static bool run(const CommandHelp *help, char **arguments, GError **error)
{
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_STRING, &options.from, "Only events from this time", "T"},
        {"until", 0, 0, G_OPTION_ARG_STRING, &options.until, "Only events up to and including this time", "T"},
        {"framework", 0, 0, G_OPTION_ARG_STRING, &options.framework, "Only those of this framework", "F"},
        {"agent", 0, 0, G_OPTION_ARG_STRING, &options.agent, "Only those of this agent", "A"},
        {"event", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.events, "Only these kinds, such as offer,decline", "KINDS"},
        {"kind", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING_ARRAY, &options.events, NULL, NULL},
        {"format", 0, 0, G_OPTION_ARG_STRING, &options.format, "text, jsonl, or script (the run's allocator calls)",
         "FORMAT"},
        {"at", 0, 0, G_OPTION_ARG_STRING, &options.at, "Print the state at this time instead", "T"},
        {"verify", 0, 0, G_OPTION_ARG_NONE, &options.verify,
         "Check the recording, the invariants and the summary instead", NULL},
        {0},
    };
    g_auto(GStrv) operands = command_parse(help, arguments, entries, 1, 1, error);

    return operands && replay(operands[0], &options, error);
}

const Command command_replay = {
    {"replay", "DIR", "Print a run's recorded events, or its state at one time",
     "offersim replay results/latest --framework busy --from 100s --until 110s"},
    run,
};
