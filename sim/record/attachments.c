#include "record/attachments.h"

#include "resources/text.h"

enum { CAPABILITY_BITS = 4 }; /* a framework's habits are above them; format 1 has none */

static void put_optional_text(Bytes *bytes, const char *text)
{
    put_number(bytes, text != NULL);
    if (text)
        put_text(bytes, text);
}

static const char *get_optional_text(Cursor *cursor)
{
    return get_number(cursor) ? get_text(cursor) : NULL;
}

static void put_span(Bytes *bytes, SimTime span)
{
    put_number(bytes, span == TIME_FOREVER ? 0 : (uint64_t)span + 1);
}

static SimTime get_span(Cursor *cursor)
{
    uint64_t number = get_number(cursor);

    return number == 0 || number > TIME_FOREVER ? TIME_FOREVER : (SimTime)number - 1;
}

/* One that counts peers has a test past the others, and its number in place of an operand. */
enum { FIRST_PEER_TEST = TEST_MATCHES + 1 };

static void put_constraints(Bytes *bytes, const Constraints *constraints)
{
    put_number(bytes, constraints ? constraints->all.count + constraints->of_peers.count : 0);
    if (!constraints)
        return;
    VEC_EACH (constraint, constraints->of_peers) {
        put_number(bytes, (uint64_t)(FIRST_PEER_TEST + constraint->test) << 2);
        put_text(bytes, constraint->attribute);
        put_number(bytes, constraint->number);
    }
    VEC_EACH (constraint, constraints->all) {
        put_number(bytes,
                   (uint64_t)constraint->test << 2 | (uint64_t)constraint->negated << 1 | constraint->starts_group);
        put_text(bytes, constraint->attribute);
        put_text(bytes, constraint->operand ? constraint->operand : "");
    }
}

/* Adds it to @constraints, unless that is NULL. */
static void get_constraint(Cursor *cursor, ResourcePool *pool, Constraints *constraints)
{
    uint64_t flags = get_number(cursor);
    uint64_t test = flags >> 2;
    const char *attribute = get_text(cursor);
    const char *operand = test < FIRST_PEER_TEST ? get_text(cursor) : NULL;
    uint32_t number = operand ? 0 : (uint32_t)get_number(cursor);

    cursor->failed |= test > FIRST_PEER_TEST + PEERS_GROUP_BY;
    if (!constraints || cursor->failed)
        return;
    if (operand)
        cursor->failed =
            !constraints_add(pool, constraints,
                             (Constraint){attribute, (ConstraintTest)test, operand, flags & 2, flags & 1, NULL}, NULL);
    else
        constraints_add_of_peers(pool, constraints,
                                 (PeerConstraint){attribute, (PeerTest)(test - FIRST_PEER_TEST), number});
}

static Constraints *get_constraints(Cursor *cursor, const AttachmentReader *reader, bool only_test_text)
{
    ResourcePool *pool = reader->pool;
    GHashTable *seen = reader->constraints_seen[only_test_text];
    uint32_t count = get_count(cursor);
    Cursor again = *cursor;

    for (uint32_t i = 0; i < count; i++)
        get_constraint(cursor, pool, NULL);
    if (count == 0 || cursor->failed)
        return NULL;

    g_autoptr(GBytes) key = g_bytes_new(again.next, (size_t)(cursor->next - again.next));
    Constraints *constraints = g_hash_table_lookup(seen, key);
    if (constraints)
        return constraints;
    constraints = constraints_new(pool, only_test_text);
    for (uint32_t i = 0; i < count; i++)
        get_constraint(&again, pool, constraints);
    cursor->failed |= again.failed;
    g_hash_table_insert(seen, g_steal_pointer(&key), constraints);
    return constraints;
}

/* A set that lasts as long as the pool, or none. */
static void put_pinned(Bytes *bytes, ResourcePool *pool, const Resources *set)
{
    put_optional_text(bytes, set ? resources_get_text(pool, set) : NULL);
}

static const Resources *get_pinned(Cursor *cursor, ResourcePool *pool)
{
    const char *text = get_optional_text(cursor);
    const Resources *set = text ? resources_parse(pool, text, NULL) : NULL;

    cursor->failed |= text && (!set || set == NO_RESOURCES);
    if (set && !cursor->failed)
        ((Resources *)set)->pinned = true;
    return set;
}

enum {
    JOB_IS_BACKLOG = 1 << 0,
    JOB_OPENS_BACKLOG = 1 << 1,
    JOB_IS_STATEFUL = 1 << 2,
    JOB_IS_GANG = 1 << 3,
    JOB_HAS_STARTUP = 1 << 4,
    JOB_HAS_INPUT = 1 << 5,
    JOB_HAS_MORE = 1 << 6, /* what put_more_of_job() writes follows */
    JOB_SHARES_VOLUME = 1 << 7,
};

static void put_more_of_job(Bytes *bytes, ResourcePool *pool, const JobInfo *info)
{
    put_number(bytes, info->service);
    put_number(bytes, info->version);
    put_number(bytes, info->peer_set);
    put_number(bytes, info->stage);
    put_number(bytes, info->stages);
    put_number(bytes, info->group);
    put_number(bytes, zigzag((uint64_t)(int64_t)info->priority));
    put_span(bytes, info->held_back);
    put_pinned(bytes, pool, info->volume);
}

static void get_more_of_job(Cursor *cursor, ResourcePool *pool, JobInfo *info)
{
    info->service = (uint32_t)get_number(cursor);
    info->version = (uint32_t)get_number(cursor);
    info->peer_set = (uint32_t)get_number(cursor);
    info->stage = (uint8_t)get_number(cursor);
    info->stages = (uint8_t)get_number(cursor);
    info->group = (uint16_t)get_number(cursor);
    info->priority = (int32_t)unzigzag(get_number(cursor));
    info->held_back = get_span(cursor);
    info->volume = get_pinned(cursor, pool);
    cursor->failed |= info->stage > info->stages || info->held_back > TIME_LIMIT;
}

static void put_job(Bytes *bytes, ResourcePool *pool, const JobInfo *info)
{
    bool has_more = info->service || info->peer_set || info->stages || info->group || info->priority ||
                    info->held_back || info->volume;
    int flags = JOB_IS_BACKLOG * info->is_backlog + JOB_OPENS_BACKLOG * info->opens_backlog +
                JOB_IS_STATEFUL * info->is_stateful + JOB_IS_GANG * info->is_gang +
                JOB_HAS_STARTUP * info->has_startup + JOB_HAS_INPUT * info->has_input + JOB_HAS_MORE * has_more +
                JOB_SHARES_VOLUME * info->shares_volume;

    put_constraints(bytes, info->constraints);
    put_text(bytes, info->name ? info->name : "");
    put_number(bytes, (unsigned)flags);
    put_span(bytes, info->longest);
    put_span(bytes, info->mean);
    put_span(bytes, info->until);
    if (has_more)
        put_more_of_job(bytes, pool, info);
}

static const JobInfo *get_job(Cursor *cursor, AttachmentReader *reader)
{
    JobInfo *info = &reader->job;

    *info = (JobInfo){.constraints = get_constraints(cursor, reader, false), .until = TIME_FOREVER};
    if (reader->format == 1)
        return info;

    const char *name = get_text(cursor);
    uint64_t flags = get_number(cursor);
    info->name = *name ? g_string_chunk_insert_const(reader->names, name) : NULL;
    info->is_backlog = flags & JOB_IS_BACKLOG;
    info->opens_backlog = flags & JOB_OPENS_BACKLOG;
    info->is_stateful = flags & JOB_IS_STATEFUL;
    info->is_gang = flags & JOB_IS_GANG;
    info->has_startup = flags & JOB_HAS_STARTUP;
    info->has_input = flags & JOB_HAS_INPUT;
    info->shares_volume = flags & JOB_SHARES_VOLUME;
    info->longest = get_span(cursor);
    info->mean = get_span(cursor);
    info->until = get_span(cursor);
    if (flags & JOB_HAS_MORE)
        get_more_of_job(cursor, reader->pool, info);
    return info;
}

static void put_agent(Bytes *bytes, const AgentInfo *info)
{
    const Attributes *attributes = info->attributes;

    put_text(bytes, info->name);
    put_optional_text(bytes, info->region);
    put_number(bytes, attributes ? attributes->count : 0);
    for (uint32_t i = 0; attributes && i < attributes->count; i++) {
        put_text(bytes, attributes->at[i].name);
        put_text(bytes, attributes->at[i].value);
    }
    put_text(bytes, info->entry_name ? info->entry_name : info->name);
}

/* Before format 3 no entry is recorded, but copies are named ENTRY-NUMBER. */
static char *dup_likely_entry(const char *name)
{
    const char *dash = strrchr(name, '-');

    return dash && dash[1] && !dash[1 + strspn(dash + 1, G_CSET_DIGITS)] ? g_strndup(name, (size_t)(dash - name))
                                                                         : g_strdup(name);
}

static const AgentInfo *get_agent(Cursor *cursor, const AttachmentReader *reader)
{
    ResourcePool *pool = reader->pool;
    AgentInfo *info = arena_array(pool->arena, AgentInfo, 1);

    info->name = arena_strdup(pool->arena, get_text(cursor));
    info->region = arena_strdup(pool->arena, get_optional_text(cursor));

    uint32_t count = get_count(cursor);
    g_autofree Attribute *attributes = g_new(Attribute, count);
    for (uint32_t i = 0; i < count; i++) {
        attributes[i].name = get_text(cursor);
        attributes[i].value = get_text(cursor);
    }
    info->attributes = attributes_intern(pool, attributes, count);

    g_autofree char *likely = reader->format < 3 ? dup_likely_entry(info->name) : NULL;
    info->entry_name = g_string_chunk_insert_const(reader->names, likely ? likely : get_text(cursor));
    return info;
}

static void put_framework(Bytes *bytes, ResourcePool *pool, const FrameworkInfo *info)
{
    put_text(bytes, info->name);
    put_text(bytes, info->report_name);
    put_number(bytes, info->habits << CAPABILITY_BITS | info->capabilities);
    put_number(bytes, info->subscription_count);
    for (const Subscription *each = info->subscriptions; each < info->subscriptions + info->subscription_count;
         each++) {
        g_autoptr(GString) minimum = g_string_new(NULL);

        if (each->minimum)
            minimum_append(minimum, pool, each->minimum);
        put_text(bytes, each->role->text);
        put_number(bytes, each->suppressed);
        put_optional_text(bytes, each->minimum ? minimum->str : NULL);
        put_constraints(bytes, each->constraints);
    }
    put_pinned(bytes, pool, info->executor);
}

static const FrameworkInfo *get_framework(Cursor *cursor, const AttachmentReader *reader)
{
    ResourcePool *pool = reader->pool;
    FrameworkInfo *info = arena_array(pool->arena, FrameworkInfo, 1);

    info->name = arena_strdup(pool->arena, get_text(cursor));
    info->report_name = arena_strdup(pool->arena, get_text(cursor));
    info->entry_name = facts_framework_entry(reader->facts, info->report_name);

    unsigned flags = (unsigned)get_number(cursor);
    info->capabilities = flags % (1U << CAPABILITY_BITS);
    info->habits = flags >> CAPABILITY_BITS;
    info->subscription_count = get_count(cursor);

    Subscription *each = arena_array(pool->arena, Subscription, info->subscription_count);
    info->subscriptions = each;
    cursor->failed |= info->subscription_count == 0;
    for (; each < info->subscriptions + info->subscription_count && !cursor->failed; each++) {
        each->role = vocabulary_role(&pool->vocabulary, get_text(cursor), NULL);
        each->suppressed = get_number(cursor);

        const char *minimum = get_optional_text(cursor);
        each->minimum = minimum ? minimum_parse(pool, minimum, NULL) : NULL;
        /* The runs of format 1 took every attribute for a text. */
        each->constraints = get_constraints(cursor, reader, reader->format > 1);
        cursor->failed |= !each->role || (minimum && !each->minimum);
    }
    if (!cursor->failed)
        framework_index_roles(info, pool->arena);
    info->executor = reader->format < 3 ? NULL : get_pinned(cursor, pool);
    return info;
}

static void put_bounds(Bytes *bytes, const ResourcePool *pool, const Bounds *bounds)
{
    g_autoptr(GString) text = g_string_new(NULL);

    bounds_append(text, pool, bounds);
    put_text(bytes, text->str);
}

static const Quota *get_quota(Cursor *cursor, ResourcePool *pool)
{
    Quota *quota = arena_array(pool->arena, Quota, 1);

    if (!bounds_parse(pool, &quota->guarantees, get_text(cursor), NULL) ||
        !bounds_parse(pool, &quota->limits, get_text(cursor), NULL))
        cursor->failed = true;
    return quota;
}

void put_attachment(Bytes *bytes, ResourcePool *pool, const Event *event)
{
    EventField attachment = event_attachment(event);

    if (attachment == HAS_JOB_INFO) {
        put_job(bytes, pool, event->job_info);
    } else if (attachment == HAS_AGENT_INFO) {
        put_agent(bytes, event->agent_info);
    } else if (attachment == HAS_FRAMEWORK_INFO) {
        put_framework(bytes, pool, event->framework_info);
    } else {
        put_bounds(bytes, pool, &event->quota->guarantees);
        put_bounds(bytes, pool, &event->quota->limits);
    }
}

void attachment_reader_init(AttachmentReader *reader, ResourcePool *pool, const RunFacts *facts, unsigned format)
{
    *reader = (AttachmentReader){
        .pool = pool,
        .facts = facts,
        .format = format,
        .names = g_string_chunk_new(1024),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reader->constraints_seen); i++) {
        reader->constraints_seen[i] =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
        arena_adopt(pool->arena, reader->constraints_seen[i], (GDestroyNotify)g_hash_table_unref);
    }
    arena_adopt(pool->arena, reader->names, (GDestroyNotify)g_string_chunk_free);
}

void get_attachment(Cursor *cursor, AttachmentReader *reader, Event *event)
{
    EventField attachment = event_attachment(event);

    if (attachment == HAS_JOB_INFO)
        event->job_info = get_job(cursor, reader);
    else if (attachment == HAS_AGENT_INFO)
        event->agent_info = get_agent(cursor, reader);
    else if (attachment == HAS_FRAMEWORK_INFO)
        event->framework_info = get_framework(cursor, reader);
    else
        event->quota = get_quota(cursor, reader->pool);
}
