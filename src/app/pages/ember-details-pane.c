#include "app/pages/ember-details-pane.h"

#include "analysis/ember-neighbours.h"
#include "analysis/path/ember-sentence.h"
#include "app/pages/ember-value-menu.h"
#include "app/state/ember-job.h"
#include "app/views/ember-histogram-view.h"
#include "app/widgets/ember-cause-list.h"
#include "app/widgets/ember-copy-details.h"
#include "app/widgets/ember-what-if-table.h"
#include "base/ember-escape.h"
#include "render/ember-parts.h"
#include "report/ember-details.h"

enum
{
  MAX_TITLE_CHARS = 200,
  LONGEST_PLAIN_NAME = 40,
  MAX_CHAIN_CHARS = 20000,
  N_GAP_CAUSES = 5,
  ROOM_FOR_BOTH = 560 /* pixels: with less, the histogram gives way to the selected slice */
};

struct _EmberDetailsPane
{
  GtkBox parent_instance;
  /* owned by the template */
  GtkWidget *lit_part, *gap_part, *slice_part, *steps, *relatives, *jump, *operator_button, *kernel_button;
  GtkWidget *chain_name; /* made when it is needed */
  GtkLabel *lit_title, *lit_count, *gap_sentence, *slice_title;
  EmberWhatIfTable *lit_what_if, *slice_what_if;
  EmberCauseList *gap_causes;
  EmberHistogramView *histogram;
  GtkBox *lines;

  EmberDocument *document;
  GCancellable *preparing;
  gboolean shows_lit, knows_relations;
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
  g_autoptr (EmberTable) table = ember_details_table_new (profile, id, self->knows_relations);
  const char *name = ember_profile_name (profile, slice->name);
  /* A label's brackets and numbers are part of what it says. */
  const char *title = slice->kind != EMBER_KIND_KERNEL && strlen (name) <= EMBER_LONGEST_NAME
                          ? name
                          : ember_profile_short_name (profile, slice->name);

  set_title (self->slice_title, title);
  /* A comparison has no Kernels page. */
  gtk_widget_set_visible (self->kernel_button, self->shows_lit && slice->kind == EMBER_KIND_KERNEL
                                                   && profile->n_metrics + profile->n_pc_samples > 0);
  offer_relatives (self, profile, id);
  ember_box_append_sheet (self->lines, table, ember_value_menu_new, GUINT_TO_POINTER (slice->kind));

  if (!g_str_equal (title, name))
    {
      gtk_box_append (self->lines, ember_label_new (_ ("Full name"), 0, "ember-heading"));
      gtk_box_append (self->lines, ember_label_new (name, 10 * (glong) MAX_TITLE_CHARS, NULL));
    }
}

static gpointer
prepare_relations (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;

  ember_details_prepare (request->profile, request->option);
  return ember_profile_ref (request->profile);
}

static void
show_relations (gpointer owner, gpointer profile, const GError *error)
{
  EmberDetailsPane *self = owner;
  guint32 selected = ember_document_get_timeline (self->document).selected;

  self->knows_relations = TRUE;
  ember_box_clear (self->lines);
  if (selected != EMBER_NONE)
    show_slice (self, profile, selected);
  ember_profile_unref (profile);
}

static void
ask_for_relations (EmberDetailsPane *self, const EmberProfile *profile, guint32 id)
{
  static const EmberJobType type = { prepare_relations, show_relations, ember_request_free,
                                     (GDestroyNotify) ember_profile_unref };

  if (!self->knows_relations && !self->preparing && id != EMBER_NONE)
    ember_job_start (&self->preparing, &type, self, ember_request_new (profile, NULL, id));
}

static void
ask (EmberDetailsPane *self, EmberWhatIfTable *table, EmberSubject subject)
{
  ember_what_if_table_ask (table,
                           ember_document_claim_room_for_path (self->document) ? subject : (EmberSubject){ NULL });
}

static void
ask_about_slice (EmberDetailsPane *self, const EmberProfile *profile, guint32 id)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  /* The other kinds only mirror work, or are the wait for it. */
  if (id != EMBER_NONE && ember_profile_slice (profile, id)->kind < EMBER_KIND_WAIT)
    g_array_append_val (ids, id);
  ask (self, self->slice_what_if, (EmberSubject){ profile, NULL, ids, EMBER_ALL_TIME });
}

static void
show_matches (EmberDetailsPane *self, const EmberTimeline *timeline, guint changes)
{
  g_autofree char *count = ember_document_describe_matches (self->document);
  gboolean has_room = timeline->selected == EMBER_NONE || gtk_widget_get_height (GTK_WIDGET (self)) >= ROOM_FOR_BOTH;

  set_title (self->lit_title, ember_document_get_lit_title (self->document));
  gtk_label_set_text (self->lit_count, count);
  gtk_widget_set_visible (self->steps, timeline->lit->ids->len > 0);
  ember_histogram_view_set (self->histogram, has_room ? &timeline->lit->histogram : NULL);
  if (changes & EMBER_CHANGED_LIT)
    ask (self, self->lit_what_if,
         (EmberSubject){ timeline->lit->profile, NULL, timeline->lit->ids,
                         ember_document_get_lit_filter (self->document)->range });
}

/* Returns: whether a record is lit whose name lists a chain, which tables and pictures cut short */
static gboolean
show_chain_name (EmberDetailsPane *self, const EmberTimeline *timeline)
{
  const char *title = self->shows_lit && timeline->lit ? ember_document_get_lit_title (self->document) : NULL;

  if (self->chain_name)
    gtk_box_remove (GTK_BOX (self->lit_part), g_steal_pointer (&self->chain_name));
  if (!title || !ember_profile_get_schema (timeline->lit->profile) || strlen (title) <= LONGEST_PLAIN_NAME)
    return FALSE;
  self->chain_name = ember_label_new (title, MAX_CHAIN_CHARS, NULL);
  gtk_box_append (GTK_BOX (self->lit_part), self->chain_name);
  return TRUE;
}

static void
show_cause (EmberDetailsPane *self, const EmberLitPath *path, EmberRange range)
{
  g_autofree char *length =
      g_strdup_printf (_ ("%s on the path"), ember_format_time (ember_lit_path_get_length (path, range)).text);

  set_title (self->lit_title, ember_cause_get_brief_title (path->cause));
  gtk_label_set_text (self->lit_count, length);
  gtk_widget_set_visible (self->steps, TRUE);
  ember_histogram_view_set (self->histogram, NULL);
  ask (self, self->lit_what_if, (EmberSubject){ path->profile, path->cause, NULL, range });
}

static void
show_gap (EmberDetailsPane *self, const EmberExplanation *gap)
{
  g_autofree char *sentence = ember_explanation_describe_gap (gap);

  set_title (self->gap_sentence, sentence);
  ember_cause_list_reset (self->gap_causes, (const char *[]){ _ ("Waited for"), _ ("Time"), NULL });
  ember_cause_list_add_rows (self->gap_causes, gap, NULL, N_GAP_CAUSES);
}

static void
on_changed (EmberDetailsPane *self, guint changes)
{
  if (changes & EMBER_CHANGED_PROFILE)
    {
      ember_job_cancel (&self->preparing);
      self->knows_relations = FALSE;
    }
  if (!(changes & (EMBER_CHANGED_SELECTION | EMBER_CHANGED_LIT | EMBER_CHANGED_RANGE)))
    return;

  const EmberTimeline timeline = ember_document_get_timeline (self->document);
  const EmberExplanation *gap = ember_document_get_gap (self->document);
  gboolean shows_matches =
      show_chain_name (self, &timeline)
      || (self->shows_lit && timeline.lit && MAX (timeline.lit->ids->len, timeline.lit->durations->len) > 1);
  gboolean shows_cause = self->shows_lit && timeline.path && timeline.path->cause;

  gtk_widget_set_visible (GTK_WIDGET (self), shows_matches || shows_cause || gap || timeline.selected != EMBER_NONE);
  gtk_widget_set_visible (self->lit_part, shows_matches || shows_cause);
  gtk_widget_set_visible (self->gap_part, gap != NULL);
  gtk_widget_set_visible (self->slice_part, timeline.selected != EMBER_NONE);
  if (shows_matches)
    show_matches (self, &timeline, changes);
  if (shows_cause && (changes & (EMBER_CHANGED_LIT | EMBER_CHANGED_RANGE)))
    show_cause (self, timeline.path, timeline.range);
  if (!(changes & EMBER_CHANGED_SELECTION))
    return;
  /* With a slice, it is the gap that was shown before, and its list may have the focus. */
  if (gap && timeline.selected == EMBER_NONE)
    show_gap (self, gap);
  ember_box_clear (self->lines);
  ask_for_relations (self, timeline.layout->profile, timeline.selected);
  ask_about_slice (self, timeline.layout->profile, timeline.selected);
  if (timeline.selected != EMBER_NONE)
    show_slice (self, timeline.layout->profile, timeline.selected);
}

static void
on_gap_cause_chosen (EmberDetailsPane *self, guint line)
{
  ember_document_go_to_segment (self->document, &ember_document_get_gap (self->document)->rows[line].longest,
                                EMBER_SHOW_IN_VIEW);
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
  const EmberTimeline timeline = ember_document_get_timeline (self->document);

  if (timeline.path)
    ember_document_go_to_segment (self->document, ember_lit_path_find_longest (timeline.path, timeline.range),
                                  EMBER_SHOW_FITTED);
  else
    ember_document_select (self->document, timeline.lit->longest, EMBER_SHOW_FITTED);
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
  ember_copy_details (GTK_WIDGET (self), self->document);
}

GtkWidget *
ember_details_pane_new (EmberDocument *document, gboolean shows_lit)
{
  EmberDetailsPane *self = g_object_new (EMBER_TYPE_DETAILS_PANE, NULL);

  self->document = g_object_ref (document);
  self->shows_lit = shows_lit;
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  on_changed (self, EMBER_CHANGED_SELECTION | EMBER_CHANGED_LIT);
  return GTK_WIDGET (self);
}

static void
ember_details_pane_dispose (GObject *object)
{
  ember_job_cancel (&EMBER_DETAILS_PANE (object)->preparing);
  G_OBJECT_CLASS (ember_details_pane_parent_class)->dispose (object);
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

  G_OBJECT_CLASS (klass)->dispose = ember_details_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_details_pane_finalize;
  g_type_ensure (EMBER_TYPE_HISTOGRAM_VIEW);
  g_type_ensure (EMBER_TYPE_CAUSE_LIST);
  g_type_ensure (EMBER_TYPE_WHAT_IF_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-details-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lit_part);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, slice_part);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, steps);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, relatives);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, jump);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, operator_button);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, kernel_button);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lit_title);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lit_count);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, slice_title);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, histogram);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lines);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, lit_what_if);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, slice_what_if);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, gap_part);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, gap_sentence);
  gtk_widget_class_bind_template_child (widget_class, EmberDetailsPane, gap_causes);
  gtk_widget_class_bind_template_callback (widget_class, on_gap_cause_chosen);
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
