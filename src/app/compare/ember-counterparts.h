#pragma once

#include "app/state/ember-pairing.h"

/* Marks the counterpart of the slice that is selected on @side, once a job in @slot has found it. */
void ember_counterparts_mark (EmberPairing *pairing, guint side, GCancellable **slot);
void ember_counterparts_clear (EmberPairing *pairing, GCancellable **slot);
