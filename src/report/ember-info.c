#include "report/ember-info.h"

#include "base/ember-bisect.h"
#include "base/ember-escape.h"

#include <glib/gi18n.h>
#include <math.h>

static const EmberColumn columns[] = {
  [EMBER_INFO_SECTION] = { { "section", N_ ("Section"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [EMBER_INFO_LABEL] = { { "name", N_ ("Name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [EMBER_INFO_VALUE] = { { "value", N_ ("Value"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
};

typedef struct
{
  EmberTable *table;
  const char *title;
} Section;

static void
add_line (Section section, const char *label, const char *value)
{
  ember_table_add_row (section.table,
                       (EmberValue[]){ ember_text (section.title), ember_text (label), ember_text (value) });
}

static void
add_number (Section section, const char *label, gint64 number, EmberUnit unit)
{
  if (number != EMBER_ABSENT)
    add_line (section, label, ember_format ((double) number, unit).text);
}

static void
add_count (Section section, const char *label, gint64 count)
{
  if (count > 0)
    add_number (section, label, count, EMBER_UNIT_COUNT);
}

static void
add_share (Section section, const char *label, gint64 time, gint64 whole)
{
  if (time == EMBER_ABSENT)
    return;

  g_autofree char *text =
      g_strdup_printf ("%s (%s)", ember_format_time (time).text,
                       ember_format (whole > 0 ? (double) time / (double) whole : NAN, EMBER_UNIT_SHARE).text);
  add_line (section, label, text);
}

gint64
ember_info_count_events (const EmberProfile *profile)
{
  gint64 count = profile->n_slices;

  for (guint i = 0; i < profile->n_totals; i++)
    count = ember_add (count, MAX (profile->totals[i].calls, 1));
  return count;
}

static gboolean
is_before_run (gconstpointer facts, guint index, gint64 number)
{
  return ((const EmberFact *) facts)[index].run->number < number;
}

const EmberFact *
ember_info_find_facts (const EmberProfile *profile, const EmberRun *run, const EmberFact **end)
{
  *end = profile->facts + ember_bisect (profile->facts, 0, profile->n_facts, is_before_run, run->number + 1);
  return profile->facts + ember_bisect (profile->facts, 0, profile->n_facts, is_before_run, run->number);
}

static void
add_run (Section section, const EmberProfile *profile, const EmberRun *run)
{
  char ratio[G_ASCII_DTOSTR_BUF_SIZE];

  add_line (section, _ ("File"), run->file);
  add_line (section, _ ("Format"), run->format);
  for (const EmberFact *end, *fact = ember_info_find_facts (profile, run, &end); fact < end; fact++)
    add_line (section, _ (fact->label), fact->value);
  add_number (section, _ ("Wall time"), run->wall, EMBER_UNIT_NANOSECONDS);
  add_number (section, _ ("CPU time"), run->cpu, EMBER_UNIT_NANOSECONDS);
  if (!isnan (ember_run_threads_busy (run)))
    add_line (section, _ ("Threads kept busy"),
              g_ascii_formatd (ratio, sizeof ratio, "%.2f", ember_run_threads_busy (run)));
  add_number (section, _ ("Memory"), run->memory, EMBER_UNIT_BYTES);
}

static void
add_runs (EmberTable *table, const EmberBreakdowns *breakdowns)
{
  const EmberProfile *profile = breakdowns->profile;
  const Section whole = { table, _ ("Profile") };
  gint64 points = 0;

  if (profile->n_runs == 1)
    add_run (whole, profile, profile->runs[0]);
  for (guint i = 0; i < profile->n_series; i++)
    points += profile->series[i].points->len;
  if (ember_info_count_events (profile) > 0 || (points == 0 && profile->n_metrics == 0))
    add_number (whole, _ ("Events"), ember_info_count_events (profile), EMBER_UNIT_COUNT);
  add_count (whole, _ ("Tracks"), profile->n_tracks);
  add_count (whole, _ ("Metrics"), profile->n_metrics);
  add_count (whole, _ ("Frame records"), points);
  add_number (whole, _ ("Span"), profile->span, EMBER_UNIT_NANOSECONDS);
  if (breakdowns->n_gpus > 1)
    add_share (whole, _ ("Any GPU busy"), breakdowns->busy, breakdowns->span);
  for (guint i = 0; profile->n_runs > 1 && i < profile->n_runs; i++)
    {
      g_autofree char *title = g_strdup_printf ("%s %u", _ ("Run"), profile->runs[i]->number);

      add_run ((Section){ table, title }, profile, profile->runs[i]);
    }
}

static void
add_hardware (Section section, const EmberGroup *device)
{
  add_number (section, _ ("Multiprocessors"), device->multiprocessors, EMBER_UNIT_COUNT);
  add_number (section, _ ("Memory"), device->memory, EMBER_UNIT_BYTES);
}

static void
add_gpu (EmberTable *table, const EmberProfile *profile, const EmberBreakdown *gpu)
{
  g_autofree char *title = ember_breakdown_describe (profile, gpu);
  const Section section = { table, title };

  if (gpu->device)
    add_hardware (section, gpu->device);
  add_number (section, gpu->has_clock ? _ ("Span") : _ ("Total"), gpu->span, EMBER_UNIT_NANOSECONDS);
  add_share (section, _ ("Busy"), gpu->busy, gpu->span);
  for (EmberPart part = 0; part < EMBER_N_PARTS; part++)
    if (part != EMBER_PART_COMMUNICATION || gpu->active[part] > 0)
      add_share (section, ember_part_get_title (part), gpu->parts[part], gpu->span);
  for (EmberPart part = EMBER_PART_COMMUNICATION; part < EMBER_PART_IDLE; part++)
    if (gpu->active[part] > 0)
      add_share (section,
                 part == EMBER_PART_COPIES ? _ ("Copies hidden by compute") : _ ("Communication hidden by compute"),
                 gpu->hidden[part], gpu->active[part]);
}

static void
add_gpus (EmberTable *table, const EmberBreakdowns *breakdowns)
{
  const EmberProfile *profile = breakdowns->profile;

  for (guint i = 0; i < breakdowns->n_gpus; i++)
    add_gpu (table, profile, &breakdowns->gpus[i]);
  /* A file of metrics names its GPUs, and has no times. */
  for (guint i = 0; breakdowns->n_gpus == 0 && i < profile->n_groups; i++)
    if (profile->groups[i]->device != EMBER_ABSENT)
      {
        g_autofree char *title = ember_profile_describe_group (profile, profile->groups[i]);

        add_line ((Section){ table, _ ("Devices") }, _ ("Device"), title);
      }
}

static void
add_notes (Section section, const EmberProfile *profile)
{
  for (const EmberNote *note = profile->notes; note < profile->notes + profile->n_notes; note++)
    {
      g_autofree char *text = ember_note_describe (note);
      g_autofree char *placed = profile->n_runs > 1 && note->file ? g_strconcat (note->file, ": ", text, NULL) : NULL;

      add_line (section,
                ember_note_is_loss (note)     ? _ ("Data lost")
                : ember_note_is_repair (note) ? _ ("Mended")
                                              : _ ("Note"),
                placed ? placed : text);
    }
}

EmberTable *
ember_info_table_new (const EmberBreakdowns *breakdowns, EmberInfoParts parts)
{
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  if (parts & EMBER_INFO_RUNS)
    add_runs (table, breakdowns);
  if (parts & EMBER_INFO_GPUS)
    add_gpus (table, breakdowns);
  if (parts & EMBER_INFO_NOTES)
    add_notes ((Section){ table, _ ("Notes") }, breakdowns->profile);
  return table;
}

static void
append_text (const EmberTable *table, GString *out)
{
  const char *section = NULL;
  guint width = 0;

  for (guint row = 0; row < ember_table_count_rows (table); row++)
    width = MAX (width, ember_text_width (ember_table_get (table, row, EMBER_INFO_LABEL).text));
  for (guint row = 0; row < ember_table_count_rows (table); row++)
    {
      const char *label = ember_table_get (table, row, EMBER_INFO_LABEL).text;

      if (g_strcmp0 (section, ember_table_get (table, row, EMBER_INFO_SECTION).text) != 0)
        {
          g_string_append (out, section ? "\n" : "");
          section = ember_table_get (table, row, EMBER_INFO_SECTION).text;
          ember_append_visible (out, section);
          g_string_append_c (out, '\n');
        }
      g_string_append_printf (out, "  %s%*s  ", label, (int) (width - ember_text_width (label)), "");
      ember_append_visible (out, ember_table_get (table, row, EMBER_INFO_VALUE).text);
      g_string_append_c (out, '\n');
    }
}

void
ember_info_write (const EmberBreakdowns *breakdowns, const EmberWriteOptions *options, EmberOutput *output)
{
  g_autoptr (EmberTable) table = ember_info_table_new (breakdowns, EMBER_INFO_ALL);

  if (options->style == EMBER_STYLE_JSON)
    ember_info_append_json (breakdowns, output->text);
  else if (options->style == EMBER_STYLE_TEXT)
    append_text (table, output->text);
  else
    ember_table_write (table, options, output);
}
