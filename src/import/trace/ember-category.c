/* What the category of an event says about it. */
#include "import/trace/ember-batch.h"

#define OUR_PREFIX "ember."

EmberCategory
ember_category_classify (const char *name)
{
  const EmberTerm *term = ember_producers_find (EMBER_IN_CATEGORY, name);
  EmberKind ours =
      g_str_has_prefix (name, OUR_PREFIX) ? ember_kind_from_name (name + strlen (OUR_PREFIX)) : EMBER_N_KINDS;

  if (ours != EMBER_N_KINDS)
    return (EmberCategory){ { (guint8) ours },
                            ours == EMBER_KIND_PAGING ? EMBER_TRACK_PAGING : EMBER_TRACK_THREAD,
                            .is_known = TRUE,
                            .is_our_own = TRUE };
  if (!term)
    return (EmberCategory){ { EMBER_KIND_OP } };
  return (EmberCategory){ { term->kind, term->purpose, term->flags },
                          term->role,
                          term->traits,
                          .is_known = !(term->traits & EMBER_TRAIT_LAUNCH_FLOW) };
}
