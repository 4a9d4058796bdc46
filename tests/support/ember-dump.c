/* A profile as text. Only what is present is written, so that expected dumps stay short. */
#include "base/ember-units.h"
#include "ember-test.h"

#include <math.h>

static void
add_number (GString *out, const char *key, gint64 number)
{
  if (number != EMBER_ABSENT)
    g_string_append_printf (out, " %s=%" G_GINT64_FORMAT, key, number);
}

static void
add_flags (GString *out, guint flags)
{
  static const char *const names[] = { " unfinished", " cpu-bound", " io-bound",
                                       " untimed",    " exclusive", " communication" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (flags & (1U << i))
      g_string_append (out, names[i]);
}

static void
dump_detail (const EmberDetail *detail, GString *out)
{
  if (detail->grid[0])
    g_string_append_printf (out, " grid=%ux%ux%u", detail->grid[0], detail->grid[1], detail->grid[2]);
  if (detail->block[0])
    g_string_append_printf (out, " block=%ux%ux%u", detail->block[0], detail->block[1], detail->block[2]);
  add_number (out, "regs", ember_optional (detail->registers));
  add_number (out, "ssmem", ember_optional (detail->static_smem));
  add_number (out, "dsmem", ember_optional (detail->dynamic_smem));
  add_number (out, "ctx", ember_optional (detail->context));
  add_number (out, "bytes", detail->bytes);
  add_number (out, "count", ember_optional (detail->count));
  add_number (out, "cpu", detail->cpu);
  if (detail->source != EMBER_MEMORY_ABSENT)
    g_string_append_printf (out, " from=%s", ember_memory_name (detail->source));
  if (detail->target != EMBER_MEMORY_ABSENT)
    g_string_append_printf (out, " to=%s", ember_memory_name (detail->target));
}

static void
dump_points (const GArray *points, GString *out)
{
  for (guint i = 0; points && i < points->len; i++)
    g_string_append_printf (out, " %" G_GINT64_FORMAT ":%s", g_array_index (points, EmberPoint, i).time,
                            ember_format_real (g_array_index (points, EmberPoint, i).value).text);
}

static void
dump_track (const EmberProfile *profile, const EmberTrack *track, GString *out)
{
  g_autofree char *group = ember_profile_describe_group (profile, track->group);

  g_string_append_printf (out, "[%s / %s]", group, ember_profile_string (profile, track->name));
  dump_points (track->points, out);
  g_string_append_c (out, '\n');
  for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
    {
      g_string_append_printf (out, "%*s%s %s %" G_GINT64_FORMAT "+%" G_GINT64_FORMAT, (int) MIN (slice->row, 40) + 1,
                              "", ember_kind_name (slice->kind), ember_profile_name (profile, slice->name),
                              slice->start, slice->duration);
      add_flags (out, slice->flags);
      add_number (out, "corr", ember_profile_get_correlation (profile, slice));
      dump_detail (&profile->details[slice->detail], out);
      if (slice->link != EMBER_NONE)
        add_number (out, "link", ember_profile_slice (profile, slice->link)->start);
      g_string_append_c (out, '\n');
    }
}

static void
dump_total (const EmberProfile *profile, const EmberTotal *total, GString *out)
{
  g_string_append_printf (out, "%s %s", ember_kind_name (total->kind), ember_profile_name (profile, total->name));
  if (total->parent != EMBER_NONE)
    g_string_append_printf (out, " in=%s", ember_profile_name (profile, profile->totals[total->parent].name));
  if (total->record != EMBER_ABSENT)
    g_string_append_printf (out, " id=%" G_GINT64_FORMAT " %s/%s/%s", total->record,
                            ember_profile_string (profile, total->family), ember_profile_string (profile, total->owner),
                            ember_profile_string (profile, total->type));
  add_flags (out, total->flags);
  add_number (out, "run", profile->n_runs > 1 ? (gint64) total->run->number : EMBER_ABSENT);
  add_number (out, "device", total->device ? total->device->device : EMBER_ABSENT);
  add_number (out, "calls", total->calls);
  add_number (out, "total", total->total);
  add_number (out, "self", total->self == total->total ? EMBER_ABSENT : total->self);
  add_number (out, "min", total->min == total->total ? EMBER_ABSENT : total->min);
  add_number (out, "max", total->max == total->total ? EMBER_ABSENT : total->max);
  add_number (out, "median", total->median);
  add_number (out, "cpu", total->cpu);
  add_number (out, "bytes", total->bytes);
  add_number (out, "memory", total->memory);
  add_number (out, "samples", total->samples);
  add_number (out, "self_samples", total->self_samples);
  g_string_append_c (out, '\n');
}

static void
dump_metric (const EmberProfile *profile, const EmberMetric *metric, GString *out)
{
  g_string_append_printf (out, "%s %s of %s %" G_GINT64_FORMAT "x %s/%s/%s%s", metric->is_event ? "event" : "metric",
                          ember_profile_string (profile, metric->name), ember_profile_name (profile, metric->kernel),
                          metric->invocations, ember_format_real (metric->min).text,
                          ember_format_real (metric->max).text, ember_format_real (metric->average).text,
                          ember_profile_string (profile, metric->unit));
  add_number (out, "device", metric->device ? metric->device->device : EMBER_ABSENT);
  add_number (out, "launch", ember_optional (metric->launch));
  add_number (out, "instance", ember_optional (metric->instance));
  g_string_append_c (out, '\n');
}

char *
ember_test_dump (const EmberProfile *profile)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < profile->n_facts; i++)
    g_string_append_printf (out, "%s: %s\n", profile->facts[i].label, profile->facts[i].value);
  for (guint i = 0; i < profile->n_tracks; i++)
    dump_track (profile, profile->tracks[i], out);
  for (guint i = 0; i < profile->n_flows; i++)
    g_string_append_printf (out, "flow %s > %s\n",
                            ember_profile_name (profile, ember_profile_slice (profile, profile->flows[i].from)->name),
                            ember_profile_name (profile, ember_profile_slice (profile, profile->flows[i].to)->name));
  for (guint i = 0; i < profile->n_totals; i++)
    dump_total (profile, &profile->totals[i], out);
  for (guint i = 0; i < profile->n_metrics; i++)
    dump_metric (profile, &profile->metrics[i], out);
  for (guint i = 0; i < profile->n_series; i++)
    {
      g_string_append_printf (out, "series %s", ember_profile_string (profile, profile->series[i].name));
      dump_points (profile->series[i].points, out);
      g_string_append_c (out, '\n');
    }
  for (guint i = 0; i < profile->n_notes; i++)
    g_string_append_printf (out, "note %s x%" G_GUINT64_FORMAT "%s%s\n", ember_note_get_id (&profile->notes[i]),
                            profile->notes[i].count, profile->notes[i].detail ? ": " : "",
                            profile->notes[i].detail ? profile->notes[i].detail : "");
  return g_string_free (out, FALSE);
}
