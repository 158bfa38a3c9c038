#include "base/number.h"

#include <math.h>
#include <string.h>

bool number_scan(const char **text, double *value)
{
    const char *digits = *text + (**text == '-' || **text == '+');
    char *end;

    if (!g_ascii_isdigit(digits[digits[0] == '.']) || g_ascii_tolower(digits[1]) == 'x')
        return false;
    *value = g_ascii_strtod(*text, &end);
    *text = end;
    return isfinite(*value);
}

bool number_parse(const char *text, double *value)
{
    return number_scan(&text, value) && *text == '\0';
}

char *number_write_fixed(char *out, int64_t value, unsigned decimals)
{
    char digits[24];
    char *const end = digits + sizeof digits;
    char *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;

    if (value == 0)
        decimals = 0;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    for (unsigned written = 1; rest > 0 || written <= decimals + 1; written++, rest /= 10) {
        *--first = (char)('0' + rest % 10);
        if (written == decimals)
            *--first = '.';
    }
    if (value < 0)
        *--first = '-';
    while (first < end)
        *out++ = *first++;
    return out;
}

ShortText number_fixed(int64_t value, unsigned decimals)
{
    ShortText result;

    *number_write_fixed(result.text, value, decimals) = '\0';
    return result;
}

ShortText number_grouped(uint64_t value)
{
    ShortText plain = number_fixed((int64_t)value, 0);
    ShortText result = {{0}};
    size_t length = strlen(plain.text);
    char *out = result.text;

    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = plain.text[i];
    }
    return result;
}

int number_width(uint64_t value)
{
    int width = 1;

    for (; value >= 10; value /= 10)
        width++;
    return width;
}
