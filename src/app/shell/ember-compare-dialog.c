#include "app/shell/ember-compare-dialog.h"

#include "base/ember-escape.h"

enum
{
  MAX_TITLE_CHARS = 48
};

struct _EmberCompareDialog
{
  AdwWindow parent_instance;
  /* owned by the template */
  GtkDropDown *base, *next;
  GtkWidget *compare;

  AdwTabView *tabs;
  GtkStringList *titles;
  GPtrArray *choices; /* for each title, an array of open documents or of files */
};

G_DEFINE_FINAL_TYPE (EmberCompareDialog, ember_compare_dialog, ADW_TYPE_WINDOW)

static guint chosen_signal;

static guint
add_choice (EmberCompareDialog *self, const char *title, gpointer const *members, guint count)
{
  GPtrArray *choice = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (choice, g_object_ref (members[i]));
  g_ptr_array_add (self->choices, choice);
  gtk_string_list_take (self->titles, ember_visible_text (title, MAX_TITLE_CHARS));
  return self->choices->len - 1;
}

static const GPtrArray *
get_choice (EmberCompareDialog *self, GtkDropDown *side)
{
  guint index = gtk_drop_down_get_selected (side);

  return index < self->choices->len && ((GPtrArray *) self->choices->pdata[index])->len > 0
             ? self->choices->pdata[index]
             : NULL;
}

static void
on_chosen (EmberCompareDialog *self)
{
  if (self->choices)
    gtk_widget_set_sensitive (self->compare, get_choice (self, self->base) && get_choice (self, self->next));
}

static void
take_files (GtkWidget *widget, GFile *const *files, guint n_files, gpointer side)
{
  g_autofree char *name = g_file_get_basename (files[0]);
  g_autofree char *title = ember_name_several (name, n_files);

  gtk_drop_down_set_selected (side,
                              add_choice (EMBER_COMPARE_DIALOG (widget), title, (gpointer const *) files, n_files));
}

static void
on_browse_base (EmberCompareDialog *self)
{
  ember_choose_to_open (GTK_WIDGET (self), _ ("Before"), TRUE, take_files, self->base);
}

static void
on_browse_next (EmberCompareDialog *self)
{
  ember_choose_to_open (GTK_WIDGET (self), _ ("After"), TRUE, take_files, self->next);
}

/* A side gets documents of its own, with their own view, which share what an open tab has loaded. */
static GPtrArray *
open_side (const GPtrArray *choice)
{
  GPtrArray *documents = ember_documents_new ();

  for (guint i = 0; i < choice->len; i++)
    {
      gpointer member = choice->pdata[i];

      g_ptr_array_add (documents, EMBER_IS_DOCUMENT (member)
                                      ? ember_document_open (ember_loader_copy (ember_document_get_loader (member)),
                                                             ember_document_get_profile (member))
                                      : ember_document_open (ember_loader_new ((GFile **) &member, 1, NULL), NULL));
    }
  return documents;
}

/* Returns: (nullable): the gates of the tab that @choice came from, if the user chose them */
static EmberGatekeeper *
find_own_gates (AdwTabView *tabs, const GPtrArray *choice)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (tabs); i++)
    {
      AdwTabPage *page = adw_tab_view_get_nth_page (tabs, i);
      EmberTab *tab = EMBER_TAB (adw_tab_page_get_child (page));
      gboolean is_source = choice ? g_ptr_array_find (ember_tab_get_documents (tab, 1), choice->pdata[0], NULL)
                                  : adw_tab_page_get_selected (page);

      if (is_source && ember_gatekeeper_has_own_rules (ember_tab_get_gates (tab)))
        return ember_tab_get_gates (tab);
    }
  return NULL;
}

static void
on_compare (EmberCompareDialog *self)
{
  EmberTab *tab = ember_tab_new (open_side (get_choice (self, self->base)), open_side (get_choice (self, self->next)));
  const GPtrArray *sources[] = { get_choice (self, self->next), get_choice (self, self->base), NULL };
  EmberGatekeeper *gates = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (sources) && !gates; i++)
    gates = find_own_gates (self->tabs, sources[i]);
  if (gates)
    ember_gatekeeper_inherit (ember_tab_get_gates (tab), gates);
  g_signal_emit (self, chosen_signal, 0, tab);
  gtk_window_destroy (GTK_WINDOW (self));
}

EmberCompareDialog *
ember_compare_dialog_show (AdwTabView *tabs)
{
  EmberCompareDialog *self =
      g_object_new (EMBER_TYPE_COMPARE_DIALOG, "transient-for", gtk_widget_get_root (GTK_WIDGET (tabs)), NULL);
  guint last = add_choice (self, _ ("Nothing"), NULL, 0), current = 0;

  self->tabs = tabs;
  for (int i = 0; i < adw_tab_view_get_n_pages (tabs); i++)
    {
      EmberTab *tab = EMBER_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (tabs, i)));
      g_autofree char *title = ember_tab_get_title (tab);

      if (ember_tab_get_documents (tab, 0)->len == 0 && ember_tab_get_documents (tab, 1)->len > 0)
        last = add_choice (self, title, ember_tab_get_documents (tab, 1)->pdata, 1);
      if (adw_tab_page_get_selected (adw_tab_view_get_nth_page (tabs, i)))
        current = last;
    }

  /* The current tab and its neighbour, in the order of their tabs. Choice 0 is "Nothing". */
  gboolean has_pair = last > 1;
  guint later = MAX (current, 2);
  gtk_drop_down_set_selected (self->base, has_pair ? later - 1 : last);
  gtk_drop_down_set_selected (self->next, has_pair ? later : 0);
  on_chosen (self);
  gtk_window_present (GTK_WINDOW (self));
  if (has_pair)
    gtk_widget_grab_focus (self->compare);
  return self;
}

static void
ember_compare_dialog_dispose (GObject *object)
{
  g_clear_pointer (&EMBER_COMPARE_DIALOG (object)->choices, g_ptr_array_unref);
  g_clear_object (&EMBER_COMPARE_DIALOG (object)->titles);
  G_OBJECT_CLASS (ember_compare_dialog_parent_class)->dispose (object);
}

static void
ember_compare_dialog_class_init (EmberCompareDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_compare_dialog_dispose;
  chosen_signal = g_signal_new ("chosen", EMBER_TYPE_COMPARE_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-compare-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberCompareDialog, base);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareDialog, next);
  gtk_widget_class_bind_template_child (widget_class, EmberCompareDialog, compare);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_browse_base);
  gtk_widget_class_bind_template_callback (widget_class, on_browse_next);
  gtk_widget_class_bind_template_callback (widget_class, on_compare);
  ember_bind_keys (widget_class, "Escape", "window.close", NULL);
}

static void
ember_compare_dialog_init (EmberCompareDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_prepare_window (self);
  self->choices = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  self->titles = gtk_string_list_new (NULL);
  gtk_drop_down_set_model (self->base, G_LIST_MODEL (self->titles));
  gtk_drop_down_set_model (self->next, G_LIST_MODEL (self->titles));
}
