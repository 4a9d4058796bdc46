/* Where each GPU's time went. */
#pragma once

#include "model/ember-profile.h"

#include <gio/gio.h>

typedef enum
{
  EMBER_PART_COMPUTE,
  EMBER_PART_COMMUNICATION,
  EMBER_PART_COPIES, /* and memsets */
  EMBER_PART_IDLE,
  EMBER_N_PARTS
} EmberPart;

typedef struct
{
  const EmberRun *run;
  const EmberGroup *device; /* NULL for totals that name no GPU */
  gboolean has_clock;
  EmberRange range; /* from its first work's start to its last work's end */
  /* The parts add up to the span: an instant goes to the first part that is active in it.
   * With no clock, they are sums of durations, and the idle part, @busy and @hidden are absent. */
  gint64 span, busy;
  gint64 parts[EMBER_N_PARTS];
  gint64 active[EMBER_PART_IDLE]; /* all the time in which such work runs */
  gint64 hidden[EMBER_PART_IDLE]; /* of that, the time in which compute runs too */
  GArray *compute;                /* when it computes, as EmberSpan; NULL with no clock */
} EmberBreakdown;

typedef struct
{
  EmberProfile *profile;
  EmberBreakdown *gpus; /* those that did any work */
  guint n_gpus;
  gint64 span, busy; /* of all GPUs together; absent if none has timed work */
} EmberBreakdowns;

/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberBreakdowns *ember_breakdowns_new (const EmberProfile *profile, GCancellable *cancellable);
void ember_breakdowns_free (EmberBreakdowns *self);
/* Returns: (transfer full): "GPU 0: Tesla T4" */
char *ember_breakdown_describe (const EmberProfile *profile, const EmberBreakdown *breakdown);

const char *ember_part_get_id (EmberPart part);
/* Returns: a translated title */
const char *ember_part_get_title (EmberPart part);
/* Returns: the part that GPU work of this @kind, with these @flags, belongs to */
EmberPart ember_part_of_work (EmberKind kind, EmberFlags flags);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberBreakdowns, ember_breakdowns_free)
