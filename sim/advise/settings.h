/* The real settings behind the keys of a trace: the master's flags, and the options of known schedulers. */
#pragma once

#include "advise/change.h"

/* Sets @section.@key, which is a duration that the master has as a flag of that name. */
void change_master_duration(Change *change, const char *section, const char *key, SimTime time);

/* Sets @key of the entry of @framework, and says how that is done in its scheduler. */
void change_framework(Change *change, const FrameworkSpec *framework, const char *key, const char *value);
void change_framework_duration(Change *change, const FrameworkSpec *framework, const char *key, SimTime time);

/* Only says how. @key may also be a capability. */
void change_needs_setting(Change *change, const FrameworkSpec *framework, const char *key, const char *value);

/* Says that whoever runs @framework must do @how. */
void change_needs_user(Change *change, const FrameworkSpec *framework, const char *how);
