/* The graph is kept with its profile, and so is the claim on the memory for it. */
#include "analysis/path/ember-path.h"
#include "base/ember-room.h"
#include "model/ember-kept.h"

#include <pthread.h>

/* The graph, its path and a replay. */
enum
{
  BYTES_PER_SLICE = 160
};

static gpointer
make_claim (const EmberProfile *profile, gconstpointer unused)
{
  return g_new0 (guint64, 1);
}

static void
free_claim (gpointer claim)
{
  ember_room_release (claim);
  g_free (claim);
}

gboolean
ember_path_claim_room (const EmberProfile *profile, GError **error)
{
  static const EmberKeptType type = { make_claim, free_claim };
  static pthread_mutex_t claiming = PTHREAD_MUTEX_INITIALIZER;
  guint64 *claim = (guint64 *) ember_profile_keep (profile, &type, NULL);

  pthread_mutex_lock (&claiming);

  gboolean fits = ember_room_claim (claim, (guint64) profile->n_slices * BYTES_PER_SLICE, error);
  pthread_mutex_unlock (&claiming);
  return fits;
}
