/* The options that change a run, which several commands share. */
#pragma once

#include "trace/trace.h"

typedef struct {
    char *seed, *policy;
    char **sets;
} OverrideOptions;

#define OVERRIDE_OPTIONS(options)                                                                                      \
    {"seed", 0, 0, G_OPTION_ARG_STRING, &(options).seed, "Use this seed in place of the trace's", "N"},                \
        {"policy", 0, 0, G_OPTION_ARG_STRING, &(options).policy, "Apply a built-in policy, or one of the trace's",     \
         "NAME"},                                                                                                      \
    {                                                                                                                  \
        "set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &(options).sets, "Change a value of the trace; may be repeated",       \
            "PATH=VALUE"                                                                                               \
    }

#define SCHEDULER_OPTION(schedulers)                                                                                   \
    {                                                                                                                  \
        "scheduler", 0, 0, G_OPTION_ARG_STRING_ARRAY, &(schedulers),                                                   \
            "Let a program make this framework's decisions; may be repeated", "FRAMEWORK=COMMAND"                      \
    }

static inline Overrides overrides_of(const OverrideOptions *options)
{
    return (Overrides){options->policy, (const char *const *)options->sets, options->seed};
}

static inline void override_options_clear(OverrideOptions *options)
{
    g_free(options->seed);
    g_free(options->policy);
    g_strfreev(options->sets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OverrideOptions, override_options_clear)
