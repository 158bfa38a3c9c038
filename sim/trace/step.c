#include "trace/step.h"

#include "base/words.h"
#include "trace/drawn.h"

#define FIELDS(...) ((const Field[]){__VA_ARGS__, {0}})
#define KEY(key, member, type, fallback)                                                                               \
    {                                                                                                                  \
        key, &(type), offsetof(Step, member), fallback, NULL                                                           \
    }

#define AGENT_NAME KEY("name", agent, type_name, REQUIRED)
#define FRAMEWORK_NAME KEY("name", framework, type_name, REQUIRED)
#define AGENT KEY("agent", agent, type_name, REQUIRED)
#define FRAMEWORK KEY("framework", framework, type_name, REQUIRED)
#define ROLE KEY("role", role, type_role, REQUIRED)
#define RESOURCES KEY("resources", resources, type_resources, REQUIRED)
#define REFUSE KEY("refuse", length, type_any_time, "5s")
#define ATTRIBUTES KEY("attributes", attributes, type_attributes, NULL)

static const Field no_fields[] = {{0}};
static const Field agent_fields[] = {AGENT_NAME, {0}};
static const Field framework_fields[] = {FRAMEWORK_NAME, {0}};
static const Field place_fields[] = {FRAMEWORK, ROLE, AGENT, RESOURCES, {0}};
static const Field roles_fields[] = {FRAMEWORK, KEY("roles", roles, type_roles, NULL), {0}};
static const Field operation_fields[] = {AGENT, RESOURCES, {0}};
static const Field conversion_fields[] = {
    AGENT, RESOURCES, KEY("framework", framework, type_name, NULL), KEY("role", role, type_role, NULL), {0},
};
static const Field description_fields[] = {
    FRAMEWORK_NAME,
    KEY("roles", roles, type_roles, REQUIRED),
    KEY("suppressed_roles", suppressed_roles, type_roles, NULL),
    KEY("capabilities", capabilities, type_capabilities, NULL),
    KEY("min_allocatable_resources", minimums, type_node, NULL),
    KEY("constraints", constraints, type_node, NULL),
    {0},
};

#define CALL(key, use, call, fields)                                                                                   \
    {                                                                                                                  \
        key, use, STEP_CALL, call, 0, fields                                                                           \
    }
#define OTHER(key, use, type, fields)                                                                                  \
    {                                                                                                                  \
        key, use, type, 0, 0, fields                                                                                   \
    }
#define CONVERSION(key, conversion)                                                                                    \
    {key, IN_SCRIPTS, STEP_CALL, CALL_CONVERT, conversion, conversion_fields},                                         \
    {                                                                                                                  \
        key, IN_TRACES, STEP_CALL, CALL_CONVERT, conversion, operation_fields                                          \
    }

const StepForm step_forms[] = {
    CALL("add_agent", IN_SCRIPTS, CALL_ADD_AGENT,
         FIELDS(AGENT_NAME, RESOURCES, ATTRIBUTES, KEY("region", region, type_name, NULL),
                KEY("used", used, type_node, NULL))),
    CALL("update_agent", IN_BOTH, CALL_UPDATE_AGENT,
         FIELDS(AGENT_NAME, KEY("resources", resources, type_resources, NULL), ATTRIBUTES)),
    CALL("remove_agent", IN_BOTH, CALL_REMOVE_AGENT, agent_fields),
    CALL("activate_agent", IN_BOTH, CALL_ACTIVATE_AGENT, agent_fields),
    CALL("deactivate_agent", IN_BOTH, CALL_DEACTIVATE_AGENT, agent_fields),
    CALL("start_maintenance", IN_BOTH, CALL_START_MAINTENANCE, agent_fields),
    CALL("stop_maintenance", IN_BOTH, CALL_STOP_MAINTENANCE, agent_fields),
    CALL("add_framework", IN_SCRIPTS, CALL_ADD_FRAMEWORK, description_fields),
    CALL("update_framework", IN_SCRIPTS, CALL_UPDATE_FRAMEWORK, description_fields),
    CALL("remove_framework", IN_SCRIPTS, CALL_REMOVE_FRAMEWORK, framework_fields),
    CALL("activate_framework", IN_SCRIPTS, CALL_ACTIVATE_FRAMEWORK, framework_fields),
    CALL("deactivate_framework", IN_SCRIPTS, CALL_DEACTIVATE_FRAMEWORK, framework_fields),
    CALL("suppress", IN_SCRIPTS, CALL_SUPPRESS, roles_fields),
    CALL("revive", IN_SCRIPTS, CALL_REVIVE, roles_fields),
    CALL("decline", IN_SCRIPTS, CALL_DECLINE, FIELDS(FRAMEWORK, ROLE, AGENT, RESOURCES, REFUSE)),
    CALL("launch", IN_SCRIPTS, CALL_LAUNCH, place_fields),
    CALL("finish", IN_SCRIPTS, CALL_FINISH, place_fields),
    CALL("answer_inverse_offer", IN_SCRIPTS, CALL_ANSWER_INVERSE_OFFER, FIELDS(FRAMEWORK, AGENT, REFUSE)),
    CONVERSION("reserve", CONVERT_RESERVE),
    CONVERSION("unreserve", CONVERT_UNRESERVE),
    CONVERSION("create_volume", CONVERT_CREATE_VOLUME),
    CONVERSION("destroy_volume", CONVERT_DESTROY_VOLUME),
    CALL("set_quota", IN_BOTH, CALL_SET_QUOTA,
         FIELDS(ROLE, KEY("guarantees", guarantees, type_bounds, NULL), KEY("limits", limits, type_bounds, NULL))),
    CALL("set_weight", IN_BOTH, CALL_SET_WEIGHT, FIELDS(ROLE, KEY("weight", weight, type_positive, REQUIRED))),
    CALL("pause", IN_SCRIPTS, CALL_PAUSE, no_fields),
    CALL("resume", IN_SCRIPTS, CALL_RESUME, no_fields),
    OTHER("decline_all", IN_SCRIPTS, STEP_DECLINE_ALL, FIELDS(REFUSE)),
    OTHER("launch_all", IN_SCRIPTS, STEP_LAUNCH_ALL, FIELDS(RESOURCES)),
    OTHER("finish_all", IN_SCRIPTS, STEP_FINISH_ALL, no_fields),
    OTHER("advance", IN_SCRIPTS, STEP_ADVANCE, NULL),
    OTHER("together", IN_SCRIPTS, STEP_TOGETHER, NULL),
    OTHER("repeat", IN_SCRIPTS, STEP_REPEAT,
          FIELDS(KEY("times", times, type_count, REQUIRED), KEY("as", variable, type_name, "n"),
                 KEY("steps", steps, type_node, REQUIRED))),
    OTHER("show_shares", IN_SCRIPTS, STEP_SHOW_SHARES, no_fields),
    OTHER("restart_ticks", IN_SCRIPTS, STEP_RESTART_TICKS, no_fields),
    OTHER("fail_agent", IN_TRACES, STEP_FAIL_AGENT, FIELDS(AGENT_NAME, KEY("for", length, type_span, "forever"))),
    OTHER("silence_agent", IN_TRACES, STEP_SILENCE_AGENT, FIELDS(AGENT_NAME, KEY("for", length, type_span, "forever"))),
    OTHER("drain_agent", IN_TRACES, STEP_DRAIN_AGENT, agent_fields),
    OTHER("disconnect_framework", IN_TRACES, STEP_DISCONNECT_FRAMEWORK,
          FIELDS(FRAMEWORK_NAME, KEY("for", length, type_span, "forever"))),
    OTHER("fail_master", IN_TRACES, STEP_FAIL_MASTER,
          FIELDS(KEY("for", length, type_time, "0s"), KEY("agents_every", agents_every, type_drawn_time, "0s"))),
    {0},
};

static const StepForm *find_form(Reader *reader, const Yaml *entry, StepUse use)
{
    const char *keys[G_N_ELEMENTS(step_forms)];
    size_t count = 0;

    for (const StepForm *form = step_forms; form->key; form++)
        if (form->use & use) {
            if (words_equal(form->key, entry->key))
                return form;
            keys[count++] = form->key;
        }
    keys[count] = NULL;
    reader_fail_unknown(reader, entry, true, use == IN_TRACES ? "event" : "step", entry->key, keys);
    return NULL;
}

static bool check_conversion(Reader *reader, const Step *step)
{
    const char *objection = conversion_objection(step->form->conversion, step->resources);

    if (objection)
        return reader_fail(reader, yaml_place(step->source, "resources"), "cannot %s this: %s", step->form->key,
                           objection);
    return !step->framework == !step->role ||
           reader_fail(reader, step->source,
                       "give both 'framework' and 'role' to convert an offer, or neither for an "
                       "operator's conversion");
}

bool step_read(Reader *reader, const Yaml *entry, StepUse use, Step *step)
{
    const StepForm *form = find_form(reader, entry, use);

    *step = (Step){.source = entry, .form = form};
    if (!form)
        return false;
    if (!form->fields) {
        step->steps = entry;
        return form->type != STEP_ADVANCE || reader_read(reader, entry, &type_time, &step->length);
    }
    if (!schema_read(reader, entry, &(Schema){form->key, sizeof *step, form->fields, NULL}, step))
        return false;
    if (form->type == STEP_CALL && form->call == CALL_SET_QUOTA)
        return (step->quota = read_quota(reader, entry, step->role, step->guarantees, step->limits)) != NULL;
    return form->type != STEP_CALL || form->call != CALL_CONVERT || check_conversion(reader, step);
}

bool step_read_used(Reader *reader, const Yaml *node, Step *step)
{
    static const Field fields[] = {FRAMEWORK, ROLE, RESOURCES, {0}};

    *step = (Step){.source = node};
    return schema_read(reader, node, &(Schema){"an entry of used", sizeof *step, fields, NULL}, step);
}

Call step_call(const Step *step)
{
    Call call = call_at_place(step->form->call, NO_ID, step->role, NO_ID, step->resources);

    call.conversion = step->form->conversion;
    if (call.type == CALL_SET_QUOTA)
        call.quota = step->quota;
    else if (call.type == CALL_SET_WEIGHT)
        call.weight = step->weight;
    else
        call.refuse = step->length;
    return call;
}
