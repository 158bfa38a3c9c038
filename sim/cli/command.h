/* What the commands share. Each file NAME.c in commands/ defines `const Command command_NAME`. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *example;
} CommandHelp;

typedef struct {
    CommandHelp help;
    bool (*run)(const CommandHelp *help, char **arguments, GError **error); /* the first argument is the command */
} Command;

bool command_fail_usage(const CommandHelp *help, GError **error);

/* Parses the options and returns the operands, of which there must be @least to @most. NULL on failure. */
GStrv command_parse(const CommandHelp *help, char **arguments, const GOptionEntry *options, unsigned least,
                    unsigned most, GError **error);
