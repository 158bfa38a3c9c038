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

static const uint64_t powers_of_ten[] = {1,
                                         10,
                                         100,
                                         1000,
                                         10000,
                                         100000,
                                         1000000,
                                         10000000,
                                         100000000,
                                         1000000000,
                                         10000000000,
                                         100000000000,
                                         1000000000000,
                                         10000000000000,
                                         100000000000000,
                                         1000000000000000,
                                         10000000000000000,
                                         100000000000000000,
                                         1000000000000000000,
                                         10000000000000000000U};

/* With zeros in front, if need be. */
static inline char *write_digits(char *out, uint64_t value, unsigned width)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    char *digit = out + width;

    for (; digit - out >= 2; value /= 100)
        memcpy(digit -= 2, pairs + value % 100 * 2, 2);
    if (digit > out)
        *out = (char)('0' + value);
    return out + width;
}

char *number_write_fixed(char *out, int64_t value, unsigned decimals)
{
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;

    if (value <= 0)
        *out++ = value < 0 ? '-' : '0';
    if (value == 0)
        return out;

    uint64_t whole = size / powers_of_ten[decimals];
    uint64_t fraction = size % powers_of_ten[decimals];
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
    /* 1233 / 4096 is just below the logarithm of 2. */
    int least = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;

    return least + ((value | 1) >= powers_of_ten[least]);
}
