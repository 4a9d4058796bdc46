#include "app/compare/ember-sides.h"

#include "analysis/compare/ember-compare.h"
#include "app/pages/ember-profile-view.h"
#include "app/state/ember-job.h"
#include "app/widgets/ember-range-button.h"

/* After those of EmberAlignment. */
enum
{
  ALIGN_SELECTED = EMBER_ALIGN_STEP + 1,
  MAX_STEP = 1000000
};

struct _EmberSides
{
  GtkBox parent_instance;
  EmberDocument *documents[2];
  GtkWidget *pictures[2], *row;
  GtkDropDown *alignment;
  GtkSpinButton *step;
  GtkToggleButton *link, *stack;
  gint64 anchors[2];
  gboolean is_following;
  GCancellable *step_search;
};

typedef struct
{
  EmberProfile *profiles[2];
  guint step;
} StepSearch;

G_DEFINE_FINAL_TYPE (EmberSides, ember_sides, GTK_TYPE_BOX)

EmberView *
ember_sides_get_view (EmberSides *self, guint side)
{
  return ember_find_widget (self->pictures[side], EMBER_TYPE_VIEW);
}

static gboolean
is_linked (EmberSides *self)
{
  return self->link && gtk_toggle_button_get_active (self->link);
}

static void
follow (EmberSides *self, guint leader)
{
  EmberViewport viewport = ember_document_get_timeline (self->documents[leader]).viewport;

  if (self->is_following || !is_linked (self))
    return;
  viewport.start += self->anchors[!leader] - self->anchors[leader];
  self->is_following = TRUE;
  ember_document_set_viewport (self->documents[!leader], viewport);
  self->is_following = FALSE;
}

static void
follow_scroll (EmberSides *self, EmberView *leader)
{
  if (self->is_following || !is_linked (self))
    return;
  self->is_following = TRUE;
  for (guint side = 0; side < 2; side++)
    ember_view_set_scroll (EMBER_VIEW (self->pictures[side]), ember_view_get_scroll (leader));
  self->is_following = FALSE;
}

/* Each side may show the time that either covers, so that the longer run can be seen to its end. */
static void
share_bounds (EmberSides *self)
{
  for (guint side = 0; side < 2; side++)
    {
      gint64 shift = self->anchors[side] - self->anchors[!side];
      gint64 end = MAX (ember_document_get_profile (self->documents[side])->span,
                        ember_or_zero (ember_document_get_profile (self->documents[!side])->span) + shift);

      ember_document_set_bounds (self->documents[side],
                                 is_linked (self) ? (EmberRange){ MIN (0, shift), CLAMP (end, 1, EMBER_TIME_LIMIT) }
                                                  : EMBER_ALL_TIME);
    }
}

static gint64
find_anchor (EmberSides *self, guint side)
{
  const EmberProfile *profile = ember_document_get_profile (self->documents[side]);
  guint32 selected = ember_document_get_timeline (self->documents[side]).selected;
  guint alignment = gtk_drop_down_get_selected (self->alignment);

  if (alignment != ALIGN_SELECTED)
    return ember_profile_find_anchor (profile, alignment, 0);
  return selected == EMBER_NONE ? EMBER_ABSENT : ember_profile_slice (profile, selected)->start;
}

/* Returns: whether both sides have what they are to be aligned at */
static gboolean
align_at (EmberSides *self, const gint64 *anchors)
{
  gboolean has_both = anchors[0] != EMBER_ABSENT && anchors[1] != EMBER_ABSENT;
  EmberViewport viewport = ember_document_get_timeline (self->documents[0]).viewport;
  gboolean showed_all =
      viewport.length >= ember_viewport_fit (ember_document_get_bounds (self->documents[0]), 0).length;

  if (has_both)
    memcpy (self->anchors, anchors, sizeof self->anchors);
  share_bounds (self);

  double place = ember_viewport_place (&viewport, self->anchors[0]);
  if (showed_all)
    viewport = ember_viewport_fit (ember_document_get_bounds (self->documents[0]), EMBER_RUN_MARGIN);
  else if (has_both && (place < 0 || place > 1))
    ember_viewport_pan (&viewport, place - 0.05);
  ember_document_set_viewport (self->documents[0], viewport);
  return has_both;
}

static void
report_no_anchor (EmberSides *self)
{
  ember_toast (GTK_WIDGET (self), gtk_drop_down_get_selected (self->alignment) == ALIGN_SELECTED
                                      ? _ ("Select a slice on each side")
                                      : _ ("One side has no such point to align at"));
}

static gpointer
search_step (gpointer input, GCancellable *cancellable, GError **error)
{
  const StepSearch *search = input;
  gint64 *anchors = g_new (gint64, 2);

  for (guint side = 0; side < 2; side++)
    anchors[side] = ember_profile_find_anchor (search->profiles[side], EMBER_ALIGN_STEP, search->step);
  return anchors;
}

static void
align_at_step (gpointer owner, gpointer result, const GError *error)
{
  g_autofree gint64 *anchors = result;

  if (!align_at (owner, anchors))
    report_no_anchor (owner);
}

static void
free_step_search (gpointer search)
{
  ember_profile_unref (((StepSearch *) search)->profiles[0]);
  ember_profile_unref (((StepSearch *) search)->profiles[1]);
  g_free (search);
}

/* Finding a step takes a pass over the slices, so it is a job. Returns: FALSE if a side is known to lack the point */
static gboolean
align (EmberSides *self)
{
  static const EmberJobType type = { search_step, align_at_step, free_step_search, g_free };

  ember_job_cancel (&self->step_search);
  if (gtk_drop_down_get_selected (self->alignment) != EMBER_ALIGN_STEP)
    return align_at (self, (gint64[]){ find_anchor (self, 0), find_anchor (self, 1) });

  StepSearch *search = g_new (StepSearch, 1);
  search->step = (guint) gtk_spin_button_get_value_as_int (self->step);
  for (guint side = 0; side < 2; side++)
    search->profiles[side] = ember_profile_ref (ember_document_get_profile (self->documents[side]));
  ember_job_start (&self->step_search, &type, self, search);
  return TRUE;
}

static void
on_alignment_chosen (EmberSides *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->step), gtk_drop_down_get_selected (self->alignment) == EMBER_ALIGN_STEP);
  gtk_toggle_button_set_active (self->link, TRUE);
  if (!align (self))
    report_no_anchor (self);
}

void
ember_sides_align_at_selection (EmberSides *self)
{
  if (!is_linked (self))
    return;
  gtk_drop_down_set_selected (self->alignment, ALIGN_SELECTED);
  align (self);
}

static void
on_link_toggled (EmberSides *self)
{
  share_bounds (self);
  follow (self, 0);
}

static void
on_document_changed (EmberSides *self, guint changes, EmberDocument *document)
{
  guint side = document == self->documents[1];

  if (changes & EMBER_CHANGED_VIEWPORT)
    follow (self, side);
  if ((changes & EMBER_CHANGED_PROFILE)
      || ((changes & EMBER_CHANGED_SELECTION) && gtk_drop_down_get_selected (self->alignment) == ALIGN_SELECTED))
    align (self);
}

static void
on_stack_toggled (EmberSides *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->row), gtk_toggle_button_get_active (self->stack)
                                                                  ? GTK_ORIENTATION_VERTICAL
                                                                  : GTK_ORIENTATION_HORIZONTAL);
}

static GtkToggleButton *
add_toggle (EmberSides *self, GtkBox *toolbar, const char *label, gboolean is_active, GCallback toggled)
{
  GtkToggleButton *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "active", is_active, NULL);

  g_signal_connect_swapped (button, "toggled", toggled, self);
  gtk_box_append (toolbar, GTK_WIDGET (button));
  return button;
}

static void
add_alignment (EmberSides *self, GtkBox *toolbar)
{
  GtkLabel *label = ember_toolbar_label_new ();

  gtk_label_set_text (label, _ ("Align at"));
  self->alignment = GTK_DROP_DOWN (ember_drop_down_new (
      _ ("Align at"),
      (const char *[]){ _ ("First Event"), _ ("First GPU Work"), _ ("Step"), _ ("Selected Slices"), NULL },
      G_CALLBACK (on_alignment_chosen), self));
  self->step = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (1, MAX_STEP, 1));
  ember_set_tooltip (self->step, _ ("Step"));
  gtk_editable_set_width_chars (GTK_EDITABLE (self->step), 3);
  gtk_widget_set_visible (GTK_WIDGET (self->step), FALSE);
  g_signal_connect_swapped (self->step, "value-changed", G_CALLBACK (on_alignment_chosen), self);
  gtk_box_append (toolbar, GTK_WIDGET (label));
  gtk_box_append (toolbar, GTK_WIDGET (self->alignment));
  gtk_box_append (toolbar, GTK_WIDGET (self->step));
  self->link = add_toggle (self, toolbar, _ ("Move Together"), TRUE, G_CALLBACK (on_link_toggled));
  for (guint side = 0; side < 2; side++)
    {
      g_signal_connect_object (self->documents[side], "changed", G_CALLBACK (on_document_changed), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->pictures[side], "scrolled", G_CALLBACK (follow_scroll), self, G_CONNECT_SWAPPED);
    }
  align (self);
}

static GtkWidget *
make_side (EmberSides *self, guint side, const GPtrArray *documents, EmberGatekeeper *gates)
{
  g_autofree char *name = ember_documents_describe (documents);
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "accessible-role",
                              GTK_ACCESSIBLE_ROLE_GROUP, NULL),
         *header = g_object_new (GTK_TYPE_BOX, "spacing", 8, NULL);
  GtkWidget *picture = ember_main_picture_new (self->documents[side], gates);

  ember_set_accessible_name (box, side ? _ ("After") : _ ("Before"));
  gtk_widget_add_css_class (GTK_WIDGET (header), "ember-side-title");
  gtk_box_append (header, g_object_new (GTK_TYPE_LABEL, "label", side ? _ ("After") : _ ("Before"), "css-classes",
                                        (const char *[]){ "ember-figure", NULL }, NULL));
  gtk_box_append (header, g_object_new (GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "hexpand",
                                        TRUE, "xalign", 0.0, NULL));
  gtk_box_append (header, ember_range_button_new (self->documents[side]));
  self->pictures[side] =
      picture ? picture : g_object_new (GTK_TYPE_LABEL, "label", _ ("Nothing to show"), "vexpand", TRUE, NULL);
  gtk_box_append (box, GTK_WIDGET (header));
  gtk_box_append (box, self->pictures[side]);
  return GTK_WIDGET (box);
}

EmberSides *
ember_sides_new (GPtrArray *const *sides, EmberGatekeeper *gates)
{
  EmberSides *self = g_object_new (EMBER_TYPE_SIDES, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkBox *toolbar = ember_toolbar_append_to (self);
  gboolean have_clocks = TRUE;

  self->row = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 2, "vexpand", TRUE, "css-classes",
                            (const char *[]){ "ember-sides", NULL }, NULL);
  for (guint side = 0; side < 2; side++)
    {
      self->documents[side] = g_object_ref (sides[side]->pdata[0]);
      have_clocks &= ember_document_get_profile (self->documents[side])->n_tracks > 0;
      gtk_box_append (GTK_BOX (self->row), make_side (self, side, sides[side], gates));
    }
  if (have_clocks)
    add_alignment (self, toolbar);
  ember_toolbar_add_gap (toolbar);
  self->stack = add_toggle (self, toolbar, _ ("Stacked"), FALSE, G_CALLBACK (on_stack_toggled));
  g_settings_bind (ember_settings (), "compare-stacked", self->stack, "active",
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES);
  gtk_box_append (toolbar,
                  g_object_new (GTK_TYPE_BUTTON, "label", _ ("Swap Sides"), "action-name", "tab.swap-sides", NULL));
  gtk_box_append (GTK_BOX (self), self->row);
  return self;
}

static void
ember_sides_dispose (GObject *object)
{
  ember_job_cancel (&EMBER_SIDES (object)->step_search);
  G_OBJECT_CLASS (ember_sides_parent_class)->dispose (object);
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
  G_OBJECT_CLASS (klass)->dispose = ember_sides_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_sides_finalize;
}

static void
ember_sides_init (EmberSides *self)
{
}
