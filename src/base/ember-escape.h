/* Text from a file stays text, wherever it is written. Each function appends valid UTF-8 to @out. */
#pragma once

#include <glib.h>

/* Shows control characters as visible signs: for terminals and labels. */
void ember_append_visible (GString *out, const char *text);
/* Returns: (transfer full): the same, cut to @max_chars characters with an ellipsis if that is not 0 */
char *ember_visible_text (const char *text, glong max_chars);
/* The same, cut in the middle, for a name whose two ends tell it from others. @max_chars is at least 3. */
char *ember_visible_ends (const char *text, glong max_chars);
/* With its quotes. */
void ember_append_json (GString *out, const char *text);
/* One cell, which a spreadsheet will not run as a formula. */
void ember_append_csv (GString *out, const char *text);
void ember_append_markdown (GString *out, const char *text);
void ember_append_xml (GString *out, const char *text);
/* Returns: the columns that @text takes in a terminal */
guint ember_text_width (const char *text);
