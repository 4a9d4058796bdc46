/* What producers call things. A new spelling is one row of the table in ember-producers.c. */
#pragma once

#include "model/ember-builder.h"

/* Where a word stands. */
typedef enum
{
  EMBER_IN_CATEGORY,    /* of a trace event */
  EMBER_IN_DOMAIN,      /* what ROCm's tools call a category, in any of their formats */
  EMBER_IN_PROCESS,     /* the name of a process whose events have no known category */
  EMBER_IN_THREAD,      /* the name of a host thread there */
  EMBER_IN_DEVICE_LINE, /* the name of a device's thread there */
  EMBER_IN_TASK,        /* the name of something on a device that may or may not be a kernel */
  EMBER_IN_KERNEL,      /* a kernel's short name */
  EMBER_IN_SIGNATURE,   /* one word of a kernel's whole name */
  EMBER_IN_CALL,        /* the name of an API call, after its library's prefix */
  EMBER_IN_HOST,        /* the name of an operator, function or range */
  EMBER_IN_DIAGNOSTIC,  /* a profiler's warning that says nothing about what is read */
  EMBER_N_WORD_PLACES
} EmberWordPlace;

typedef enum
{
  EMBER_TRAIT_MIXED = 1 << 0,       /* its kernels are tasks: their names say what they are */
  EMBER_TRAIT_LAUNCH_FLOW = 1 << 1, /* its flows' ids are correlation ids */
  EMBER_TRAIT_PLACEHOLDER = 1 << 2, /* its durations were not measured */
  EMBER_TRAIT_DEVICE = 1 << 3,      /* the process is a device, though its name has no number */
  EMBER_TRAIT_NESTS = 1 << 4,       /* the line lists loops around their bodies */
} EmberTraits;

typedef struct
{
  EmberWordPlace place;
  const char *globs;    /* in lower case, with | between them */
  guint8 kind, purpose; /* these three as in an EmberMeaning */
  guint16 flags;
  guint8 role;   /* an EmberTrackRole */
  guint8 traits; /* EmberTraits */
} EmberTerm;

/* Returns: (nullable): the first row that matches @text, in any letter case */
const EmberTerm *ember_producers_find (EmberWordPlace place, const char *text);
/* An EmberClassifyFunc. */
EmberMeaning ember_producers_classify (EmberKind kind, const char *name);
/* Whether @name starts as the calls of a GPU's runtime or driver do. */
gboolean ember_producers_is_call (const char *name);
