/* Numbers as text, the same in every locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A short text that is returned by value: `printf("%s", number_fixed(1500, 3).text)`. */
typedef struct {
    char text[48];
} ShortText;

/* Reads a finite decimal number at @*text and moves past it. No hex, "inf" or "nan". */
bool number_scan(const char **text, double *value);

/* Reads a text that is one number and nothing else. */
bool number_parse(const char *text, double *value);

/* Writes @value / 10^@decimals with no trailing zeros and no terminator, and returns the end. Needs 22 bytes. */
char *number_write_fixed(char *out, int64_t value, unsigned decimals);

ShortText number_fixed(int64_t value, unsigned decimals);

/* 1234567 as "1,234,567". */
ShortText number_grouped(uint64_t value);

/* The number of decimal digits in @value. */
int number_width(uint64_t value);
