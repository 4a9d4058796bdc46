#include "app/compare/ember-sides.h"

#include "app/compare/ember-aligner.h"
#include "app/pages/ember-flame-page.h"
#include "app/pages/ember-profile-view.h"
#include "app/pages/ember-timeline-bar.h"
#include "app/widgets/ember-range-button.h"
#include "render/ember-saved-view.h"

enum
{
  GAP = 2
};

struct _EmberSides
{
  GtkBox parent_instance;
  EmberDocument *documents[2];
  GtkWidget *pictures[2], *row;
  EmberAligner *aligner; /* NULL unless both are timelines */
  GtkToggleButton *stack;
  int names_width; /* that was last allocated for */
  gboolean is_following;
};

G_DEFINE_FINAL_TYPE (EmberSides, ember_sides, GTK_TYPE_BOX)

EmberView *
ember_sides_get_view (EmberSides *self, guint side)
{
  return ember_find_widget (self->pictures[side], EMBER_TYPE_VIEW);
}

void
ember_sides_align_at_selection (EmberSides *self)
{
  if (self->aligner)
    ember_aligner_align_at_selection (self->aligner);
}

static const char *
name_side (guint side)
{
  return side ? _ ("After") : _ ("Before");
}

static gboolean
is_stacked (EmberSides *self)
{
  return gtk_toggle_button_get_active (self->stack);
}

static EmberLayout *
layout_of (EmberSides *self, guint side)
{
  return ember_document_get_timeline (self->documents[side]).layout;
}

/* The names take a share of the first side's width, which in turn grows with them; this settles at once. */
static int
measure_names (EmberSides *self, int width)
{
  double names = 0;

  if (!self->aligner || is_stacked (self))
    return 0;
  ember_layout_set_unit (layout_of (self, 0), ember_view_get_unit (EMBER_VIEW (self->pictures[0])));
  for (int round = 0; round < 6; round++)
    names = ember_layout_get_names_width (layout_of (self, 0), (width + names) / 2);
  return (int) names;
}

static void
measure_row (GtkWidget *row, GtkOrientation orientation, int for_size, int *minimum, int *natural,
             int *minimum_baseline, int *natural_baseline)
{
  EmberSides *self = EMBER_SIDES (gtk_widget_get_parent (row));
  int most = 0;

  for (GtkWidget *side = gtk_widget_get_first_child (row); side; side = gtk_widget_get_next_sibling (side))
    {
      gtk_widget_measure (side, orientation, -1, minimum, NULL, NULL, NULL);
      most = MAX (most, *minimum);
    }
  *minimum = *natural = is_stacked (self) == (orientation == GTK_ORIENTATION_VERTICAL) ? 2 * most + GAP : most;
}

/* The tracks of both sides get the same width, and so the same scale. */
static void
allocate_row (GtkWidget *row, int width, int height, int baseline)
{
  EmberSides *self = EMBER_SIDES (gtk_widget_get_parent (row));
  GtkAllocation first = { 0, 0, width, height }, second = first;
  int least = 0;

  if (is_stacked (self))
    {
      first.height = second.height = (height - GAP) / 2;
      second.y = height - second.height;
    }
  else
    {
      gtk_widget_measure (gtk_widget_get_last_child (row), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
      self->names_width = measure_names (self, width);
      second.width = MAX ((width - GAP - self->names_width) / 2, least);
      first.width = MIN (second.width + self->names_width, width - GAP - second.width);
      second.x = width - second.width;
    }
  gtk_widget_size_allocate (gtk_widget_get_first_child (row), &first, -1);
  gtk_widget_size_allocate (gtk_widget_get_last_child (row), &second, -1);
}

static void
follow_scroll (EmberSides *self, EmberView *leader)
{
  if (self->is_following)
    return;
  self->is_following = TRUE;
  for (guint side = 0; side < 2; side++)
    ember_view_set_scroll (EMBER_VIEW (self->pictures[side]), ember_view_get_scroll (leader));
  self->is_following = FALSE;
}

static void
on_document_changed (EmberSides *self, guint changes, EmberDocument *document)
{
  guint side = document == self->documents[1];

  /* The side that stays knows how the lanes of both were set. */
  if (changes & EMBER_CHANGED_PROFILE)
    ember_layout_pair (layout_of (self, !side), layout_of (self, side));
  if (changes & (EMBER_CHANGED_PROFILE | EMBER_CHANGED_LIT))
    ember_view_repaint (EMBER_VIEW (self->pictures[!side]));
  if ((changes & EMBER_CHANGED_TRACKS) && measure_names (self, gtk_widget_get_width (self->row)) != self->names_width)
    gtk_widget_queue_allocate (self->row);
}

static void
on_stack_toggled (EmberSides *self)
{
  for (guint side = 0; self->aligner && side < 2; side++)
    ember_timeline_view_set_side (EMBER_TIMELINE_VIEW (self->pictures[side]), name_side (side),
                                  side == 1 && !is_stacked (self));
  gtk_widget_queue_resize (self->row);
}

void
ember_sides_save_view (EmberSides *self, GKeyFile *view, const char *const *sides)
{
  g_key_file_set_boolean (view, EMBER_VIEW_COMPARISON, "Stacked", is_stacked (self));
  if (self->aligner)
    ember_aligner_save_view (self->aligner, view, sides);
}

void
ember_sides_restore_view (EmberSides *self, GKeyFile *view, const char *const *sides)
{
  if (g_key_file_has_key (view, EMBER_VIEW_COMPARISON, "Stacked", NULL))
    gtk_toggle_button_set_active (self->stack, g_key_file_get_boolean (view, EMBER_VIEW_COMPARISON, "Stacked", NULL));
  if (self->aligner)
    ember_aligner_restore_view (self->aligner, view, sides);
  for (guint side = 2; side-- > 0;)
    if (g_key_file_has_group (view, sides[side]))
      ember_document_restore_view (self->documents[side], view, sides[side]);
}

/* The window's title names the files, and a timeline says itself which side it is. */
static GtkWidget *
make_side (EmberSides *self, guint side)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "accessible-role",
                              GTK_ACCESSIBLE_ROLE_GROUP, NULL);

  ember_set_accessible_name (box, name_side (side));
  if (!self->aligner)
    gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", name_side (side), "xalign", 0.0, "css-classes",
                                       (const char *[]){ "ember-figure", "ember-side-title", NULL }, NULL));
  gtk_box_append (box, self->pictures[side]);
  return GTK_WIDGET (box);
}

static void
pair_timelines (EmberSides *self)
{
  ember_document_set_partners (self->documents[0], self->documents[1]);
  ember_layout_pair (layout_of (self, 0), layout_of (self, 1));
  for (guint side = 0; side < 2; side++)
    {
      g_signal_connect_object (self->documents[side], "changed", G_CALLBACK (on_document_changed), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->pictures[side], "scrolled", G_CALLBACK (follow_scroll), self, G_CONNECT_SWAPPED);
    }
  self->aligner = ember_aligner_new (self->documents);
  ember_document_forget_history (self->documents[0]);
}

static GtkBox *
add_toolbar (EmberSides *self)
{
  GtkWidget **pictures = self->pictures;
  guint first = !EMBER_IS_TIMELINE_VIEW (pictures[0]);

  if (!EMBER_IS_TIMELINE_VIEW (pictures[first]))
    {
      GtkBox *toolbar = ember_toolbar_append_to (self);

      if (EMBER_IS_FLAME_PAGE (pictures[0]) && EMBER_IS_FLAME_PAGE (pictures[1]))
        ember_flame_pane_pair (ember_flame_page_get_pane (EMBER_FLAME_PAGE (pictures[0])),
                               ember_flame_page_get_pane (EMBER_FLAME_PAGE (pictures[1])), toolbar);
      return toolbar;
    }

  EmberTimelineBar *bar = ember_timeline_bar_new (EMBER_TIMELINE_VIEW (pictures[first]),
                                                  self->aligner ? EMBER_TIMELINE_VIEW (pictures[1]) : NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (bar));
  if (self->aligner)
    gtk_box_append (ember_timeline_bar_get_middle (bar), GTK_WIDGET (self->aligner));
  return ember_timeline_bar_get_middle (bar);
}

EmberSides *
ember_sides_new (GPtrArray *const *sides, EmberGatekeeper *gates)
{
  EmberSides *self = g_object_new (EMBER_TYPE_SIDES, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->row =
      g_object_new (GTK_TYPE_BOX, "vexpand", TRUE, "css-classes", (const char *[]){ "ember-sides", NULL }, NULL);
  gtk_widget_set_layout_manager (self->row, gtk_custom_layout_new (NULL, measure_row, allocate_row));
  self->stack = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", "ember-stacked-symbolic", "has-frame", FALSE, NULL);
  ember_set_tooltip (self->stack, _ ("Stacked"));
  g_settings_bind (ember_settings (), "compare-stacked", self->stack, "active",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES);
  for (guint side = 0; side < 2; side++)
    {
      GtkWidget *picture = ember_main_picture_new (sides[side]->pdata[0], gates);

      self->documents[side] = g_object_ref (sides[side]->pdata[0]);
      self->pictures[side] =
          picture ? picture : g_object_new (GTK_TYPE_LABEL, "label", _ ("Nothing to show"), "vexpand", TRUE, NULL);
    }
  if (EMBER_IS_TIMELINE_VIEW (self->pictures[0]) && EMBER_IS_TIMELINE_VIEW (self->pictures[1]))
    pair_timelines (self);

  GtkBox *toolbar = add_toolbar (self);
  GtkWidget *swap = g_object_new (GTK_TYPE_BUTTON, "icon-name", "ember-swap-symbolic", "has-frame", FALSE,
                                  "action-name", "tab.swap-sides", NULL);
  ember_set_tooltip (swap, _ ("Swap Sides"));
  gtk_box_append (toolbar, GTK_WIDGET (self->stack));
  gtk_box_append (toolbar, swap);
  for (guint side = 0; side < 2; side++)
    {
      GtkWidget *range = ember_range_button_new (self->documents[side]);
      g_autofree char *name = g_strdup_printf ("%s: %s", name_side (side), _ ("Clear the Range"));

      ember_set_tooltip (range, name);
      gtk_box_append (toolbar, range);
      gtk_box_append (GTK_BOX (self->row), make_side (self, side));
    }
  gtk_box_append (GTK_BOX (self), self->row);
  g_signal_connect_swapped (self->stack, "toggled", G_CALLBACK (on_stack_toggled), self);
  on_stack_toggled (self);
  return self;
}

static void
ember_sides_finalize (GObject *object)
{
  g_clear_object (&EMBER_SIDES (object)->documents[0]);
  g_clear_object (&EMBER_SIDES (object)->documents[1]);
  G_OBJECT_CLASS (ember_sides_parent_class)->finalize (object);
}

static void
ember_sides_class_init (EmberSidesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_sides_finalize;
}

static void
ember_sides_init (EmberSides *self)
{
}
