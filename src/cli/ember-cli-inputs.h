/* Inputs that several commands take beside their one profile. */
#pragma once

#include "analysis/gates/ember-rules.h"
#include "cli/ember-cli.h"

/* Loads each of @paths, which may be NULL, as a profile of its own. Returns: (transfer full) (nullable) */
GPtrArray *ember_cli_load_each (const EmberCli *self, char *const *paths, GError **error);
/* Leaves @rules NULL if @path is. A file with no gates is refused, since it would pass anything. */
gboolean ember_cli_load_rules (const char *path, EmberRules **rules, GError **error);
/* Whether the chosen format is read by people, not by programs. */
gboolean ember_cli_is_for_people (const EmberCli *self);
/* Appends @table to @preamble as the JSON member @name. */
void ember_cli_add_member (GString *preamble, const char *name, const EmberTable *table);
/* Like ember_cli_make_query(), for a report whose --sort-by names a column of its own. */
gboolean ember_cli_make_grouping (const EmberCli *self, const EmberProfile *profile, EmberQuery *query, GError **error);
