/* What the text and the CSV of Nsight Compute have in common: launches with figures, and no clock. */
#pragma once

#include "import/log/ember-log.h"

typedef struct _EmberNcu EmberNcu;

/* Each text may be NULL or empty. */
typedef struct
{
  const char *kernel, *id, *device, *capability, *context, *invocations;
  const char *grid, *block; /* "(256, 1, 1)" */
} EmberNcuLaunch;

/* As printed. Only a summary of several launches has @min and @max. */
typedef struct
{
  const char *section, *name, *unit, *value, *min, *max;
} EmberNcuFigure;

EmberNcu *ember_ncu_new (EmberLog *log);
/* Adds the last launch first. */
void ember_ncu_free (EmberNcu *self);
/* Says that a spreadsheet saved the file again, with this @separator, so its numbers may have any decimals. */
void ember_ncu_set_resaved (EmberNcu *self, char separator);
/* Ends the launch before. */
void ember_ncu_begin_launch (EmberNcu *self, const EmberNcuLaunch *launch);
void ember_ncu_add_figure (EmberNcu *self, const EmberNcuFigure *printed);
