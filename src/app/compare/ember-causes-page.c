/* Why it changed. */
#include "app/compare/ember-compare-page.h"
#include "app/table/ember-table-export.h"
#include "app/views/ember-waterfall-view.h"
#include "report/ember-causes-table.h"

enum
{
  MAX_FINDINGS = 6,
  FINDING_CHARS = 52 /* so that two fit on a line */
};

G_DECLARE_FINAL_TYPE (EmberCausesPage, ember_causes_page, EMBER, CAUSES_PAGE, EmberPage)

struct _EmberCausesPage
{
  EmberPage parent_instance;
  GtkLabel *sentence;
  GtkBox *warnings;
  EmberWaterfallView *waterfall;
  GtkFlowBox *findings;
  EmberCauses *causes;
};

G_DEFINE_FINAL_TYPE (EmberCausesPage, ember_causes_page, EMBER_TYPE_PAGE)

/* Returns: (nullable): NULL if it has been reloaded since */
static EmberDocument *
get_document (EmberCausesPage *self, guint side)
{
  EmberDocument *document = ember_pairing_get_document (ember_compare_page_get_pairing (self), side);

  return ember_document_get_profile (document) == self->causes->comparison->profiles[side]->pdata[0] ? document : NULL;
}

static void
show_place (EmberDocument *document, guint32 slice, EmberRange time)
{
  ember_document_select (document, slice, EMBER_SHOW_FITTED);
  if (time.start < time.end && !ember_range_is_all (time))
    ember_document_set_viewport (document, ember_viewport_fit (time, EMBER_SLICE_MARGIN));
}

/* Both sides light the cause and select its longest slice, and the view fits that of the side on which it weighs more.
 */
static void
on_cause_chosen (EmberCausesPage *self, guint index)
{
  const EmberCauseChange *cause = &g_array_index (self->causes->rows, EmberCauseChange, index);
  guint leader = cause->delta > 0 ? EMBER_NEW : EMBER_BASE;
  const EmberCausePlace *place = &cause->places[leader];
  gboolean has_both = TRUE;

  if (!get_document (self, EMBER_BASE) || !get_document (self, EMBER_NEW))
    return;
  for (guint side = 0; side < 2; side++)
    {
      EmberDocument *document = get_document (self, side);
      guint32 slice = cause->type >= EMBER_CAUSE_WORK ? cause->places[side].slice : EMBER_NONE;

      ember_document_select (document, slice, EMBER_SHOW_IN_PLACE);
      has_both &= slice != EMBER_NONE;
      if (slice == EMBER_NONE)
        ember_document_light (document, NULL, NULL, EMBER_SHOW_IN_PLACE);
      else
        ember_document_light_name (document, ember_profile_slice (ember_document_get_profile (document), slice)->name,
                                   EMBER_SHOW_IN_PLACE);
    }
  if (has_both)
    gtk_widget_activate_action (GTK_WIDGET (self), "content.align-at-selection", NULL);
  show_place (get_document (self, leader), place->slice, cause->type < EMBER_CAUSE_WORK ? place->time : EMBER_ALL_TIME);
}

static void
on_finding_chosen (EmberCausesPage *self, GtkFlowBoxChild *child)
{
  const EmberFindingChange *change =
      &g_array_index (self->causes->finding_changes, EmberFindingChange, gtk_flow_box_child_get_index (child));

  if (get_document (self, change->side))
    show_place (get_document (self, change->side), change->finding->slice, change->finding->range);
}

static void
show_findings (EmberCausesPage *self)
{
  const GArray *changes = self->causes->finding_changes;

  for (GtkFlowBoxChild *child; (child = gtk_flow_box_get_child_at_index (self->findings, 0));)
    gtk_flow_box_remove (self->findings, GTK_WIDGET (child));
  for (guint i = 0; i < MIN (changes->len, MAX_FINDINGS); i++)
    {
      const EmberFindingChange *change = &g_array_index (changes, EmberFindingChange, i);
      g_autofree char *text = ember_finding_change_describe (change);
      GtkWidget *label = ember_line_label_new (text, change->side == EMBER_NEW ? "slower" : "faster");

      gtk_label_set_max_width_chars (GTK_LABEL (label), changes->len > 1 ? FINDING_CHARS : -1);
      gtk_flow_box_append (self->findings, label);
    }
  gtk_flow_box_set_min_children_per_line (self->findings, changes->len > 1 ? 2 : 1);
  gtk_widget_set_visible (GTK_WIDGET (self->findings), changes->len > 0);
}

static void
show_warnings (EmberCausesPage *self)
{
  const GArray *remarks = self->causes->comparison->remarks;

  ember_box_clear (self->warnings);
  for (guint i = 0; i < remarks->len; i++)
    {
      const EmberRemark *remark = &g_array_index (remarks, EmberRemark, i);
      g_autofree char *warning = g_strconcat ("⚠ ", remark->message, NULL);

      /* That few rows match is no news about causes, which go by operator then. */
      if (remark->is_warning && !g_str_equal (remark->id, "few-matched"))
        gtk_box_append (self->warnings, ember_line_label_new (warning, "warning"));
      else if (g_str_equal (remark->id, "memory"))
        gtk_box_append (self->warnings, ember_line_label_new (remark->message, "accent"));
    }
}

static void
show_causes (gpointer owner, gpointer causes, const GError *error)
{
  EmberCausesPage *self = owner;
  g_autofree char *sentence = ember_causes_describe (causes), *caveat = ember_causes_describe_windows (causes);

  ember_waterfall_view_set (self->waterfall, causes);
  g_clear_pointer (&self->causes, ember_causes_free);
  self->causes = causes;
  gtk_label_set_text (self->sentence, sentence);
  show_warnings (self);
  if (caveat)
    gtk_box_append (self->warnings, ember_line_label_new (caveat, "dim-label"));
  show_findings (self);
}

static gpointer
find_causes (gpointer comparison, GCancellable *cancellable, GError **error)
{
  return ember_causes_new (comparison, cancellable);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { find_causes, show_causes, (GDestroyNotify) ember_comparison_unref,
                                     (GDestroyNotify) ember_causes_free };
  EmberComparison *comparison = ember_pairing_get_comparison (ember_compare_page_get_pairing (page));

  if (comparison)
    ember_page_start (page, &type, ember_comparison_ref (comparison));
}

static EmberTable *
remake_table (gpointer comparison)
{
  g_autoptr (EmberCauses) causes = ember_causes_new (comparison, NULL);

  return ember_causes_table_new (causes);
}

static EmberExport
get_export (GtkWidget *widget)
{
  const EmberCauses *causes = EMBER_CAUSES_PAGE (widget)->causes;

  if (!causes)
    return (EmberExport){ NULL };
  return (EmberExport){ ember_causes_table_new (causes),
                        .remake = { remake_table, ember_comparison_ref (causes->comparison),
                                    (GDestroyNotify) ember_comparison_unref } };
}

static GtkWidget *
make_head (EmberCausesPage *self)
{
  GtkBox *head = g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "ember-causes-head", NULL }, NULL);
  GtkBox *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, "valign",
                                GTK_ALIGN_CENTER, NULL);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = ember_table_export_menu_new ();
  GtkWidget *button = ember_table_menu_button_new (menu);

  ember_table_export_add_actions (G_ACTION_MAP (actions), GTK_WIDGET (self), get_export);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table", G_ACTION_GROUP (actions));
  self->sentence = GTK_LABEL (ember_label_new ("", 0, "ember-causes-sentence"));
  self->warnings = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  gtk_widget_set_focusable (GTK_WIDGET (self->sentence), FALSE);
  gtk_widget_set_valign (button, GTK_ALIGN_START);
  gtk_box_append (texts, GTK_WIDGET (self->sentence));
  gtk_box_append (texts, GTK_WIDGET (self->warnings));
  gtk_box_append (head, GTK_WIDGET (texts));
  gtk_box_append (head, button);
  return GTK_WIDGET (head);
}

static void
build (EmberPage *page)
{
  EmberCausesPage *self = EMBER_CAUSES_PAGE (page);

  self->waterfall = g_object_new (EMBER_TYPE_WATERFALL_VIEW, NULL);
  self->findings = g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "visible", FALSE,
                                 "css-classes", (const char *[]){ "ember-finding-changes", NULL }, NULL);
  ember_set_accessible_name (self->findings, _ ("Findings"));
  gtk_widget_add_css_class (GTK_WIDGET (page), "view");
  gtk_box_append (GTK_BOX (page), make_head (self));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->waterfall));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->findings));
  g_signal_connect_swapped (self->waterfall, "cause-chosen", G_CALLBACK (on_cause_chosen), self);
  g_signal_connect_swapped (self->findings, "child-activated", G_CALLBACK (on_finding_chosen), self);
  ember_pairing_start (ember_compare_page_get_pairing (self));
}

static void
ember_causes_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_CAUSES_PAGE (object)->causes, ember_causes_free);
  G_OBJECT_CLASS (ember_causes_page_parent_class)->finalize (object);
}

static void
ember_causes_page_class_init (EmberCausesPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_causes_page_finalize;
  ember_bind_keys (GTK_WIDGET_CLASS (klass), "<Control>c", "table.copy", g_variant_new_uint32 (0));
  /* Its remarks also speak for the headline above it. */
  ember_page_class_define (
      klass, &(EmberPageSpec){ "causes", N_ ("Causes"), 0, ember_profile_has_path, build, refresh,
                               .figures = EMBER_FIGURES_COSTS | EMBER_FIGURES_GPU | EMBER_FIGURES_FRAMES });
}

static void
ember_causes_page_init (EmberCausesPage *self)
{
}
