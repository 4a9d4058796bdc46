#include "app/pages/ember-timeline-bar.h"

#include "app/widgets/ember-bookmark-list.h"
#include "app/widgets/ember-legend.h"
#include "app/widgets/ember-toolbar.h"

enum
{
  MAX_LIST_HEIGHT = 320
};

struct _EmberTimelineBar
{
  GtkBox parent_instance;
  EmberTimelineView *views[2]; /* the second may be NULL */
  EmberTimelineView *active;   /* the one that last had the focus */
  EmberBookmarkList *lists[2];
  GtkWidget *back, *forward, *steps, *show_hidden;
  GtkLabel *step;
  GtkEditable *filter;
  GtkMenuButton *tracks, *bookmarks;
  GtkBox *middle;
};

G_DEFINE_FINAL_TYPE (EmberTimelineBar, ember_timeline_bar, GTK_TYPE_BOX)

static EmberDocument *
document_of (EmberTimelineBar *self)
{
  return ember_timeline_view_get_document (self->active);
}

static void
focus_view (EmberTimelineBar *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->active));
}

/* Its name is the timeline's action, with any parameter. */
static void
on_clicked (EmberTimelineBar *self, GtkWidget *button)
{
  GtkWidget *popover = gtk_widget_get_ancestor (button, GTK_TYPE_POPOVER);
  g_autofree char *action = NULL;
  g_autoptr (GVariant) parameter = NULL;

  if (popover)
    gtk_popover_popdown (GTK_POPOVER (popover));
  g_action_parse_detailed_name (gtk_widget_get_name (button), &action, &parameter, NULL);
  gtk_widget_activate_action_variant (GTK_WIDGET (self->active), action, parameter);
}

static GtkWidget *
add_button (EmberTimelineBar *self, GtkBox *box, const char *icon, const char *text, const char *action)
{
  GtkWidget *button = ember_button_new (icon, text, G_CALLBACK (on_clicked), self);

  gtk_widget_set_name (button, action);
  gtk_button_set_has_frame (GTK_BUTTON (button), icon == NULL);
  /* The timeline keeps the keys. */
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_box_append (box, button);
  return button;
}

static GtkBox *
add_group (GtkBox *toolbar)
{
  GtkBox *group = g_object_new (GTK_TYPE_BOX, "margin-end", 4, NULL);

  gtk_box_append (toolbar, GTK_WIDGET (group));
  return group;
}

static void
show_step (EmberTimelineBar *self)
{
  guint count = 0, step = ember_document_find_step (document_of (self), &count);
  g_autofree char *text = step > 0 ? g_strdup_printf (_ ("Step %u of %u"), step, count)
                                   : g_strdup_printf (ngettext ("%u step", "%u steps", count), count);

  gtk_widget_set_visible (self->steps, count > 0);
  if (!g_str_equal (text, gtk_label_get_text (self->step)))
    gtk_label_set_text (self->step, text);
}

static void
show_tracks (EmberTimelineBar *self)
{
  const EmberLayout *layout = ember_document_get_timeline (document_of (self)).layout;
  guint hidden = ember_layout_count_hidden (layout);
  g_autofree char *count = g_strdup_printf (ngettext ("%u Hidden", "%u Hidden", hidden), hidden);

  gtk_menu_button_set_label (self->tracks, *layout->filter ? _ ("Filtered") : hidden > 0 ? count : _ ("Tracks"));
  ember_set_css_class (self->tracks, "accent", *layout->filter || hidden > 0);
  if (!self->filter)
    return;
  gtk_widget_set_sensitive (self->show_hidden, hidden > 0);
  if (!g_str_equal (layout->filter, gtk_editable_get_text (self->filter)))
    gtk_editable_set_text (self->filter, layout->filter);
}

static void
on_changed (EmberTimelineBar *self, guint changes)
{
  gtk_widget_set_sensitive (self->back, ember_document_can_travel (document_of (self), -1));
  gtk_widget_set_sensitive (self->forward, ember_document_can_travel (document_of (self), 1));
  if (changes & (EMBER_CHANGED_VIEWPORT | EMBER_CHANGED_PROFILE))
    show_step (self);
  if (changes & (EMBER_CHANGED_TRACKS | EMBER_CHANGED_PROFILE))
    show_tracks (self);
}

static void
on_filter_changed (EmberTimelineBar *self)
{
  ember_timeline_view_filter_tracks (self->active, gtk_editable_get_text (self->filter));
}

/* Popovers are made when they are first opened. Returns: its box; NULL if it was made before */
static GtkBox *
make_popover (EmberTimelineBar *self, GtkMenuButton *button)
{
  if (gtk_menu_button_get_popover (button))
    return NULL;

  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6),
            *popover = g_object_new (GTK_TYPE_POPOVER, "child", box, "has-arrow", FALSE, NULL);
  gtk_menu_button_set_popover (button, popover);
  g_signal_connect_object (popover, "hide", G_CALLBACK (focus_view), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return GTK_BOX (box);
}

static void
make_tracks_popover (GtkMenuButton *button, gpointer data)
{
  EmberTimelineBar *self = data;
  GtkBox *box = make_popover (self, button);
  if (!box)
    return;

  self->filter =
      g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Filter tracks by name"), "width-chars", 24, NULL);
  ember_set_accessible_name (self->filter, _ ("Filter tracks by name"));
  gtk_box_append (box, GTK_WIDGET (self->filter));
  self->show_hidden = add_button (self, box, NULL, _ ("Show Hidden Tracks"), "timeline.show-hidden");
  add_button (self, box, NULL, _ ("Reset the Tracks"), "timeline.reset");
  show_tracks (self);
  g_signal_connect_object (self->filter, "changed", G_CALLBACK (on_filter_changed), self, G_CONNECT_SWAPPED);
  g_object_connect (self->filter, "swapped-signal::activate", gtk_menu_button_popdown, button,
                    "swapped-signal::stop-search", gtk_menu_button_popdown, button, NULL);
}

static void
make_bookmarks_popover (GtkMenuButton *button, gpointer data)
{
  EmberTimelineBar *self = data;
  GtkBox *box = make_popover (self, button);
  if (!box)
    return;

  GtkWidget *lists = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  for (guint side = 0; side < 2 && self->views[side]; side++)
    {
      self->lists[side] =
          ember_bookmark_list_new (ember_timeline_view_get_document (self->views[side]), !self->views[1] ? NULL
                                                                                         : side          ? _ ("After")
                                                                                                : _ ("Before"));
      gtk_box_append (GTK_BOX (lists), GTK_WIDGET (self->lists[side]));
    }

  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", lists, "hscrollbar-policy", GTK_POLICY_NEVER,
                                      "vscrollbar-policy", GTK_POLICY_EXTERNAL, "propagate-natural-height", TRUE,
                                      "max-content-height", MAX_LIST_HEIGHT, "focusable", FALSE, NULL);
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_widget_get_parent (lists)), TRUE);
  gtk_box_append (box, scroller);
  add_button (self, box, NULL, _ ("Add a Bookmark…"), "timeline.bookmark");
}

static void
make_legend_popover (GtkMenuButton *button, gpointer data)
{
  EmberTimelineBar *self = data;
  GtkBox *box = make_popover (self, button);
  guint kinds = 0;

  for (guint side = 0; side < 2 && self->views[side]; side++)
    kinds |= ember_document_get_profile (ember_timeline_view_get_document (self->views[side]))->kinds;
  if (box)
    gtk_box_append (box, ember_legend_new (kinds));
}

static GtkMenuButton *
add_menu_button (EmberTimelineBar *self, GtkBox *toolbar, const char *label, GtkMenuButtonCreatePopupFunc make)
{
  GtkMenuButton *button = g_object_new (GTK_TYPE_MENU_BUTTON, "label", label, "has-frame", FALSE, NULL);

  gtk_menu_button_set_create_popup_func (button, make, self, NULL);
  ember_toolbar_pin (toolbar, GTK_WIDGET (button));
  return button;
}

static void
edit_bookmark (EmberTimelineBar *self, guint index, EmberTimelineView *view)
{
  gtk_menu_button_popup (self->bookmarks);
  if (index != EMBER_NONE)
    ember_bookmark_list_edit (self->lists[view == self->views[1]], index);
}

static void
edit_filter (EmberTimelineBar *self)
{
  gtk_menu_button_popup (self->tracks);
  gtk_widget_grab_focus (GTK_WIDGET (self->filter));
}

static void
on_view_focused (EmberTimelineBar *self, GParamSpec *property, EmberTimelineView *view)
{
  if (gtk_widget_has_focus (GTK_WIDGET (view)))
    self->active = view;
}

GtkBox *
ember_timeline_bar_get_middle (EmberTimelineBar *self)
{
  return self->middle;
}

EmberTimelineBar *
ember_timeline_bar_new (EmberTimelineView *view, EmberTimelineView *other)
{
  EmberTimelineBar *self = g_object_new (EMBER_TYPE_TIMELINE_BAR, "orientation", GTK_ORIENTATION_VERTICAL,
                                         "css-classes", (const char *[]){ "ember-timeline-bar", NULL }, NULL);
  GtkBox *toolbar = self->middle = ember_toolbar_append_to (self), *group = add_group (toolbar);

  self->active = self->views[0] = g_object_ref (view);
  self->views[1] = other ? g_object_ref (other) : NULL;
  self->back = add_button (self, group, "go-previous-symbolic", _ ("Back"), "timeline.travel(-1)");
  self->forward = add_button (self, group, "go-next-symbolic", _ ("Forward"), "timeline.travel(1)");
  group = add_group (toolbar);
  add_button (self, group, "zoom-out-symbolic", _ ("Zoom Out"), "view.zoom(-2)");
  add_button (self, group, "zoom-in-symbolic", _ ("Zoom In"), "view.zoom(2)");
  add_button (self, group, "ember-fit-selection-symbolic", _ ("Fit the Selection"), "timeline.fit");
  add_button (self, group, "zoom-fit-best-symbolic", _ ("Show the Whole Run"), "view.show-all");
  self->steps = GTK_WIDGET (group = add_group (toolbar));
  self->step =
      g_object_new (GTK_TYPE_LABEL, "width-chars", 10, "css-classes", (const char *[]){ "numeric", NULL }, NULL);
  add_button (self, group, "pan-start-symbolic", _ ("Previous Step"), "timeline.go-to-step(-1)");
  gtk_box_append (group, GTK_WIDGET (self->step));
  add_button (self, group, "pan-end-symbolic", _ ("Next Step"), "timeline.go-to-step(1)");
  self->tracks = add_menu_button (self, toolbar, _ ("Tracks"), make_tracks_popover);
  self->bookmarks = add_menu_button (self, toolbar, _ ("Bookmarks"), make_bookmarks_popover);
  add_menu_button (self, toolbar, _ ("Legend"), make_legend_popover);
  for (guint side = 0; side < 2 && self->views[side]; side++)
    {
      g_signal_connect_object (ember_timeline_view_get_document (self->views[side]), "changed", G_CALLBACK (on_changed),
                               self, G_CONNECT_SWAPPED);
      g_signal_connect_object (self->views[side], "edit-bookmark", G_CALLBACK (edit_bookmark), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (self->views[side], "edit-filter", G_CALLBACK (edit_filter), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (self->views[side], "notify::has-focus", G_CALLBACK (on_view_focused), self,
                               G_CONNECT_SWAPPED);
    }
  on_changed (self, EMBER_CHANGED_PROFILE);
  return self;
}

static void
ember_timeline_bar_finalize (GObject *object)
{
  g_clear_object (&EMBER_TIMELINE_BAR (object)->views[0]);
  g_clear_object (&EMBER_TIMELINE_BAR (object)->views[1]);
  G_OBJECT_CLASS (ember_timeline_bar_parent_class)->finalize (object);
}

static void
ember_timeline_bar_class_init (EmberTimelineBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_timeline_bar_finalize;
}

static void
ember_timeline_bar_init (EmberTimelineBar *self)
{
}
