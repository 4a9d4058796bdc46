/* Decides which names on two sides mean the same work. */
#pragma once

#include "model/ember-item.h"

#include <gio/gio.h>

enum
{
  EMBER_BASE,
  EMBER_NEW
};

/* Two names that the user says are the same: each a whole name, a short name, or a row's name. */
typedef struct
{
  const char *names[2];
} EmberPair;

typedef enum
{
  EMBER_MATCH_NONE,
  EMBER_MATCH_EXACT,
  EMBER_MATCH_SPELLING,
  EMBER_MATCH_LOOSE,
  EMBER_MATCH_PAIRED
} EmberMatch;

/* Names that are compared as one. A record is called "owner › type". */
typedef struct
{
  const char *names[2];                    /* NULL on a side that lacks it; the short name where a side has several */
  const char *short_names[2], *short_name; /* the last is of whichever side joined first */
  char *label, *short_label; /* both names where they differ by more than a demangler's spelling; otherwise NULL */
  gboolean changes_memory;   /* a copy or memset that names other kinds of memory on each side */
  EmberKind kind;            /* only a pair can hold several; then it is the base's */
  EmberMatch match;
} EmberNameClass;

typedef struct _EmberNameMap EmberNameMap;

/* @profiles holds each side's profiles, which must outlive the map. With @merge_runs, names that differ only in
 * run-time values are one class even if both sides have them all. */
EmberNameMap *ember_name_map_new (GPtrArray *const *profiles, const EmberPair *pairs, guint n_pairs,
                                  gboolean merge_runs, GCancellable *cancellable);
void ember_name_map_free (EmberNameMap *self);
/* @name is a string of the profile at @index on @side. Returns: NULL unless work of that @kind has it */
const EmberNameClass *ember_name_map_find (const EmberNameMap *self, guint side, guint index, EmberKind kind,
                                           guint32 name);
/* The same for an item, which may be a record. */
const EmberNameClass *ember_name_map_find_item (const EmberNameMap *self, guint side, guint index,
                                                const EmberItem *item);
/* Whether both names of the pair at @index were found. */
gboolean ember_name_map_used_pair (const EmberNameMap *self, guint index);

static inline const char *
ember_name_class_get_name (const EmberNameClass *self)
{
  return self->names[self->names[EMBER_BASE] ? EMBER_BASE : EMBER_NEW];
}

static inline const char *
ember_name_class_get_short_label (const EmberNameClass *self)
{
  return self->short_label ? self->short_label : self->short_name;
}
