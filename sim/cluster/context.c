#include "cluster/context.h"

#include "allocator/plugins.h"

void context_init(RunContext *run, const Trace *trace, EventLog *log)
{
    *run = (RunContext){.trace = trace,
                        .pool = trace->pool,
                        .log = log,
                        .network = {.agenda = &run->agenda, .latency = trace->master.latency},
                        .progress.longest_pause = plugins_longest_filter(&trace->allocator)};
    agenda_init(&run->agenda);
}

void context_clear(RunContext *run)
{
    network_clear(&run->network);
    agenda_clear(&run->agenda);
}
