#include "base/number.h"

#include <math.h>
#include <string.h>

bool number_scan(const char **text, double *value)
{
    const char *digits = *text + (**text == '-' || **text == '+');
    char *end;

    if (!g_ascii_isdigit(digits[digits[0] == '.']) || (digits[1] | 0x20) == 'x')
        return false;

    /* Short whole numbers, which are most, are exact without strtod()'s labour. */
    const char *after = digits;
    int64_t whole = 0;
    for (; g_ascii_isdigit(*after) && after - digits < 15; after++)
        whole = whole * 10 + (*after - '0');
    if (!g_ascii_isdigit(*after) && *after != '.' && (*after | 0x20) != 'e') {
        *value = **text == '-' ? -(double)whole : (double)whole;
        *text = after;
        return true;
    }
    *value = g_ascii_strtod(*text, &end);
    *text = end;
    return isfinite(*value);
}

bool number_parse(const char *text, double *value)
{
    return number_scan(&text, value) && *text == '\0';
}

/* With zeros in front, if need be. */
static inline char *write_digits(char *out, uint64_t value, unsigned width)
{
    for (char *digit = out + width; digit > out; value /= 10)
        *--digit = (char)('0' + value % 10);
    return out + width;
}

char *number_write_fixed(char *out, int64_t value, unsigned decimals)
{
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;

    if (value <= 0)
        *out++ = value < 0 ? '-' : '0';
    if (value == 0)
        return out;

    uint64_t unit = 1;
    for (unsigned i = 0; i < decimals; i++)
        unit *= 10;

    uint64_t whole = size / unit;
    uint64_t fraction = size % unit;
    out = write_digits(out, whole, (unsigned)number_width(whole));
    if (fraction == 0)
        return out;
    *out++ = '.';
    out = write_digits(out, fraction, decimals);
    while (out[-1] == '0')
        out--;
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
