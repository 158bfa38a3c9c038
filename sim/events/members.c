#include "events/members.h"

void framework_index_roles(FrameworkInfo *info, Arena *arena)
{
    enum { FEW_ROLES = 16 };

    if (info->subscription_count <= FEW_ROLES)
        return;
    info->by_role = g_hash_table_new(NULL, NULL);
    arena_adopt(arena, info->by_role, (GDestroyNotify)g_hash_table_unref);
    for (uint32_t i = info->subscription_count; i-- > 0;)
        g_hash_table_insert(info->by_role, (RolePath *)info->subscriptions[i].role, GUINT_TO_POINTER(i + 1));
}
