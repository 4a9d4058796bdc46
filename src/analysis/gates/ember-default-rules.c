/* The gates that apply when there is no rules file. */
#include "analysis/ember-frames.h"
#include "analysis/gates/ember-gate-private.h"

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

/* No share lies beyond the far end of their bands, so these two only warn. */
static void
add_gpu_compute (EmberRules *rules)
{
  const EmberRule rule = {
    _ ("The GPU is kept computing"),
    { [EMBER_KEY_MEASURE] = "gpu-compute", [EMBER_KEY_AT_LEAST] = "70%", [EMBER_KEY_FAIL_BELOW] = "0%" }
  };

  ember_rules_put (rules, EMBER_NONE, &rule, NULL);
}

static void
add_hotspot (EmberRules *rules)
{
  const EmberRule rule = {
    _ ("No hotspot"), { [EMBER_KEY_MEASURE] = "hotspot", [EMBER_KEY_AT_MOST] = "50%", [EMBER_KEY_FAIL_ABOVE] = "100%" }
  };

  ember_rules_put (rules, EMBER_NONE, &rule, NULL);
}

/* Shares of the host's work say nothing of a run that a GPU bears, or that mostly passes elsewhere. */
static gboolean
can_have_hotspot (const EmberProfile *profile, GCancellable *cancellable)
{
  if (profile->kinds & (EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_API)))
    return FALSE;

  g_autoptr (EmberHotspots) hotspots = ember_rank_host_work (profile, cancellable);
  if (!hotspots || hotspots->n_spots < MIN_NAMES)
    return FALSE;
  return profile->n_totals > 0 || hotspots->work >= (double) profile->span / 2;
}

EmberRules *
ember_rules_new_default (const EmberProfile *profile, GCancellable *cancellable)
{
  EmberRules *rules = ember_rules_new ();

  if (profile->n_series > 0)
    add_frame_rate (rules);
  if (ember_profile_has_gpu_pace (profile))
    add_gpu_compute (rules);
  else if (can_have_hotspot (profile, cancellable))
    add_hotspot (rules);
  return rules;
}
