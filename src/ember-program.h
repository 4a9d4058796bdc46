/* What both programs do before anything else, and where they find their own files. */
#pragma once

#include <glib.h>

/* Takes the user's locale and finds the translations. */
void ember_program_set_language (void);

/* @installed and @built are relative to the running program's folder, under any prefix and in the build tree.
 * Returns: (transfer full): the one that applies, made absolute */
char *ember_program_find (const char *installed, const char *built);
