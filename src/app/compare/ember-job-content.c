#include "app/compare/ember-job-content.h"

#include "app/pages/ember-ranks-pane.h"
#include "app/pages/ember-timeline-bar.h"
#include "app/views/ember-timeline-view.h"
#include "app/widgets/ember-gates-ui.h"

struct _EmberJobContent
{
  EmberContent parent_instance;
  EmberRunFolder *folder;
  EmberRanksPane *pane;
  GtkBox *top;
  GtkWidget *timeline;     /* in @top, or NULL */
  EmberDocument *document; /* of the ranks that were last asked for, or NULL */
  EmberParticipant wanted[2];
  gboolean is_waiting; /* for @document, to show them */
};

G_DEFINE_FINAL_TYPE (EmberJobContent, ember_job_content, EMBER_TYPE_CONTENT)

static void
drop_document (EmberJobContent *self)
{
  if (self->document)
    {
      g_signal_handlers_disconnect_by_data (self->document, self);
      g_signal_handlers_disconnect_by_data (ember_document_get_loader (self->document), self);
    }
  g_clear_object (&self->document);
  self->timeline = NULL;
  ember_box_clear (self->top);
}

static void
show_status (EmberJobContent *self, const char *text)
{
  GtkWidget *label = ember_label_new (text, 400, "dim-label");

  g_object_set (label, "vexpand", TRUE, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
  self->timeline = NULL;
  ember_box_clear (self->top);
  gtk_box_append (self->top, label);
  gtk_widget_set_visible (GTK_WIDGET (self->top), TRUE);
}

/* A digest numbers the slices of its own file. Returns: EMBER_NONE if that file has changed since */
static guint32
find_slice (EmberJobContent *self, EmberParticipant member)
{
  const EmberProfile *profile = ember_document_get_profile (self->document);
  const EmberCall *call = ember_ranks_get_call (ember_ranks_pane_get_job (self->pane), member);
  g_autoptr (GFile) file = ember_ranks_pane_get_file (self->pane, member.rank);
  guint run = 0, track = 0;

  g_ptr_array_find_with_equal_func (ember_loader_get_files (ember_document_get_loader (self->document)), file,
                                    (GEqualFunc) g_file_equal, &run);
  while (track < profile->n_tracks && profile->tracks[track]->group->run->number <= run)
    track++;

  guint64 id = track < profile->n_tracks ? (guint64) profile->tracks[track]->first_id + call->slice : G_MAXUINT64;
  const EmberSlice *slice = id < profile->n_slices ? ember_profile_slice (profile, (guint32) id) : NULL;
  return slice && (slice->flags & EMBER_FLAG_COMMUNICATION) && slice->duration == ember_call_get_duration (call)
             ? (guint32) id
             : EMBER_NONE;
}

static void
show_wanted (EmberJobContent *self)
{
  const guint32 ids[] = { find_slice (self, self->wanted[0]), find_slice (self, self->wanted[1]) };
  g_autoptr (GArray) slices =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)), ids, G_N_ELEMENTS (ids));

  self->is_waiting = FALSE;
  if (ids[0] == EMBER_NONE || ids[1] == EMBER_NONE)
    {
      show_status (self, _ ("The trace has changed since it was digested."));
      return;
    }
  if (!self->timeline)
    {
      self->timeline = ember_timeline_view_new (self->document);
      ember_box_clear (self->top);
      gtk_box_append (self->top, GTK_WIDGET (ember_timeline_bar_new (EMBER_TIMELINE_VIEW (self->timeline), NULL)));
      gtk_box_append (self->top, self->timeline);
    }
  ember_document_show_collective (self->document, slices);
}

static void
on_document_changed (EmberJobContent *self, guint changes)
{
  if ((changes & EMBER_CHANGED_PROFILE) && self->is_waiting)
    show_wanted (self);
}

static gboolean
has_loaded (EmberJobContent *self, GFile *file)
{
  return self->document && ember_document_get_profile (self->document)
         && g_ptr_array_find_with_equal_func (ember_loader_get_files (ember_document_get_loader (self->document)), file,
                                              (GEqualFunc) g_file_equal, NULL);
}

static void
on_meeting_chosen (EmberJobContent *self, const EmberMeeting *meeting)
{
  const EmberRanks *job = ember_ranks_pane_get_job (self->pane);
  g_autoptr (GFile) late = ember_ranks_pane_get_file (self->pane, meeting->late.rank);
  g_autoptr (GFile) other = ember_ranks_pane_get_file (self->pane, meeting->other.rank);

  self->wanted[0] = meeting->late;
  self->wanted[1] = meeting->other;
  if (has_loaded (self, late) && has_loaded (self, other))
    {
      show_wanted (self);
      return;
    }

  g_autofree char *status =
      g_strdup_printf (_ ("Reading ranks %ld and %ld…"), (long) job->ranks[meeting->late.rank].number,
                       (long) job->ranks[meeting->other.rank].number);
  EmberLoader *loader = ember_loader_new ((GFile *[]){ late, other }, g_file_equal (late, other) ? 1 : 2, NULL);
  drop_document (self);
  show_status (self, status);
  self->is_waiting = TRUE;
  self->document = ember_document_open (loader, NULL);
  g_signal_connect_object (self->document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (loader, "failed", G_CALLBACK (show_status), self, G_CONNECT_SWAPPED);
}

static void
show_job (EmberJobContent *self)
{
  const EmberRanks *job = ember_run_folder_get_ranks (self->folder);
  g_autoptr (GPtrArray) verdicts = ember_run_folder_judge_job (self->folder);

  if (job != ember_ranks_pane_get_job (self->pane))
    {
      drop_document (self);
      gtk_widget_set_visible (GTK_WIDGET (self->top), FALSE);
      gtk_widget_set_visible (GTK_WIDGET (self->pane), TRUE);
    }
  ember_ranks_pane_set_job (self->pane, job, NULL);
  if (job->n_collectives > 0)
    ember_ranks_pane_add_remark (
        self->pane, _ ("Click a cell or a row to see the late rank’s timeline above another’s."), "dim-label");
  for (guint i = 0; i < verdicts->len; i++)
    {
      const EmberVerdict *verdict = verdicts->pdata[i];
      g_autofree char *line =
          g_strdup_printf ("%s · %s: %s", ember_outcome_title (verdict->outcome), verdict->name, verdict->reason);

      ember_ranks_pane_add_remark (self->pane, line, ember_outcome_css_class (verdict->outcome));
    }
}

GtkWidget *
ember_job_content_new (EmberRunFolder *folder)
{
  EmberJobContent *self = g_object_new (EMBER_TYPE_JOB_CONTENT, NULL);

  self->folder = g_object_ref (folder);
  self->top = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->pane = g_object_new (EMBER_TYPE_RANKS_PANE, NULL);
  ember_content_arrange (EMBER_CONTENT (self), GTK_WIDGET (self->top), GTK_WIDGET (self->pane), NULL, "timeline-share");
  g_signal_connect_swapped (self->pane, "meeting-chosen", G_CALLBACK (on_meeting_chosen), self);
  g_signal_connect_object (folder, "loaded", G_CALLBACK (show_job), self, G_CONNECT_SWAPPED);
  show_job (self);
  return GTK_WIDGET (self);
}

static GtkWidget *
get_picture (EmberContent *content)
{
  return ember_find_widget (GTK_WIDGET (content), EMBER_TYPE_VIEW);
}

/* With no timeline, the ranks are all there is. */
static void
toggle_panel (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberJobContent *self = EMBER_JOB_CONTENT (widget);

  gtk_widget_set_visible (GTK_WIDGET (self->pane),
                          !self->timeline || !gtk_widget_get_visible (GTK_WIDGET (self->pane)));
}

static void
ember_job_content_finalize (GObject *object)
{
  g_clear_object (&EMBER_JOB_CONTENT (object)->folder);
  g_clear_object (&EMBER_JOB_CONTENT (object)->document);
  G_OBJECT_CLASS (ember_job_content_parent_class)->finalize (object);
}

static void
ember_job_content_class_init (EmberJobContentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_job_content_finalize;
  EMBER_CONTENT_CLASS (klass)->get_picture = get_picture;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "content.toggle-panel", NULL, toggle_panel);
}

static void
ember_job_content_init (EmberJobContent *self)
{
}
