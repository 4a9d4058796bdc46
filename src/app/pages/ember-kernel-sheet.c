#include "app/pages/ember-kernel-sheet.h"

#include "analysis/kernels/ember-kernel-advice.h"
#include "app/widgets/ember-bar-grid.h"
#include "app/widgets/ember-columns.h"
#include "report/ember-value-text.h"

enum
{
  MAX_BARS = 5,
  MAX_SENTENCE_CHARS = 400
};

#define LEAST_STALL 0.02

static GtkBox *
new_column (void)
{
  return GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 3));
}

/* Takes @text, which may be NULL or empty. */
static void
add_text (GtkGrid *grid, char *text, const char *css_class)
{
  if (text && *text)
    ember_bar_grid_add_label (grid, ember_label_new (text, MAX_SENTENCE_CHARS, css_class));
  g_free (text);
}

static void
add_share (GtkGrid *grid, EmberBarLine line)
{
  const EmberText figure = ember_format (line.share, EMBER_UNIT_SHARE);

  line.figure = figure.text;
  if (!isnan (line.share))
    ember_bar_grid_add (grid, &line);
}

static void
add_gauge (GtkGrid *grid, const char *title, const EmberGauges *gauges, EmberGauge gauge, gboolean is_marked)
{
  const EmberMetricTerm *source = gauges->sources[gauge];

  if (source)
    add_share (grid,
               (EmberBarLine){ title, _ ("of its peak"), NULL, _ (source->meaning), gauges->values[gauge], is_marked });
}

static void
add_bound (GtkGrid *grid, const EmberKernel *kernel)
{
  EmberKernelBound bound = ember_gauges_get_bound (&kernel->gauges);

  add_text (grid, ember_kernel_describe_bound (kernel), bound != EMBER_BOUND_UNKNOWN ? "ember-heading" : "ember-lack");
  if (!kernel->gauges.sources[EMBER_GAUGE_COMPUTE] && !kernel->gauges.sources[EMBER_GAUGE_MEMORY])
    return;

  add_gauge (grid, _ ("Compute"), &kernel->gauges, EMBER_GAUGE_COMPUTE, bound == EMBER_BOUND_COMPUTE);
  add_gauge (grid, _ ("Memory"), &kernel->gauges, EMBER_GAUGE_MEMORY, bound == EMBER_BOUND_MEMORY);
  add_text (grid, ember_kernel_advise_on_bound (kernel), "ember-advice");
}

static char *
describe_need (const EmberOccupancy *occupancy, EmberLimit limit)
{
  switch (limit)
    {
    case EMBER_LIMIT_WARPS:
      return g_strdup_printf (ngettext ("%u thread a block", "%u threads a block", occupancy->needs.threads),
                              occupancy->needs.threads);
    case EMBER_LIMIT_BLOCKS:
      return g_strdup (_ ("the GPU’s own limit"));
    case EMBER_LIMIT_REGISTERS:
      return g_strdup_printf (_ ("%u a thread"), occupancy->needs.registers);
    default:
      return g_strdup_printf (_ ("%s a block"), ember_format_bytes (occupancy->needs.shared_memory).text);
    }
}

/* A bar is the occupancy that its limit alone would allow. */
static void
add_limits (GtkGrid *grid, const EmberOccupancy *occupancy)
{
  for (EmberLimit limit = 0; limit < EMBER_N_LIMITS; limit++)
    {
      guint32 blocks = occupancy->limits[limit];
      g_autofree char *need = describe_need (occupancy, limit);
      g_autofree char *figure = blocks == EMBER_NONE
                                    ? g_strdup (_ ("no limit"))
                                    : g_strdup_printf (ngettext ("%u block", "%u blocks", blocks), blocks);

      ember_bar_grid_add (grid, &(EmberBarLine){ _ (ember_limit_get_title (limit)), need, figure,
                                                 _ ("The blocks that this limit alone would let a multiprocessor hold"),
                                                 occupancy->share * blocks / occupancy->blocks,
                                                 blocks == occupancy->blocks && occupancy->share < 1 });
    }
}

/* This much is known of any GPU. */
static void
add_spread (GtkGrid *grid, const EmberKernel *kernel)
{
  double blocks = ember_triple_count (kernel->launch->grid),
         room = kernel->device ? ember_to_double (kernel->device->multiprocessors) : NAN;
  g_autofree char *detail = g_strdup_printf (_ ("at most %s of %s"), ember_format (blocks, EMBER_UNIT_COUNT).text,
                                             ember_format (room, EMBER_UNIT_COUNT).text);

  if (blocks > 0 && blocks < room)
    add_share (grid, (EmberBarLine){ _ ("Multiprocessors used"), detail, .share = blocks / room });
}

static void
add_occupancy (GtkGrid *grid, const EmberProfile *profile, const EmberKernel *kernel)
{
  const EmberOccupancy *occupancy = &kernel->occupancy;
  gboolean is_known = occupancy->state == EMBER_OCCUPANCY_KNOWN;

  add_text (grid, ember_kernel_describe_occupancy (kernel), is_known ? "ember-heading" : "ember-lack");

  if (is_known)
    add_limits (grid, occupancy);
  else
    add_spread (grid, kernel);
  if (occupancy->grid_share < occupancy->share)
    add_share (grid, (EmberBarLine){ _ ("With this grid"), _ ("at most, on average"), .share = occupancy->grid_share });
  add_share (grid, (EmberBarLine){ _ ("Achieved"), _ ("measured occupancy"),
                                   .share = kernel->gauges.values[EMBER_GAUGE_OCCUPANCY] });
  if (!is_known)
    return;
  add_text (grid, ember_kernel_advise_on_occupancy (kernel), "ember-advice");
  add_text (grid, ember_kernel_excuse_occupancy (profile, kernel), "dim-label");
}

static void
add_stalls (GtkGrid *grid, const EmberGauges *gauges)
{
  EmberStall heaviest = ember_stalls_find_main (gauges->stalls);
  double rest[EMBER_N_STALLS];
  if (heaviest == EMBER_N_STALLS)
    return;

  add_text (grid,
            gauges->samples > 0
                ? g_strdup_printf (_ ("Why warps stall (samples: %s)"), ember_format_count (gauges->samples).text)
                : g_strdup (_ ("Why warps stall")),
            "ember-heading");
  memcpy (rest, gauges->stalls, sizeof rest);

  for (guint i = 0; i < MAX_BARS; i++)
    {
      EmberStall stall = ember_stalls_find_main (rest);
      if (stall == EMBER_N_STALLS || rest[stall] < LEAST_STALL)
        break;

      add_share (grid, (EmberBarLine){ _ (ember_stalls[stall].title), NULL, NULL, _ (ember_stalls[stall].meaning),
                                       rest[stall], stall == heaviest });
      rest[stall] = 0;
    }
  add_text (grid, g_strdup_printf ("%s – %s.", _ (ember_stalls[heaviest].title), _ (ember_stalls[heaviest].meaning)),
            "dim-label");
}

static void
add_line (GtkGrid *grid, const EmberProfile *profile, const EmberSourceLine *line, gboolean is_first)
{
  const char *path = ember_profile_string (profile, line->file);
  EmberStall stall = ember_stalls_find_main (line->stalls);
  g_autofree char *file = g_path_get_basename (path), *whole = g_strdup_printf ("%s:%u", path, line->line);
  g_autofree char *place =
      line->line ? g_strdup_printf ("%s:%u", file, line->line) : g_strdup_printf ("0x%x", line->offset);

  add_share (grid, (EmberBarLine){ place, stall < EMBER_N_STALLS ? _ (ember_stalls[stall].id) : NULL, NULL,
                                   line->line ? whole : NULL, line->share, is_first });
}

static void
add_lines (GtkGrid *grid, const EmberProfile *profile, const GArray *lines)
{
  if (lines->len == 0)
    return;

  gboolean has_source = g_array_index (lines, EmberSourceLine, 0).line > 0;
  add_text (grid, g_strdup (has_source ? _ ("Hottest source lines") : _ ("Hottest instructions")), "ember-heading");

  for (guint i = 0; i < MIN (lines->len, MAX_BARS); i++)
    add_line (grid, profile, &g_array_index (lines, EmberSourceLine, i), i == 0);
  if (!has_source)
    add_text (grid, g_strdup (_ ("For source lines, build with -lineinfo and record with nvprof -o.")), "dim-label");
}

static void
append_figure (GString *line, const char *title, EmberValue value, EmberUnit unit)
{
  if (value.type == EMBER_VALUE_ABSENT)
    return;
  g_string_append_printf (line, "%s%s ", line->len ? " · " : "", title);
  ember_value_format (value, unit, line);
}

static char *
describe_launches (const EmberKernels *kernels, const EmberKernel *kernel)
{
  GString *line = g_string_new (NULL);

  append_figure (line, _ ("Calls"), ember_integer (kernel->calls), EMBER_UNIT_COUNT);
  append_figure (line, _ ("Mean"), ember_real (ember_to_double (kernel->total) / ember_to_double (kernel->calls)),
                 EMBER_UNIT_NANOSECONDS);
  append_figure (line, _ ("Share"), ember_real (ember_to_double (kernel->total) / ember_to_double (kernels->total)),
                 EMBER_UNIT_SHARE);
  append_figure (line, _ ("Grid"), ember_triple (kernel->launch->grid), EMBER_UNIT_NONE);
  append_figure (line, _ ("Block"), ember_triple (kernel->launch->block), EMBER_UNIT_NONE);
  if (kernel->device && kernel->device->name)
    g_string_append_printf (line, "%s%s", line->len ? " · " : "",
                            ember_profile_string (kernels->profile, kernel->device->name));
  return g_string_free (line, FALSE);
}

GtkWidget *
ember_kernel_sheet_new (const EmberKernels *kernels, guint row, const GArray *lines)
{
  const EmberKernel *kernel = &kernels->rows[row];
  GtkBox *sheet = new_column (), *both = new_column ();
  GtkGrid *limits = ember_bar_grid_new (), *samples = ember_bar_grid_new ();
  g_autofree char *launches = describe_launches (kernels, kernel);

  gtk_box_append (sheet, ember_label_new (launches, MAX_SENTENCE_CHARS, "dim-label"));
  add_bound (limits, kernel);
  add_occupancy (limits, kernels->profile, kernel);
  add_stalls (samples, &kernel->gauges);
  add_lines (samples, kernels->profile, lines);
  gtk_widget_add_css_class (GTK_WIDGET (sheet), "ember-kernel");
  gtk_widget_set_layout_manager (GTK_WIDGET (both), g_object_new (EMBER_TYPE_COLUMNS, NULL));
  gtk_widget_set_visible (GTK_WIDGET (samples), gtk_widget_get_first_child (GTK_WIDGET (samples)) != NULL);
  gtk_box_append (both, GTK_WIDGET (limits));
  /* Only the second is kept from growing too wide when it stands alone. */
  (gtk_widget_get_visible (GTK_WIDGET (samples)) ? gtk_box_append : gtk_box_prepend) (both, GTK_WIDGET (samples));
  gtk_box_append (sheet, GTK_WIDGET (both));
  return GTK_WIDGET (sheet);
}
