#include "report/ember-gates-table.h"

#include "base/ember-escape.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MAX_SUBJECT = 60
};

static void
add_columns (EmberTable *table, gboolean has_several_files)
{
  const EmberColumn columns[] = {
    { { "verdict", N_ ("Verdict"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WORD },
    { { "name", N_ ("Gate"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "value", N_ ("Value") } },
    { { "limit", N_ ("Limit") } },
    { { "file", N_ ("File"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, has_several_files ? 0 : EMBER_COLUMN_EXTRA },
    { { "subject", N_ ("Subject"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "reason", N_ ("Reason"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
    { { "measure", N_ ("Measure"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
    { { "unit", N_ ("Unit"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
  };

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
}

EmberTable *
ember_gates_table_new (const GPtrArray *verdicts, gboolean for_people)
{
  const EmberVerdict *const *all = (const EmberVerdict *const *) verdicts->pdata;
  EmberTable *table = ember_table_new_stored ();
  gboolean has_several_files = FALSE;

  for (guint i = 0; i < verdicts->len; i++)
    has_several_files |= all[i]->place != all[0]->place;
  add_columns (table, has_several_files);
  for (guint i = 0; i < verdicts->len; i++)
    {
      const EmberVerdict *verdict = all[i];
      g_autofree char *limit = ember_verdict_describe_limit (verdict);
      g_autofree char *subject = verdict->subject ? ember_visible_text (verdict->subject, MAX_SUBJECT) : NULL;
      EmberText value = ember_verdict_format_value (verdict);
      const EmberValue row[] = {
        ember_text (ember_outcome_id (verdict->outcome)),
        ember_text (verdict->name),
        for_people ? ember_text (value.text) : ember_real (verdict->value),
        for_people ? ember_text (limit) : ember_real (verdict->limit),
        ember_text (verdict->file),
        ember_text (for_people ? subject : verdict->subject),
        ember_text (verdict->reason),
        ember_text (verdict->measure < EMBER_N_MEASURES ? ember_measure_info (verdict->measure)->id : NULL),
        ember_text (ember_unit_id (verdict->unit))
      };

      ember_table_add_row (table, row);
    }
  ember_table_hide_empty_columns (table);
  return table;
}

static void
append_attribute (GString *out, const char *name, const char *value)
{
  g_string_append_printf (out, " %s=\"", name);
  ember_append_xml (out, value);
  g_string_append_c (out, '"');
}

static void
append_counts (GString *out, const GPtrArray *verdicts, guint first, guint end)
{
  guint counts[EMBER_OUTCOME_FAIL + 1] = { 0 };

  for (guint i = first; i < end; i++)
    counts[((const EmberVerdict *) verdicts->pdata[i])->outcome]++;
  g_string_append_printf (out, " tests=\"%u\" failures=\"%u\" errors=\"%u\">\n", end - first,
                          counts[EMBER_OUTCOME_FAIL], counts[EMBER_OUTCOME_UNKNOWN]);
}

static void
append_case (GString *out, const EmberVerdict *verdict)
{
  g_autofree char *limit = ember_verdict_describe_limit (verdict);
  g_autofree char *details = g_strdup_printf (
      "%s: %s (%s) %s%s%s", ember_outcome_id (verdict->outcome), ember_verdict_format_value (verdict).text, limit,
      verdict->subject ? verdict->subject : "", verdict->subject ? ": " : "", verdict->reason);

  g_string_append (out, "    <testcase");
  append_attribute (out, "classname", verdict->file);
  append_attribute (out, "name", verdict->name);
  g_string_append (out, ">\n");
  if (verdict->outcome >= EMBER_OUTCOME_UNKNOWN)
    {
      g_string_append (out, verdict->outcome == EMBER_OUTCOME_FAIL ? "      <failure" : "      <error");
      append_attribute (out, "type", ember_outcome_id (verdict->outcome));
      append_attribute (out, "message", verdict->reason);
      g_string_append (out, "/>\n");
    }
  g_string_append (out, "      <system-out>");
  ember_append_xml (out, details);
  g_string_append (out, "</system-out>\n    </testcase>\n");
}

void
ember_gates_write_junit (const GPtrArray *verdicts, GString *out)
{
  const EmberVerdict *const *all = (const EmberVerdict *const *) verdicts->pdata;

  g_string_append (out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"emberline\"");
  append_counts (out, verdicts, 0, verdicts->len);
  for (guint first = 0, end = 0; first < verdicts->len; first = end)
    {
      while (end < verdicts->len && all[end]->place == all[first]->place)
        end++;
      g_string_append (out, "  <testsuite");
      append_attribute (out, "name", all[first]->file);
      append_counts (out, verdicts, first, end);
      for (guint i = first; i < end; i++)
        append_case (out, all[i]);
      g_string_append (out, "  </testsuite>\n");
    }
  g_string_append (out, "</testsuites>\n");
}
