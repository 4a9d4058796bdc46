#include "app/pages/ember-gate-editor.h"
#include "app/pages/ember-hotspots-pane.h"
#include "app/pages/ember-query-bar.h"
#include "app/pages/ember-roofline-pane.h"
#include "query/ember-events.h"
#include "report/ember-outline-table.h"

#define HOTSPOTS_ID "hotspots"

G_DECLARE_FINAL_TYPE (EmberSummaryPage, ember_summary_page, EMBER, SUMMARY_PAGE, EmberPage)

struct _EmberSummaryPage
{
  EmberPage parent_instance;
  EmberQueryBar *bar;
  EmberTableView *table;
  GtkLabel *totals;
  GtkBox *toolbar;
  GtkWidget *menu, *hotspots_menu, *roofline_menu;
  EmberHotspotsPane *hotspots; /* these two are made when first asked for */
  EmberRooflinePane *roofline;
  const EmberField *sort_by; /* NULL for the view's own order */
  gboolean reverse, opens_on_hotspots;
};

typedef struct
{
  EmberOutline *outline;
  guint index;
} Toggle;

G_DEFINE_FINAL_TYPE (EmberSummaryPage, ember_summary_page, EMBER_TYPE_PAGE)

static gboolean
shows_totals (EmberSummaryPage *self)
{
  return !ember_query_bar_ranks (self->bar) && !ember_query_bar_shows_roofline (self->bar);
}

static EmberOutline *
get_outline (EmberSummaryPage *self)
{
  EmberTable *table = self->table ? ember_table_view_get_table (self->table) : NULL;

  return table ? ember_table_get_data (table) : NULL;
}

/* Returns: (nullable): NULL also while the table is still that of the profile before a reload */
static const EmberOutlineLine *
get_line (EmberSummaryPage *self, guint row)
{
  const EmberOutline *outline = get_outline (self);
  const EmberOutlineLine *line =
      outline && row < outline->lines->len ? &g_array_index (outline->lines, EmberOutlineLine, row) : NULL;

  return line && line->summary->profile == ember_page_get_profile (self) ? line : NULL;
}

static void
decorate (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text)
{
  const EmberOutline *outline = get_outline (owner);
  const EmberOutlineLine *line = &g_array_index (outline->lines, EmberOutlineLine, row);
  const EmberQuery *query = &ember_outline_get_summary (outline)->query;
  const EmberField *field = ember_outline_get_summary (outline)->readers[column->key].field;
  gboolean is_label = field == ember_summary_get_label_field (ember_outline_get_summary (outline));
  EmberExpander expander = line->is_open ? EMBER_OPEN : EMBER_CLOSED;

  if (is_label)
    *style = (EmberCellStyle){ .bar = style->bar,
                               .is_tree = TRUE,
                               .depth = line->depth,
                               .expander = ember_outline_line_can_open (line) ? expander : EMBER_LEAF };
  if (line->depth == 0 && ember_query_groups_by (query, field)
      && ember_outline_get (outline, row, field).type == EMBER_VALUE_ABSENT)
    {
      g_autofree char *none = ember_fields_describe (&field, (EmberValue[]){ ember_text (NULL) }, 1);

      g_string_assign (text, none);
    }
  if (is_label && line->depth > 0)
    {
      g_autofree char *label = ember_outline_line_describe (line);

      g_string_assign (text, label);
    }
  if (line->call != EMBER_NONE && !is_label
      && (field->aggregate == EMBER_AGGREGATE_NONE
          || ember_outline_get (outline, row, field).type == EMBER_VALUE_ABSENT))
    g_string_truncate (text, 0);
}

static gboolean
is_detail (gpointer owner, guint row)
{
  return g_array_index (get_outline (owner)->lines, EmberOutlineLine, row).depth > 0;
}

static void
add_figure (GString *text, const EmberSummary *summary, const EmberField *field, const char *title)
{
  EmberValue value = ember_summary_get (summary, &summary->sum, field);

  if (value.type != EMBER_VALUE_ABSENT)
    g_string_append_printf (text, "   ·   %s %s", title ? title : _ (field->info.title),
                            ember_format (ember_value_to_double (value), field->info.unit).text);
}

/* Classes of work run at the same time and hold each other, so their times make no sum. */
static void
show_totals (EmberSummaryPage *self, const EmberSummary *summary)
{
  const EmberSchema *schema = ember_profile_get_schema (summary->profile);
  guint kinds = summary->sum.kinds;
  g_autoptr (GString) text = g_string_new (NULL);

  if (summary->n_rows < summary->n_groups)
    g_string_printf (text, ngettext ("%u of %u row", "%u of %u rows", summary->n_groups), summary->n_rows,
                     summary->n_groups);
  else
    g_string_printf (text, ngettext ("%u row", "%u rows", summary->n_rows), summary->n_rows);
  if (schema)
    {
      add_figure (text, summary, schema->cost, NULL);
      add_figure (text, summary, schema->memory, NULL);
    }
  else
    {
      if (ember_kinds_get_class (kinds) == EMBER_KINDS_GPU_WORK)
        add_figure (text, summary, &ember_field_total, _ ("GPU time"));
      else if ((kinds & (kinds - 1)) == 0)
        add_figure (text, summary, &ember_field_self, _ ("Self time"));
      add_figure (text, summary, &ember_field_calls, NULL);
      add_figure (text, summary, &ember_field_self_samples, NULL);
    }
  gtk_label_set_text (self->totals, text->str);
}

static gboolean
holds_item (const EmberOutlineLine *line, const EmberItem *item)
{
  const EmberQuery *query = &line->summary->query;

  for (guint i = 0; i < query->n_group_by; i++)
    if (ember_item_get_key (line->summary->profile, item, query->group_by[i], FALSE)
        != ember_item_get_key (line->summary->profile, &line->row->first, query->group_by[i], FALSE))
      return FALSE;
  return (line->row->kinds & EMBER_KINDS (item->kind)) != 0;
}

/* Selects the row of the selected slice, or else of what a gate or a finding has lit. */
static void
follow (EmberPage *page, guint changes)
{
  EmberSummaryPage *self = EMBER_SUMMARY_PAGE (page);
  EmberTimeline timeline = ember_document_get_timeline (ember_page_get_document (page));
  const EmberOutlineLine *current = get_line (self, ember_table_view_get_selected (self->table));
  gboolean by_slice = (changes & EMBER_CHANGED_SELECTION) && timeline.selected != EMBER_NONE;
  if (!(changes & (EMBER_CHANGED_SELECTION | EMBER_CHANGED_LIT)) || !shows_totals (self)
      || (current && current->call != EMBER_NONE && current->call == timeline.selected))
    return;

  EmberItem item = by_slice ? ember_event_get (timeline.layout->profile, timeline.selected) : (EmberItem){ NULL };
  g_autoptr (EmberMatcher) lit =
      !by_slice && timeline.lit
          ? ember_matcher_new (timeline.layout->profile, ember_document_get_lit_filter (ember_page_get_document (page)))
          : NULL;
  if (current
      && (by_slice ? current->call == EMBER_NONE && holds_item (current, &item)
                   : lit && ember_matcher_accepts (lit, &current->row->first)))
    return;

  guint row = 0;
  for (const EmberOutlineLine *line; (by_slice || lit) && (line = get_line (self, row)); row++)
    if (line->depth == 0 && (by_slice ? holds_item (line, &item) : ember_matcher_accepts (lit, &line->row->first)))
      break;
  if (by_slice || lit || timeline.selected == EMBER_NONE)
    ember_table_view_select (self->table, by_slice || lit ? row : EMBER_NONE);
}

static gpointer
summarize (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  g_autoptr (EmberSummary) summary = ember_summarize (request->profile, &request->query, cancellable);
  return summary ? ember_outline_table_new (ember_outline_new (summary)) : NULL;
}

static void
show_summary (gpointer owner, gpointer table, const GError *error)
{
  EmberSummaryPage *self = owner;
  const EmberSummary *summary = ember_outline_get_summary (ember_table_get_data (table));

  ember_table_view_set_table (self->table, table, FALSE);
  ember_table_view_show_order (self->table, ember_summary_find_field (summary, summary->query.sort_by),
                               summary->query.reverse);
  show_totals (self, summary);
  follow (owner, EMBER_CHANGED_SELECTION);
}

static void
offer_budget_in_menu (EmberTableView *table)
{
  ember_table_view_add_menu_item (table, _ ("Set a Budget…"), "page.set-budget");
}

static void
show_ranking (EmberSummaryPage *self, gboolean ranks)
{
  if (ranks && !self->hotspots)
    {
      self->hotspots = ember_hotspots_pane_new (EMBER_PAGE (self));
      self->hotspots_menu = ember_table_view_new_menu_button (ember_hotspots_pane_get_table (self->hotspots));
      offer_budget_in_menu (ember_hotspots_pane_get_table (self->hotspots));
      ember_toolbar_pin (self->toolbar, self->hotspots_menu);
      gtk_box_insert_child_after (GTK_BOX (self), GTK_WIDGET (self->hotspots), GTK_WIDGET (self->totals));
    }
  if (!self->hotspots)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->hotspots), ranks);
  gtk_widget_set_visible (self->hotspots_menu, ranks);
}

static void
show_roofline (EmberSummaryPage *self, gboolean plots)
{
  if (plots && !self->roofline)
    {
      self->roofline = ember_roofline_pane_new (EMBER_PAGE (self));
      self->roofline_menu = ember_table_view_new_menu_button (ember_roofline_pane_get_table (self->roofline));
      ember_toolbar_pin (self->toolbar, self->roofline_menu);
      gtk_box_insert_child_after (GTK_BOX (self), GTK_WIDGET (self->roofline), GTK_WIDGET (self->totals));
    }
  if (!self->roofline)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->roofline), plots);
  gtk_widget_set_visible (self->roofline_menu, plots);
}

static void
show_panes (EmberSummaryPage *self)
{
  show_ranking (self, ember_query_bar_ranks (self->bar));
  show_roofline (self, ember_query_bar_shows_roofline (self->bar));
  gtk_widget_set_visible (GTK_WIDGET (self->table), shows_totals (self));
  gtk_widget_set_visible (GTK_WIDGET (self->totals), shows_totals (self));
  gtk_widget_set_visible (self->menu, shows_totals (self));
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { summarize, show_summary, ember_request_free, (GDestroyNotify) ember_table_unref };
  EmberSummaryPage *self = EMBER_SUMMARY_PAGE (page);
  g_auto (EmberQuery) query = ember_query_bar_get_query (self->bar);
  g_autofree char *reason = ember_query_bar_explain_nothing (self->bar);
  gboolean ranks = ember_query_bar_ranks (self->bar);

  show_panes (self);
  ember_table_view_explain_nothing (ranks ? ember_hotspots_pane_get_table (self->hotspots) : self->table, reason);
  query.filter.range = ember_page_get_filter (page).range;
  query.sort_by = self->sort_by ? self->sort_by : query.sort_by;
  query.reverse = self->reverse;
  if (ember_field_applies (&ember_field_gpu, ember_page_get_profile (page))
      && (query.filter.kinds & ember_page_get_profile (page)->kinds & ~EMBER_KINDS_GPU_WORK))
    ember_query_show (&query, &ember_field_gpu);
  if (ranks)
    ember_hotspots_pane_rank (self->hotspots, &query);
  else if (!shows_totals (self))
    ember_roofline_pane_show (self->roofline, &query);
  if (!shows_totals (self))
    return;
  /* A group opens to these before it opens to whole names. */
  ember_query_show (&query, &ember_field_stem);
  ember_page_start (page, &type, ember_request_new (ember_page_get_profile (page), &query, 0));
}

static gpointer
toggle_line (gpointer input, GCancellable *cancellable, GError **error)
{
  const Toggle *toggle = input;
  EmberOutline *outline = ember_outline_toggle (toggle->outline, toggle->index, cancellable);
  return outline ? ember_outline_table_new (outline) : NULL;
}

static void
show_toggled (gpointer owner, gpointer table, const GError *error)
{
  ember_table_view_set_table (EMBER_SUMMARY_PAGE (owner)->table, table, TRUE);
}

static void
free_toggle (gpointer toggle)
{
  ember_outline_unref (((Toggle *) toggle)->outline);
  g_free (toggle);
}

static void
on_row_toggled (EmberSummaryPage *self, guint row)
{
  static const EmberJobType type = { toggle_line, show_toggled, free_toggle, (GDestroyNotify) ember_table_unref };

  if (!get_line (self, row) || !ember_outline_line_can_open (get_line (self, row)) || ember_page_is_busy (self))
    return;
  ember_table_view_select (self->table, row);
  ember_page_start (self, &type, g_memdup2 (&(Toggle){ ember_outline_ref (get_outline (self)), row }, sizeof (Toggle)));
}

static void
on_row_chosen (EmberSummaryPage *self, guint row, gboolean is_activated)
{
  const EmberOutlineLine *line = get_line (self, row);

  if (!line)
    return;
  if (line->call != EMBER_NONE)
    ember_document_select (ember_page_get_document (self), line->call,
                           is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_VIEW);
  else if (is_activated && line->row->longest == EMBER_NONE)
    on_row_toggled (self, row);
  else
    ember_document_light_row (ember_page_get_document (self), line->summary, line->row,
                              is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
}

static void
on_preset_chosen (EmberSummaryPage *self)
{
  self->sort_by = NULL;
  self->reverse = FALSE;
  ember_remember_page (self, ember_query_bar_ranks (self->bar) ? HOTSPOTS_ID : "summary");
}

static void
on_sorted (EmberSummaryPage *self, guint place, gboolean reverse)
{
  self->sort_by = ember_outline_get_summary (get_outline (self))->readers[place].field;
  self->reverse = reverse;
  ember_page_invalidate (self);
}

static void
set_budget (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberSummaryPage *self = EMBER_SUMMARY_PAGE (widget);
  const EmberOutlineLine *line = get_line (self, ember_table_view_get_selected (self->table));

  if (self->bar && ember_query_bar_ranks (self->bar) && self->hotspots)
    ember_hotspots_pane_offer_budget (self->hotspots);
  else
    ember_gate_editor_offer_budget (EMBER_PAGE (self), line ? line->summary : NULL, line ? line->row : NULL);
}

static gboolean
show_view (EmberPage *page, const char *id)
{
  EmberSummaryPage *self = EMBER_SUMMARY_PAGE (page);

  self->opens_on_hotspots = g_str_equal (id, HOTSPOTS_ID);
  if (self->opens_on_hotspots && self->bar)
    ember_query_bar_rank (self->bar);
  return self->opens_on_hotspots;
}

static void
build (EmberPage *page)
{
  static const char *const minor[] = { "p95_ns", "min_ns", "median_ns", NULL };
  static const char *const gives_way[] = { "max_ns", "cpu_ns", "mean_ns", "kind", "calls", "self_ns", NULL };
  static const EmberTableHooks hooks = { decorate, NULL, TRUE, "summary", is_detail, minor, gives_way };
  EmberSummaryPage *self = EMBER_SUMMARY_PAGE (page);

  self->toolbar = ember_toolbar_append_to (page);
  self->bar =
      ember_query_bar_append_to (page, self->toolbar, ember_page_get_document (page), NULL, EMBER_QUERY_OF_TOTALS);
  self->table = ember_table_view_new (_ ("Summary"), &hooks, self);
  self->menu = ember_table_view_new_menu_button (self->table);
  self->totals = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                               (const char *[]){ "ember-totals", NULL }, NULL);
  offer_budget_in_menu (self->table);
  ember_toolbar_pin (self->toolbar, self->menu);
  if (self->opens_on_hotspots)
    ember_query_bar_rank (self->bar);
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->table));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->totals));
  g_object_connect (self->bar, "swapped-signal::changed", ember_page_invalidate, self, "swapped-signal::preset-chosen",
                    on_preset_chosen, self, NULL);
  g_object_connect (self->table, "swapped-signal::row-chosen", on_row_chosen, self, "swapped-signal::row-toggled",
                    on_row_toggled, self, "swapped-signal::sorted", on_sorted, self, NULL);
}

static void
save (EmberPage *page, GKeyFile *view, const char *group)
{
  ember_query_bar_save (EMBER_SUMMARY_PAGE (page)->bar, view, group);
  if (EMBER_SUMMARY_PAGE (page)->sort_by)
    g_key_file_set_string (view, group, "SortBy", EMBER_SUMMARY_PAGE (page)->sort_by->info.id);
  g_key_file_set_boolean (view, group, "Reversed", EMBER_SUMMARY_PAGE (page)->reverse);
}

static void
restore (EmberPage *page, GKeyFile *view, const char *group)
{
  g_autofree char *id = g_key_file_get_string (view, group, "SortBy", NULL);
  const EmberField *sort_by = id ? ember_field_parse (id, EMBER_FIELDS_OF_ROWS, NULL) : NULL;

  EMBER_SUMMARY_PAGE (page)->sort_by = sort_by && ember_field_applies (sort_by, ember_page_get_profile (page))
                                           ? sort_by
                                           : ember_query_cost_field (ember_page_get_profile (page));
  EMBER_SUMMARY_PAGE (page)->reverse = g_key_file_get_boolean (view, group, "Reversed", NULL);
  ember_query_bar_restore (EMBER_SUMMARY_PAGE (page)->bar, ember_page_get_profile (page), view, group);
}

static void
ember_summary_page_class_init (EmberSummaryPageClass *klass)
{
  ember_page_class_define (klass,
                           &(EmberPageSpec){ "summary", N_ ("Summary"), EMBER_CHANGED_RANGE, ember_profile_has_costs,
                                             build, refresh, follow, .figures = EMBER_FIGURES_COSTS,
                                             .show_view = show_view, .save = save, .restore = restore });
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "page.set-budget", NULL, set_budget);
  ember_bind_keys (GTK_WIDGET_CLASS (klass), "<Control>b", "page.set-budget", NULL);
}

static void
ember_summary_page_init (EmberSummaryPage *self)
{
}
