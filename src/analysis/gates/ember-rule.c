#include "analysis/gates/ember-gate-private.h"

const char *
ember_rule_key_name (EmberRuleKey key)
{
  static const char *const names[EMBER_N_RULE_KEYS] = { "measure",  "match",      "kind",      "where",
                                                        "each",     "frame",      "source",    "at-most",
                                                        "at-least", "fail-above", "fail-below" };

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

void
ember_rule_free (EmberRule *self)
{
  for (EmberRuleKey key = 0; key < EMBER_N_RULE_KEYS; key++)
    g_free (self->values[key]);
  g_free (self->name);
  g_free (self);
}

gboolean
ember_rule_check_keys (const EmberRule *self, EmberRuleKey *culprit, GError **error)
{
  g_auto (EmberGate) gate = { NULL };

  return ember_gate_init (&gate, self, culprit, error);
}

gboolean
ember_rule_check (const EmberRule *self, EmberRuleKey *culprit, GError **error)
{
  EmberRuleKey key = EMBER_N_RULE_KEYS;
  gboolean is_valid = ember_rule_check_keys (self, &key, error);

  if (key < EMBER_N_RULE_KEYS)
    g_prefix_error (error, "[%s] %s: ", self->name, ember_rule_key_name (key));
  if (culprit)
    *culprit = key;
  return is_valid;
}
