#include "app/widgets/ember-bookmark-list.h"

struct _EmberBookmarkList
{
  GtkBox parent_instance;
  EmberDocument *document;
  GtkGrid *grid;
};

G_DEFINE_FINAL_TYPE (EmberBookmarkList, ember_bookmark_list, GTK_TYPE_BOX)

static guint
index_of (EmberBookmarkList *self, GtkWidget *widget)
{
  int row = 0;

  gtk_grid_query_child (self->grid, widget, NULL, &row, NULL, NULL);
  return (guint) row;
}

static void
close_popover (EmberBookmarkList *self)
{
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER)));
}

static void
on_go (EmberBookmarkList *self, GtkWidget *button)
{
  ember_document_go_to_bookmark (self->document, index_of (self, button));
  close_popover (self);
}

static void
on_note_changed (EmberBookmarkList *self, GtkWidget *entry)
{
  ember_document_set_note (self->document, index_of (self, entry), gtk_editable_get_text (GTK_EDITABLE (entry)));
}

static void
put_back (EmberDocument *document, AdwToast *toast)
{
  const GArray *removed = g_object_get_data (G_OBJECT (toast), "ember-removed");

  ember_document_add_bookmark (document, g_array_index (removed, EmberBookmark, 0).time,
                               g_array_index (removed, EmberBookmark, 0).note);
}

static void
on_remove (EmberBookmarkList *self, GtkWidget *button)
{
  guint index = index_of (self, button);
  const EmberBookmark *bookmark =
      &g_array_index (ember_document_get_timeline (self->document).bookmarks, EmberBookmark, index);
  AdwToast *toast = adw_toast_new (_ ("The bookmark was removed"));
  GArray *removed = ember_bookmarks_new ();

  ember_bookmarks_add (removed, bookmark->time, bookmark->note);
  adw_toast_set_button_label (toast, _ ("Undo"));
  g_object_set_data_full (G_OBJECT (toast), "ember-removed", removed, (GDestroyNotify) g_array_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (put_back), self->document, G_CONNECT_SWAPPED);
  close_popover (self);
  ember_show_toast (GTK_WIDGET (self), toast);
  ember_document_remove_bookmark (self->document, index);
}

static void
add_row (EmberBookmarkList *self, const EmberBookmark *bookmark, int row)
{
  g_autofree char *time = ember_bookmark_describe_time (bookmark), *name = g_strdup_printf (_ ("Note at %s"), time);
  GtkWidget *go = ember_button_new (NULL, time, G_CALLBACK (on_go), self),
            *remove =
                ember_button_new ("edit-delete-symbolic", _ ("Remove the Bookmark"), G_CALLBACK (on_remove), self),
            *note = g_object_new (GTK_TYPE_ENTRY, "text", bookmark->note, "placeholder-text", _ ("Note"), "width-chars",
                                  32, "hexpand", TRUE, NULL);

  gtk_widget_set_tooltip_text (go, _ ("Go There"));
  ember_set_accessible_name (note, name);
  g_object_connect (note, "swapped-signal::changed", on_note_changed, self, "swapped-signal::activate", close_popover,
                    self, NULL);
  gtk_grid_attach (self->grid, go, 0, row, 1, 1);
  gtk_grid_attach (self->grid, note, 1, row, 1, 1);
  gtk_grid_attach (self->grid, remove, 2, row, 1, 1);
}

static void
on_changed (EmberBookmarkList *self, guint changes)
{
  const GArray *bookmarks = ember_document_get_timeline (self->document).bookmarks;

  if (!(changes & EMBER_CHANGED_BOOKMARKS))
    return;
  while (gtk_widget_get_first_child (GTK_WIDGET (self->grid)))
    gtk_grid_remove (self->grid, gtk_widget_get_first_child (GTK_WIDGET (self->grid)));
  for (guint i = 0; i < bookmarks->len; i++)
    add_row (self, &g_array_index (bookmarks, EmberBookmark, i), (int) i);
  gtk_widget_set_visible (GTK_WIDGET (self), bookmarks->len > 0);
}

void
ember_bookmark_list_edit (EmberBookmarkList *self, guint index)
{
  gtk_widget_grab_focus (gtk_grid_get_child_at (self->grid, 1, (int) index));
}

EmberBookmarkList *
ember_bookmark_list_new (EmberDocument *document, const char *title)
{
  EmberBookmarkList *self =
      g_object_new (EMBER_TYPE_BOOKMARK_LIST, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);

  self->document = g_object_ref (document);
  self->grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 4, NULL);
  if (title)
    gtk_box_append (GTK_BOX (self), ember_line_label_new (title, "ember-figure"));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->grid));
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  on_changed (self, EMBER_CHANGED_BOOKMARKS);
  return self;
}

static void
ember_bookmark_list_finalize (GObject *object)
{
  g_object_unref (EMBER_BOOKMARK_LIST (object)->document);
  G_OBJECT_CLASS (ember_bookmark_list_parent_class)->finalize (object);
}

static void
ember_bookmark_list_class_init (EmberBookmarkListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_bookmark_list_finalize;
}

static void
ember_bookmark_list_init (EmberBookmarkList *self)
{
}
