/* Reads a JSON file of ours without its longest lists, which are then read one item at a time. A whole file in memory
 * takes six times its size. A file that is not indented, as ours are, is read whole, and has no such items. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* @item is borrowed, and is the one at @index of the @list-th list, both from 0. */
typedef void (*VisitItem)(void *context, uint32_t list, uint32_t index, const json_t *item);

typedef struct {
    const char *key; /* of the lists; NULL for none */
    bool is_top;     /* only the one at the top level is meant */
    VisitItem visit; /* or NULL */
    void *context;
} LongLists;

/* With those lists left empty. NULL if it is damaged. */
json_t *json_read_without(FILE *file, LongLists lists);
