/* What the marks and decimals of a printed number tell: how to read it, and whether its end is missing. */
#pragma once

#include <glib.h>

/* The decimals that the numbers of one column have had so far. Starts as zeros. */
typedef struct
{
  guint n_numbers, decimals;
  gboolean vary;
} EmberDecimals;

/* These look at the number that @text starts with. */
guint ember_count_decimals (const char *text);
void ember_decimals_learn (EmberDecimals *self, const char *text);
/* Returns: whether @text stops at its decimal mark, or short of the decimals that @enough numbers or more all had */
gboolean ember_decimals_are_missing (const EmberDecimals *self, const char *text, guint enough);

/* Returns: the length of a space or apostrophe that stands between groups of digits, or 0 */
gsize ember_measure_digit_gap (const char *at);
/* Returns: the decimal mark that @text proves, '?' if it is like "1,234", or 0 if it has no mark */
char ember_find_decimal_mark (const char *text);
