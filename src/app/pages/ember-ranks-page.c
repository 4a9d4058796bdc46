/* The job of a profile that holds several ranks. */
#include "analysis/ranks/ember-profile-ranks.h"
#include "app/pages/ember-page-types.h"
#include "app/pages/ember-page.h"
#include "app/pages/ember-ranks-pane.h"

G_DECLARE_FINAL_TYPE (EmberRanksPage, ember_ranks_page, EMBER, RANKS_PAGE, EmberPage)

struct _EmberRanksPage
{
  EmberPage parent_instance;
  EmberRanksPane *pane;
};

G_DEFINE_FINAL_TYPE (EmberRanksPage, ember_ranks_page, EMBER_TYPE_PAGE)

static gpointer
analyse (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRanks *job = ember_get_ranks (((EmberRequest *) input)->profile);

  return job ? ember_ranks_ref (job) : NULL;
}

static void
release_job (gpointer job)
{
  g_clear_pointer (&job, ember_ranks_unref);
}

static void
show_job (gpointer owner, gpointer job, const GError *error)
{
  ember_ranks_pane_set_job (EMBER_RANKS_PAGE (owner)->pane, job,
                            ember_loader_get_files (ember_document_get_loader (ember_page_get_document (owner))));
  release_job (job);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { analyse, show_job, ember_request_free, release_job };

  if (ember_document_claim_room_for_path (ember_page_get_document (page)))
    ember_page_start (page, &type, ember_request_new (ember_page_get_profile (page), NULL, 0));
  else
    ember_ranks_pane_add_remark (EMBER_RANKS_PAGE (page)->pane,
                                 _ ("There is too little memory for this here. Open the ranks’ folder as a job."),
                                 "error");
}

static void
show_meeting (EmberRanksPage *self, const EmberMeeting *meeting)
{
  const EmberRanks *job = ember_ranks_pane_get_job (self->pane);
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (guint32));

  /* While it is busy, the job may be that of the profile before a reload. */
  if (ember_page_is_busy (self) || !ember_document_claim_room_for_path (ember_page_get_document (self)))
    return;
  g_array_append_val (slices, ember_ranks_get_call (job, meeting->late)->slice);
  g_array_append_val (slices, ember_ranks_get_call (job, meeting->other)->slice);
  for (guint i = 0; i < meeting->collective->n_members; i++)
    {
      const EmberParticipant member = meeting->collective->members[i];

      if (member.rank != meeting->late.rank && member.rank != meeting->other.rank)
        g_array_append_val (slices, ember_ranks_get_call (job, member)->slice);
    }
  ember_document_show_collective (ember_page_get_document (self), slices);
}

static void
build (EmberPage *page)
{
  EmberRanksPage *self = EMBER_RANKS_PAGE (page);

  self->pane = g_object_new (EMBER_TYPE_RANKS_PANE, NULL);
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->pane));
  g_signal_connect_swapped (self->pane, "meeting-chosen", G_CALLBACK (show_meeting), self);
}

static void
ember_ranks_page_class_init (EmberRanksPageClass *klass)
{
  ember_page_class_define (klass,
                           &(EmberPageSpec){ "ranks", N_ ("Ranks"), 0, ember_profile_has_ranks, build, refresh });
}

static void
ember_ranks_page_init (EmberRanksPage *self)
{
}
