/* The difference table. */
#include "app/compare/ember-compare-page.h"
#include "app/pages/ember-query-bar.h"
#include "app/table/ember-table-view.h"
#include "app/views/ember-histogram-view.h"
#include "query/ember-events.h"
#include "report/ember-compare-table.h"

#include <math.h>

/* A smaller part of the change than this gets no colour. */
#define NOTABLE_SHARE 0.005

/* A selected slice's row is looked for among this many. */
enum
{
  MAX_SEARCHED_ROWS = 5000
};

G_DECLARE_FINAL_TYPE (EmberChangesPage, ember_changes_page, EMBER, CHANGES_PAGE, EmberPage)

struct _EmberChangesPage
{
  EmberPage parent_instance;
  EmberQueryBar *bar;
  EmberTableView *table;
  EmberHistogramView *histogram;
  GtkBox *remarks;
  EmberComparison *shown;
  guint limit;
};

G_DEFINE_FINAL_TYPE (EmberChangesPage, ember_changes_page, EMBER_TYPE_PAGE)

static EmberDocument *
document_of (gpointer self, guint side)
{
  return ember_pairing_get_document (ember_compare_page_get_pairing (self), side);
}

static const EmberDifference *
row_at (EmberChangesPage *self, guint row)
{
  return &g_array_index (self->shown->rows, EmberDifference, row);
}

static void
decorate (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text)
{
  const EmberDifference *difference = row_at (owner, row);

  if ((column->flags & EMBER_COLUMN_BAR) && fabs (difference->contribution) >= NOTABLE_SHARE)
    style->css_class =
        ember_comparison_get_ranked_delta (EMBER_CHANGES_PAGE (owner)->shown, difference) > 0 ? "slower" : "faster";
}

static void
show_remarks (EmberChangesPage *self)
{
  g_autoptr (GString) method = g_string_new (NULL);

  ember_box_clear (self->remarks);
  for (guint i = 0; i < self->shown->remarks->len; i++)
    {
      const EmberRemark *remark = &g_array_index (self->shown->remarks, EmberRemark, i);
      g_autofree char *warning = g_strconcat ("⚠ ", remark->message, NULL);

      if (remark->is_warning)
        gtk_box_append (self->remarks, ember_line_label_new (warning, "warning"));
      else if (g_str_equal (remark->id, "gpu-work") || g_str_equal (remark->id, "memory"))
        gtk_box_append (self->remarks, ember_line_label_new (remark->message, "accent"));
      else
        g_string_append_printf (method, "%s%s", method->len ? "  ·  " : "", remark->message);
    }
  if (method->len)
    gtk_box_append (self->remarks, ember_line_label_new (method->str, "dim-label"));
  gtk_widget_set_visible (GTK_WIDGET (self->remarks), self->shown->remarks->len > 0);
}

static void
refresh (EmberPage *page)
{
  EmberChangesPage *self = EMBER_CHANGES_PAGE (page);
  EmberComparison *comparison = ember_pairing_get_comparison (ember_compare_page_get_pairing (page));
  g_autoptr (EmberComparison) old = comparison == self->shown ? NULL : self->shown;

  if (comparison == self->shown)
    return;
  self->shown = ember_comparison_ref (comparison);
  EmberTable *table = ember_differences_table_new (comparison);
  ember_table_limit (table, self->limit ? self->limit : G_MAXUINT);
  ember_table_view_set_table (self->table, table, FALSE);
  show_remarks (self);
  for (guint side = 0; side < 2; side++)
    ember_document_light (document_of (self, side), NULL, NULL, EMBER_SHOW_IN_PLACE);
}

static void
on_query_changed (EmberChangesPage *self)
{
  EmberQuery query = ember_query_bar_get_query (self->bar);
  g_autofree char *reason = ember_query_bar_explain_nothing (self->bar);

  ember_table_view_explain_nothing (self->table, reason);
  self->limit = query.limit;
  ember_pairing_set_query (ember_compare_page_get_pairing (self), query);
}

static void
on_row_chosen (EmberChangesPage *self, guint row, gboolean is_activated)
{
  g_autofree char *title = ember_comparison_describe (self->shown, row_at (self, row));

  for (guint side = 0; side < 2; side++)
    {
      g_auto (EmberFilter) members = ember_comparison_get_members (self->shown, row_at (self, row), side);
      gboolean leads = side == (row_at (self, row)->status == EMBER_STATUS_REMOVED ? EMBER_BASE : EMBER_NEW);

      if (self->shown->profiles[side]->pdata[0] == ember_document_get_profile (document_of (self, side)))
        ember_document_light (document_of (self, side), &members, title,
                              leads && is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
    }
}

static gpointer
bin_durations (gpointer sets, GCancellable *cancellable, GError **error)
{
  return g_memdup2 (
      (EmberHistogram[]){ ember_histogram_make (((GPtrArray *) sets)->pdata[0], ((GPtrArray *) sets)->pdata[1]) },
      sizeof (EmberHistogram));
}

static void
show_histogram (gpointer owner, gpointer histogram, const GError *error)
{
  ember_histogram_view_set (EMBER_CHANGES_PAGE (owner)->histogram, histogram);
  g_free (histogram);
}

/* A slice that is chosen while no row is lit selects its own, and ends the other side's highlight too. */
static void
select_row_of (EmberChangesPage *self, guint side)
{
  EmberTimeline timeline = ember_document_get_timeline (document_of (self, side));
  guint found = EMBER_NONE;

  if (timeline.selected == EMBER_NONE || ember_document_get_asked_title (document_of (self, side)) || !self->shown
      || self->shown->profiles[side]->pdata[0] != timeline.layout->profile)
    return;

  EmberItem item = ember_event_get (timeline.layout->profile, timeline.selected);
  for (guint row = 0; row < MIN (self->shown->rows->len, MAX_SEARCHED_ROWS) && found == EMBER_NONE; row++)
    {
      g_auto (EmberFilter) members = ember_comparison_get_members (self->shown, row_at (self, row), side);
      g_autoptr (EmberMatcher) matcher =
          members.kinds & EMBER_KINDS (item.kind) ? ember_matcher_new (timeline.layout->profile, &members) : NULL;

      found = matcher && ember_matcher_accepts (matcher, &item) ? row : EMBER_NONE;
    }
  ember_document_light (document_of (self, !side), NULL, NULL, EMBER_SHOW_IN_PLACE);
  ember_table_view_select (self->table, found);
}

static void
on_document_changed (EmberChangesPage *self, guint changes, EmberDocument *document)
{
  static const EmberJobType type = { bin_durations, show_histogram, (GDestroyNotify) g_ptr_array_unref, g_free };
  const EmberMatches *lit[] = { ember_document_get_timeline (document_of (self, 0)).lit,
                                ember_document_get_timeline (document_of (self, 1)).lit };

  if (changes & EMBER_CHANGED_SELECTION)
    select_row_of (self, document == document_of (self, 1));
  if (!(changes & (EMBER_CHANGED_LIT | EMBER_CHANGED_SELECTION)))
    return;
  /* The table has no room for both a histogram and a slice's details beside it. */
  if (!lit[0] || !lit[1] || ember_document_get_timeline (document_of (self, 0)).selected != EMBER_NONE
      || ember_document_get_timeline (document_of (self, 1)).selected != EMBER_NONE)
    {
      ember_page_invalidate (self);
      show_histogram (self, NULL, NULL);
      return;
    }

  GPtrArray *sets = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (guint side = 0; side < 2; side++)
    g_ptr_array_add (sets, g_array_ref (lit[side]->durations));
  ember_page_start (self, &type, sets);
}

static void
pair_rows (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberChangesPage *self = EMBER_CHANGES_PAGE (widget);
  const char *names[2] = { NULL };
  guint rows[2];

  for (guint i = 0; i < 2 && ember_table_view_get_selected_pair (self->table, rows); i++)
    {
      const EmberDifference *row = row_at (self, rows[i]);
      guint side = row->status == EMBER_STATUS_ADDED ? EMBER_NEW : EMBER_BASE;

      if (row->name && row->status != EMBER_STATUS_BOTH)
        names[side] = row->name->names[side];
    }
  if (names[0] && names[1])
    ember_pairing_pair (ember_compare_page_get_pairing (self), names[0], names[1]);
  else
    ember_toast (widget, _ ("Select one removed and one added row with Ctrl+click"));
}

static void
unpair_rows (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_pairing_pair (ember_compare_page_get_pairing (widget), NULL, NULL);
}

static void
build (EmberPage *page)
{
  static const char *const minor[] = { "more_calls_ns", "slower_calls_ns", NULL };
  static const char *const gives_way[] = { "base_memory",   "new_memory",   "change_low",   "change_high", "kind",
                                           "base_total_ns", "new_total_ns", "base_self_ns", "new_self_ns", NULL };
  static const EmberTableHooks hooks = { decorate, .settings_id = "changes", .minor = minor, .gives_way = gives_way };
  EmberChangesPage *self = EMBER_CHANGES_PAGE (page);
  const EmberProfile *profiles[] = { ember_document_get_profile (document_of (self, 0)),
                                     ember_document_get_profile (document_of (self, 1)) };
  GtkBox *toolbar = ember_toolbar_append_to (page), *row = g_object_new (GTK_TYPE_BOX, NULL);

  self->bar = ember_query_bar_append_to (page, toolbar, document_of (self, 1), profiles[0], EMBER_QUERY_OF_CHANGES);
  if (ember_profile_get_schema (profiles[1]))
    ember_query_bar_group_by (self->bar, profiles[1]->schema->owner, profiles[1]->schema->type);
  self->table = ember_table_view_new (_ ("Changes"), &hooks, self);
  self->histogram = g_object_new (EMBER_TYPE_HISTOGRAM_VIEW, "visible", FALSE, NULL);
  self->remarks = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                                (const char *[]){ "ember-totals", NULL }, NULL);
  ember_table_view_add_menu_item (self->table, _ ("Pair the Two Rows"), "page.pair");
  ember_table_view_add_menu_item (self->table, _ ("Undo All Pairs"), "page.unpair");
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (row, GTK_WIDGET (self->table));
  gtk_box_append (row, GTK_WIDGET (self->histogram));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (row));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->remarks));
  g_signal_connect_swapped (self->bar, "changed", G_CALLBACK (on_query_changed), self);
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
  for (guint side = 0; side < 2; side++)
    g_signal_connect_object (document_of (self, side), "changed", G_CALLBACK (on_document_changed), self,
                             G_CONNECT_SWAPPED);
  on_query_changed (self);
}

static void
ember_changes_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_CHANGES_PAGE (object)->shown, ember_comparison_unref);
  G_OBJECT_CLASS (ember_changes_page_parent_class)->finalize (object);
}

static void
save (EmberPage *page, GKeyFile *view, const char *group)
{
  ember_query_bar_save (EMBER_CHANGES_PAGE (page)->bar, view, group);
}

static void
restore (EmberPage *page, GKeyFile *view, const char *group)
{
  ember_query_bar_restore (EMBER_CHANGES_PAGE (page)->bar, ember_page_get_profile (page), view, group);
}

static void
ember_changes_page_class_init (EmberChangesPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_changes_page_finalize;
  /* Its remarks also speak for the headline above it. */
  ember_page_class_define (klass,
                           &(EmberPageSpec){ "changes", N_ ("Changes"), 0, NULL, build, refresh,
                                             .figures = EMBER_FIGURES_COSTS | EMBER_FIGURES_GPU | EMBER_FIGURES_FRAMES,
                                             .save = save, .restore = restore });
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "page.pair", NULL, pair_rows);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "page.unpair", NULL, unpair_rows);
}

static void
ember_changes_page_init (EmberChangesPage *self)
{
}
