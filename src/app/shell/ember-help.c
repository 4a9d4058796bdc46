#include "app/shell/ember-help.h"

#include "app/widgets/ember-markdown.h"

#define FOLDER EMBER_RESOURCES "docs/"

struct _EmberHelp
{
  AdwWindow parent_instance;
  GtkWidget *scroller, *back;
  GPtrArray *trail; /* the links that were followed; the last is on show */
};

G_DEFINE_FINAL_TYPE (EmberHelp, ember_help, ADW_TYPE_WINDOW)

static gboolean on_link (EmberHelp *self, const char *link);

static const char *
get_link (EmberHelp *self)
{
  return self->trail->pdata[self->trail->len - 1];
}

static void
scroll_to_anchor (GtkWidget *widget)
{
  EmberHelp *self = EMBER_HELP (widget);
  GtkWidget *page =
      gtk_viewport_get_child (GTK_VIEWPORT (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (self->scroller))));
  const char *anchor = strchr (get_link (self), '#');
  graphene_rect_t place = { 0 };

  for (GtkWidget *child = gtk_widget_get_first_child (page); child && anchor;
       child = gtk_widget_get_next_sibling (child))
    if (g_str_equal (gtk_widget_get_name (child), anchor) && gtk_widget_compute_bounds (child, page, &place))
      break;
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (self->scroller)), place.origin.y);
}

static void
show_page (GtkWidget *widget)
{
  EmberHelp *self = EMBER_HELP (widget);
  g_autofree char *path = g_strdup_printf (FOLDER "%.*s", (int) strcspn (get_link (self), "#"), get_link (self));
  g_autoptr (GBytes) text = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  gtk_widget_grab_focus (self->scroller);
  gtk_scrolled_window_set_child (
      GTK_SCROLLED_WINDOW (self->scroller),
      ember_markdown_new (g_bytes_get_data (text, NULL), FOLDER, G_CALLBACK (on_link), self));
  gtk_widget_set_sensitive (self->back, self->trail->len > 1);
  ember_after_frame (self, scroll_to_anchor);
}

/* The label that was clicked is still in use, so it is replaced later. */
static gboolean
on_link (EmberHelp *self, const char *link)
{
  if (strstr (link, "://"))
    return FALSE;
  g_ptr_array_add (self->trail, g_strdup_printf ("%.*s%s", *link == '#' ? (int) strcspn (get_link (self), "#") : 0,
                                                 get_link (self), link));
  ember_after_frame (self, show_page);
  return TRUE;
}

static void
go_back (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberHelp *self = EMBER_HELP (widget);

  if (self->trail->len < 2)
    return;
  g_ptr_array_remove_index (self->trail, self->trail->len - 1);
  show_page (widget);
}

void
ember_help_show (GtkWindow *parent)
{
  GtkWindow *self = g_object_new (EMBER_TYPE_HELP, "transient-for", parent, "destroy-with-parent", TRUE, "title",
                                  _ ("Guide"), "default-width", MIN (gtk_widget_get_width (GTK_WIDGET (parent)), 860),
                                  "default-height", MIN (gtk_widget_get_height (GTK_WIDGET (parent)) - 40, 800), NULL);

  show_page (GTK_WIDGET (self));
  gtk_window_present (self);
}

static void
ember_help_finalize (GObject *object)
{
  g_ptr_array_unref (EMBER_HELP (object)->trail);
  G_OBJECT_CLASS (ember_help_parent_class)->finalize (object);
}

static void
ember_help_class_init (EmberHelpClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_help_finalize;
  ember_install_actions (GTK_WIDGET_CLASS (klass), &(EmberKeyedAction){ "help.back", go_back, "<Alt>Left" }, 1);
  ember_bind_keys (GTK_WIDGET_CLASS (klass), "Escape|<Control>w", "window.close", NULL);
}

static void
ember_help_init (EmberHelp *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0), *header = adw_header_bar_new ();

  self->trail = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->trail, g_strdup ("guide.md"));
  self->scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
  self->back = g_object_new (GTK_TYPE_BUTTON, "icon-name", "go-previous-symbolic", NULL);
  g_signal_connect_swapped (self->back, "clicked", G_CALLBACK (go_back), self);
  ember_set_tooltip (self->back, _ ("Back"));
  ember_set_accessible_name (self->scroller, _ ("Guide"));
  adw_header_bar_pack_start (ADW_HEADER_BAR (header), self->back);
  gtk_box_append (GTK_BOX (box), header);
  gtk_box_append (GTK_BOX (box), self->scroller);
  adw_window_set_content (ADW_WINDOW (self), box);
  ember_prepare_window (self);
}
