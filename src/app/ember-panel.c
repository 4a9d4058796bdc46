#include "app/ember-panel.h"

#include "app/pages/ember-page.h"

/* What the header bar and the tab bar take of the window's height. */
enum
{
  CHROME_HEIGHT = 92
};

struct _EmberPanel
{
  GtkBox parent_instance;
  GtkNotebook *notebook;
  GtkImage *verdict;
  EmberGatekeeper *gates;
};

G_DEFINE_FINAL_TYPE (EmberPanel, ember_panel, GTK_TYPE_BOX)

static const char *
id_of (GtkWidget *page)
{
  return g_object_get_data (G_OBJECT (page), "ember-page");
}

static void
show_verdict (EmberPanel *self)
{
  EmberOutcome worst = EMBER_OUTCOME_PASS;
  gboolean has_verdict = ember_gatekeeper_get_worst (self->gates, &worst);

  if (!self->verdict)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->verdict), has_verdict);
  gtk_image_set_from_icon_name (self->verdict, ember_outcome_icon (worst));
  gtk_widget_set_css_classes (GTK_WIDGET (self->verdict), (const char *[]){ ember_outcome_css_class (worst), NULL });
  ember_set_name (self->verdict, ember_outcome_title (worst));
}

void
ember_panel_add (EmberPanel *self, const char *id, const char *title, GtkWidget *page)
{
  GtkBox *label = g_object_new (GTK_TYPE_BOX, "spacing", 5, "halign", GTK_ALIGN_CENTER, NULL);

  gtk_box_append (label, gtk_label_new (title));
  if (g_str_equal (id, "gates"))
    {
      self->verdict = GTK_IMAGE (gtk_image_new ());
      gtk_box_append (label, GTK_WIDGET (self->verdict));
      show_verdict (self);
    }
  g_object_set_data (G_OBJECT (page), "ember-page", (char *) id);
  gtk_notebook_append_page (self->notebook, page, GTK_WIDGET (label));
}

void
ember_panel_add_page (EmberPanel *self, GtkWidget *page)
{
  const EmberPageSpec *spec = &EMBER_PAGE_GET_CLASS (page)->spec;

  ember_panel_add (self, spec->id, _ (spec->title), page);
}

void
ember_panel_show (EmberPanel *self, const char *id)
{
  /* A notebook can change its page only once it is in a window. */
  if (!gtk_widget_get_root (GTK_WIDGET (self)))
    {
      g_signal_connect_data (self, "realize", G_CALLBACK (ember_panel_show), g_strdup (id),
                             (GClosureNotify) G_CALLBACK (g_free), 0);
      return;
    }
  for (int i = 0; i < gtk_notebook_get_n_pages (self->notebook); i++)
    if (g_str_equal (id_of (gtk_notebook_get_nth_page (self->notebook, i)), id))
      gtk_notebook_set_current_page (self->notebook, i);
}

void
ember_panel_show_nth (EmberPanel *self, int index)
{
  GtkWidget *page = gtk_notebook_get_nth_page (self->notebook, index);
  if (!page)
    return;

  gtk_notebook_set_current_page (self->notebook, index);

  GtkWidget *rows = ember_find_widget (page, GTK_TYPE_LIST_VIEW), *picture = ember_find_widget (page, EMBER_TYPE_VIEW);
  if (!(rows && (gtk_widget_child_focus (rows, GTK_DIR_TAB_FORWARD) || gtk_widget_grab_focus (rows)))
      && !(picture && gtk_widget_grab_focus (picture)))
    gtk_widget_grab_focus (GTK_WIDGET (self->notebook));
}

static void
on_page_switched (EmberPanel *self, GtkWidget *page)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    g_settings_set_string (ember_settings (), "panel-page", id_of (page));
}

void
ember_panel_remember_page (EmberPanel *self)
{
  g_autofree char *id = g_settings_get_string (ember_settings (), "panel-page");

  ember_panel_show (self, id);
  g_signal_connect_object (self->notebook, "switch-page", G_CALLBACK (on_page_switched), self, G_CONNECT_SWAPPED);
}

void
ember_panel_set_corner (EmberPanel *self, GtkWidget *widget)
{
  gtk_notebook_set_action_widget (self->notebook, widget, GTK_PACK_END);
}

EmberPanel *
ember_panel_new (EmberGatekeeper *gates)
{
  EmberPanel *self = g_object_new (EMBER_TYPE_PANEL, NULL);

  self->gates = gates;
  self->notebook = g_object_new (GTK_TYPE_NOTEBOOK, "scrollable", TRUE, "show-border", FALSE, "hexpand", TRUE,
                                 "vexpand", TRUE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->notebook), "ember-pages");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->notebook));
  g_signal_connect_object (gates, "changed", G_CALLBACK (show_verdict), self, G_CONNECT_SWAPPED);
  return self;
}

static void
show_range (GtkWidget *button, guint changes, EmberDocument *document)
{
  EmberRange range = ember_document_get_timeline (document).range;

  gtk_widget_set_visible (button, !ember_range_is_all (range));
  if (!(changes & EMBER_CHANGED_RANGE) || ember_range_is_all (range))
    return;

  g_autofree char *text = g_strdup_printf (_ ("Range: %s"), ember_format_time (range.end - range.start).text);
  gtk_button_set_child (GTK_BUTTON (button), g_object_new (ADW_TYPE_BUTTON_CONTENT, "icon-name",
                                                           "window-close-symbolic", "label", text, NULL));
}

static void
clear_range (EmberDocument *document)
{
  ember_document_set_range (document, EMBER_ALL_TIME);
}

GtkWidget *
ember_range_button_new (EmberDocument *document)
{
  GtkWidget *button =
      ember_button_new ("window-close-symbolic", _ ("Clear the Range"), G_CALLBACK (clear_range), document);

  gtk_widget_add_css_class (button, "ember-range");
  g_signal_connect_object (document, "changed", G_CALLBACK (show_range), button, G_CONNECT_SWAPPED);
  show_range (button, EMBER_CHANGED_RANGE, document);
  return button;
}

/* Saved when the pane goes out of sight, not on each pixel of a drag. */
static void
remember_share (GtkWidget *pane, const char *key)
{
  int size = gtk_widget_get_size (pane, gtk_orientable_get_orientation (GTK_ORIENTABLE (pane)));
  double share = (double) gtk_paned_get_position (GTK_PANED (pane)) / MAX (size, 1);

  GtkWidget *end = gtk_paned_get_end_child (GTK_PANED (pane));

  if (size > 0 && end && gtk_widget_get_visible (end))
    g_settings_set_double (ember_settings (), key, CLAMP (share, 0.1, 0.95));
}

static void
place_divider (GtkWidget *pane, const char *key)
{
  GtkOrientation orientation = gtk_orientable_get_orientation (GTK_ORIENTABLE (pane));
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (pane));
  int sizes[2] = { gtk_widget_get_width (window), gtk_widget_get_height (window) };

  if (sizes[0] == 0)
    gtk_window_get_default_size (GTK_WINDOW (window), &sizes[0], &sizes[1]);
  sizes[GTK_ORIENTATION_VERTICAL] -= CHROME_HEIGHT;
  if (gtk_widget_get_size (pane, orientation) == 0)
    gtk_paned_set_position (GTK_PANED (pane),
                            (int) (g_settings_get_double (ember_settings (), key) * sizes[orientation]));
}

GtkWidget *
ember_split_new (GtkOrientation orientation, GtkWidget *start, GtkWidget *end, const char *key)
{
  /* A thin handle takes the clicks of a margin around it, where the page tabs are. */
  GtkWidget *pane =
      g_object_new (GTK_TYPE_PANED, "orientation", orientation, "wide-handle", TRUE, "start-child", start, "end-child",
                    end, "shrink-start-child", FALSE, "shrink-end-child", FALSE, "vexpand", TRUE, NULL);

  g_object_connect (pane, "signal::map", place_divider, key, "signal::unmap", remember_share, key, NULL);
  return pane;
}

static void
ember_panel_class_init (EmberPanelClass *klass)
{
}

static void
ember_panel_init (EmberPanel *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, 150);
}
