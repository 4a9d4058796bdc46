/* A list that only grows, so that finding a thing takes no lock. ThreadSanitizer cannot see GLib's locks. */
#include "model/ember-kept.h"

#include <pthread.h>

struct _EmberKept
{
  EmberKept *next;
  const EmberKeptType *type;
  gconstpointer detail;
  pthread_mutex_t making;
  gboolean is_made;
  gpointer made;
};

static inline EmberKept *
find (EmberKept *const *list, const EmberKeptType *type, gconstpointer detail)
{
  EmberKept *kept = __atomic_load_n (list, __ATOMIC_ACQUIRE);

  while (kept && (kept->type != type || kept->detail != detail))
    kept = kept->next;
  return kept;
}

static EmberKept *
add (EmberKept **list, const EmberKeptType *type, gconstpointer detail)
{
  static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

  pthread_mutex_lock (&adding);

  EmberKept *kept = find (list, type, detail);
  if (!kept)
    {
      kept = g_new (EmberKept, 1);
      *kept = (EmberKept){ *list, type, detail };
      pthread_mutex_init (&kept->making, NULL);
      __atomic_store_n (list, kept, __ATOMIC_RELEASE);
    }
  pthread_mutex_unlock (&adding);
  return kept;
}

gconstpointer
ember_profile_keep (const EmberProfile *self, const EmberKeptType *type, gconstpointer detail)
{
  EmberKept *kept = find (&self->kept, type, detail);

  if (G_LIKELY (kept && __atomic_load_n (&kept->is_made, __ATOMIC_ACQUIRE)))
    return kept->made;
  kept = add (&((EmberProfile *) self)->kept, type, detail);
  pthread_mutex_lock (&kept->making);
  if (!kept->is_made)
    {
      kept->made = type->make (self, detail);
      __atomic_store_n (&kept->is_made, TRUE, __ATOMIC_RELEASE);
    }
  pthread_mutex_unlock (&kept->making);
  return kept->made;
}

void
ember_kept_free (EmberKept *kept)
{
  for (EmberKept *next; kept; kept = next)
    {
      next = kept->next;
      if (kept->made)
        kept->type->free (kept->made);
      pthread_mutex_destroy (&kept->making);
      g_free (kept);
    }
}
