/* Makes a rule from a row of a summary. */
#include "analysis/gates/ember-gates.h"

#define HEADROOM 1.1
#define DIGITS "0123456789"

/* A number this long is a count or a size, and no stage's own. */
enum
{
  COUNT_DIGITS = 4
};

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

/* Returns: the length of the number at @at, with its digit groups and decimals */
static gsize
measure_number (const char *at)
{
  gsize length = strspn (at, DIGITS);

  while (length > 0 && (at[length] == '.' || at[length] == ',') && g_ascii_isdigit (at[length + 1]))
    length += 1 + strspn (at + length + 1, DIGITS);
  return length;
}

static guint
count_names (const EmberProfile *profile, guint kinds, const char *glob)
{
  const EmberQuery query = { { kinds, .globs = (char *[]){ (char *) glob, NULL }, .range = EMBER_ALL_TIME },
                             { &ember_field_short_name },
                             1,
                             &ember_field_total };
  g_autoptr (EmberSummary) summary = ember_summarize (profile, &query, NULL);

  return summary->n_rows;
}

/* A short name has lost its "n=3" already. What is left of run-time values are long numbers, and those in parentheses
 * that tell it from no other stage. Returns: (transfer full): @glob with * for each */
static char *
leave_values_out (const EmberProfile *profile, guint kinds, const char *glob)
{
  GString *pattern = g_string_new (NULL);
  int depth = 0;

  for (const char *at = glob; *at;)
    {
      gboolean starts_word = at == glob || !(g_ascii_isalnum (at[-1]) || at[-1] == '_');
      gsize length = starts_word ? measure_number (at) : 0;
      /* "file.py(31): name" is a place. */
      gboolean may_vary = length > 0 && !g_str_has_prefix (at + length, "):") && (depth > 0 || length >= COUNT_DIGITS);
      g_autofree char *wider = may_vary ? g_strconcat (pattern->str, "*", at + length, NULL) : NULL,
                      *as_is = may_vary ? g_strconcat (pattern->str, at, NULL) : NULL;

      depth += (*at == '(') - (*at == ')' && depth > 0);
      if (may_vary
          && ((depth > 0 && length >= COUNT_DIGITS)
              || count_names (profile, kinds, wider) == count_names (profile, kinds, as_is)))
        g_string_append_c (pattern, '*');
      else
        g_string_append_len (pattern, at, (gssize) MAX (length, 1));
      at += MAX (length, 1);
    }
  return g_string_free (pattern, FALSE);
}

static void
choose_by_name (EmberRule *self, const EmberSummary *summary, const EmberRow *row, const char *name)
{
  gboolean is_label = !(row->kinds & EMBER_KINDS_GPU_WORK) && !ember_item_is_record (&row->first);
  g_autofree char *exact = replace_characters (name, "*;\\", '?'),
                  *glob = is_label ? leave_values_out (summary->profile, row->kinds, exact) : g_strdup (exact),
                  *title = replace_characters (g_str_equal (glob, exact) ? name : glob, "[]", ' ');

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
    choose_by_name (self, summary, row, name);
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
