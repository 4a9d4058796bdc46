/* One plane of an XPlane file: a host or a device. Its lines come before the names that they use. */
#pragma once

#include "base/ember-wire.h"
#include "import/ember-arg-writer.h"

#include <gio/gio.h>

/* The stats that the model has a place for. */
typedef enum
{
  EMBER_STAT_OTHER,
  EMBER_STAT_CORRELATION,
  EMBER_STAT_KERNEL,
  EMBER_STAT_COPY,
  EMBER_STAT_MEMSET,
  EMBER_STAT_STEP,
  EMBER_STAT_HLO_OP,
  EMBER_STAT_TF_OP,
  EMBER_STAT_PRODUCER,
  EMBER_STAT_PRODUCER_TYPE,
  EMBER_STAT_CONSUMER,
  EMBER_STAT_CONSUMER_TYPE,
  EMBER_STAT_START_TIME,
  EMBER_STAT_CORES,
  EMBER_STAT_MEMORY,
  EMBER_STAT_MODEL,
  EMBER_STAT_PROCESS,
  EMBER_N_STATS
} EmberStat;

typedef struct
{
  guint present;                        /* a bit for each stat */
  EmberWireField values[EMBER_N_STATS]; /* a reference is resolved to its text */
  double number;                        /* the last stat that is one, or NAN */
} EmberStats;

/* What the events with one metadata id share. All but its bytes are filled in on first use. */
typedef struct
{
  EmberWire message;
  guint32 name, args;
  guint32 operator_name, detail;
  gboolean is_operator, is_call;
} EmberEventType;

/* Event or stat types by id. It owns them. */
typedef struct
{
  GHashTable *all;
  GPtrArray *low; /* the same for low ids, which are most */
} EmberTypes;

/* Kernels repeat a few shapes, so recent texts are kept with their meaning. */
typedef struct
{
  EmberWire text;
  EmberDetail detail;
} EmberKnownLaunch;

typedef struct
{
  EmberBuilder *builder;
  GCancellable *cancellable;
  EmberArgWriter *args;
  EmberTypes event_types, stat_types;
  EmberGroup *group;
  gboolean is_host, has_streams;
  gboolean is_damaged;
  EmberKnownLaunch launches[256];
} EmberPlane;

/* ember-xplane.c */
void ember_types_add (EmberTypes *self, guint64 id, gpointer type);

/* Returns: (nullable) */
static inline gpointer
ember_types_find (const EmberTypes *self, guint64 id)
{
  return id < self->low->len ? self->low->pdata[id] : g_hash_table_lookup (self->all, GSIZE_TO_POINTER (id));
}

/* ember-xplane-stats.c */
void ember_plane_add_stat_type (EmberPlane *self, guint64 id, EmberWire message);
void ember_stat_type_free (gpointer type);
/* Notes one XStat in @stats, and writes it as an argument if @is_argument. */
void ember_plane_read_stat (EmberPlane *self, EmberWire message, EmberStats *stats, gboolean is_argument);
/* Returns: the grid, the block, the registers and the shared memory in a text like "regs:38 grid:160,1,1" */
const EmberDetail *ember_plane_read_launch (EmberPlane *self, EmberWire text);
/* Returns: the number after @key, such as "size:", or absent */
gint64 ember_stat_find_number (EmberWire text, const char *key);
guint32 ember_plane_intern (EmberPlane *self, EmberWire text);

static inline gboolean
ember_stats_have (const EmberStats *self, EmberStat stat)
{
  return (self->present & 1U << stat) != 0;
}

static inline gint64
ember_stats_get_number (const EmberStats *self, EmberStat stat)
{
  return ember_stats_have (self, stat) && self->values[stat].type == EMBER_WIRE_VARINT
             ? (gint64) self->values[stat].value
             : EMBER_ABSENT;
}

/* ember-xplane-lines.c */
gboolean ember_line_is_stream (EmberWire message);
gboolean ember_plane_read_line (EmberPlane *self, EmberWire message, GError **error);
