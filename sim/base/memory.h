/* Running out of memory ends the program with a message and status 1. */
#pragma once

/* Call this first of all. */
void memory_guard_program(void);

/* And this first in each further thread. */
void memory_guard_thread(void);
