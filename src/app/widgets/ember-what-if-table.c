#include "app/widgets/ember-what-if-table.h"

#include "analysis/path/ember-what-if.h"
#include "app/state/ember-job.h"

static const struct
{
  const char *title;
  double factor;
} changes[] = { { N_ ("twice as fast"), 0.5 }, { N_ ("gone"), 0 } };

#define N_CHANGES G_N_ELEMENTS (changes)

typedef struct
{
  EmberPrediction after[N_CHANGES];
} Answer;

struct _EmberWhatIfTable
{
  GtkGrid parent_instance;
  GtkLabel *gains[N_CHANGES], *steps[N_CHANGES], *title, *step_title;
  GCancellable *job;
  /* A replay cannot be stopped, so a held arrow key would start one for each slice. Only the last waits its turn. */
  EmberSubject *waiting;
  gboolean shows_steps;
};

G_DEFINE_FINAL_TYPE (EmberWhatIfTable, ember_what_if_table, GTK_TYPE_GRID)

static void
free_subject (gpointer data)
{
  EmberSubject *subject = data;

  ember_profile_unref ((EmberProfile *) subject->profile);
  g_clear_pointer (&subject->ids, g_array_unref);
  g_free (subject);
}

static gpointer
predict (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberSubject *subject = input;
  Answer *answer = g_new0 (Answer, 1);

  for (guint i = 0; i < N_CHANGES && !g_cancellable_is_cancelled (cancellable); i++)
    {
      g_autoptr (EmberWhatIf) what_if = ember_what_if_new (subject->profile, subject->range);

      ember_what_if_scale (what_if, changes[i].factor);
      if (subject->cause)
        ember_what_if_add_cause (what_if, subject->cause);
      for (guint at = 0; subject->ids && at < subject->ids->len; at++)
        ember_what_if_add_slice (what_if, g_array_index (subject->ids, guint32, at), EMBER_REACH_ALL);
      answer->after[i] = ember_what_if_predict (what_if);
    }
  return answer;
}

static void
show_answer (EmberWhatIfTable *self, const Answer *answer)
{
  gboolean has_steps = answer->after[0].step != EMBER_ABSENT && self->shows_steps;

  gtk_widget_set_visible (GTK_WIDGET (self->step_title), has_steps);
  for (guint i = 0; i < N_CHANGES; i++)
    {
      const EmberPrediction *after = &answer->after[i];
      g_autofree char *gain = g_strdup_printf ("%s (%s)", ember_format_time (after->gain).text,
                                               ember_format_share (after->gain, after->window + after->gain).text);

      gtk_label_set_text (self->gains[i], after->gain == 0 ? _ ("nothing") : gain);
      gtk_label_set_text (self->steps[i], ember_format_time (after->step).text);
      gtk_widget_set_visible (GTK_WIDGET (self->steps[i]), has_steps);
    }
}

static void start_waiting (EmberWhatIfTable *self);

static void
take_answer (gpointer owner, gpointer result, const GError *error)
{
  g_autofree Answer *answer = result;

  if (!EMBER_WHAT_IF_TABLE (owner)->waiting)
    show_answer (owner, answer);
  start_waiting (owner);
}

static void
start_waiting (EmberWhatIfTable *self)
{
  static const EmberJobType type = { predict, take_answer, free_subject, g_free };

  if (self->waiting && !self->job)
    ember_job_start (&self->job, &type, self, g_steal_pointer (&self->waiting));
}

void
ember_what_if_table_ask (EmberWhatIfTable *self, EmberSubject subject)
{
  gboolean can_tell =
      (subject.cause || (subject.ids && subject.ids->len > 0)) && ember_profile_has_path (subject.profile);

  g_clear_pointer (&self->waiting, free_subject);
  gtk_widget_set_visible (GTK_WIDGET (self), can_tell);
  if (!can_tell)
    return;
  for (guint i = 0; i < N_CHANGES; i++)
    {
      gtk_label_set_text (self->gains[i], "…");
      gtk_label_set_text (self->steps[i], "…");
    }
  /* One slice hardly moves the median step. */
  self->shows_steps = subject.cause || subject.ids->len > 1;
  gtk_label_set_text (self->title, self->shows_steps ? _ ("If all were") : _ ("If this one were"));
  subject.profile = ember_profile_ref (subject.profile);
  subject.ids = subject.ids ? g_array_ref (subject.ids) : NULL;
  self->waiting = g_memdup2 (&subject, sizeof subject);
  start_waiting (self);
}

static void
ember_what_if_table_dispose (GObject *object)
{
  ember_job_cancel (&EMBER_WHAT_IF_TABLE (object)->job);
  g_clear_pointer (&EMBER_WHAT_IF_TABLE (object)->waiting, free_subject);
  G_OBJECT_CLASS (ember_what_if_table_parent_class)->dispose (object);
}

static void
ember_what_if_table_class_init (EmberWhatIfTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_what_if_table_dispose;
}

static GtkLabel *
attach (EmberWhatIfTable *self, int column, guint row, const char *text, const char *css_class)
{
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", column > 0 ? 1.0 : 0.0, "hexpand",
                                  column == 0, "ellipsize", column > 0 ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END,
                                  "css-classes", (const char *[]){ css_class, NULL }, NULL);

  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (label), column, (int) row, 1, 1);
  return label;
}

static void
ember_what_if_table_init (EmberWhatIfTable *self)
{
  g_object_set (self, "column-spacing", 10, "visible", FALSE, "tooltip-text",
                _ ("The run is replayed with this change. Work that overlaps something longer gains nothing."), NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "ember-what-if");
  self->title = attach (self, 0, 0, "", "dim-label");
  attach (self, 1, 0, _ ("Gain"), "dim-label");
  self->step_title = attach (self, 2, 0, _ ("New step"), "dim-label");
  gtk_widget_set_visible (GTK_WIDGET (self->step_title), FALSE);
  for (guint i = 0; i < N_CHANGES; i++)
    {
      attach (self, 0, i + 1, _ (changes[i].title), NULL);
      self->gains[i] = attach (self, 1, i + 1, "", "ember-figure");
      self->steps[i] = attach (self, 2, i + 1, "", "numeric");
      gtk_widget_set_visible (GTK_WIDGET (self->steps[i]), FALSE);
    }
}
