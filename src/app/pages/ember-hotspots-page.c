#include "app/pages/ember-gate-editor.h"
#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"
#include "report/ember-hotspots-table.h"

G_DECLARE_FINAL_TYPE (EmberHotspotsPage, ember_hotspots_page, EMBER, HOTSPOTS_PAGE, EmberPage)

struct _EmberHotspotsPage
{
  EmberPage parent_instance;
  EmberTableView *table;
  EmberHotspots *hotspots;
};

typedef struct
{
  EmberHotspots *hotspots;
  EmberTable *table;
} Ranking;

G_DEFINE_FINAL_TYPE (EmberHotspotsPage, ember_hotspots_page, EMBER_TYPE_PAGE)

static gpointer
rank (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  EmberHotspots *hotspots = ember_hotspots_new (request->profile, &request->query, cancellable);

  return hotspots ? g_memdup2 (&(Ranking){ hotspots, ember_hotspots_table_new (hotspots) }, sizeof (Ranking)) : NULL;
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
  EmberHotspotsPage *self = owner;
  Ranking *ranking = result;

  g_clear_pointer (&self->hotspots, ember_hotspots_unref);
  self->hotspots = g_steal_pointer (&ranking->hotspots);
  ember_table_view_set_table (self->table, ember_table_ref (ranking->table), FALSE);
  free_ranking (ranking);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { rank, show_ranking, ember_request_free, free_ranking };
  EmberQuery query = ember_hotspots_default_query (ember_page_get_profile (page));

  query.filter = ember_page_get_filter (page);
  ember_page_start (page, &type, ember_request_new (ember_page_get_profile (page), &query, 0));
}

static void
on_row_chosen (EmberHotspotsPage *self, guint row, gboolean is_activated)
{
  ember_document_light_row (ember_page_get_document (self), self->hotspots->summary, self->hotspots->spots[row].row,
                            is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
}

static void
set_budget (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberHotspotsPage *self = EMBER_HOTSPOTS_PAGE (widget);
  guint row = ember_table_view_get_selected (self->table);

  ember_gate_editor_offer_budget (EMBER_PAGE (self), row == EMBER_NONE ? NULL : self->hotspots->summary,
                                  row == EMBER_NONE ? NULL : self->hotspots->spots[row].row);
}

/* With no file, the baseline goes to the clipboard. */
static void
write_baseline (GtkWidget *widget, GFile *const *files, guint n_files, gpointer unused)
{
  EmberHotspotsPage *self = EMBER_HOTSPOTS_PAGE (widget);
  g_autoptr (GError) error = NULL;
  if (!self->hotspots)
    return;

  g_autoptr (EmberOutput) output =
      n_files ? ember_output_new_for_file (g_file_peek_path (files[0]), &error) : ember_output_new ();
  if (output)
    ember_baseline_write (self->hotspots, ember_gatekeeper_get_verdicts (ember_page_get_gates (self)), output);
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

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { .settings_id = "hotspots" };
  EmberHotspotsPage *self = EMBER_HOTSPOTS_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (page);
  GtkLabel *hint = ember_toolbar_label_new ();

  gtk_label_set_text (
      hint,
      _ ("Ranked by self time less waiting: P1 takes the first half of the time, and P2 the rest up to four fifths"));
  gtk_widget_set_hexpand (GTK_WIDGET (hint), TRUE);
  self->table = ember_table_view_new (_ ("Hotspots"), &hooks, self);
  ember_table_view_add_menu_item (self->table, _ ("Set a Budget…"), "page.set-budget");
  gtk_box_append (toolbar, GTK_WIDGET (hint));
  gtk_box_append (toolbar, ember_button_new (NULL, _ ("Copy Baseline"), G_CALLBACK (copy_baseline), self));
  gtk_box_append (toolbar, ember_button_new (NULL, _ ("Save Baseline…"), G_CALLBACK (save_baseline), self));
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
}

static void
ember_hotspots_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_HOTSPOTS_PAGE (object)->hotspots, ember_hotspots_unref);
  G_OBJECT_CLASS (ember_hotspots_page_parent_class)->finalize (object);
}

static void
ember_hotspots_page_class_init (EmberHotspotsPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_hotspots_page_finalize;
  ember_page_class_define (klass,
                           &(EmberPageSpec){ "hotspots", N_ ("Hotspots"), EMBER_CHANGED_RANGE, ember_profile_has_costs,
                                             build, refresh, .figures = EMBER_FIGURES_COSTS });
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "page.set-budget", NULL, set_budget);
  ember_bind_keys (GTK_WIDGET_CLASS (klass), "<Control>b", "page.set-budget", NULL);
}

static void
ember_hotspots_page_init (EmberHotspotsPage *self)
{
}
