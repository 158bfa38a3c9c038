/* Finding a table's separator and its header, or that it has none. */
#pragma once

#include "import/table_form.h"

typedef struct {
    char separator;
    uint32_t row;  /* the first that belongs to the table */
    bool is_there; /* whether that row names the columns */
} Header;

Header header_find(const char *text, const TableForm *form);
