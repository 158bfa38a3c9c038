/* Notes on names that differ only in letter case or Unicode form. */
#include "trace/notebook.h"

#include "base/lookalikes.h"

static void add_roles(Lookalikes *names, const Vocabulary *vocabulary)
{
    guint count = g_hash_table_size(vocabulary->roles);
    g_autofree const char **by_id = g_new0(const char *, count + 1);
    GHashTableIter each;
    void *role;

    for (g_hash_table_iter_init(&each, vocabulary->roles); g_hash_table_iter_next(&each, NULL, &role);)
        by_id[((const RolePath *)role)->id] = ((const RolePath *)role)->text;
    for (const char **text = by_id; *text; text++)
        lookalikes_add(names, "roles", *text);
}

/* Values are compared only with those of the same attribute. */
static void add_attributes(Lookalikes *names, GStringChunk *texts, const Attributes *attributes)
{
    for (uint32_t i = 0; attributes && i < attributes->count; i++) {
        g_autofree char *both = g_strconcat(attributes->at[i].name, ":", attributes->at[i].value, NULL);

        lookalikes_add(names, "attribute names", attributes->at[i].name);
        lookalikes_add(names, "attributes", g_string_chunk_insert_const(texts, both));
    }
}

/* The first copy of an entry stands for them all. */
void note_names(const Trace *trace, GStrvBuilder *sentences)
{
    const Vocabulary *vocabulary = &trace->pool->vocabulary;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(Lookalikes) names = lookalikes_new();

    add_roles(names, vocabulary);
    for (unsigned i = 0; i < vocabulary->name_count; i++)
        lookalikes_add(names, "resources", vocabulary->names[i]);
    if (trace->allocator.region)
        lookalikes_add(names, "regions", trace->allocator.region);
    for (const AgentSpec *agent = trace->agents.at; agent < trace->agents.at + trace->agents.count;
         agent += agent->entry.count) {
        lookalikes_add(names, "agents", agent->entry.entry_name);
        if (agent->region)
            lookalikes_add(names, "regions", agent->region);
        add_attributes(names, texts, agent->attributes);
    }
    SPECS_EACH (FrameworkSpec, framework, trace->frameworks)
        if (framework->entry.copy == 1)
            lookalikes_add(names, "frameworks", framework->entry.entry_name);

    g_auto(GStrv) found = lookalikes_dup_sentences(names);
    for (char **sentence = found; *sentence; sentence++)
        g_strv_builder_add(sentences, *sentence);
}
