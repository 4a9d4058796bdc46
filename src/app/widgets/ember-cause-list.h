/* The few things that take the most time: a line for each, under the titles of its figures. */
#pragma once

#include "analysis/path/ember-path.h"
#include "app/widgets/ember-ui.h"

#define EMBER_CAUSE_FIGURES 3

#define EMBER_TYPE_CAUSE_LIST (ember_cause_list_get_type ())
/* Signal: "chosen" (guint line). */
G_DECLARE_FINAL_TYPE (EmberCauseList, ember_cause_list, EMBER, CAUSE_LIST, GtkBox)

typedef struct
{
  EmberPathPart part; /* for its colour; EMBER_N_PATH_PARTS has none */
  const char *name, *full_name;
  gboolean is_inferred;
  EmberText figures[EMBER_CAUSE_FIGURES];
  const char *operator_name; /* or NULL */
} EmberCauseLine;

/* Empties and hides it. @titles, which end with NULL, are of the names and then of each figure that is shown. */
void ember_cause_list_reset (EmberCauseList *self, const char *const *titles);
void ember_cause_list_add (EmberCauseList *self, const EmberCauseLine *line);
/* Adds the largest rows of @explanation, with their time and share, each with its one of @operators. That array and
 * its members may be NULL. Returns: how many */
guint ember_cause_list_add_rows (EmberCauseList *self, const EmberExplanation *explanation,
                                 const char *const *operators, guint limit);
/* For a last figure that takes longer to work out. */
void ember_cause_list_set_last_figure (EmberCauseList *self, guint line, const char *text);
