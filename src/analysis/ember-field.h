/* The named, typed, optional fields that analysis sees, whatever the format. */
#pragma once

#include "base/ember-units.h"
#include "model/ember-profile.h"

typedef enum
{
  EMBER_FIELD_KIND,
  EMBER_FIELD_NAME,
  EMBER_FIELD_SHORT_NAME,
  EMBER_FIELD_DEVICE,
  EMBER_FIELD_STREAM,
  EMBER_FIELD_THREAD,
  EMBER_FIELD_RUN,
  EMBER_FIELD_OP_ID,
  EMBER_FIELD_OP_NAME,
  EMBER_FIELD_OP_TYPE,
  EMBER_FIELD_NODE_NAME,
  EMBER_FIELD_NODE_TYPE,
  EMBER_FIELD_CPU_TIME,
  EMBER_FIELD_MEMORY_USED,
  EMBER_N_KEY_FIELDS, /* rows can be grouped by those above */
  EMBER_FIELD_SHARE = EMBER_N_KEY_FIELDS,
  EMBER_FIELD_TOTAL,
  EMBER_FIELD_SELF,
  EMBER_FIELD_CALLS,
  EMBER_FIELD_MEAN,
  EMBER_FIELD_MIN,
  EMBER_FIELD_MEDIAN,
  EMBER_FIELD_P95,
  EMBER_FIELD_MAX,
  EMBER_FIELD_CPU,
  EMBER_FIELD_BOUND,
  EMBER_FIELD_BYTES,
  EMBER_FIELD_SAMPLES,
  EMBER_FIELD_SELF_SAMPLES,
  EMBER_FIELD_MEMORY_SHARE,
  EMBER_N_FIELDS
} EmberField;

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

/* A slice or a total, as a filter lets it through. */
typedef struct
{
  const EmberTrack *track; /* with @slice, or NULL for a total */
  const EmberSlice *slice;
  const EmberTotal *total;
  guint32 id; /* of the slice, or the total's index */
  guint32 name;
  EmberKind kind;
  gint64 start, duration, self; /* clipped to the filter's range; absent where the file gives none */
} EmberItem;

const EmberFieldInfo *ember_field_info (EmberField field);
/* Whether @name means the field with @id: case, and "_ns" at the end, do not matter. */
gboolean ember_field_name_matches (const char *id, const char *name);
/* Looks among the first @count fields. The error lists the valid names. */
gboolean ember_field_parse (const char *name, guint count, EmberField *field, GError **error);

EmberItem ember_item_of_slice (const EmberTrack *track, guint index);
EmberItem ember_item_of_total (const EmberProfile *profile, guint index);
EmberItem ember_item_of_id (const EmberProfile *profile, guint32 slice_id);
gint64 ember_item_get_device (const EmberItem *item);
/* Returns: a number that is equal for items whose key @field is equal; absent if it has none */
gint64 ember_item_get_key (const EmberProfile *profile, const EmberItem *item, EmberField field, gboolean mangled);
EmberValue ember_key_get_value (const EmberProfile *profile, EmberField field, gint64 key);

/* Returns: (transfer full): the @values of a group's @keys, as people read them */
char *ember_keys_describe (const EmberField *keys, const EmberValue *values, guint count);

/* Returns: (nullable): its process or GPU */
static inline const EmberGroup *
ember_item_get_group (const EmberItem *item)
{
  return item->track ? item->track->group : item->total ? item->total->device : NULL;
}

static inline EmberFlags
ember_item_get_flags (const EmberItem *item)
{
  return item->slice ? item->slice->flags : item->total ? item->total->flags : 0;
}

static inline gint64
ember_item_get_bytes (const EmberProfile *profile, const EmberItem *item)
{
  return item->slice ? profile->details[item->slice->detail].bytes : item->total->bytes;
}

/* Whether it is an op of Katana. */
static inline gboolean
ember_item_is_op (const EmberItem *item)
{
  return item->total && item->total->op_id != EMBER_ABSENT;
}

/* Returns: its self time, or what stands in for that. A summary of NVTX ranges has only totals, and samples weigh only
 * where nothing has a time. */
static inline gint64
ember_item_get_weight (const EmberProfile *profile, const EmberItem *item)
{
  if (!item->total || item->self != EMBER_ABSENT)
    return item->self;
  return ember_profile_has_samples (profile) ? item->total->self_samples : item->duration;
}
