#include "app/compare/ember-aligner.h"

#include "analysis/compare/ember-compare.h"
#include "app/state/ember-job.h"
#include "app/widgets/ember-toolbar.h"
#include "query/relations/ember-steps.h"
#include "render/ember-activity.h"
#include "render/ember-saved-view.h"

/* After those of EmberAlignment. */
enum
{
  ALIGN_SELECTED = EMBER_ALIGN_STEP + 1,
  ALIGN_WORK,
  N_ALIGNMENTS,
  MAX_STEP = 1000000
};

static const char *const alignment_ids[N_ALIGNMENTS] = { "first-event", "first-gpu-work", "step", "slices", "work" };

struct _EmberAligner
{
  GtkBox parent_instance;
  EmberDocument *documents[2];
  GtkDropDown *alignment;
  GtkSpinButton *step;
  GtkToggleButton *link;
  gint64 anchors[2];
  gboolean is_following;
  gboolean is_quiet; /* the controls are being set to an alignment that holds already */
  GCancellable *step_search;
};

typedef struct
{
  EmberProfile *profiles[2];
  guint step;
} StepSearch;

G_DEFINE_FINAL_TYPE (EmberAligner, ember_aligner, GTK_TYPE_BOX)

static gboolean
is_linked (EmberAligner *self)
{
  return gtk_toggle_button_get_active (self->link);
}

static void
follow (EmberAligner *self, guint leader)
{
  EmberViewport viewport = ember_document_get_timeline (self->documents[leader]).viewport;

  if (self->is_following || !is_linked (self))
    return;
  viewport.start += self->anchors[!leader] - self->anchors[leader];
  self->is_following = TRUE;
  ember_document_set_viewport (self->documents[!leader], viewport);
  self->is_following = FALSE;
}

/* Each side may show the time that either covers, so that the longer run can be seen to its end. */
static void
share_bounds (EmberAligner *self)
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
find_anchor (EmberAligner *self, guint side)
{
  const EmberProfile *profile = ember_document_get_profile (self->documents[side]);
  guint32 selected = ember_document_get_timeline (self->documents[side]).selected;
  guint alignment = gtk_drop_down_get_selected (self->alignment);

  if (alignment == ALIGN_WORK)
    return MAX (ember_get_activity (profile)->work.start, 0);
  if (alignment != ALIGN_SELECTED)
    return ember_profile_find_anchor (profile, alignment, 0);
  return selected == EMBER_NONE ? EMBER_ABSENT : ember_profile_slice (profile, selected)->start;
}

/* Returns: whether both sides have what they are to be aligned at */
static gboolean
align_at (EmberAligner *self, const gint64 *anchors)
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
report_no_anchor (EmberAligner *self)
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
align (EmberAligner *self)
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
on_alignment_chosen (EmberAligner *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->step), gtk_drop_down_get_selected (self->alignment) == EMBER_ALIGN_STEP);
  if (self->is_quiet)
    return;
  gtk_toggle_button_set_active (self->link, TRUE);
  if (!align (self))
    report_no_anchor (self);
}

void
ember_aligner_align_at_selection (EmberAligner *self)
{
  if (!is_linked (self))
    return;
  gtk_drop_down_set_selected (self->alignment, ALIGN_SELECTED);
  align (self);
}

static void
on_link_toggled (EmberAligner *self)
{
  share_bounds (self);
  follow (self, 0);
}

static void
show_alignment (EmberAligner *self, guint alignment, double step)
{
  ember_job_cancel (&self->step_search);
  self->is_quiet = TRUE;
  gtk_drop_down_set_selected (self->alignment, alignment);
  gtk_spin_button_set_value (self->step, step);
  self->is_quiet = FALSE;
}

/* Both sides go to that step, with room for the longer. */
static void
follow_step (EmberAligner *self, guint leader)
{
  guint counts[2] = { 0 }, number = ember_document_find_step (self->documents[leader], &counts[leader]);
  const EmberStep *steps[2];

  for (guint side = 0; side < 2; side++)
    steps[side] = ember_get_steps (ember_document_get_profile (self->documents[side]), NULL, &counts[side]);
  if (!is_linked (self) || number == 0 || number > counts[!leader])
    return;

  const EmberRange own = steps[leader][number - 1].time, other = steps[!leader][number - 1].time;
  self->anchors[leader] = own.start;
  self->anchors[!leader] = other.start;
  show_alignment (self, EMBER_ALIGN_STEP, number);
  share_bounds (self);
  ember_document_jump (
      self->documents[leader],
      ember_viewport_fit ((EmberRange){ own.start, own.start + MAX (own.end - own.start, other.end - other.start) },
                          EMBER_STEP_MARGIN));
}

static void
on_document_changed (EmberAligner *self, guint changes, EmberDocument *document)
{
  guint side = document == self->documents[1];

  if (changes & EMBER_CHANGED_STEP)
    follow_step (self, side);
  /* An earlier place may have been aligned otherwise. */
  if ((changes & EMBER_CHANGED_PLACE) && is_linked (self))
    {
      self->anchors[1] = self->anchors[0] + ember_document_get_timeline (self->documents[1]).viewport.start
                         - ember_document_get_timeline (self->documents[0]).viewport.start;
      share_bounds (self);
    }
  else if (changes & EMBER_CHANGED_VIEWPORT)
    follow (self, side);
  if ((changes & EMBER_CHANGED_PROFILE)
      || ((changes & EMBER_CHANGED_SELECTION) && gtk_drop_down_get_selected (self->alignment) == ALIGN_SELECTED))
    align (self);
}

void
ember_aligner_save_view (EmberAligner *self, GKeyFile *view, const char *const *sides)
{
  g_key_file_set_string (view, EMBER_VIEW_COMPARISON, "Align",
                         alignment_ids[gtk_drop_down_get_selected (self->alignment)]);
  g_key_file_set_integer (view, EMBER_VIEW_COMPARISON, "Step", gtk_spin_button_get_value_as_int (self->step));
  g_key_file_set_boolean (view, EMBER_VIEW_COMPARISON, "Together", is_linked (self));
  for (guint side = 0; side < 2; side++)
    ember_saved_view_set_time (view, sides[side], "Anchor", self->anchors[side]);
}

/* A rerun has its steps and its work at other times, so those are looked for again; only slices go by their times. */
void
ember_aligner_restore_view (EmberAligner *self, GKeyFile *view, const char *const *sides)
{
  g_autofree char *id = g_key_file_get_string (view, EMBER_VIEW_COMPARISON, "Align", NULL);
  guint alignment = 0;

  while (id && alignment < N_ALIGNMENTS && !g_str_equal (id, alignment_ids[alignment]))
    alignment++;
  if (id && alignment < N_ALIGNMENTS)
    {
      show_alignment (self, alignment, g_key_file_get_double (view, EMBER_VIEW_COMPARISON, "Step", NULL));
      for (guint side = 0; side < 2; side++)
        {
          guint count = 0, step = (guint) gtk_spin_button_get_value_as_int (self->step);
          const EmberStep *steps = ember_get_steps (ember_document_get_profile (self->documents[side]), NULL, &count);
          gint64 saved = ember_saved_view_get_time (view, sides[side], "Anchor");
          gint64 anchor = alignment == EMBER_ALIGN_STEP ? (step <= count ? steps[step - 1].time.start : saved)
                          : alignment == ALIGN_SELECTED ? saved
                                                        : find_anchor (self, side);

          self->anchors[side] =
              CLAMP (ember_or_zero (anchor), 0, ember_document_get_profile (self->documents[side])->span);
        }
    }
  if (g_key_file_has_key (view, EMBER_VIEW_COMPARISON, "Together", NULL))
    gtk_toggle_button_set_active (self->link, g_key_file_get_boolean (view, EMBER_VIEW_COMPARISON, "Together", NULL));
  share_bounds (self);
}

/* Where set-up dwarfs the work, it also differs by more than the work's length. */
static void
open_on_work (EmberAligner *self)
{
  double length = 0;

  for (guint side = 0; side < 2; side++)
    {
      if (ember_range_is_all (ember_get_activity (ember_document_get_profile (self->documents[side]))->work))
        return;
      length = MAX (length, ember_document_get_timeline (self->documents[side]).viewport.length);
    }

  EmberViewport viewport = ember_document_get_timeline (self->documents[0]).viewport;
  viewport.length = length;
  show_alignment (self, ALIGN_WORK, 1);
  ember_document_set_viewport (self->documents[0], viewport);
}

EmberAligner *
ember_aligner_new (EmberDocument *const *documents)
{
  EmberAligner *self = g_object_new (EMBER_TYPE_ALIGNER, "spacing", 6, NULL);

  self->alignment =
      GTK_DROP_DOWN (ember_drop_down_new (_ ("Align at"),
                                          (const char *[]){ _ ("First Event"), _ ("First GPU Work"), _ ("Step"),
                                                            _ ("Selected Slices"), _ ("Start of the Work"), NULL },
                                          G_CALLBACK (on_alignment_chosen), self));
  self->step = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (1, MAX_STEP, 1));
  ember_set_tooltip (self->step, _ ("Step"));
  gtk_editable_set_width_chars (GTK_EDITABLE (self->step), 3);
  gtk_widget_set_visible (GTK_WIDGET (self->step), FALSE);
  g_signal_connect_swapped (self->step, "value-changed", G_CALLBACK (on_alignment_chosen), self);
  self->link = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Move Together"), "active", TRUE, NULL);
  g_signal_connect_swapped (self->link, "toggled", G_CALLBACK (on_link_toggled), self);
  gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_LABEL, "label", _ ("Align at"), "css-classes",
                                                (const char *[]){ "dim-label", NULL }, NULL));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->alignment));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->step));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->link));
  for (guint side = 0; side < 2; side++)
    {
      self->documents[side] = g_object_ref (documents[side]);
      g_signal_connect_object (documents[side], "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
    }
  open_on_work (self);
  align (self);
  return self;
}

static void
ember_aligner_dispose (GObject *object)
{
  ember_job_cancel (&EMBER_ALIGNER (object)->step_search);
  for (guint side = 0; side < 2; side++)
    g_signal_handlers_disconnect_by_data (EMBER_ALIGNER (object)->documents[side], object);
  G_OBJECT_CLASS (ember_aligner_parent_class)->dispose (object);
}

static void
ember_aligner_finalize (GObject *object)
{
  g_clear_object (&EMBER_ALIGNER (object)->documents[0]);
  g_clear_object (&EMBER_ALIGNER (object)->documents[1]);
  G_OBJECT_CLASS (ember_aligner_parent_class)->finalize (object);
}

static void
ember_aligner_class_init (EmberAlignerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_aligner_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_aligner_finalize;
}

static void
ember_aligner_init (EmberAligner *self)
{
}
