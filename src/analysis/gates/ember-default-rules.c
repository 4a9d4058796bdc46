/* The gates that apply when there is no rules file. */
#include "analysis/ember-frames.h"
#include "analysis/gates/ember-rules.h"

#include <glib/gi18n.h>

/* Among fewer names, one above half of the time is nothing unusual. */
enum
{
  MIN_NAMES = 5
};

static void
add_frame_rate (EmberRules *rules)
{
  const EmberRule rule = { _ ("Frame rate"),
                           { [EMBER_KEY_MEASURE] = "fps",
                             [EMBER_KEY_AT_LEAST] = G_STRINGIFY (EMBER_SMOOTH_FPS),
                             [EMBER_KEY_FAIL_BELOW] = G_STRINGIFY (EMBER_USABLE_FPS) } };

  ember_rules_put (rules, EMBER_NONE, &rule, NULL);
}

static void
add_hotspot (EmberRules *rules, EmberKind kind)
{
  gboolean is_gpu = ember_kind_is_gpu_work (kind);
  g_autofree char *name = g_strdup_printf (_ ("No hotspot (%s)"), is_gpu ? "GPU" : ember_kind_name (kind));
  /* No share is above 100%, so this gate only warns. */
  const EmberRule rule = { name,
                           { [EMBER_KEY_MEASURE] = "share",
                             [EMBER_KEY_KIND] = is_gpu ? "kernel,memcpy,memset" : (char *) ember_kind_name (kind),
                             [EMBER_KEY_EACH] = "name",
                             [EMBER_KEY_AT_MOST] = "50%",
                             [EMBER_KEY_FAIL_ABOVE] = "100%" } };

  ember_rules_put (rules, EMBER_NONE, &rule, NULL);
}

EmberRules *
ember_rules_new_default (const EmberProfile *profile, GCancellable *cancellable)
{
  const EmberQuery query = { EMBER_FILTER_INIT, { &ember_field_kind, &ember_field_name }, 2, &ember_field_self };
  g_autoptr (EmberSummary) summary = ember_summarize (profile, &query, cancellable);
  EmberRules *rules = ember_rules_new ();
  guint names[EMBER_N_KINDS] = { 0 };

  if (profile->n_series > 0)
    add_frame_rate (rules);
  for (guint i = 0; summary && i < summary->n_rows; i++)
    {
      EmberKind kind = summary->rows[i].first.kind;

      names[ember_kind_is_gpu_work (kind) ? EMBER_KIND_KERNEL : kind] += summary->rows[i].share >= 0;
    }
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (names[kind] >= MIN_NAMES)
      add_hotspot (rules, kind);
  return rules;
}
