#include "analysis/ember-breakdown.h"

#include "base/ember-array.h"

#include <glib/gi18n.h>

static const struct
{
  const char *id, *title;
} part_names[EMBER_N_PARTS] = {
  { "compute", N_ ("Compute") },
  { "communication", N_ ("Communication") },
  { "copies", N_ ("Copies") },
  { "idle", N_ ("Idle") },
};

const char *
ember_part_get_id (EmberPart part)
{
  return part_names[part].id;
}

const char *
ember_part_get_title (EmberPart part)
{
  return _ (part_names[part].title);
}

EmberPart
ember_part_of_work (EmberKind kind, EmberFlags flags)
{
  if (flags & EMBER_FLAG_COMMUNICATION)
    return EMBER_PART_COMMUNICATION;
  return kind == EMBER_KIND_KERNEL ? EMBER_PART_COMPUTE : EMBER_PART_COPIES;
}

static void
add_track (const EmberTrack *track, GPtrArray *const *sets)
{
  GArray *spans[EMBER_PART_IDLE];

  for (EmberPart part = 0; part < EMBER_PART_IDLE; part++)
    g_ptr_array_add (sets[part], spans[part] = ember_spans_new ());
  for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
    if (ember_kind_is_gpu_work (slice->kind) && ember_slice_has_duration (slice))
      ember_spans_add (spans[ember_part_of_work (slice->kind, slice->flags)], slice->start, ember_slice_end (slice));
}

static EmberBreakdown
measure_timed (const EmberGroup *device, GPtrArray *const *sets)
{
  EmberBreakdown self = { device->run, device, TRUE, ember_spans_extent (device->busy),
                          .busy = ember_spans_length (device->busy) };
  const GArray *compute = self.compute = ember_spans_unite (sets[EMBER_PART_COMPUTE]);

  self.span = self.range.end - self.range.start;
  self.parts[EMBER_PART_COMPUTE] = self.active[EMBER_PART_COMPUTE] = ember_spans_length (compute);
  for (EmberPart part = EMBER_PART_COMMUNICATION; part < EMBER_PART_IDLE; part++)
    {
      g_autoptr (GArray) spans = ember_spans_unite (sets[part]);

      self.active[part] = ember_spans_length (spans);
      self.hidden[part] = ember_spans_overlap (spans, compute);
    }
  self.parts[EMBER_PART_COMMUNICATION] = self.active[EMBER_PART_COMMUNICATION] - self.hidden[EMBER_PART_COMMUNICATION];
  self.parts[EMBER_PART_COPIES] = self.busy - self.parts[EMBER_PART_COMPUTE] - self.parts[EMBER_PART_COMMUNICATION];
  self.parts[EMBER_PART_IDLE] = self.span - self.busy;
  return self;
}

static void
add_timed (const EmberProfile *profile, GArray *gpus, GCancellable *cancellable)
{
  for (guint t = 0; t < profile->n_tracks;)
    {
      const EmberGroup *device = profile->tracks[t]->group;
      if (device->device == EMBER_ABSENT || device->busy->len == 0)
        {
          t++;
          continue;
        }

      GPtrArray *sets[] = { g_ptr_array_new (), g_ptr_array_new (), g_ptr_array_new () };
      for (; t < profile->n_tracks && profile->tracks[t]->group == device; t++)
        if ((profile->tracks[t]->kinds & EMBER_KINDS_GPU_WORK) && !g_cancellable_is_cancelled (cancellable))
          add_track (profile->tracks[t], sets);

      const EmberBreakdown breakdown = measure_timed (device, sets);
      g_array_append_val (gpus, breakdown);
    }
}

static void
add_totals (const EmberProfile *profile, GArray *gpus)
{
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL); /* from a device or run to its index plus one */

  for (const EmberTotal *total = profile->totals; total < profile->totals + profile->n_totals; total++)
    {
      if (!ember_kind_is_gpu_work (total->kind) || total->total == EMBER_ABSENT
          || (total->device && total->device->busy->len > 0))
        continue;

      gpointer owner = total->device ? (gpointer) total->device : (gpointer) total->run;
      if (!g_hash_table_contains (places, owner))
        {
          const EmberBreakdown added = { total->run, total->device, .busy = EMBER_ABSENT,
                                         .parts[EMBER_PART_IDLE] = EMBER_ABSENT,
                                         .hidden = { EMBER_ABSENT, EMBER_ABSENT, EMBER_ABSENT } };

          g_array_append_val (gpus, added);
          g_hash_table_insert (places, owner, GUINT_TO_POINTER (gpus->len));
        }

      EmberBreakdown *gpu =
          &g_array_index (gpus, EmberBreakdown, GPOINTER_TO_UINT (g_hash_table_lookup (places, owner)) - 1);
      EmberPart part = ember_part_of_work (total->kind, total->flags);
      gpu->active[part] = gpu->parts[part] = ember_add (gpu->parts[part], total->total);
      gpu->span = ember_add (gpu->span, total->total);
    }
}

static void
measure_together (EmberBreakdowns *self)
{
  g_autoptr (GArray) busy = ember_profile_unite_busy (self->profile);

  self->span = busy->len ? ember_spans_extent (busy).end - ember_spans_extent (busy).start : EMBER_ABSENT;
  self->busy = busy->len ? ember_spans_length (busy) : EMBER_ABSENT;
}

EmberBreakdowns *
ember_breakdowns_new (const EmberProfile *profile, GCancellable *cancellable)
{
  g_autoptr (GArray) gpus = g_array_new (FALSE, FALSE, sizeof (EmberBreakdown));

  add_timed (profile, gpus, cancellable);
  add_totals (profile, gpus);
  g_autoptr (EmberBreakdowns) self = g_new0 (EmberBreakdowns, 1);
  self->profile = ember_profile_ref (profile);
  self->n_gpus = gpus->len;
  self->gpus = ember_array_steal (gpus);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  measure_together (self);
  return g_steal_pointer (&self);
}

void
ember_breakdowns_free (EmberBreakdowns *self)
{
  for (guint i = 0; i < self->n_gpus; i++)
    g_clear_pointer (&self->gpus[i].compute, g_array_unref);
  ember_profile_unref (self->profile);
  g_free (self->gpus);
  g_free (self);
}

char *
ember_breakdown_describe (const EmberProfile *profile, const EmberBreakdown *breakdown)
{
  if (breakdown->device)
    return ember_profile_describe_group (profile, breakdown->device);
  return profile->n_runs > 1 ? g_strdup_printf ("GPU · %u: %s", breakdown->run->number, breakdown->run->file)
                             : g_strdup ("GPU");
}
