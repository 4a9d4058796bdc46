/* The one way to put items into groups. Groups are numbered from 0, in the order of their first members. */
#pragma once

#include "query/ember-filter.h"

/* One thread at a time may use it. */
typedef struct _EmberGrouper EmberGrouper;

/* Takes up to EMBER_MAX_KEYS @fields; with none, all items are one group. */
EmberGrouper *ember_grouper_new (const EmberProfile *profile, const EmberField *const *fields, guint n_fields,
                                 gboolean mangled);
void ember_grouper_free (EmberGrouper *self);

/* Sets @is_fresh, which may be NULL, to FALSE only if a slice with the same track, name and kind joined that group
 * before. Returns: the item's group, which is new if it equals the count so far */
guint32 ember_grouper_add (EmberGrouper *self, const EmberItem *item, gboolean *is_fresh);
/* Whether the two would be in one group. */
gboolean ember_grouper_joins (const EmberGrouper *self, const EmberItem *one, const EmberItem *other);

/* Returns: (transfer full): the values of @member's group as people read them, with what tells it from its likes */
char *ember_group_describe (const EmberProfile *profile, const EmberField *const *fields, guint n_fields,
                            const EmberItem *member, gboolean mangled);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGrouper, ember_grouper_free)
