/* The part of a training step that a slice belongs to. */
#pragma once

#include "model/ember-profile.h"

typedef enum
{
  EMBER_PHASE_FORWARD,
  EMBER_PHASE_BACKWARD, /* recomputation included */
  EMBER_PHASE_OPTIMIZER,
  EMBER_PHASE_OTHER,
  EMBER_PHASE_UNKNOWN, /* GPU work with no launch */
} EmberPhase;

/* By phase; NULL for the unknown one. */
extern const char *const ember_phase_names[];

/* Returns: (transfer none) (nullable): an EmberPhase by slice id; NULL for a profile with no operators */
const guint8 *ember_get_phases (const EmberProfile *profile);
