/* The files opened last, and the rules that each was judged by. */
#pragma once

#include <gio/gio.h>

void ember_recent_add (GFile *file);
/* Returns: (transfer full): a menu that stays up to date */
GMenu *ember_recent_menu_new (void);
/* Returns: (transfer full): the file's name, fit to show */
char *ember_recent_get_name (const char *uri);

/* Returns: (transfer full) (nullable) */
GFile *ember_recent_get_rules (GFile *profile);
/* @rules is NULL for the default gates. */
void ember_recent_set_rules (GFile *profile, GFile *rules);
