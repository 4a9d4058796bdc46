/* Makes a rule from a row of a summary. */
#include "analysis/gates/ember-gates.h"

#define HEADROOM 1.1

static char *
replace_characters (const char *text, const char *unwanted, char stand_in)
{
  char *copy = g_strdup (text);

  for (char *at = copy; *at; at++)
    if (g_ascii_iscntrl (*at) || strchr (unwanted, *at))
      *at = stand_in;
  return copy;
}

/* Returns: (nullable): the name that the row is grouped by. It is short, since run-time values change with each run. */
static const char *
find_name (const EmberSummary *summary, const EmberRow *row)
{
  static const EmberField fields[] = { EMBER_FIELD_NAME,     EMBER_FIELD_SHORT_NAME, EMBER_FIELD_OP_ID,
                                       EMBER_FIELD_OP_NAME,  EMBER_FIELD_NODE_NAME,  EMBER_FIELD_OP_TYPE,
                                       EMBER_FIELD_NODE_TYPE };

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      EmberValue value =
          ember_summary_get (summary, row, fields[i] <= EMBER_FIELD_OP_NAME ? EMBER_FIELD_SHORT_NAME : fields[i]);

      if (ember_query_groups_by (&summary->query, fields[i]) && value.type == EMBER_VALUE_TEXT && *value.text)
        return value.text;
    }
  return NULL;
}

static void
choose_by_name (EmberRule *self, const char *name)
{
  g_autofree char *title = replace_characters (name, "[]", ' '), *glob = replace_characters (name, "*;\\", '?');

  /* A rule's text is trimmed, and an indented label must still match. */
  for (char *at = glob; *at == ' '; at++)
    *at = '?';
  for (gsize end = strlen (glob); end > 0 && glob[end - 1] == ' '; end--)
    glob[end - 1] = '?';
  ember_rule_set_name (self, title);
  ember_rule_set (self, EMBER_KEY_MATCH, glob);
}

static void
choose_rows (EmberRule *self, const EmberSummary *summary, const EmberRow *row)
{
  const char *name = find_name (summary, row);
  g_autoptr (GString) kinds = g_string_new (NULL);
  EmberField each = EMBER_FIELD_KIND;

  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (row->kinds & EMBER_KINDS (kind))
      g_string_append_printf (kinds, "%s%s", kinds->len ? "," : "", ember_kind_name (kind));
  for (guint i = 0; i < summary->query.n_group_by; i++)
    if (summary->query.group_by[i] != EMBER_FIELD_KIND)
      each = summary->query.group_by[i];
  ember_rule_set (self, EMBER_KEY_KIND, kinds->str);
  ember_rule_set_name (self, kinds->str);
  if (name)
    choose_by_name (self, name);
  else if (each != EMBER_FIELD_KIND)
    {
      g_autofree char *title = g_strdup_printf ("%s, each %s", kinds->str, ember_field_info (each)->id);

      ember_rule_set_name (self, title);
      ember_rule_set (self, EMBER_KEY_EACH, ember_field_info (each)->id);
    }
}

/* Returns: what the rule measures, or NAN */
static double
measure (EmberRule *self, EmberProfile *profile)
{
  g_autoptr (EmberRules) rules = ember_rules_new ();

  ember_rule_set (self, EMBER_KEY_AT_MOST, "0");
  if (!ember_rules_put (rules, EMBER_NONE, self, NULL))
    return NAN;

  g_autoptr (GPtrArray) verdicts = ember_gates_judge (rules, &profile, 1, NULL, 0, NULL);
  return ((const EmberVerdict *) verdicts->pdata[0])->value;
}

EmberRule *
ember_rule_new_budget (const EmberSummary *summary, const EmberRow *row)
{
  gboolean is_timed = row->total != EMBER_ABSENT;
  const EmberMeasureInfo *info = ember_measure_info (is_timed ? EMBER_MEASURE_TOTAL : EMBER_MEASURE_SHARE);
  EmberRule *self = ember_rule_new (NULL);

  ember_rule_set (self, EMBER_KEY_MEASURE, info->id);
  choose_rows (self, summary, row);

  double limit = measure (self, summary->profile) * HEADROOM;
  ember_rule_set (
      self, EMBER_KEY_AT_MOST,
      isnan (limit) ? NULL : ember_format (is_timed ? limit : fmin (1, ceil (limit * 1000) / 1000), info->unit).text);
  return self;
}
