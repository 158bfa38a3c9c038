/* The text form of resources: `name(role, principal)...[MOUNT:path,volume]{REV}:value`, joined by `;`. */
#pragma once

#include "resources/quantities.h"

/* Reads a number with an optional size unit, as an amount of the resource @name. */
bool amount_parse(const char *name, const char *text, Amount *amount, GError **error);

/* Ends @piece, such as "cpus(dev):2", after its kind, and returns its value. NULL on failure. */
char *item_cut_value(char *piece, GError **error);

/* Reads all of an item but its value. NULL on failure, as for the others. */
const Kind *kind_parse(ResourcePool *pool, const char *text, ValueType type, GError **error);

/* Reads one item. It sets @kind even if the value is empty. */
const Resources *item_parse(ResourcePool *pool, const char *kind_text, const char *value, const Kind **kind,
                            GError **error);

const Resources *resources_parse(ResourcePool *pool, const char *text, GError **error);

/* Adds one amount, or all of "cpus:1;mem:32", to @bounds. */
bool bounds_add(ResourcePool *pool, Bounds *bounds, const char *name, const char *value, GError **error);
bool bounds_parse(ResourcePool *pool, Bounds *bounds, const char *text, GError **error);

/* Reads alternatives joined by `|`. */
const Minimum *minimum_parse(ResourcePool *pool, const char *text, GError **error);

void bounds_append(GString *out, const ResourcePool *pool, const Bounds *bounds);
void minimum_append(GString *out, const ResourcePool *pool, const Minimum *minimum);

/* Items are sorted by their whole text, and the members of a set by theirs. The text lasts until sets are next
 * collected. */
const char *resources_get_text(ResourcePool *pool, const Resources *set);
