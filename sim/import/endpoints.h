/* Telling the answers of Mesos's endpoints from one another. */
#pragma once

#include <jansson.h>

#define ENDPOINT_STATE "/state"
#define ENDPOINT_ROLES "/roles"
#define ENDPOINT_SLAVES "/slaves"
#define ENDPOINT_QUOTA "/quota"

/* The one that gives @answer, or NULL. */
const char *endpoint_of(json_t *answer);
