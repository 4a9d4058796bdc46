/* A field is a named, typed, optional value of an item. Its one descriptor serves to show, group, filter and gate. */
#pragma once

#include "base/ember-units.h"
#include "model/ember-item.h"

typedef enum
{
  EMBER_SENSE_COST, /* a number that sorts largest first */
  EMBER_SENSE_ID,   /* a number that ascends */
  EMBER_SENSE_TEXT,
} EmberSense;

typedef struct
{
  const char *id;
  const char *title; /* an untranslated message */
  EmberUnit unit;
  EmberSense sense;
} EmberFieldInfo;

/* What decides a slice's value. The grouper caches by it, so too wide a scope would misgroup. */
typedef enum
{
  EMBER_SCOPE_EVENT,
  EMBER_SCOPE_NAME, /* its track, name and kind */
  EMBER_SCOPE_ROW,  /* only rows have it */
} EmberScope;

/* The figure that a row shows for a field that it is not grouped by. */
typedef enum
{
  EMBER_AGGREGATE_NONE, /* the value that its members share, if they do */
  EMBER_AGGREGATE_SHARE,
  EMBER_AGGREGATE_TOTAL,
  EMBER_AGGREGATE_SELF,
  EMBER_AGGREGATE_CALLS,
  EMBER_AGGREGATE_MEAN,
  EMBER_AGGREGATE_MIN,
  EMBER_AGGREGATE_MEDIAN,
  EMBER_AGGREGATE_P95,
  EMBER_AGGREGATE_MAX,
  EMBER_AGGREGATE_CPU,
  EMBER_AGGREGATE_BOUND,
  EMBER_AGGREGATE_BYTES,
  EMBER_AGGREGATE_SAMPLES,
  EMBER_AGGREGATE_SELF_SAMPLES,
  EMBER_AGGREGATE_SECONDS,
  EMBER_AGGREGATE_MEMORY,
  EMBER_AGGREGATE_MEMORY_SHARE,
  EMBER_AGGREGATE_GPU,
} EmberAggregate;

typedef struct _EmberField EmberField;

/* A field bound to a profile, which must outlive it. Any thread may use it. */
typedef struct
{
  const EmberField *field;
  const EmberProfile *profile;
  gboolean mangled;   /* names stay as the file has them */
  gconstpointer data; /* what the field prepared */
} EmberReader;

/* Fields are compared as pointers, and are never freed. */
struct _EmberField
{
  EmberFieldInfo info;
  EmberScope scope;
  /* Returns: a number that is equal for items that belong together; absent for one with no value */
  gint64 (*get_key) (const EmberReader *reader, const EmberItem *item);

  /* The rest is optional. */
  /* Without it a key is its own value, or for text the id of a string. */
  EmberValue (*get_value) (const EmberReader *reader, gint64 key);
  /* Returns: something that is kept with the profile. The first call may take a pass over all slices. */
  gconstpointer (*prepare) (const EmberField *self, const EmberProfile *profile);
  /* Whether the field is worth offering for the profile. It is cheap. */
  gboolean (*applies) (const EmberField *self, const EmberProfile *profile);
  /* Returns: (nullable): a field that tells apart the profile's groups of equal value, as a rank does two GPUs 0 */
  const EmberField *(*find_qualifier) (const EmberReader *reader);
  EmberAggregate aggregate;
  guint variant;            /* for functions that serve several fields */
  const char *const *words; /* all its values, by key, up to a NULL */
  gboolean is_of_device;    /* to go by it is to ask for the GPU's copies of ranges */
};

/* A grouping that the window offers by name. */
typedef struct
{
  const char *title; /* an untranslated message */
  guint kinds;
  const EmberField *group_by[2], *sort_by;
} EmberPreset;

/* The fields that a format adds, and the part that each plays. Its totals are records, each of a type and made by an
 * owner; owners come in families. */
struct _EmberSchema
{
  const EmberField *const *fields;  /* up to a NULL */
  const EmberField *record, *label; /* these differ from one run to the next */
  const EmberField *type, *owner, *family;
  const EmberField *cost, *memory;
  const EmberPreset *presets; /* up to one with no title */
  /* Returns: (nullable): an untranslated message, if @name is one that the format gives where there is no owner */
  const char *(*explain_placeholder) (const char *name);
};

/* Whether @name means the field with @id: case, and "_ns" at the end, do not matter. */
gboolean ember_field_name_matches (const char *id, const char *name);
gboolean ember_field_applies (const EmberField *self, const EmberProfile *profile);

/* The first one for a field and profile may take a while. */
EmberReader ember_reader_make (const EmberField *field, const EmberProfile *profile, gboolean mangled);
/* Both return a value whose text lives as long as the profile. */
EmberValue ember_reader_decode (const EmberReader *self, gint64 key);
EmberValue ember_reader_get (const EmberReader *self, const EmberItem *item);
const EmberField *ember_reader_find_qualifier (const EmberReader *self);

/* For a single item; a reader is faster for many. */
gint64 ember_item_get_key (const EmberProfile *profile, const EmberItem *item, const EmberField *field,
                           gboolean mangled);
EmberValue ember_item_get_value (const EmberProfile *profile, const EmberItem *item, const EmberField *field);

/* For fields whose values are real numbers. */
gint64 ember_key_of_real (double real);
EmberValue ember_key_to_real (const EmberReader *reader, gint64 key);

static inline gint64
ember_reader_get_key (const EmberReader *self, const EmberItem *item)
{
  return self->field->get_key ? self->field->get_key (self, item) : EMBER_ABSENT;
}
