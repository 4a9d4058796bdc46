#include "query/ember-grouper.h"

enum
{
  CACHE_SIZE = 4096
};

typedef struct
{
  const EmberTrack *track;
  guint32 name, kind, group;
} Seen;

struct _EmberGrouper
{
  EmberReader readers[EMBER_MAX_KEYS];
  guint n_readers;
  gboolean varies_by_event;
  EmberStrings *keys;
  Seen cache[CACHE_SIZE];
};

EmberGrouper *
ember_grouper_new (const EmberProfile *profile, const EmberField *const *fields, guint n_fields, gboolean mangled)
{
  EmberGrouper *self = g_new0 (EmberGrouper, 1);

  g_assert (n_fields <= EMBER_MAX_KEYS);
  self->keys = ember_strings_new ();
  self->n_readers = n_fields;
  for (guint i = 0; i < n_fields; i++)
    {
      self->readers[i] = ember_reader_make (fields[i], profile, mangled);
      self->varies_by_event |= fields[i]->scope == EMBER_SCOPE_EVENT;
    }
  return self;
}

void
ember_grouper_free (EmberGrouper *self)
{
  ember_strings_free (self->keys);
  g_free (self);
}

G_GNUC_NO_INLINE static guint32
find_group (EmberGrouper *self, const EmberItem *item)
{
  gint64 keys[EMBER_MAX_KEYS] = { 0 };

  for (guint i = 0; i < self->n_readers; i++)
    keys[i] = ember_reader_get_key (&self->readers[i], item);
  return ember_strings_intern (self->keys, keys, MAX (self->n_readers, 1) * sizeof *keys) - 1;
}

guint32
ember_grouper_add (EmberGrouper *self, const EmberItem *item, gboolean *is_fresh)
{
  Seen *seen = &self->cache[item->name % CACHE_SIZE];
  gboolean is_alike = item->track && seen->track == item->track && seen->name == item->name && seen->kind == item->kind;
  guint32 group = is_alike && !self->varies_by_event ? seen->group : find_group (self, item);

  if (is_fresh)
    *is_fresh = !is_alike || seen->group != group;
  if (!is_alike || seen->group != group)
    *seen = (Seen){ item->track, item->name, item->kind, group };
  return group;
}

gboolean
ember_grouper_joins (const EmberGrouper *self, const EmberItem *one, const EmberItem *other)
{
  for (guint i = 0; i < self->n_readers; i++)
    if (ember_reader_get_key (&self->readers[i], one) != ember_reader_get_key (&self->readers[i], other))
      return FALSE;
  return TRUE;
}

char *
ember_group_describe (const EmberProfile *profile, const EmberField *const *fields, guint n_fields,
                      const EmberItem *member, gboolean mangled)
{
  const EmberField *shown[2 * EMBER_MAX_KEYS] = { NULL };
  EmberValue values[2 * EMBER_MAX_KEYS] = { 0 };
  guint count = 0;

  for (guint i = 0; i < n_fields; i++)
    {
      /* A record's label says more than its id. */
      gboolean is_id = profile->schema && fields[i] == profile->schema->record;
      const EmberReader reader = ember_reader_make (is_id ? profile->schema->label : fields[i], profile, mangled);
      const EmberField *qualifier = ember_reader_find_qualifier (&reader);

      shown[count] = fields[i];
      values[count++] = ember_reader_get (&reader, member);
      for (guint j = 0; j < n_fields; j++)
        qualifier = fields[j] == qualifier ? NULL : qualifier;
      if (qualifier && values[count - 1].type != EMBER_VALUE_ABSENT)
        {
          shown[count] = qualifier;
          values[count++] = ember_item_get_value (profile, member, qualifier);
        }
    }
  return ember_fields_describe (shown, values, count);
}
