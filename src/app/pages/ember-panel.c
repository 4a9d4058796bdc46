#include "app/pages/ember-panel.h"

#include "app/pages/ember-page.h"
#include "app/widgets/ember-gates-ui.h"
#include "render/ember-saved-view.h"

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
  return EMBER_PAGE_GET_CLASS (page)->spec.id;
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
  ember_set_tooltip (self->verdict, ember_outcome_title (worst));
}

void
ember_panel_add_page (EmberPanel *self, GtkWidget *page)
{
  const EmberPageSpec *spec = &EMBER_PAGE_GET_CLASS (page)->spec;
  const char *title = _ (spec->get_title ? spec->get_title (ember_page_get_profile (page)) : spec->title);
  GtkBox *label = g_object_new (GTK_TYPE_BOX, "spacing", 5, "halign", GTK_ALIGN_CENTER, NULL);

  gtk_box_append (label, gtk_label_new (title));
  if (g_str_equal (id_of (page), "gates"))
    {
      self->verdict = GTK_IMAGE (gtk_image_new ());
      gtk_box_append (label, GTK_WIDGET (self->verdict));
      show_verdict (self);
    }

  /* GTK 4.8 never frees a label that is given along with its page, nor the one that it makes while tabs are shown. */
  gtk_notebook_set_show_tabs (self->notebook, FALSE);
  gtk_notebook_append_page (self->notebook, page, NULL);
  gtk_notebook_set_tab_label (self->notebook, page, GTK_WIDGET (label));
  gtk_notebook_set_show_tabs (self->notebook, TRUE);
  ember_set_accessible_name (gtk_widget_get_parent (GTK_WIDGET (label)), title);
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
    {
      EmberPage *page = EMBER_PAGE (gtk_notebook_get_nth_page (self->notebook, i));
      const EmberPageSpec *spec = &EMBER_PAGE_GET_CLASS (page)->spec;

      if (g_str_equal (spec->id, id) || (spec->show_view && spec->show_view (page, id)))
        gtk_notebook_set_current_page (self->notebook, i);
    }
}

void
ember_panel_show_nth (EmberPanel *self, int index)
{
  GtkWidget *page = gtk_notebook_get_nth_page (self->notebook, index);
  if (!page)
    return;

  gtk_notebook_set_current_page (self->notebook, index);

  GtkWidget *rows = ember_find_widget (page, GTK_TYPE_LIST_VIEW), *picture = ember_find_widget (page, EMBER_TYPE_VIEW);
  rows = rows ? rows : ember_find_widget (page, GTK_TYPE_LIST_BOX);
  if (rows && (gtk_widget_child_focus (rows, GTK_DIR_TAB_FORWARD) || gtk_widget_grab_focus (rows)))
    return;
  if (picture && gtk_widget_grab_focus (picture))
    return;
  if (!gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD))
    gtk_widget_grab_focus (GTK_WIDGET (self->notebook));
}

static void
on_page_switched (EmberPanel *self, GtkWidget *page)
{
  ember_remember_page (self, id_of (page));
}

void
ember_panel_remember_page (EmberPanel *self)
{
  g_autofree char *id = g_settings_get_string (ember_settings (), "panel-page");

  ember_panel_show (self, id);
  g_signal_connect_object (self->notebook, "switch-page", G_CALLBACK (on_page_switched), self, G_CONNECT_SWAPPED);
}

void
ember_panel_save_view (EmberPanel *self, GKeyFile *view)
{
  GtkWidget *shown = gtk_notebook_get_nth_page (self->notebook, gtk_notebook_get_current_page (self->notebook));

  g_key_file_set_string (view, EMBER_VIEW_PANEL, "Page", id_of (shown));
  for (int i = 0; i < gtk_notebook_get_n_pages (self->notebook); i++)
    ember_page_save_view (gtk_notebook_get_nth_page (self->notebook, i), view);
}

void
ember_panel_restore_view (EmberPanel *self, GKeyFile *view)
{
  g_autofree char *id = g_key_file_get_string (view, EMBER_VIEW_PANEL, "Page", NULL);

  for (int i = 0; i < gtk_notebook_get_n_pages (self->notebook); i++)
    ember_page_restore_view (gtk_notebook_get_nth_page (self->notebook, i), view);
  if (!id)
    return;
  /* It goes before the page that was last chosen anywhere, which may still be waiting. */
  g_signal_handlers_disconnect_matched (self, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, ember_panel_show, NULL);
  ember_panel_show (self, id);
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
ember_panel_class_init (EmberPanelClass *klass)
{
}

static void
ember_panel_init (EmberPanel *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, 150);
}
