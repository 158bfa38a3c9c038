/* The product's one error domain. The code decides the exit status. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define OFFERSIM_ERROR (offersim_error_quark())

typedef enum {
    ERROR_FAILED = 1, /* the input was fine, but the work could not be done */
    ERROR_INPUT = 2,  /* bad usage or bad input */
} ErrorCode;

GQuark offersim_error_quark(void);

/* Both set @error and yield false, so that a caller can `return fail_input(...)`. */
#define fail_input(error, ...) (g_set_error(error, OFFERSIM_ERROR, ERROR_INPUT, __VA_ARGS__), false)
#define fail_work(error, ...) (g_set_error(error, OFFERSIM_ERROR, ERROR_FAILED, __VA_ARGS__), false)
