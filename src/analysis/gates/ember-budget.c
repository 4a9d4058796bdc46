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
  static const EmberSchema no_schema;
  const EmberSchema *schema = summary->profile->schema ? summary->profile->schema : &no_schema;
  const EmberField *short_name = &ember_field_short_name;
  const struct
  {
    const EmberField *grouped, *read;
  } names[] = { { &ember_field_name, short_name }, { &ember_field_stem, short_name }, { short_name, short_name },
                { schema->record, short_name },    { schema->label, short_name },     { schema->owner, schema->owner },
                { schema->type, schema->type },    { schema->family, schema->family } };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      EmberValue value = ember_summary_get (summary, row, names[i].read);

      if (ember_query_groups_by (&summary->query, names[i].grouped) && value.type == EMBER_VALUE_TEXT && *value.text)
        return value.text;
    }
  return NULL;
}

/* Returns: (transfer full): the conditions for the row's operator, module and the like, which last from run to run */
static char *
spell_conditions (const EmberSummary *summary, const EmberRow *row)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < summary->query.n_group_by; i++)
    {
      const EmberField *field = summary->query.group_by[i];
      if (field->scope != EMBER_SCOPE_EVENT || field->info.sense == EMBER_SENSE_ID)
        continue;

      g_autofree char *condition = ember_condition_spell (field, ember_summary_get (summary, row, field));
      g_string_append_printf (text, "%s%s", text->len ? "; " : "", condition);
    }
  return g_string_free (text, FALSE);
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
  g_autofree char *conditions = spell_conditions (summary, row);
  g_autoptr (GString) kinds = g_string_new (NULL);
  const EmberField *each = &ember_field_kind;

  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (row->kinds & EMBER_KINDS (kind))
      g_string_append_printf (kinds, "%s%s", kinds->len ? "," : "", ember_kind_name (kind));
  for (guint i = 0; i < summary->query.n_group_by; i++)
    if (summary->query.group_by[i] != &ember_field_kind)
      each = summary->query.group_by[i];
  ember_rule_set (self, EMBER_KEY_KIND, kinds->str);
  ember_rule_set_name (self, kinds->str);
  ember_rule_set (self, EMBER_KEY_WHERE, conditions);
  if (name)
    choose_by_name (self, name);
  else if (*conditions)
    {
      g_autofree char *values = ember_summary_describe (summary, row), *title = replace_characters (values, "[]", ' ');

      ember_rule_set_name (self, title);
    }
  else if (each != &ember_field_kind)
    {
      g_autofree char *title = g_strdup_printf ("%s, each %s", kinds->str, each->info.id);

      ember_rule_set_name (self, title);
      ember_rule_set (self, EMBER_KEY_EACH, each->info.id);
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
