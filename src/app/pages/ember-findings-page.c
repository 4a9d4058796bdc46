#include "app/pages/ember-page.h"
#include "app/table/ember-table-export.h"
#include "base/ember-escape.h"
#include "report/ember-findings-table.h"

enum
{
  MAX_SUBJECT_CHARS = 90,
  MAX_TEXT_CHARS = 600,
  MAX_SHOWN = 100
};

G_DECLARE_FINAL_TYPE (EmberFindingsPage, ember_findings_page, EMBER, FINDINGS_PAGE, EmberPage)

struct _EmberFindingsPage
{
  EmberPage parent_instance;
  GtkLabel *count, *unchecked;
  GtkListBox *list;
  EmberFindings *findings;
};

G_DEFINE_FINAL_TYPE (EmberFindingsPage, ember_findings_page, EMBER_TYPE_PAGE)

static gpointer
examine (gpointer input, GCancellable *cancellable, GError **error)
{
  return ember_findings_new (((EmberRequest *) input)->profile, cancellable);
}

static GtkWidget *
make_text (const char *text, glong max_chars, const char *css_class)
{
  GtkWidget *label = ember_label_new (text, max_chars, css_class);

  gtk_label_set_selectable (GTK_LABEL (label), FALSE);
  return label;
}

static GtkWidget *
make_row (const EmberFinding *finding)
{
  g_autofree char *subject = ember_visible_text (finding->subject, MAX_SUBJECT_CHARS);
  g_autofree char *title = g_strdup_printf ("%s: %s", finding->title, subject);
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "spacing", 14, NULL),
         *saving = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL),
         *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);
  GtkWidget *cost =
      g_object_new (GTK_TYPE_LABEL, "label", ember_format_time (finding->cost).text, "width-chars", 9, "xalign", 1.0,
                    "yalign", 0.0, "css-classes", (const char *[]){ "ember-figure", NULL }, NULL);

  gtk_widget_set_tooltip_text (cost, _ ("The most time that mending it could save"));
  gtk_box_append (texts, make_text (title, 0, "ember-figure"));
  gtk_box_append (texts, make_text (finding->evidence, MAX_TEXT_CHARS, NULL));
  gtk_box_append (texts, make_text (finding->advice, MAX_TEXT_CHARS, "ember-advice"));
  gtk_box_append (saving, cost);
  gtk_box_append (saving, g_object_new (GTK_TYPE_LABEL, "label", _ ("Could save"), "xalign", 1.0, "css-classes",
                                        (const char *[]){ "dim-label", "caption", NULL }, NULL));
  gtk_box_append (row, GTK_WIDGET (saving));
  gtk_box_append (row, GTK_WIDGET (texts));
  GtkWidget *item = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", row, NULL);
  g_autofree char *spoken =
      g_strdup_printf ("%s. %s %s. %s %s", title, _ ("Could save"), ember_format_time (finding->cost).text,
                       finding->evidence, finding->advice);
  ember_set_accessible_name (item, spoken);
  return item;
}

static void
show_findings (gpointer owner, gpointer result, const GError *error)
{
  EmberFindingsPage *self = owner;
  EmberFindings *findings = result;
  g_autofree char *count =
      findings->n_findings > MAX_SHOWN
          ? g_strdup_printf (_ ("The %u costliest of %u findings"), MAX_SHOWN, findings->n_findings)
          : g_strdup_printf (ngettext ("%u finding", "%u findings, the costliest first", findings->n_findings),
                             findings->n_findings);
  g_autoptr (GString) unchecked = g_string_new (NULL);

  g_clear_pointer (&self->findings, ember_findings_unref);
  self->findings = findings;
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->list, 0));)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (guint i = 0; i < MIN (findings->n_findings, MAX_SHOWN); i++)
    gtk_list_box_append (self->list, make_row (&findings->findings[i]));
  ember_findings_append_unchecked (findings, FALSE, unchecked);
  gtk_label_set_text (self->unchecked, g_strstrip (unchecked->str));
  gtk_label_set_text (self->count, findings->n_findings ? count : ember_findings_describe_none (findings));
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { examine, show_findings, ember_request_free,
                                     (GDestroyNotify) ember_findings_unref };

  ember_page_start (page, &type, ember_request_new (ember_page_get_profile (page), NULL, 0));
}

static void
on_row_activated (EmberFindingsPage *self, GtkListBoxRow *row)
{
  const EmberFinding *finding = &self->findings->findings[gtk_list_box_row_get_index (row)];
  EmberDocument *document = ember_page_get_document (self);

  if (self->findings->profile != ember_page_get_profile (self))
    return;
  if (finding->slice != EMBER_NONE)
    ember_document_select (document, finding->slice, EMBER_SHOW_FITTED);
  if (!ember_range_is_all (finding->range))
    ember_document_set_viewport (document, ember_viewport_fit (finding->range, EMBER_SLICE_MARGIN));
  else if (finding->slice == EMBER_NONE && finding->name != 0)
    ember_document_light_name (document, finding->name, EMBER_SHOW_IN_PLACE);
}

static EmberTable *
remake_table (gpointer profile)
{
  g_autoptr (EmberFindings) findings = ember_findings_new (profile, NULL);

  return ember_findings_table_new (findings);
}

static EmberExport
get_export (GtkWidget *widget)
{
  EmberFindings *findings = EMBER_FINDINGS_PAGE (widget)->findings;

  if (!findings)
    return (EmberExport){ NULL };
  return (EmberExport){ ember_findings_table_new (findings),
                        .remake = { remake_table, ember_profile_ref (findings->profile),
                                    (GDestroyNotify) ember_profile_unref } };
}

static void
build (EmberPage *page)
{
  EmberFindingsPage *self = EMBER_FINDINGS_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (page),
         *content = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = ember_table_export_menu_new ();

  ember_table_export_add_actions (G_ACTION_MAP (actions), GTK_WIDGET (page), get_export);
  gtk_widget_insert_action_group (GTK_WIDGET (page), "table", G_ACTION_GROUP (actions));
  self->count = ember_toolbar_label_new ();
  self->unchecked = GTK_LABEL (ember_label_new ("", 0, "ember-footnote"));
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "show-separators", TRUE, "css-classes",
                             (const char *[]){ "ember-findings", NULL }, NULL);
  ember_set_accessible_name (self->list, _ ("Findings"));
  gtk_box_append (toolbar, GTK_WIDGET (self->count));
  ember_toolbar_pin (toolbar, ember_table_menu_button_new (menu));
  gtk_box_append (content, GTK_WIDGET (self->list));
  gtk_box_append (content, GTK_WIDGET (self->unchecked));
  gtk_box_append (GTK_BOX (page), ember_scroller_new (GTK_WIDGET (content)));
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
}

static gboolean
suits (const EmberProfile *profile)
{
  return profile->n_metrics > 0 || (ember_profile_has_costs (profile) && !ember_profile_has_samples (profile));
}

static void
ember_findings_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_FINDINGS_PAGE (object)->findings, ember_findings_unref);
  G_OBJECT_CLASS (ember_findings_page_parent_class)->finalize (object);
}

static void
ember_findings_page_class_init (EmberFindingsPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_findings_page_finalize;
  ember_bind_keys (GTK_WIDGET_CLASS (klass), "<Control>c", "table.copy", g_variant_new_uint32 (0));
  ember_page_class_define (klass, &(EmberPageSpec){ "findings", N_ ("Findings"), 0, suits, build, refresh,
                                                    .figures = EMBER_FIGURES_COSTS | EMBER_FIGURES_GPU });
}

static void
ember_findings_page_init (EmberFindingsPage *self)
{
}
