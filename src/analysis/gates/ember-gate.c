/* From a rule's text to a gate that can be measured. */
#include "analysis/gates/ember-gate-private.h"
#include "base/ember-error.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
parse_measure (EmberGate *self, const char *text, GError **error)
{
  g_autoptr (GString) valid = g_string_new (NULL);

  self->measure = ember_measure_parse (text, &self->argument);
  if (self->measure < EMBER_N_MEASURES)
    return TRUE;
  for (EmberMeasure measure = 0; measure < EMBER_N_MEASURES; measure++)
    g_string_append_printf (valid, "%s%s%s", measure ? ", " : "", ember_measure_info (measure)->id,
                            ember_measure_info (measure)->takes_name ? ":NAME" : "");
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown measure “%s”; the valid ones are: %s"), text ? text : "",
                     valid->str);
}

static gboolean
parse_globs (EmberGate *self, const char *text, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  guint kept = 0;

  g_key_file_set_value (file, "gate", "match", text);
  self->filter.globs = g_key_file_get_string_list (file, "gate", "match", NULL, NULL);
  for (char **glob = self->filter.globs; glob && *glob; glob++)
    {
      char *trimmed = g_strstrip (g_steal_pointer (glob));

      if (*trimmed)
        self->filter.globs[kept++] = trimmed;
      else
        g_free (trimmed);
    }
  return kept > 0
         || ember_fail (error, EMBER_ERROR_USAGE,
                        _ ("This takes globs with ; between them; a backslash is written twice"));
}

/* Sets @unit to the one that was written, if the measure has none of its own. Returns: NAN if it cannot be read */
static double
parse_amount (const char *text, EmberMeasure measure, EmberUnit *unit)
{
  char *end = NULL;
  double number = g_ascii_strtod (text, &end);
  const char *suffix = end + strspn (end, " ");
  double bytes = ember_size_unit_bytes (suffix, 1000);
  gint64 ns = 0;

  *unit = ember_measure_info (measure)->unit;
  if (end == text || !isfinite (number) || (number < 0 && *unit != EMBER_UNIT_NONE && *unit != EMBER_UNIT_CHANGE))
    return NAN;
  switch (*unit)
    {
    case EMBER_UNIT_NANOSECONDS:
    case EMBER_UNIT_MILLISECONDS:
      return ember_parse_time (text, number == 0 ? 0 : -1, &ns)
                 ? (double) ns / (*unit == EMBER_UNIT_NANOSECONDS ? 1 : 1e6)
                 : NAN;
    case EMBER_UNIT_SHARE:
    case EMBER_UNIT_CHANGE:
      /* A bare 25 is more likely a forgotten sign than 2500%. */
      return g_str_equal (suffix, "%") ? number / 100 : !*suffix && fabs (number) < 1 ? number : NAN;
    case EMBER_UNIT_FPS:
      return !*suffix || g_ascii_strcasecmp (suffix, "fps") == 0 ? number : NAN;
    case EMBER_UNIT_BYTES:
      return !*suffix ? number : bytes > 0 ? number * bytes : NAN;
    case EMBER_UNIT_NONE:
      *unit = g_str_equal (suffix, "%")            ? EMBER_UNIT_PERCENT
              : bytes > 0                          ? EMBER_UNIT_BYTES
              : ember_rate_unit_bytes (suffix) > 0 ? EMBER_UNIT_BYTES_PER_SECOND
                                                   : EMBER_UNIT_NONE;
      if (*unit != EMBER_UNIT_NONE)
        return *unit == EMBER_UNIT_PERCENT ? number : number * (bytes + ember_rate_unit_bytes (suffix));
      G_GNUC_FALLTHROUGH;
    default:
      return *suffix ? NAN : number;
    }
}

static gboolean
refuse_amount (const EmberGate *self, const char *text, GError **error)
{
  const EmberMeasureInfo *measure = ember_measure_info (self->measure);
  g_autofree char *with_unit =
      g_strconcat (text, measure->unit == EMBER_UNIT_SHARE || measure->unit == EMBER_UNIT_CHANGE ? "%" : "ms", NULL);
  EmberUnit unit = EMBER_UNIT_NONE;

  if (isfinite (parse_amount (with_unit, self->measure, &unit)))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” needs a unit, as in %s"), text, with_unit);
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown number or unit in “%s”; write it like %s, with no commas"),
                     text, measure->example);
}

static gboolean
parse_limit (EmberGate *self, EmberRuleKey key, const char *text, GError **error)
{
  gboolean is_band = key >= EMBER_KEY_FAIL_ABOVE, is_upper = key == EMBER_KEY_AT_MOST || key == EMBER_KEY_FAIL_ABOVE;
  EmberUnit unit = EMBER_UNIT_NONE;
  double amount = parse_amount (text, self->measure, &unit);

  if (!isfinite (amount))
    return refuse_amount (self, text, error);
  if (is_band)
    {
      self->fail_limit = amount;
      return (!isnan (self->limit) && is_upper == self->is_upper && unit == self->unit
              && !ember_gate_is_worse (self, self->limit, amount))
             || ember_fail (error, EMBER_ERROR_USAGE,
                            _ ("This must lie beyond the limit that %s sets, in the same kind of unit"),
                            ember_rule_key_name (is_upper ? EMBER_KEY_AT_MOST : EMBER_KEY_AT_LEAST));
    }
  if (!isnan (self->limit))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("A gate takes one limit: at-most or at-least"));
  self->limit = self->fail_limit = amount;
  self->is_upper = is_upper;
  self->unit = unit;
  return TRUE;
}

static gboolean
parse_key (EmberGate *self, EmberRuleKey key, const char *text, GError **error)
{
  if (key == EMBER_KEY_MEASURE && !parse_measure (self, text, error))
    return FALSE;
  if (!text)
    return TRUE;
  if (strpbrk (text, "\r\n"))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("This must fit on one line"));
  if (!ember_measure_takes_key (self->measure, key))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("The measure %s has no use for this key"),
                       ember_measure_info (self->measure)->id);
  if (key == EMBER_KEY_MATCH)
    return parse_globs (self, text, error);
  if (key == EMBER_KEY_KIND)
    return ember_parse_kinds (text, &self->filter.kinds, error);
  if (key == EMBER_KEY_WHERE)
    return ember_filter_add_conditions (&self->filter, text, error);
  if (key == EMBER_KEY_EACH)
    {
      self->each = ember_field_parse (text, EMBER_FIELDS_OF_EVENTS, error);
      if (self->each && self->each != &ember_field_rank && ember_measure_info (self->measure)->is_of_job)
        return ember_fail (error, EMBER_ERROR_USAGE, _ ("The measure %s can only be judged for each rank"),
                           ember_measure_info (self->measure)->id);
      return self->each != NULL;
    }
  return key < EMBER_KEY_AT_MOST || parse_limit (self, key, text, error);
}

static gboolean
is_valid_name (const char *name)
{
  for (const char *at = name; *at; at++)
    if (*at == '[' || *at == ']' || g_ascii_iscntrl (*at))
      return FALSE;
  return *name != '\0';
}

gboolean
ember_gate_init (EmberGate *self, const EmberRule *rule, EmberRuleKey *culprit, GError **error)
{
  *self = (EmberGate){ rule, .filter = EMBER_FILTER_INIT, .limit = NAN };
  *culprit = EMBER_N_RULE_KEYS;
  if (!is_valid_name (rule->name))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("A gate needs a name, with no square brackets"));

  for (*culprit = 0; *culprit < EMBER_N_RULE_KEYS && parse_key (self, *culprit, rule->values[*culprit], error);)
    ++*culprit;
  self->filter.by_device |= self->each && self->each->is_of_device;
  if (*culprit == EMBER_N_RULE_KEYS && isnan (self->limit))
    {
      *culprit = ember_measure_info (self->measure)->wants_more ? EMBER_KEY_AT_LEAST : EMBER_KEY_AT_MOST;
      ember_fail (error, EMBER_ERROR_USAGE, _ ("A gate takes one limit: at-most or at-least"));
    }
  return *culprit == EMBER_N_RULE_KEYS;
}

void
ember_gate_clear (EmberGate *self)
{
  ember_filter_clear (&self->filter);
}

gboolean
ember_gate_is_worse (const EmberGate *self, double value, double other)
{
  return !isnan (value) && (isnan (other) || (self->is_upper ? value > other : value < other));
}

EmberQuery
ember_gate_get_query (const EmberGate *self)
{
  EmberQuery query = { self->filter, { self->each, &ember_field_kind }, self->each != NULL, &ember_field_self };

  /* A name that two kinds use has a share of each kind's class. */
  if (self->measure == EMBER_MEASURE_SHARE
      && (self->each == &ember_field_name || self->each == &ember_field_short_name || self->each == &ember_field_stem))
    query.n_group_by = 2;
  return query;
}

char *
ember_gate_describe_rows (const EmberGate *self)
{
  const char *chosen = self->rule->values[self->filter.globs ? EMBER_KEY_MATCH : EMBER_KEY_KIND],
             *where = self->rule->values[EMBER_KEY_WHERE];

  return chosen && where ? g_strdup_printf ("%s; %s", chosen, where) : g_strdup (chosen ? chosen : where);
}
