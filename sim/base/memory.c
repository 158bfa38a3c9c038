#include "base/memory.h"

#include "base/error.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <unistd.h>

static _Noreturn void give_up(void)
{
    static const char message[] = "offersim: out of memory, so there is no result. Give it more, or use a smaller "
                                  "trace, fewer seeds or a smaller -j.\n";

    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(ERROR_FAILED);
}

/* jansson would leave parts out, and what is left of a summary would read as a result. */
static void *allocate_for_json(size_t size)
{
    void *memory = malloc(size);

    if (!memory)
        give_up();
    return memory;
}

/* GLib aborts, or overflows the stack in trying to allocate its message. Any other crash stays one. */
static void handle_crash(int number)
{
    if (errno == ENOMEM)
        give_up();
    raise(number);
}

void memory_guard_thread(void)
{
    static _Thread_local char spare_stack[1 << 16];
    stack_t stack;

    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
}

void memory_guard_program(void)
{
    static const int crashes[] = {SIGSEGV, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_handler = handle_crash, .sa_flags = (int)SA_RESETHAND | SA_ONSTACK};

    json_set_alloc_funcs(allocate_for_json, free);
    memory_guard_thread();
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}
