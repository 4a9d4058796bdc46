#include "app/pages/ember-finding-list.h"

#include "app/table/ember-table-export.h"
#include "base/ember-escape.h"
#include "report/ember-findings-table.h"

enum
{
  MAX_SUBJECT_CHARS = 90,
  MAX_TEXT_CHARS = 600,
  MAX_SHOWN = 100
};

struct _EmberFindingList
{
  GtkBox parent_instance;
  EmberDocument *document;
  GtkLabel *count, *unchecked;
  GtkWidget *menu_button, *expander;
  GtkListBox *list;
  EmberFindings *findings;
};

G_DEFINE_FINAL_TYPE (EmberFindingList, ember_finding_list, GTK_TYPE_BOX)

static GtkWidget *
make_text (const char *text, glong max_chars, const char *css_class)
{
  GtkWidget *label = ember_label_new (text, max_chars, css_class);

  gtk_label_set_selectable (GTK_LABEL (label), FALSE);
  return label;
}

/* A kernel's signature would fill the line. */
static const char *
get_brief_subject (const EmberProfile *profile, const EmberFinding *finding)
{
  const EmberSlice *slice = finding->slice != EMBER_NONE ? ember_profile_slice (profile, finding->slice) : NULL;

  return slice && slice->kind == EMBER_KIND_KERNEL
                 && g_str_equal (finding->subject, ember_profile_name (profile, slice->name))
             ? ember_profile_short_name (profile, slice->name)
             : finding->subject;
}

static GtkWidget *
make_row (const EmberProfile *profile, const EmberFinding *finding)
{
  g_autofree char *subject = ember_visible_text (get_brief_subject (profile, finding), MAX_SUBJECT_CHARS);
  /* Emberline's own names for time are in brackets already. */
  gboolean is_aside = *subject == '(' && strchr (subject, ')') == subject + strlen (subject) - 1;
  g_autofree char *title = g_strconcat (finding->title, is_aside ? " " : ": ", subject, NULL);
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
show_count (EmberFindingList *self)
{
  if (!self->findings)
    return;

  guint count = self->findings->n_findings;
  g_autoptr (GString) text = g_string_new (NULL);
  if (count == 0)
    g_string_assign (text, ember_findings_describe_none (self->findings));
  else if (count > MAX_SHOWN)
    g_string_printf (text, _ ("The %u costliest of %u findings"), MAX_SHOWN, count);
  else
    g_string_printf (text, ngettext ("%u finding", "%u findings, the costliest first", count), count);
  if (!ember_range_is_all (ember_document_get_timeline (self->document).range))
    g_string_append_printf (text, " (%s)", _ ("whole run"));
  gtk_label_set_text (self->count, text->str);
}

void
ember_finding_list_set (EmberFindingList *self, EmberFindings *findings)
{
  g_autoptr (GString) unchecked = g_string_new (NULL);

  g_clear_pointer (&self->findings, ember_findings_unref);
  self->findings = ember_findings_ref (findings);
  ember_list_box_clear (self->list);
  for (guint i = 0; i < MIN (findings->n_findings, MAX_SHOWN); i++)
    gtk_list_box_append (self->list, make_row (findings->profile, &findings->findings[i]));
  ember_findings_append_unchecked (findings, FALSE, unchecked);
  /* Its first line is the title, which the expander has. */
  if (findings->n_unchecked > 0)
    gtk_label_set_text (self->unchecked, strchr (g_strstrip (unchecked->str), '\n') + 1);
  gtk_widget_set_visible (self->expander, findings->n_unchecked > 0);
  gtk_widget_set_visible (self->menu_button, findings->n_findings > 0);
  gtk_widget_set_visible (GTK_WIDGET (self), findings->n_findings + findings->n_checked > 0);
  show_count (self);
}

static void
on_row_activated (EmberFindingList *self, GtkListBoxRow *row)
{
  const EmberFinding *finding = &self->findings->findings[gtk_list_box_row_get_index (row)];
  EmberDocument *document = self->document;

  if (self->findings->profile != ember_document_get_profile (document))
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
  EmberFindings *findings = EMBER_FINDING_LIST (widget)->findings;

  if (!findings)
    return (EmberExport){ NULL };
  return (EmberExport){ ember_findings_table_new (findings),
                        .remake = { remake_table, ember_profile_ref (findings->profile),
                                    (GDestroyNotify) ember_profile_unref } };
}

static void
on_changed (EmberFindingList *self, guint changes)
{
  if (changes & EMBER_CHANGED_RANGE)
    show_count (self);
}

EmberFindingList *
ember_finding_list_new (EmberDocument *document)
{
  EmberFindingList *self =
      g_object_new (EMBER_TYPE_FINDING_LIST, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static void
ember_finding_list_finalize (GObject *object)
{
  g_clear_object (&EMBER_FINDING_LIST (object)->document);
  g_clear_pointer (&EMBER_FINDING_LIST (object)->findings, ember_findings_unref);
  G_OBJECT_CLASS (ember_finding_list_parent_class)->finalize (object);
}

static void
ember_finding_list_class_init (EmberFindingListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_finding_list_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "emberfindings");
}

static void
ember_finding_list_init (EmberFindingList *self)
{
  GtkBox *header = g_object_new (GTK_TYPE_BOX, "spacing", 10, NULL);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = ember_table_export_menu_new ();

  ember_table_export_add_actions (G_ACTION_MAP (actions), GTK_WIDGET (self), get_export);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table", G_ACTION_GROUP (actions));
  self->count = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE, "css-classes",
                              (const char *[]){ "dim-label", NULL }, NULL);
  self->menu_button = ember_table_menu_button_new (menu);
  self->unchecked = GTK_LABEL (ember_label_new ("", 0, NULL));
  self->expander = g_object_new (GTK_TYPE_EXPANDER, "label", _ ("Not checked"), "child", self->unchecked, "css-classes",
                                 (const char *[]){ "ember-footnote", NULL }, NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  ember_set_accessible_name (self->list, _ ("Findings"));
  gtk_menu_button_set_has_frame (GTK_MENU_BUTTON (self->menu_button), FALSE);
  gtk_box_append (header, g_object_new (GTK_TYPE_LABEL, "label", _ ("Findings"), "css-classes",
                                        (const char *[]){ "ember-figure", NULL }, NULL));
  gtk_box_append (header, GTK_WIDGET (self->count));
  gtk_box_append (header, self->menu_button);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (header));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->list));
  gtk_box_append (GTK_BOX (self), self->expander);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
}
