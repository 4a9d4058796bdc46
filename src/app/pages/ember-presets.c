#include "app/pages/ember-presets.h"

#include "analysis/operators/ember-operators.h"
#include "query/relations/ember-launched.h"

#include <glib/gi18n.h>

static const EmberPreset classes[] = {
  { N_ ("GPU Activities"), EMBER_KINDS_GPU_WORK },
  /* By their totals, the frames that every stack starts with would come first. */
  { N_ ("Host Operations"), EMBER_KINDS (EMBER_KIND_OP), .sort_by = &ember_field_self },
  { N_ ("API Calls"), EMBER_KINDS (EMBER_KIND_API) },
  { N_ ("Ranges"), EMBER_KINDS (EMBER_KIND_RANGE) },
};

static const EmberPreset owners[] = {
  { N_ ("By Operator"), 0, { &ember_field_operator } },
  { N_ ("By Operator and Shape"), 0, { &ember_field_operator, &ember_field_shape } },
  { N_ ("By Module"), 0, { &ember_field_module } },
  { N_ ("By Phase"), 0, { &ember_field_phase } },
  { N_ ("By Source"), 0, { &ember_field_source } },
};

static void
add (GArray *list, EmberPresetSection section, EmberPreset preset)
{
  g_array_append_vals (list, &(EmberOfferedPreset){ preset, section }, 1);
}

static void
add_classes (GArray *list, const EmberProfile *profile, guint kinds, const EmberField *name)
{
  EmberPreset by_name = {
    N_ ("All"), EMBER_KINDS_DEFAULT, { &ember_field_kind, name }, ember_query_cost_field (profile)
  };

  for (guint i = 0; i < G_N_ELEMENTS (classes); i++)
    if ((kinds & classes[i].kinds) && (kinds & EMBER_KINDS_DEFAULT & ~classes[i].kinds))
      add (list, EMBER_PRESETS_OF_CLASSES,
           (EmberPreset){ classes[i].title,
                          classes[i].kinds,
                          { &ember_field_kind, name },
                          classes[i].sort_by ? classes[i].sort_by : by_name.sort_by });
  add (list, EMBER_PRESETS_OF_CLASSES, by_name);
}

/* Slices of the host lie inside each other, so only their self time adds up. */
static void
add_owners (GArray *list, const EmberProfile *profile)
{
  gboolean has_gpu = (profile->kinds & EMBER_KINDS_GPU_WORK) && ember_profile_has_launches (profile);

  for (guint i = 0; i < G_N_ELEMENTS (owners); i++)
    {
      EmberPreset preset = owners[i];

      preset.kinds = has_gpu ? EMBER_KINDS_GPU_WORK : EMBER_KINDS (EMBER_KIND_OP);
      preset.sort_by = has_gpu ? &ember_field_total : &ember_field_self;
      if ((preset.kinds & profile->kinds) && ember_field_applies (preset.group_by[0], profile))
        add (list, EMBER_PRESETS_OF_OWNERS, preset);
    }
}

GArray *
ember_presets_list (const EmberProfile *profile, guint kinds, const EmberField *name, EmberPresetSection last)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (EmberOfferedPreset));
  const EmberSchema *schema = ember_profile_get_schema (profile);

  for (const EmberPreset *preset = schema ? schema->presets : NULL; preset && preset->title; preset++)
    add (list, EMBER_PRESETS_OF_OWNERS, *preset);
  if (!schema)
    add_classes (list, profile, kinds, name);
  if (!schema && last >= EMBER_PRESETS_OF_OWNERS)
    add_owners (list, profile);
  if (last >= EMBER_PRESETS_ROOFLINE && ember_profile_has_gpu_operators (profile))
    add (list, EMBER_PRESETS_ROOFLINE,
         (EmberPreset){
             N_ ("Roofline"), EMBER_KINDS_DEFAULT, { &ember_field_operator, &ember_field_shape }, &ember_field_total });
  if (last >= EMBER_PRESETS_RANKED)
    add (list, EMBER_PRESETS_RANKED,
         (EmberPreset){ N_ ("Hotspots"),
                        EMBER_KINDS_DEFAULT,
                        { schema ? schema->owner : &ember_field_kind, schema ? NULL : name },
                        &ember_field_self });
  return list;
}
