#include "app/pages/ember-explanation-pane.h"

#include "analysis/ember-breakdown.h"
#include "analysis/ember-hotspots.h"
#include "analysis/path/ember-sentence.h"
#include "analysis/path/ember-what-if.h"
#include "app/state/ember-job.h"
#include "app/views/ember-parts-view.h"
#include "app/views/ember-steps-view.h"
#include "app/widgets/ember-cause-list.h"
#include "app/widgets/ember-columns.h"
#include "base/ember-escape.h"
#include "base/ember-room.h"

enum
{
  N_CAUSES = 5
};

/* With a path, the causes are the rows of the explanation; without, they are the hotspots. */
typedef struct
{
  EmberExplanation *explanation;
  EmberExplanation *run; /* of all time, for its steps */
  EmberHotspots *hotspots;
  gint64 parts[EMBER_N_PATH_PARTS];
  const char *operators[N_CAUSES];
  char *sentence, *caveats;
} Reading;

typedef struct
{
  EmberProfile *profile;
  EmberRange range;
  const EmberCause *causes[N_CAUSES];
  guint count;
} Weighing;

struct _EmberExplanationPane
{
  GtkBox parent_instance;
  /* owned by the template */
  GtkLabel *sentence, *caveats;
  GtkToggleButton *path_button;
  GtkBox *bars;
  EmberPartsView *parts;
  EmberStepsView *steps;
  EmberCauseList *causes;

  EmberDocument *document;
  GCancellable *job;
  Reading *reading;
};

G_DEFINE_FINAL_TYPE (EmberExplanationPane, ember_explanation_pane, GTK_TYPE_BOX)

/* Calls and ranges overlap the GPU's work, so as in the sentence they count only where there is none. */
static void
read_totals (Reading *reading, const EmberProfile *profile, GCancellable *cancellable)
{
  g_auto (EmberQuery) query = ember_hotspots_default_query (profile);
  g_autoptr (EmberBreakdowns) breakdowns = ember_breakdowns_new (profile, cancellable);

  if (profile->kinds & EMBER_KINDS_GPU_WORK)
    query.filter.kinds = EMBER_KINDS_GPU_WORK;
  reading->hotspots = ember_hotspots_new (profile, &query, cancellable);
  for (guint gpu = 0; breakdowns && gpu < breakdowns->n_gpus; gpu++)
    for (guint part = 0; part < EMBER_PART_IDLE; part++)
      reading->parts[part] = ember_add (reading->parts[part], MAX (breakdowns->gpus[gpu].parts[part], 0));
}

/* A kernel's name says little, so a cause is shown with the operator that launched nearly all of it, if one did. */
static void
find_operators (Reading *reading)
{
  const EmberExplanation *whole = reading->explanation;
  g_autoptr (EmberExplanation) split = NULL;

  for (guint i = 0; i < MIN (whole->n_rows, N_CAUSES); i++)
    {
      if (whole->rows[i].cause->type != EMBER_CAUSE_WORK)
        continue;
      split = split ? split : ember_explain (whole->profile, whole->window, EMBER_ROWS_BY_OPERATOR);
      for (const EmberPathRow *row = split->rows; row < split->rows + split->n_rows; row++)
        if (row->cause == whole->rows[i].cause && row->time >= whole->rows[i].time / 10 * 9)
          reading->operators[i] = row->operator_name;
    }
}

static gpointer
read_range (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  Reading *reading = g_new0 (Reading, 1);

  reading->explanation = ember_explain (request->profile, request->query.filter.range, EMBER_ROWS_BY_CAUSE);
  reading->sentence = ember_explanation_describe (reading->explanation);
  reading->run = request->option ? ember_explain (request->profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE) : NULL;
  /* With no GPU work, a bar would say only that all is the host's. */
  if (request->profile->kinds & EMBER_KINDS_GPU_WORK)
    memcpy (reading->parts, reading->explanation->parts, sizeof reading->parts);
  find_operators (reading);
  if (!ember_profile_has_path (request->profile))
    read_totals (reading, request->profile, cancellable);

  g_auto (GStrv) caveats = ember_explanation_list_caveats (reading->explanation);
  reading->caveats = g_strjoinv (" ", caveats);
  return reading;
}

static void
free_reading (gpointer data)
{
  Reading *reading = data;

  ember_explanation_free (reading->explanation);
  g_clear_pointer (&reading->run, ember_explanation_free);
  g_clear_pointer (&reading->hotspots, ember_hotspots_unref);
  g_free (reading->sentence);
  g_free (reading->caveats);
  g_free (reading);
}

static gpointer
weigh_causes (gpointer input, GCancellable *cancellable, GError **error)
{
  const Weighing *weighing = input;
  gint64 *gains = g_new0 (gint64, N_CAUSES);

  for (guint i = 0; i < weighing->count && !g_cancellable_is_cancelled (cancellable); i++)
    gains[i] = ember_cause_predict_gain (weighing->profile, weighing->causes[i], weighing->range);
  return gains;
}

static void
free_weighing (gpointer weighing)
{
  ember_profile_unref (((Weighing *) weighing)->profile);
  g_free (weighing);
}

static void
show_gains (gpointer owner, gpointer result, const GError *error)
{
  EmberExplanationPane *self = owner;
  g_autofree gint64 *gains = result;

  for (guint i = 0; i < MIN (self->reading->explanation->n_rows, N_CAUSES); i++)
    ember_cause_list_set_last_figure (self->causes, i, gains[i] ? ember_format_time (gains[i]).text : _ ("nothing"));
}

/* Each gain takes a replay of the run, for which the sentence does not wait. */
static void
list_causes (EmberExplanationPane *self, const EmberExplanation *explanation)
{
  static const EmberJobType type = { weigh_causes, show_gains, free_weighing, g_free };
  Weighing weighing = { ember_profile_ref (explanation->profile), explanation->window };
  g_autofree char *title =
      g_strdup_printf (_ ("Largest causes in %s"), ember_format_time (ember_explanation_get_length (explanation)).text);

  ember_cause_list_reset (self->causes,
                          (const char *[]){ title, _ ("On the path"), _ ("Share"), _ ("Gain if gone"), NULL });
  weighing.count = ember_cause_list_add_rows (self->causes, explanation, self->reading->operators, N_CAUSES);
  for (guint i = 0; i < weighing.count; i++)
    weighing.causes[i] = explanation->rows[i].cause;
  ember_job_start (&self->job, &type, self, g_memdup2 (&weighing, sizeof weighing));
}

static EmberPathPart
get_part (const EmberRow *row)
{
  return ember_kind_is_gpu_work (row->first.kind) ? (EmberPathPart) ember_part_of_work (row->first.kind, row->flags)
                                                  : EMBER_N_PATH_PARTS;
}

static void
list_hotspots (EmberExplanationPane *self, const EmberHotspots *hotspots)
{
  const EmberProfile *profile = hotspots->summary->profile;
  gboolean has_samples = ember_profile_has_samples (profile);

  ember_cause_list_reset (
      self->causes,
      (const char *[]){ _ ("Largest costs"), has_samples ? _ ("Self samples") : _ ("Time"), _ ("Share"), NULL });
  for (const EmberHotspot *spot = hotspots->spots; spot < hotspots->spots + MIN (hotspots->n_spots, N_CAUSES); spot++)
    {
      g_autofree char *name = ember_hotspot_describe (hotspots->summary, spot->row);
      const EmberText cost =
          has_samples ? ember_format ((double) ember_profile_count_samples (profile, spot->weight), EMBER_UNIT_COUNT)
                      : ember_format_time (spot->weight);

      ember_cause_list_add (
          self->causes,
          &(EmberCauseLine){
              get_part (spot->row), name, name, FALSE, { cost, ember_format (spot->share, EMBER_UNIT_SHARE) } });
    }
}

static void
set_text (GtkLabel *label, const char *text)
{
  g_autofree char *visible = ember_visible_text (text, 0);

  gtk_label_set_text (label, visible);
  gtk_widget_set_visible (GTK_WIDGET (label), *text != '\0');
}

static void
show_reading (gpointer owner, gpointer result, const GError *error)
{
  EmberExplanationPane *self = owner;
  Reading *reading = result;

  g_clear_pointer (&self->reading, free_reading);
  self->reading = reading;
  set_text (self->sentence, reading->sentence);
  set_text (self->caveats, reading->caveats);
  gtk_widget_remove_css_class (GTK_WIDGET (self->sentence), "dim-label");
  ember_parts_view_set (self->parts, reading->parts);
  if (reading->run)
    ember_steps_view_set (self->steps, g_steal_pointer (&reading->run));
  gtk_widget_set_visible (GTK_WIDGET (self->bars), gtk_widget_get_visible (GTK_WIDGET (self->parts))
                                                       || gtk_widget_get_visible (GTK_WIDGET (self->steps)));
  if (reading->hotspots)
    list_hotspots (self, reading->hotspots);
  else
    list_causes (self, reading->explanation);
}

static gboolean
is_current (EmberExplanationPane *self)
{
  return self->reading && self->reading->explanation->profile == ember_document_get_profile (self->document);
}

static void
show_lack_of_room (EmberExplanationPane *self)
{
  ember_job_cancel (&self->job);
  g_clear_pointer (&self->reading, free_reading);
  set_text (self->sentence, _ ("There is no room to work out where the time went."));
  set_text (self->caveats, ember_room_describe_lack ());
  gtk_widget_set_visible (GTK_WIDGET (self->bars), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->causes), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->path_button), FALSE);
}

void
ember_explanation_pane_refresh (EmberExplanationPane *self)
{
  static const EmberJobType type = { read_range, show_reading, ember_request_free, free_reading };
  const EmberProfile *profile = ember_document_get_profile (self->document);
  EmberQuery query = { EMBER_FILTER_INIT };

  if (!ember_document_claim_room_for_path (self->document))
    {
      show_lack_of_room (self);
      return;
    }
  query.filter.range = ember_document_get_timeline (self->document).range;
  gtk_widget_set_visible (GTK_WIDGET (self->path_button), ember_profile_has_path (profile));
  ember_job_start (&self->job, &type, self, ember_request_new (profile, &query, !is_current (self)));
}

static void
on_cause_chosen (EmberExplanationPane *self, guint line)
{
  const EmberHotspots *hotspots = self->reading->hotspots;

  if (is_current (self) && hotspots)
    ember_document_light_row (self->document, hotspots->summary, hotspots->spots[line].row, EMBER_SHOW_IN_PLACE);
  else if (is_current (self))
    ember_document_light_path (self->document, self->reading->explanation->rows[line].cause);
}

/* A part stands for its largest cause. */
static void
on_part_chosen (EmberExplanationPane *self, guint part)
{
  const EmberHotspots *hotspots = self->reading->hotspots;
  const EmberExplanation *explanation = self->reading->explanation;

  for (guint line = 0; line < (hotspots ? hotspots->n_spots : explanation->n_rows); line++)
    if ((hotspots ? get_part (hotspots->spots[line].row) : explanation->rows[line].cause->part) == part)
      {
        on_cause_chosen (self, line);
        return;
      }
}

static void
on_path_clicked (EmberExplanationPane *self)
{
  ember_document_toggle_path (self->document);
}

static void
on_changed (EmberExplanationPane *self, guint changes)
{
  if (changes & EMBER_CHANGED_LIT)
    gtk_toggle_button_set_active (self->path_button, ember_document_shows_whole_path (self->document));
}

EmberExplanationPane *
ember_explanation_pane_new (EmberDocument *document)
{
  EmberExplanationPane *self = g_object_new (EMBER_TYPE_EXPLANATION_PANE, NULL);

  self->document = g_object_ref (document);
  self->steps = ember_steps_view_new (document);
  gtk_box_append (self->bars, GTK_WIDGET (self->steps));
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  on_changed (self, EMBER_CHANGED_LIT);
  return self;
}

static void
ember_explanation_pane_dispose (GObject *object)
{
  ember_job_cancel (&EMBER_EXPLANATION_PANE (object)->job);
  G_OBJECT_CLASS (ember_explanation_pane_parent_class)->dispose (object);
}

static void
ember_explanation_pane_finalize (GObject *object)
{
  g_clear_object (&EMBER_EXPLANATION_PANE (object)->document);
  g_clear_pointer (&EMBER_EXPLANATION_PANE (object)->reading, free_reading);
  G_OBJECT_CLASS (ember_explanation_pane_parent_class)->finalize (object);
}

static void
ember_explanation_pane_class_init (EmberExplanationPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_explanation_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_explanation_pane_finalize;
  g_type_ensure (EMBER_TYPE_COLUMNS);
  g_type_ensure (EMBER_TYPE_PARTS_VIEW);
  g_type_ensure (EMBER_TYPE_CAUSE_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-explanation-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberExplanationPane, sentence);
  gtk_widget_class_bind_template_child (widget_class, EmberExplanationPane, caveats);
  gtk_widget_class_bind_template_child (widget_class, EmberExplanationPane, path_button);
  gtk_widget_class_bind_template_child (widget_class, EmberExplanationPane, bars);
  gtk_widget_class_bind_template_child (widget_class, EmberExplanationPane, parts);
  gtk_widget_class_bind_template_child (widget_class, EmberExplanationPane, causes);
  gtk_widget_class_bind_template_callback (widget_class, on_cause_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_part_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_path_clicked);
}

static void
ember_explanation_pane_init (EmberExplanationPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
