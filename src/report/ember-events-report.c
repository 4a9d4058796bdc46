/* The window has a page of its own for this, which follows the selection. */
#include "query/ember-events.h"
#include "report/ember-events-table.h"
#include "report/ember-report.h"

#include <glib/gi18n.h>

static EmberTable *
make (const EmberProfile *profile, const EmberQuery *query, const EmberReportOptions *options,
      GCancellable *cancellable)
{
  g_autoptr (GArray) ids = ember_events_collect (profile, &query->filter, cancellable);
  if (!ids)
    return NULL;

  EmberTable *table = ember_events_table_new (profile, ids, query->filter.mangled);
  for (guint i = 0; i < query->n_shown; i++)
    ember_events_table_add_field (table, query->shown[i], 0);
  ember_table_hide_empty_columns (table);
  return table;
}

static const char *
explain_lack (const EmberProfile *profile)
{
  return profile->n_slices == 0 && profile->n_totals > 0
             ? _ ("This profile holds totals with no clock; “summary” shows them")
             : NULL;
}

const EmberReport ember_report_events = { "events", N_ ("One row per event, in time order"), make, explain_lack };
