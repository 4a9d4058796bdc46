#include "analysis/gates/ember-gate-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEADROOM 1.1

static const EmberMeasureInfo measures[EMBER_N_MEASURES] = {
  { "fps", N_ ("Average FPS"), "60", EMBER_UNIT_FPS, .uses_frames = TRUE, .wants_more = TRUE },
  /* xgettext:no-c-format */
  { "low1-fps", N_ ("1% low"), "30", EMBER_UNIT_FPS, .uses_frames = TRUE, .wants_more = TRUE },
  { "p99-frame", N_ ("p99 frame time"), "20ms", EMBER_UNIT_MILLISECONDS, .uses_frames = TRUE },
  { "stutters", N_ ("Stutters"), "3", EMBER_UNIT_COUNT, .uses_frames = TRUE },
  { "total", N_ ("Total time"), "1.5s", EMBER_UNIT_NANOSECONDS },
  { "self", N_ ("Self time"), "1.5s", EMBER_UNIT_NANOSECONDS },
  { "max", N_ ("Longest call"), "1.5ms", EMBER_UNIT_NANOSECONDS },
  { "mean", N_ ("Mean call"), "1.5ms", EMBER_UNIT_NANOSECONDS },
  { "calls", N_ ("Calls"), "1000", EMBER_UNIT_COUNT },
  { "share", N_ ("Share"), "25%", EMBER_UNIT_SHARE },
  { "memory", N_ ("Memory"), "1.5GiB", EMBER_UNIT_BYTES },
  { "gpu-busy", N_ ("GPU busy"), "80%", EMBER_UNIT_SHARE, .wants_more = TRUE },
  { "change", N_ ("Change"), "10%", EMBER_UNIT_CHANGE },
  { "metric", N_ ("GPU metric"), "0.5", EMBER_UNIT_NONE, .takes_name = TRUE, .wants_more = TRUE },
  { "value", N_ ("Worst value"), "100000", EMBER_UNIT_NONE, .takes_name = TRUE },
  { "sum", N_ ("Sum of values"), "500000", EMBER_UNIT_NONE, .takes_name = TRUE },
};

const EmberMeasureInfo *
ember_measure_info (EmberMeasure measure)
{
  return &measures[measure];
}

EmberMeasure
ember_measure_parse (const char *text, const char **name)
{
  for (EmberMeasure measure = 0; text && measure < EMBER_N_MEASURES; measure++)
    {
      gsize length = strlen (measures[measure].id);
      if (g_ascii_strncasecmp (text, measures[measure].id, length) != 0)
        continue;

      const char *rest = text + length + strspn (text + length, " ");
      *name = rest + strspn (rest, ": ");
      if (measures[measure].takes_name ? *rest == ':' && **name : !*rest)
        return measure;
    }
  *name = "";
  return EMBER_N_MEASURES;
}

gboolean
ember_measure_takes_key (EmberMeasure measure, EmberRuleKey key)
{
  if (key == EMBER_KEY_FRAME || key == EMBER_KEY_SOURCE)
    return measures[measure].uses_frames;
  return key < EMBER_KEY_MATCH || key > EMBER_KEY_EACH || !measures[measure].uses_frames;
}

const char *
ember_rule_key_name (EmberRuleKey key)
{
  static const char *const names[EMBER_N_RULE_KEYS] = { "measure", "match",   "kind",     "each",       "frame",
                                                        "source",  "at-most", "at-least", "fail-above", "fail-below" };

  return names[key];
}

static char *
trim (const char *text)
{
  return g_strstrip (g_utf8_make_valid (text ? text : "", -1));
}

void
ember_rule_set_name (EmberRule *self, const char *text)
{
  char *trimmed = trim (text);

  g_free (self->name);
  self->name = trimmed;
}

void
ember_rule_set (EmberRule *self, EmberRuleKey key, const char *text)
{
  g_autofree char *trimmed = trim (text);

  g_free (self->values[key]);
  self->values[key] = *trimmed ? g_steal_pointer (&trimmed) : NULL;
}

EmberRule *
ember_rule_new (const char *name)
{
  EmberRule *self = g_new0 (EmberRule, 1);

  self->name = trim (name);
  return self;
}

EmberRule *
ember_rule_copy (const EmberRule *self)
{
  EmberRule *copy = ember_rule_new (self->name);

  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    copy->values[key] = g_strdup (self->values[key]);
  return copy;
}

void
ember_rule_free (EmberRule *self)
{
  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    g_free (self->values[key]);
  g_free (self->name);
  g_free (self);
}

gboolean
ember_rule_check (const EmberRule *self, EmberRuleKey *culprit, GError **error)
{
  g_auto (EmberGate) gate = { NULL };
  EmberRuleKey unused;

  return ember_gate_init (&gate, self, culprit ? culprit : &unused, error);
}

static char *
replace_characters (const char *text, const char *unwanted, char stand_in)
{
  char *copy = g_strdup (text);

  for (char *at = copy; *at; at++)
    if (g_ascii_iscntrl (*at) || strchr (unwanted, *at))
      *at = stand_in;
  return copy;
}

static void
set_budget_match (EmberRule *self, const EmberSummary *summary, const EmberRow *row)
{
  static const EmberField fields[] = { EMBER_FIELD_NAME, EMBER_FIELD_SHORT_NAME, EMBER_FIELD_NODE_NAME,
                                       EMBER_FIELD_OP_TYPE, EMBER_FIELD_NODE_TYPE };
  const char *name = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    for (guint j = 0; !name && j < summary->query.n_group_by; j++)
      {
        EmberField field =
            summary->query.group_by[j] == EMBER_FIELD_OP_ID || summary->query.group_by[j] == EMBER_FIELD_OP_NAME
                ? EMBER_FIELD_NAME
                : summary->query.group_by[j];
        EmberValue value = ember_summary_get (summary, row, field);

        if (field == fields[i] && value.type == EMBER_VALUE_TEXT)
          name = value.text;
      }
  if (name)
    {
      g_autofree char *glob = replace_characters (name, "*;\\", '?');

      /* A rule's text is trimmed, and an indented label must still match. */
      for (char *at = glob; *at == ' '; at++)
        *at = '?';
      for (gsize end = strlen (glob); end > 0 && glob[end - 1] == ' '; end--)
        glob[end - 1] = '?';
      ember_rule_set (self, EMBER_KEY_MATCH, glob);
    }
  else if (summary->query.n_group_by > 0 && summary->query.group_by[summary->query.n_group_by - 1] != EMBER_FIELD_KIND)
    ember_rule_set (self, EMBER_KEY_EACH,
                    ember_field_info (summary->query.group_by[summary->query.n_group_by - 1])->id);
}

EmberRule *
ember_rule_new_budget (const EmberSummary *summary, const EmberRow *row)
{
  g_autofree char *subject = ember_summary_describe (summary, row);
  g_autoptr (GString) text = g_string_new (NULL);
  EmberValue short_name = ember_summary_get (summary, row, EMBER_FIELD_SHORT_NAME);
  gboolean is_timed = row->total != EMBER_ABSENT;
  g_autofree char *name = replace_characters (
      short_name.type == EMBER_VALUE_TEXT && !ember_profile_has_ops (summary->profile) ? short_name.text : subject,
      "[]", ' ');
  EmberRule *self = ember_rule_new (name);

  set_budget_match (self, summary, row);
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (row->kinds & EMBER_KINDS (kind))
      g_string_append_printf (text, "%s%s", text->len ? "," : "", ember_kind_name (kind));
  ember_rule_set (self, EMBER_KEY_KIND, text->str);
  ember_rule_set (self, EMBER_KEY_MEASURE, measures[is_timed ? EMBER_MEASURE_TOTAL : EMBER_MEASURE_SHARE].id);
  if (is_timed)
    g_string_assign (text, ember_format ((double) row->total * HEADROOM, EMBER_UNIT_NANOSECONDS).text);
  else
    g_string_assign (text, ember_format (fmin (1, ceil (row->share * HEADROOM * 1000) / 1000), EMBER_UNIT_SHARE).text);
  ember_rule_set (self, EMBER_KEY_AT_MOST, text->str);
  return self;
}
