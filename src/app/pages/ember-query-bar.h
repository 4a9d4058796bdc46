/* The controls of a query: a view, grouping, a filter of text and conditions, kinds, device and limit. */
#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_QUERY_BAR (ember_query_bar_get_type ())
/* Signals: "changed"; "preset-chosen", just before it. */
G_DECLARE_FINAL_TYPE (EmberQueryBar, ember_query_bar, EMBER, QUERY_BAR, GtkBox)

typedef enum
{
  EMBER_QUERY_OF_EVENTS,  /* it does not group */
  EMBER_QUERY_OF_CHANGES, /* it groups, and opens on all kinds */
  EMBER_QUERY_OF_TOTALS,  /* it groups, opens on one class of work, and can rank */
} EmberQueryPurpose;

/* Offers what @document's profile has, and the kinds and GPUs of @other, which may be NULL. The bar goes into
 * @toolbar, and a line for mistakes at the end of @page. */
EmberQueryBar *ember_query_bar_append_to (gpointer page, GtkBox *toolbar, EmberDocument *document,
                                          const EmberProfile *other, EmberQueryPurpose purpose);
/* Returns: (transfer full): its order is that of the last preset, and its range is all */
EmberQuery ember_query_bar_get_query (EmberQueryBar *self);
/* Returns: (transfer full) (nullable): why the query may have chosen nothing */
char *ember_query_bar_explain_nothing (EmberQueryBar *self);
gboolean ember_query_bar_can_group (EmberQueryBar *self);
/* Whether the view is Hotspots. */
gboolean ember_query_bar_ranks (EmberQueryBar *self);
void ember_query_bar_rank (EmberQueryBar *self);
gboolean ember_query_bar_shows_roofline (EmberQueryBar *self);

/* @second may be NULL. */
void ember_query_bar_group_by (EmberQueryBar *self, const EmberField *first, const EmberField *second);
void ember_query_bar_add_condition (EmberQueryBar *self, const char *condition);
/* Turns to the class of @kind if that kind is left out, or if the class is wanted @alone. */
void ember_query_bar_admit (EmberQueryBar *self, EmberKind kind, gboolean alone);

void ember_query_bar_save (EmberQueryBar *self, GKeyFile *view, const char *group);
/* What @profile has no use for is left as it is. */
void ember_query_bar_restore (EmberQueryBar *self, const EmberProfile *profile, GKeyFile *view, const char *group);
