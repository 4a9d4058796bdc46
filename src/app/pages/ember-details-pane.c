#include "app/pages/ember-details-pane.h"

#include "analysis/ember-neighbours.h"
#include "app/views/ember-histogram-view.h"
#include "base/ember-escape.h"
#include "report/ember-details.h"

enum
{
  MAX_TITLE_CHARS = 200,
  ROOM_FOR_BOTH = 440 /* pixels: with less, the histogram gives way to the selected slice */
};

struct _EmberDetailsPane
{
  GtkBox parent_instance;
  /* owned by the template */
  GtkWidget *lit_part, *slice_part, *steps, *relatives, *jump, *operator_button;
  GtkLabel *lit_title, *lit_count, *slice_title;
  EmberHistogramView *histogram;
  GtkBox *lines;

  EmberDocument *document;
  gboolean shows_lit;
};

G_DEFINE_FINAL_TYPE (EmberDetailsPane, ember_details_pane, GTK_TYPE_BOX)

static void
set_title (GtkLabel *label, const char *text)
{
  g_autofree char *visible = ember_visible_text (text, MAX_TITLE_CHARS);

  gtk_label_set_text (label, visible);
}

static void
offer_relatives (EmberDetailsPane *self, const EmberProfile *profile, guint32 id)
{
  guint32 linked = ember_slice_find_linked (profile, id);
  const EmberSlice *slice = ember_profile_slice (profile, id),
                   *other = linked == EMBER_NONE ? NULL : ember_profile_slice (profile, linked);

  gtk_widget_set_visible (self->relatives, other != NULL);
  if (!other)
    return;
  if (ember_kind_is_gpu_work (other->kind) || other->kind == EMBER_KIND_WAIT)
    gtk_button_set_label (GTK_BUTTON (self->jump), _ ("Go to GPU Work"));
  else
    gtk_button_set_label (GTK_BUTTON (self->jump), slice->link == linked ? _ ("Go to Launch") : _ ("Follow the Arrow"));
  gtk_widget_set_visible (self->operator_button, ember_slice_find_operator (profile, id) != EMBER_NONE);
}

static void
show_slice (EmberDetailsPane *self, const EmberProfile *profile, guint32 id)
{
  const EmberSlice *slice = ember_profile_slice (profile, id);
  g_autoptr (EmberTable) table = ember_details_table_new (profile, id);

  set_title (self->slice_title, ember_profile_short_name (profile, slice->name));
  offer_relatives (self, profile, id);
  ember_box_append_sheet (self->lines, table, NULL, NULL);

  if (profile->shortened[slice->name] != profile->demangled[slice->name])
    {
      gtk_box_append (self->lines, ember_label_new (_ ("Full name"), 0, "ember-heading"));
      gtk_box_append (self->lines,
                      ember_label_new (ember_profile_name (profile, slice->name), 10 * (glong) MAX_TITLE_CHARS, NULL));
    }
}

static void
on_changed (EmberDetailsPane *self, guint changes)
{
  EmberTimeline timeline = ember_document_get_timeline (self->document);
  gboolean shows_lit =
      self->shows_lit && timeline.lit && MAX (timeline.lit->ids->len, timeline.lit->durations->len) > 1;

  if (!(changes & (EMBER_CHANGED_SELECTION | EMBER_CHANGED_LIT)))
    return;
  gtk_widget_set_visible (GTK_WIDGET (self), shows_lit || timeline.selected != EMBER_NONE);
  gtk_widget_set_visible (self->lit_part, shows_lit);
  gtk_widget_set_visible (self->slice_part, timeline.selected != EMBER_NONE);
  if (shows_lit)
    {
      g_autofree char *count = ember_document_describe_matches (self->document);

      set_title (self->lit_title, ember_document_get_lit_title (self->document));
      gtk_label_set_text (self->lit_count, count);
      gtk_widget_set_visible (self->steps, timeline.lit->ids->len > 0);
      ember_histogram_view_set (self->histogram, timeline.selected == EMBER_NONE
                                                         || gtk_widget_get_height (GTK_WIDGET (self)) >= ROOM_FOR_BOTH
                                                     ? &timeline.lit->histogram
                                                     : NULL);
    }
  if (changes & EMBER_CHANGED_SELECTION)
    ember_box_clear (self->lines);
  if ((changes & EMBER_CHANGED_SELECTION) && timeline.selected != EMBER_NONE)
    show_slice (self, timeline.layout->profile, timeline.selected);
}

static void
on_previous (EmberDetailsPane *self)
{
  ember_document_step (self->document, -1);
}

static void
on_next (EmberDetailsPane *self)
{
  ember_document_step (self->document, 1);
}

static void
on_longest (EmberDetailsPane *self)
{
  ember_document_select (self->document, ember_document_get_timeline (self->document).lit->longest, EMBER_SHOW_FITTED);
}

static void
on_unlight (EmberDetailsPane *self)
{
  ember_document_light (self->document, NULL, NULL, EMBER_SHOW_IN_PLACE);
}

static void
on_unselect (EmberDetailsPane *self)
{
  ember_document_select (self->document, EMBER_NONE, EMBER_SHOW_IN_PLACE);
}

static void
on_jump (EmberDetailsPane *self)
{
  ember_document_follow_link (self->document);
}

static void
on_operator (EmberDetailsPane *self)
{
  ember_document_go_to_operator (self->document);
}

static void
on_copy (EmberDetailsPane *self)
{
  g_autofree char *text = ember_document_describe_selection (self->document);

  if (text)
    ember_copy_text (GTK_WIDGET (self), text);
}

GtkWidget *
ember_details_pane_new (EmberDocument *document, gboolean shows_lit)
{
  EmberDetailsPane *self = g_object_new (EMBER_TYPE_DETAILS_PANE, NULL);

  self->document = g_object_ref (document);
  self->shows_lit = shows_lit;
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  on_changed (self, EMBER_CHANGED_SELECTION);
  return GTK_WIDGET (self);
}

static void
ember_details_pane_finalize (GObject *object)
{
  g_clear_object (&EMBER_DETAILS_PANE (object)->document);
  G_OBJECT_CLASS (ember_details_pane_parent_class)->finalize (object);
}

static void
ember_details_pane_class_init (EmberDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_details_pane_finalize;
  g_type_ensure (EMBER_TYPE_HISTOGRAM_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-details-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lit_part);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, slice_part);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, steps);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, relatives);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, jump);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, operator_button);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lit_title);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lit_count);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, slice_title);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, histogram);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lines);
  gtk_widget_class_bind_template_callback (widget_class, on_previous);
  gtk_widget_class_bind_template_callback (widget_class, on_next);
  gtk_widget_class_bind_template_callback (widget_class, on_longest);
  gtk_widget_class_bind_template_callback (widget_class, on_unlight);
  gtk_widget_class_bind_template_callback (widget_class, on_unselect);
  gtk_widget_class_bind_template_callback (widget_class, on_jump);
  gtk_widget_class_bind_template_callback (widget_class, on_operator);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
}

static void
ember_details_pane_init (EmberDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
