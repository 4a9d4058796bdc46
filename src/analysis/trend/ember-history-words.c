/* A trend in words. */
#include "analysis/path/ember-sentence.h"
#include "analysis/trend/ember-history.h"
#include "base/ember-escape.h"
#include "model/ember-names.h"

#include <glib/gi18n.h>

const char *
ember_history_row_get_title (const EmberHistoryRow *row)
{
  return row->title ? _ (row->title) : row->name;
}

char *
ember_history_row_get_brief_title (const EmberHistoryRow *row)
{
  GString *title = g_string_new (ember_history_row_get_title (row));

  if (g_str_equal (row->kind, ember_kind_name (EMBER_KIND_KERNEL)))
    ember_name_shorten (row->name, title);
  return g_string_free (title, FALSE);
}

gboolean
ember_history_row_got_worse (const EmberHistoryRow *row)
{
  gboolean wants_more = row->gate ? !row->is_upper : row->unit == EMBER_UNIT_FPS;

  return row->status != EMBER_STATUS_BOTH ? row->status == EMBER_STATUS_ADDED
                                          : (row->after > row->before) != wants_more;
}

char *
ember_history_row_describe_change (const EmberHistoryRow *row)
{
  if (row->change_at == EMBER_NONE)
    return g_strdup ("");
  if (row->status != EMBER_STATUS_BOTH)
    return g_strdup_printf (row->status == EMBER_STATUS_ADDED ? _ ("new from run %u") : _ ("gone from run %u"),
                            row->change_at + 1);
  if (isnan (row->change))
    return g_strdup_printf (_ ("above zero from run %u"), row->change_at + 1);
  return g_strdup_printf (_ ("%s from run %u"), ember_format (row->change, EMBER_UNIT_CHANGE).text, row->change_at + 1);
}

char *
ember_history_row_describe_budget (const EmberHistoryRow *row)
{
  return ember_verdict_describe_limit (
      &(EmberVerdict){ .limit = row->limit, .is_upper = row->is_upper, .unit = row->unit });
}

static char *
describe_change (const EmberHistory *self, const EmberHistoryRow *row)
{
  g_autofree char *brief = ember_history_row_get_brief_title (row),
                  *name = ember_visible_ends (brief, EMBER_LONGEST_NAME),
                  *file = ember_visible_text (ember_history_get_run (self, row->change_at)->name, 0);
  const EmberText before = ember_format (row->before, row->unit), after = ember_format (row->after, row->unit);

  if (row->status == EMBER_STATUS_ADDED)
    return g_strdup_printf (_ ("From run %u (%s) on, “%s” is new and takes %s."), row->change_at + 1, file, name,
                            after.text);
  if (row->status == EMBER_STATUS_REMOVED)
    return g_strdup_printf (_ ("From run %u (%s) on, “%s” is gone; it took %s."), row->change_at + 1, file, name,
                            before.text);
  return g_strdup_printf (_ ("From run %u (%s) on, “%s” is at %s instead of %s."), row->change_at + 1, file, name,
                          after.text, before.text);
}

char *
ember_history_describe (const EmberHistory *self)
{
  guint n_changed = 0, n_failed = 0, first_failed = 0, n_runs = self->runs->len;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->rows->len; i++)
    n_changed += ((const EmberHistoryRow *) self->rows->pdata[i])->change_at != EMBER_NONE;
  for (guint i = 0; i < n_runs; i++)
    if (ember_history_get_run (self, i)->worst == EMBER_OUTCOME_FAIL && n_failed++ == 0)
      first_failed = i;

  g_autofree char *first = n_changed > 0 ? describe_change (self, self->rows->pdata[0]) : NULL;
  if (first)
    g_string_append (text, first);
  else if (n_runs < 2 * EMBER_LEAST_RUNS)
    g_string_printf (text, _ ("A lasting change takes at least %d runs to show."), 2 * EMBER_LEAST_RUNS);
  else
    g_string_printf (text, _ ("No lasting change stands out from the noise of these %u runs."), n_runs);
  if (n_changed > 1)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("%u other row changed too.", "%u other rows changed too.", n_changed - 1),
                            n_changed - 1);
  if (n_failed > 0)
    g_string_append_printf (
        g_string_append_c (text, ' '),
        ngettext ("%u run fails a gate: run %u.", "%u runs fail a gate, the first being run %u.", n_failed), n_failed,
        first_failed + 1);
  return g_string_free (text, FALSE);
}
