#include "app/compare/ember-compare-view.h"

#include "analysis/frames/ember-captures.h"
#include "app/compare/ember-compare-page.h"
#include "app/compare/ember-counterparts.h"
#include "app/compare/ember-sides.h"
#include "app/pages/ember-details-pane.h"
#include "app/pages/ember-page-types.h"
#include "app/pages/ember-split.h"
#include "render/ember-saved-view.h"

#include <math.h>

/* A change smaller than this is not worth a colour. */
#define NOTABLE_CHANGE 0.005

struct _EmberCompareView
{
  EmberContent parent_instance;
  EmberPairing *pairing;
  EmberPanel *panel;
  EmberSides *sides; /* NULL where both are captures, which share one picture */
  GtkWidget *top;
  GtkBox *headline;
  GtkWidget *lower;
  EmberDocument *detailed;
  GtkCheckButton *per_step; /* or NULL */
  GCancellable *counterpart_search;
};

G_DEFINE_FINAL_TYPE (EmberCompareView, ember_compare_view, EMBER_TYPE_CONTENT)

static GtkWidget *
make_headline_figure (const EmberHeadline *line)
{
  double change = ember_tested_change (line->values, &line->test);
  gboolean is_worse = (change > 0) != (line->unit == EMBER_UNIT_FPS);
  g_autofree char *values = g_strdup_printf ("%s → %s", ember_format (line->values[0], line->unit).text,
                                             ember_format (line->values[1], line->unit).text);
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0),
            *figure = ember_figure_new (_ (line->title), ember_format (change, EMBER_UNIT_CHANGE).text);

  if (fabs (change) >= NOTABLE_CHANGE)
    gtk_widget_add_css_class (gtk_widget_get_last_child (figure), is_worse ? "slower" : "faster");
  gtk_box_append (GTK_BOX (card), figure);
  gtk_box_append (GTK_BOX (card), g_object_new (GTK_TYPE_LABEL, "label", values, "xalign", 0.0, NULL));
  return card;
}

static void
show_headline (EmberCompareView *self)
{
  const EmberComparison *comparison = ember_pairing_get_comparison (self->pairing);
  const GArray *lines = comparison->headline;
  /* Captures that are held against one other are rivals, and their mean says nothing. */
  gboolean are_rivals = !self->sides && (comparison->profiles[0]->len == 1) != (comparison->profiles[1]->len == 1);

  ember_box_clear (self->headline);
  for (guint i = 0; i < lines->len && !are_rivals; i++)
    gtk_box_append (self->headline, make_headline_figure (&g_array_index (lines, EmberHeadline, i)));
}

static void
on_per_step_toggled (EmberCompareView *self, GtkCheckButton *button)
{
  ember_pairing_set_per_step (self->pairing, gtk_check_button_get_active (button));
}

static void
offer_per_step (EmberCompareView *self)
{
  for (guint side = 0; side < 2; side++)
    if (!ember_profile_names_steps (ember_document_get_profile (ember_pairing_get_document (self->pairing, side))))
      return;

  GtkWidget *button = gtk_check_button_new_with_label (_ ("Per step"));
  gtk_widget_set_tooltip_text (button, _ ("Compare the mean step in the headline, Causes and Changes"));
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (on_per_step_toggled), self);
  ember_toolbar_pin (self->headline, button);
  self->per_step = GTK_CHECK_BUTTON (button);
}

static GtkWidget *
get_picture (EmberContent *content)
{
  EmberCompareView *self = EMBER_COMPARE_VIEW (content);
  if (!self->sides)
    return ember_find_widget (self->top, EMBER_TYPE_VIEW);

  guint side = self->detailed == ember_pairing_get_document (self->pairing, EMBER_BASE) ? EMBER_BASE : EMBER_NEW;
  EmberView *view = ember_sides_get_view (self->sides, side);

  return GTK_WIDGET (view ? view : ember_sides_get_view (self->sides, !side));
}

/* A page that selects a slice on each side has chosen the pair itself. */
static void
mark_counterpart (EmberCompareView *self, EmberDocument *document)
{
  guint side = document == ember_pairing_get_document (self->pairing, 1);
  GtkWidget *view = GTK_WIDGET (ember_sides_get_view (self->sides, side));

  ember_counterparts_clear (self->pairing, &self->counterpart_search);
  if ((view && gtk_widget_is_focus (view))
      || ember_document_get_timeline (ember_pairing_get_document (self->pairing, !side)).selected == EMBER_NONE)
    ember_counterparts_mark (self->pairing, side, &self->counterpart_search);
}

static void
go_to_counterpart (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberCompareView *self = EMBER_COMPARE_VIEW (widget);

  for (guint side = 0; side < 2; side++)
    {
      EmberDocument *document = ember_pairing_get_document (self->pairing, side);
      guint32 marked = ember_document_get_timeline (document).counterpart;
      if (marked == 0)
        continue;

      gtk_widget_grab_focus (GTK_WIDGET (ember_sides_get_view (self->sides, side)));
      ember_document_select (document, marked - 1, EMBER_SHOW_IN_PLACE);
      ember_sides_align_at_selection (self->sides);
      ember_document_select (document, marked - 1, EMBER_SHOW_IN_VIEW);
      return;
    }
  ember_toast (widget, _ ("The other side has no counterpart of a selected slice"));
}

static void
save_view (EmberContent *content, GKeyFile *view, const char *const *sides)
{
  EmberCompareView *self = EMBER_COMPARE_VIEW (content);

  if (self->sides)
    ember_sides_save_view (self->sides, view, sides);
  if (self->per_step)
    g_key_file_set_boolean (view, EMBER_VIEW_COMPARISON, "PerStep", gtk_check_button_get_active (self->per_step));
}

static void
restore_view (EmberContent *content, GKeyFile *view, const char *const *sides)
{
  EmberCompareView *self = EMBER_COMPARE_VIEW (content);

  if (self->sides)
    ember_sides_restore_view (self->sides, view, sides);
  if (self->per_step)
    gtk_check_button_set_active (self->per_step, g_key_file_get_boolean (view, EMBER_VIEW_COMPARISON, "PerStep", NULL));
}

/* The details are those of the slice selected last, on either side. */
static void
on_document_changed (EmberCompareView *self, guint changes, EmberDocument *document)
{
  GtkPaned *lower = GTK_PANED (self->lower);

  if ((changes & EMBER_CHANGED_SELECTION) && self->sides)
    mark_counterpart (self, document);
  if (changes & EMBER_CHANGED_FRAME)
    ember_panel_show (self->panel, "frames");
  if (!(changes & EMBER_CHANGED_SELECTION)
      || (ember_document_get_timeline (document).selected == EMBER_NONE && !ember_document_get_gap (document)
          && document != self->detailed))
    return;
  if (document != self->detailed)
    gtk_paned_set_end_child (lower, ember_details_pane_new (document, FALSE));
  self->detailed = document;
}

static void
save_image (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberSides *sides = EMBER_COMPARE_VIEW (widget)->sides;
  EmberView *base = sides ? ember_sides_get_view (sides, 0) : EMBER_VIEW (get_picture (EMBER_CONTENT (widget))),
            *next = sides ? ember_sides_get_view (sides, 1) : NULL;

  if (base)
    ember_view_save_image (base, next);
  else if (next)
    ember_view_save_image (next, NULL);
}

static void
align_at_selection (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (EMBER_COMPARE_VIEW (widget)->sides)
    ember_sides_align_at_selection (EMBER_COMPARE_VIEW (widget)->sides);
}

static EmberPanel *
make_panel (EmberCompareView *self, EmberGatekeeper *gates)
{
  const GType types[] = { ember_causes_page_get_type (), ember_changes_page_get_type (),
                          ember_flame_change_page_get_type (), ember_frames_change_page_get_type (),
                          ember_metrics_change_page_get_type () };
  EmberPanel *panel = ember_panel_new (gates);
  GtkWidget *gates_page =
      ember_page_new (ember_gates_page_get_type (), ember_pairing_get_document (self->pairing, 1), gates);

  if (!self->sides)
    ember_panel_add_page (panel, ember_compare_page_new (ember_captures_page_get_type (), self->pairing, gates));
  for (guint i = 0; self->sides && i < G_N_ELEMENTS (types); i++)
    if (ember_page_suits (types[i], ember_document_get_profile (ember_pairing_get_document (self->pairing, 0)))
        && ember_page_suits (types[i], ember_document_get_profile (ember_pairing_get_document (self->pairing, 1))))
      ember_panel_add_page (panel, ember_compare_page_new (types[i], self->pairing, gates));
  ember_panel_add_page (panel, gates_page);
  g_signal_connect_object (gates_page, "verdict-chosen", G_CALLBACK (ember_document_show_verdict),
                           ember_pairing_get_document (self->pairing, 0), G_CONNECT_SWAPPED);
  return panel;
}

static gboolean
are_captures (GPtrArray *const *sides)
{
  return ember_profile_is_capture (ember_document_get_profile (sides[0]->pdata[0]))
         && ember_profile_is_capture (ember_document_get_profile (sides[1]->pdata[0]));
}

GtkWidget *
ember_compare_view_new (GPtrArray *const *sides, EmberGatekeeper *gates)
{
  EmberCompareView *self = g_object_new (EMBER_TYPE_COMPARE_VIEW, NULL);
  GtkWidget *below = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->pairing = ember_pairing_new (sides);
  self->sides = are_captures (sides) ? NULL : ember_sides_new (sides, gates);
  self->top = self->sides ? GTK_WIDGET (self->sides)
                          : ember_compare_page_new (ember_frames_change_page_get_type (), self->pairing, gates);
  self->headline = ember_toolbar_append_to (below);
  gtk_widget_add_css_class (GTK_WIDGET (self->headline), "ember-headline");
  gtk_box_set_spacing (self->headline, 26);
  offer_per_step (self);
  if (!self->sides)
    ember_toolbar_pin (self->headline, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Swap Sides"), "action-name",
                                                     "tab.swap-sides", "valign", GTK_ALIGN_CENTER, NULL));
  self->panel = make_panel (self, gates);
  self->lower = ember_split_new (GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET (self->panel), NULL, "pages-share");
  gtk_box_append (GTK_BOX (below), self->lower);

  gboolean has_timeline = ember_document_get_profile (sides[0]->pdata[0])->n_tracks > 0
                          || ember_document_get_profile (sides[1]->pdata[0])->n_tracks > 0;
  ember_content_arrange (EMBER_CONTENT (self), self->top, below, self->panel,
                         !self->sides   ? "frames-share"
                         : has_timeline ? "compare-share"
                                        : "flame-share");
  g_signal_connect_object (self->pairing, "changed", G_CALLBACK (show_headline), self, G_CONNECT_SWAPPED);
  for (guint side = 0; side < 2; side++)
    g_signal_connect_object (sides[side]->pdata[0], "changed", G_CALLBACK (on_document_changed), self,
                             G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
ember_compare_view_finalize (GObject *object)
{
  EmberCompareView *self = EMBER_COMPARE_VIEW (object);

  ember_job_cancel (&self->counterpart_search);
  g_clear_object (&self->pairing);
  G_OBJECT_CLASS (ember_compare_view_parent_class)->finalize (object);
}

static void
ember_compare_view_class_init (EmberCompareViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_compare_view_finalize;
  EMBER_CONTENT_CLASS (klass)->get_picture = get_picture;
  EMBER_CONTENT_CLASS (klass)->save_view = save_view;
  EMBER_CONTENT_CLASS (klass)->restore_view = restore_view;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "content.go-to-counterpart", NULL, go_to_counterpart);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "content.save-image", NULL, save_image);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "content.align-at-selection", NULL, align_at_selection);
}

static void
ember_compare_view_init (EmberCompareView *self)
{
}
