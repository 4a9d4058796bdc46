#include "report/ember-findings-table.h"

#include "base/ember-escape.h"

#include <glib/gi18n.h>

enum
{
  RULE,
  TITLE,
  SUBJECT,
  COUNT,
  COST,
  EVIDENCE,
  ADVICE,
  START,
  END,
  ALSO,
  FILE_NAME,
  RANKS,
  WORST_RANK
};

enum
{
  INDENT = 4,
  MIN_WIDTH = 40
};

static const EmberColumn columns[] = {
  [RULE] = { { "rule", N_ ("Rule"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [TITLE] = { { "title", N_ ("Finding"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [SUBJECT] = { { "subject", N_ ("Subject"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  [COUNT] = { { "count", N_ ("Count"), EMBER_UNIT_COUNT, EMBER_SENSE_COST } },
  [COST] = { { "cost_ns", N_ ("Could save"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST } },
  [EVIDENCE] = { { "evidence", N_ ("Evidence"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  [ADVICE] = { { "advice", N_ ("Advice"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  [START] = { { "start_ns", N_ ("Start"), EMBER_UNIT_INSTANT, EMBER_SENSE_ID }, EMBER_COLUMN_EXTRA },
  [END] = { { "end_ns", N_ ("End"), EMBER_UNIT_INSTANT, EMBER_SENSE_ID }, EMBER_COLUMN_EXTRA },
  [ALSO] = { { "also", N_ ("Same cause"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
  [FILE_NAME] = { { "file", N_ ("File"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
  [RANKS] = { { "ranks", N_ ("Ranks"), EMBER_UNIT_COUNT, EMBER_SENSE_COST }, EMBER_COLUMN_EXTRA },
  [WORST_RANK] = { { "worst_rank", N_ ("Worst rank"), EMBER_UNIT_NONE, EMBER_SENSE_ID }, EMBER_COLUMN_EXTRA },
};

static EmberValue
get_cell (gconstpointer data, guint row, guint key)
{
  const EmberFinding *finding = &((const EmberFindings *) data)->findings[row];
  const EmberRange range =
      ember_range_is_all (finding->range) ? (EmberRange){ EMBER_ABSENT, EMBER_ABSENT } : finding->range;
  const EmberValue cells[] = { ember_text (finding->rule),         ember_text (finding->title),
                               ember_text (finding->subject),      ember_integer (finding->count),
                               ember_integer (finding->cost),      ember_text (finding->evidence),
                               ember_text (finding->advice),       ember_integer (range.start),
                               ember_integer (range.end),          ember_text (finding->also),
                               ember_text (finding->file),         ember_integer (finding->n_ranks),
                               ember_integer (finding->worst_rank) };

  return cells[key];
}

EmberTable *
ember_findings_table_new (EmberFindings *findings)
{
  EmberTable *table = ember_table_new (findings->n_findings, get_cell, ember_findings_ref (findings),
                                       (GDestroyNotify) ember_findings_unref);

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  return table;
}

EmberTable *
ember_unchecked_table_new (const EmberFindings *findings)
{
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, TITLE + 1);
  ember_table_add_column (
      table, (EmberColumn){ { "reason", N_ ("Reason"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE });
  for (const EmberUnchecked *rule = findings->unchecked; rule < findings->unchecked + findings->n_unchecked; rule++)
    ember_table_add_row (
        table, (EmberValue[]){ ember_text (rule->rule), ember_text (rule->title), ember_text (rule->reason) });
  return table;
}

static void
append_line (GString *out, const char *text, glong max_chars)
{
  g_autofree char *visible = ember_visible_text (text, max_chars);

  g_string_append_printf (out, "%*s%s\n", INDENT, "", visible);
}

void
ember_findings_append_text (const EmberTable *table, guint width, GString *out)
{
  const EmberFindings *findings = ember_table_get_data (table);

  for (guint row = 0; row < ember_table_count_rows (table); row++)
    {
      const EmberFinding *finding = &findings->findings[ember_table_get_source_row (table, row)];
      g_autoptr (GString) figures = g_string_new (NULL);

      g_string_append_printf (out, "%s%2u. %s [%s%s%s]\n", row ? "\n" : "", row + 1, finding->title, finding->rule,
                              finding->also ? "," : "", finding->also ? finding->also : "");
      append_line (out, finding->subject, width ? MAX (width, MIN_WIDTH) - INDENT : 0);
      g_string_printf (figures, "%s: %s", _ ("Count"), ember_format_count (finding->count).text);
      if (finding->cost != EMBER_ABSENT)
        g_string_append_printf (figures, "   %s: %s", _ ("Could save"), ember_format_time (finding->cost).text);
      if (!ember_range_is_all (finding->range))
        g_string_append_printf (figures, "   %s: %s", _ ("Worst at"), ember_format_time (finding->range.start).text);
      append_line (out, figures->str, 0);
      append_line (out, finding->evidence, 0);
      append_line (out, finding->advice, 0);
    }
}

void
ember_findings_append_unchecked (const EmberFindings *findings, gboolean is_markdown, GString *out)
{
  const EmberUnchecked *end = findings->unchecked + findings->n_unchecked;
  g_autoptr (GHashTable) reasons = g_hash_table_new (g_str_hash, g_str_equal);

  if (findings->n_unchecked > 0)
    g_string_append_printf (out, is_markdown ? "\n**%s**\n\n" : "\n%s\n", _ ("Not checked"));
  for (const EmberUnchecked *first = findings->unchecked; first < end; first++)
    {
      if (!g_hash_table_add (reasons, (gpointer) first->reason))
        continue;
      g_string_append_printf (out, "%s%s: “%s”", is_markdown ? "- " : "  ", first->reason, first->title);
      for (const EmberUnchecked *rule = first + 1; rule < end; rule++)
        if (g_str_equal (rule->reason, first->reason))
          g_string_append_printf (out, ", “%s”", rule->title);
      g_string_append_c (out, '\n');
    }
}
