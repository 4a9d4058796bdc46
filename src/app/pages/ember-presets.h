/* The views that the query bar offers by name. */
#pragma once

#include "query/ember-query.h"

typedef enum
{
  EMBER_PRESETS_OF_CLASSES, /* rows by name, of one class of work or of all */
  EMBER_PRESETS_OF_OWNERS,  /* the work by what it belongs to */
  EMBER_PRESETS_ROOFLINE,   /* this and the next have panes of their own */
  EMBER_PRESETS_RANKED,
} EmberPresetSection;

typedef struct
{
  EmberPreset preset;
  EmberPresetSection section;
} EmberOfferedPreset;

/* Lists the presets up to the section @last that suit @profile, which is taken to have @kinds. Rows are named by
 * @name. The first is the one to open on. Returns: (transfer full): EmberOfferedPreset */
GArray *ember_presets_list (const EmberProfile *profile, guint kinds, const EmberField *name, EmberPresetSection last);
