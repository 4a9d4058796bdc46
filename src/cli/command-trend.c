#include "base/ember-error.h"
#include "cli/ember-cli-inputs.h"
#include "import/ember-folder.h"
#include "import/ember-load.h"
#include "render/ember-image.h"
#include "render/ember-trend-chart.h"
#include "report/ember-trend-table.h"

#include <glib/gi18n.h>

/* What changed comes first, and a pull request's comment has a limited size. */
enum
{
  ROWS_FOR_PEOPLE = 40,
  PICTURE_WIDTH = 1200
};

static char *rules_path, *picture_path;
static gboolean is_dark;

static const GOptionEntry flags[] = {
  { "rules", 0, 0, G_OPTION_ARG_FILENAME, &rules_path, N_ ("The rules file"), "RULES" },
  { "picture", 0, 0, G_OPTION_ARG_FILENAME, &picture_path, N_ ("Also draw the trend in this file"), "OUT.png|svg|pdf" },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &is_dark, N_ ("Use the dark style"), NULL },
  { NULL }
};

typedef struct
{
  const EmberCli *cli;
  GPtrArray *paths, *names; /* each up to a NULL */
  gboolean has_folder;
} Inputs;

static gboolean
add_inputs (Inputs *self, const char *path, GError **error)
{
  g_autoptr (GFile) folder = g_file_test (path, G_FILE_TEST_IS_DIR) ? g_file_new_for_path (path) : NULL;
  g_autoptr (GPtrArray) files = folder ? ember_list_folder (folder, NULL, error) : NULL;

  self->has_folder |= folder != NULL;
  if (!folder)
    g_ptr_array_add (self->paths, g_strdup (path));
  for (guint i = 0; files && i < files->len; i++)
    {
      g_autofree char *name = g_file_get_basename (files->pdata[i]);

      g_ptr_array_add (self->paths, g_build_filename (path, name, NULL));
    }
  return !folder || files;
}

/* Runs that differ only in their folder keep it. */
static void
name_runs (Inputs *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->paths->len; i++)
    g_hash_table_add (seen, g_path_get_basename (self->paths->pdata[i]));
  for (guint i = 0; i < self->paths->len; i++)
    g_ptr_array_add (self->names, g_hash_table_size (seen) == self->paths->len
                                      ? g_filename_display_basename (self->paths->pdata[i])
                                      : g_filename_display_name (self->paths->pdata[i]));
}

static EmberProfile *
load (guint index, gpointer data, GCancellable *cancellable, GError **error)
{
  const Inputs *self = data;
  const char *path = self->paths->pdata[index];
  g_autoptr (GFile) file = g_str_equal (path, "-") ? NULL : g_file_new_for_path (path);

  return ember_load (&(EmberSource){ path, file }, 1, &(EmberLoadOptions){ self->cli->encoding }, cancellable, error);
}

typedef struct
{
  EmberTrendChart chart;
  EmberCanvas *canvas;
} Picture;

static void
paint (cairo_surface_t *surface, double width, double height, gpointer data)
{
  const Picture *self = data;

  ember_canvas_begin (self->canvas, surface, (EmberRect){ 0, 0, width, height });
  ember_trend_chart_paint (&self->chart, self->canvas);
  ember_canvas_end (self->canvas);
}

/* It has the rows of @table, in their order. */
static gboolean
draw (const Inputs *inputs, const EmberHistory *history, const EmberTable *table, GError **error)
{
  g_autoptr (EmberCanvas) canvas = ember_canvas_new ();
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  EmberImageFormat format = EMBER_IMAGE_PNG;
  g_auto (EmberCli) file = { NULL };

  for (guint i = 0;
       i < MIN (ember_table_count_rows (table), inputs->cli->limit == G_MAXUINT ? ROWS_FOR_PEOPLE : G_MAXUINT); i++)
    g_ptr_array_add (rows, history->rows->pdata[ember_table_get_source_row (table, i)]);
  ember_canvas_set_style (canvas, NULL, is_dark, FALSE);

  Picture picture = { { history, rows, PICTURE_WIDTH, canvas->unit, 0, EMBER_NONE }, canvas };
  return ember_image_format_for (picture_path, &format, error)
         && ember_cli_open_output (&file, picture_path, (char **) inputs->paths->pdata, error)
         && ember_image_write (format, PICTURE_WIDTH,
                               (int) MIN (ember_trend_chart_full_height (&picture.chart), EMBER_MAX_IMAGE_SIZE), 1,
                               paint, &picture, file.output->text, error)
         && ember_output_finish (file.output, error);
}

static gboolean
report (EmberCli *cli, const Inputs *inputs, const EmberHistory *history, GError **error)
{
  gboolean is_for_people = ember_cli_is_for_people (cli);
  gboolean is_cut = is_for_people && cli->limit == G_MAXUINT && history->rows->len > ROWS_FOR_PEOPLE;
  g_autoptr (EmberTable) table = ember_trend_table_new (history, is_for_people);
  g_autoptr (EmberTable) runs = ember_trend_runs_table_new (history);
  g_autoptr (GString) preamble = g_string_new (NULL);

  cli->limit = is_cut ? ROWS_FOR_PEOPLE : cli->limit;
  if (!ember_cli_arrange (cli, table, error) || (picture_path && !draw (inputs, history, table, error)))
    return FALSE;
  if (is_for_people)
    ember_trend_write_head (history, &cli->write, cli->output);
  for (guint i = 0; !is_for_people && i < history->remarks->len; i++)
    ember_cli_say ("%s", (const char *) history->remarks->pdata[i]);
  ember_cli_add_member (preamble, "runs", runs);
  cli->write.preamble = preamble->str;
  ember_table_write (table, &cli->write, cli->output);
  if (is_cut)
    {
      g_string_append_c (cli->output->text, '\n');
      g_string_append_printf (cli->output->text, _ ("These are the first rows; --limit %u shows all."),
                              history->rows->len);
      g_string_append_c (cli->output->text, '\n');
    }
  return TRUE;
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (EmberRules) rules = NULL;
  Inputs inputs = { cli, paths, names };

  for (guint i = 0; i < cli->n_files; i++)
    if (!add_inputs (&inputs, cli->files[i], error))
      return EMBER_EXIT_UNUSABLE;
  if (!ember_cli_load_rules (rules_path, &rules, error))
    return EMBER_EXIT_UNUSABLE;
  name_runs (&inputs);
  ember_cli_say_if_unused (is_dark && !picture_path, "--dark");
  ember_cli_say_if_unused (cli->filter.mangled, "--no-demangle");

  const EmberHistoryOptions options = {
    (const char *const *) names->pdata, paths->len, load, &inputs, rules, &cli->filter, inputs.has_folder
  };
  g_autoptr (EmberHistory) history = ember_history_new (&options, NULL, error);
  if (!history || !report (cli, &inputs, history, error))
    return EMBER_EXIT_UNUSABLE;
  return rules ? ember_cli_exit_of (ember_history_get_verdict (history)) : EMBER_EXIT_OK;
}

const EmberCommand ember_command_trend = { "trend",
                                           "FILE…|FOLDER [--rules RULES]",
                                           N_ ("Many runs in order, and where each row lastingly changed"),
                                           EMBER_FLAGS_TABLE | EMBER_FLAGS_NAMES,
                                           1,
                                           G_MAXUINT,
                                           run,
                                           flags };
