/* Chooses the slices and totals that a table, a flame graph or a gate is about. */
#pragma once

#include "query/ember-condition.h"

#include <gio/gio.h>

#define EMBER_MAX_KEYS 8

/* Owns its pointers; start from EMBER_FILTER_INIT. */
typedef struct
{
  guint kinds;
  GRegex *pattern;       /* must be found in a name */
  GStrv globs;           /* one must match a name or a short name whole */
  GArray *devices;       /* of gint64; work that is on no device is left out then */
  GPtrArray *conditions; /* all must hold */
  EmberRange range;      /* slices are clipped to it; totals have no clock and are left out by one */
  gboolean mangled;      /* names stay as the file has them */
  gboolean by_device;    /* the rows go by device, so the GPU's copy of a range counts as a range */
  gboolean by_frame;     /* a sample is visited once for each frame of its stack */
  guint n_keys;          /* fields that must have these keys: the members of a group */
  struct
  {
    const EmberField *field;
    gint64 key;
  } keys[EMBER_MAX_KEYS];
  gboolean skips_bootstrap; /* see relations/ember-bootstrap.h */
} EmberFilter;

#define EMBER_FILTER_INIT ((EmberFilter){ .kinds = EMBER_KINDS_DEFAULT, .range = EMBER_ALL_TIME })

EmberFilter ember_filter_copy (const EmberFilter *self);
void ember_filter_clear (EmberFilter *self);
/* Case does not matter. Empty @text chooses all. */
gboolean ember_filter_set_text (EmberFilter *self, const char *text, gboolean is_regex, GError **error);
/* Reads one condition. One that names a kind also asks for that kind, unless kinds were chosen already. */
gboolean ember_filter_add_condition (EmberFilter *self, const char *text, GError **error);
/* The same for several, with ";" between them. */
gboolean ember_filter_add_conditions (EmberFilter *self, const char *text, GError **error);
/* Keeps only the items that agree with @member in @field. */
void ember_filter_require (EmberFilter *self, const EmberProfile *profile, const EmberItem *member,
                           const EmberField *field);
/* Whether it leaves out, by name, kind, device or condition, anything that the default filter keeps. */
gboolean ember_filter_narrows (const EmberFilter *self);
/* Whether any of @slice is left by @range. One that only touches it is not, unless it takes no time. */
gboolean ember_slice_is_in (const EmberSlice *slice, EmberRange range);
/* Reads "kernel,memcpy". */
gboolean ember_parse_kinds (const char *text, guint *kinds, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberFilter, ember_filter_clear)

/* A filter bound to a profile. It remembers each name's verdict, so one thread at a time may use it. */
typedef struct _EmberMatcher EmberMatcher;

typedef void (*EmberItemFunc) (const EmberItem *item, gpointer data);

EmberMatcher *ember_matcher_new (const EmberProfile *profile, const EmberFilter *filter);
void ember_matcher_free (EmberMatcher *self);
/* Judges all but the range. */
gboolean ember_matcher_accepts (EmberMatcher *self, const EmberItem *item);
/* Visits slices track by track in time order, then totals. Returns: FALSE if it was cancelled */
gboolean ember_matcher_foreach (EmberMatcher *self, EmberItemFunc func, gpointer data, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMatcher, ember_matcher_free)
