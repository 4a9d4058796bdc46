/* Loads files off the main thread, and again whenever they change. */
#pragma once

#include "import/ember-load.h"

#define EMBER_TYPE_LOADER (ember_loader_get_type ())
/* Signals: "loaded" (EmberProfile *), "failed" (const char *message). */
G_DECLARE_FINAL_TYPE (EmberLoader, ember_loader, EMBER, LOADER, GObject)

/* Several @files become one profile. @encoding may be NULL. */
EmberLoader *ember_loader_new (GFile *const *files, guint n_files, const char *encoding);
EmberLoader *ember_loader_new_for_text (const char *text);
/* Returns: (transfer full): "@first +2", for it and two more */
char *ember_name_several (const char *first, guint count);
EmberLoader *ember_loader_copy (EmberLoader *self);
void ember_loader_load (EmberLoader *self);
/* Loads again if the files have changed without notice. */
void ember_loader_check_files (EmberLoader *self);
/* Returns: 0 to 1 */
double ember_loader_get_progress (EmberLoader *self);
/* Returns: (nullable): why the last load failed, if it did */
const char *ember_loader_get_failure (EmberLoader *self);
const char *ember_loader_get_title (EmberLoader *self);
/* Returns: (transfer none): GFile; empty for pasted text */
GPtrArray *ember_loader_get_files (EmberLoader *self);
/* Appends what is the same whenever these files, or this text, are opened. */
void ember_loader_append_identity (EmberLoader *self, GString *identity);
