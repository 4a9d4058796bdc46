#include "app/pages/ember-hotspots-pane.h"

#include "analysis/ember-frames.h"
#include "app/pages/ember-gate-editor.h"
#include "report/ember-hotspots-table.h"

struct _EmberHotspotsPane
{
  GtkBox parent_instance;
  EmberPage *page;
  EmberTableView *table;
  EmberHotspots *hotspots;
  GCancellable *ranking;
  GtkCheckButton *inclusive;
  GtkWidget *hints[2];
};

typedef struct
{
  EmberHotspots *hotspots;
  EmberTable *table;
} Ranking;

G_DEFINE_FINAL_TYPE (EmberHotspotsPane, ember_hotspots_pane, GTK_TYPE_BOX)

/* A training loop has no frames to block. */
static EmberTable *
make_table (const EmberHotspots *hotspots)
{
  const EmberProfile *profile = hotspots->summary->profile;
  EmberTable *table = ember_hotspots_table_new (hotspots);
  guint column;

  if (ember_profile_names_steps (profile) && ember_table_find_column (table, "blocked_frames", &column, NULL))
    ember_table_hide_column (table, column);
  if (hotspots->is_inclusive && ember_table_find_column (table, "self_ns", &column, NULL))
    ember_table_hide_column (table, column);
  return table;
}

static gpointer
rank (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  Ranking ranking = { (request->option ? ember_hotspots_new_inclusive
                                       : ember_hotspots_new) (request->profile, &request->query, cancellable) };
  if (!ranking.hotspots)
    return NULL;

  ranking.table = make_table (ranking.hotspots);
  ember_table_limit (ranking.table, request->query.limit ? request->query.limit : G_MAXUINT);
  return g_memdup2 (&ranking, sizeof ranking);
}

static void
free_ranking (gpointer data)
{
  Ranking *ranking = data;

  g_clear_pointer (&ranking->hotspots, ember_hotspots_unref);
  ember_table_unref (ranking->table);
  g_free (ranking);
}

static void
show_ranking (gpointer owner, gpointer result, const GError *error)
{
  EmberHotspotsPane *self = owner;
  Ranking *ranking = result;

  g_clear_pointer (&self->hotspots, ember_hotspots_unref);
  self->hotspots = g_steal_pointer (&ranking->hotspots);
  ember_table_view_set_table (self->table, ember_table_ref (ranking->table), FALSE);
  free_ranking (ranking);
}

void
ember_hotspots_pane_rank (EmberHotspotsPane *self, const EmberQuery *query)
{
  static const EmberJobType type = { rank, show_ranking, ember_request_free, free_ranking };

  ember_job_start (&self->ranking, &type, self,
                   ember_request_new (ember_page_get_profile (self->page), query,
                                      (guint) gtk_check_button_get_active (self->inclusive)));
}

static void
on_inclusive_toggled (EmberHotspotsPane *self)
{
  for (int i = 0; i < 2; i++)
    gtk_widget_set_visible (self->hints[i], i == gtk_check_button_get_active (self->inclusive));
  ember_page_invalidate (self->page);
}

static void
on_row_chosen (EmberHotspotsPane *self, guint row, gboolean is_activated)
{
  ember_document_light_row (ember_page_get_document (self->page), self->hotspots->summary,
                            self->hotspots->spots[row].row, is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
}

void
ember_hotspots_pane_offer_budget (EmberHotspotsPane *self)
{
  guint row = ember_table_view_get_selected (self->table);

  ember_gate_editor_offer_budget (self->page, row == EMBER_NONE ? NULL : self->hotspots->summary,
                                  row == EMBER_NONE ? NULL : self->hotspots->spots[row].row);
}

/* With no file, the baseline goes to the clipboard. */
static void
write_baseline (GtkWidget *widget, GFile *const *files, guint n_files, gpointer unused)
{
  EmberHotspotsPane *self = EMBER_HOTSPOTS_PANE (widget);
  g_autoptr (GError) error = NULL;
  if (!self->hotspots)
    return;

  g_autoptr (EmberOutput) output =
      n_files ? ember_output_new_for_file (g_file_peek_path (files[0]), &error) : ember_output_new ();
  if (output)
    ember_baseline_write (self->hotspots, ember_gatekeeper_get_verdicts (ember_page_get_gates (self->page)), output);
  if (!output || !ember_output_finish (output, &error))
    {
      g_assert (error);
      ember_show_error (widget, error->message);
      return;
    }
  if (n_files == 0)
    ember_copy_text (widget, output->text->str);
  else
    ember_toast (widget, _ ("Saved"));
}

static void
copy_baseline (GtkWidget *widget)
{
  write_baseline (widget, NULL, 0, NULL);
}

static void
save_baseline (GtkWidget *widget)
{
  ember_choose_to_save (widget, _ ("Save Baseline"), "baseline.md", write_baseline, NULL);
}

EmberTableView *
ember_hotspots_pane_get_table (EmberHotspotsPane *self)
{
  return self->table;
}

static void
add_button (EmberHotspotsPane *self, GtkBox *foot, const char *label, GCallback clicked)
{
  GtkWidget *button = ember_button_new (NULL, label, clicked, self);

  gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
  gtk_box_append (foot, button);
}

EmberHotspotsPane *
ember_hotspots_pane_new (EmberPage *page)
{
  static const char *const minor[] = { "max_ns", "total_ns", NULL };
  static const char *const gives_way[] = { "cumulative_share", "waiting_ns", "blocked_frames", "cpu_ns",
                                           "gpu_ns",           "kind",       "calls",          NULL };
  static const EmberTableHooks hooks = { .settings_id = "hotspots", .minor = minor, .gives_way = gives_way };
  EmberHotspotsPane *self = g_object_new (EMBER_TYPE_HOTSPOTS_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkBox *foot = g_object_new (GTK_TYPE_BOX, NULL);
  const char *const hints[] = {
    _ ("Ranked by self time less waiting: P1 takes the first half of the time, and P2 the rest up to four fifths"),
    _ ("Ranked by total time: P1 takes a fifth of the time or more, and P2 a twentieth")
  };

  self->page = page;
  self->table = ember_table_view_new (_ ("Hotspots"), &hooks, self);
  gtk_widget_add_css_class (GTK_WIDGET (foot), "ember-totals");
  for (guint i = 0; i < G_N_ELEMENTS (hints); i++)
    {
      self->hints[i] = ember_line_label_new (hints[i], "dim-label");
      g_object_set (self->hints[i], "hexpand", TRUE, "visible", i == 0, NULL);
      gtk_box_append (foot, self->hints[i]);
    }
  self->inclusive = GTK_CHECK_BUTTON (gtk_check_button_new_with_label (_ ("Include Children")));
  g_signal_connect_swapped (self->inclusive, "toggled", G_CALLBACK (on_inclusive_toggled), self);
  gtk_box_append (foot, GTK_WIDGET (self->inclusive));
  add_button (self, foot, _ ("Copy Baseline"), G_CALLBACK (copy_baseline));
  add_button (self, foot, _ ("Save Baseline…"), G_CALLBACK (save_baseline));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->table));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (foot));
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
  return self;
}

static void
ember_hotspots_pane_dispose (GObject *object)
{
  ember_job_cancel (&EMBER_HOTSPOTS_PANE (object)->ranking);
  G_OBJECT_CLASS (ember_hotspots_pane_parent_class)->dispose (object);
  g_clear_pointer (&EMBER_HOTSPOTS_PANE (object)->hotspots, ember_hotspots_unref);
}

static void
ember_hotspots_pane_class_init (EmberHotspotsPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_hotspots_pane_dispose;
}

static void
ember_hotspots_pane_init (EmberHotspotsPane *self)
{
}
