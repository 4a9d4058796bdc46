/* When a run is busy: for the overview strip, and to choose what a timeline opens on. */
#pragma once

#include "model/ember-profile.h"

#define EMBER_ACTIVITY_BINS 1024

typedef struct
{
  float cpu[EMBER_ACTIVITY_BINS], gpu[EMBER_ACTIVITY_BINS]; /* 0 to 1, over the whole run */
  EmberRange work;                                          /* where set-up dwarfs it; otherwise EMBER_ALL_TIME */
} EmberActivity;

/* Made on first use, and kept. */
const EmberActivity *ember_get_activity (const EmberProfile *profile);
