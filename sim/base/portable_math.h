/* log and exp from IEEE basic operations. Those of libm differ in the last bit between machines, and a run must not. */
#pragma once

/* @x must be positive and finite. */
double portable_log(double x);

double portable_exp(double x);
