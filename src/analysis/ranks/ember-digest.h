/* What the analysis of a job needs from one file: each rank's communication, its steps, and what it spent them on.
 * A digest never changes, holds nothing of its profile, and is the same in memory as in its file. */
#pragma once

#include "model/ember-profile.h"

#define EMBER_DIGEST_MAGIC "Emberline digest "
#define EMBER_DIGEST_VERSION 1
/* Thirteen days. Times count from their rank's first event and stay below this, so that differences cannot overflow. */
#define EMBER_DIGEST_TIME_LIMIT (G_GINT64_CONSTANT (1) << 50)

/* Digests store these numbers. */
typedef enum
{
  /* These end nowhere until the last rank has arrived. */
  EMBER_COLLECTIVE_ALL_REDUCE,
  EMBER_COLLECTIVE_ALL_GATHER,
  EMBER_COLLECTIVE_REDUCE_SCATTER,
  EMBER_COLLECTIVE_ALL_TO_ALL,
  EMBER_COLLECTIVE_BARRIER,
  /* In these, some ranks need not wait. */
  EMBER_COLLECTIVE_BROADCAST,
  EMBER_COLLECTIVE_REDUCE,
  EMBER_COLLECTIVE_GATHER,
  EMBER_COLLECTIVE_SCATTER,
  EMBER_COLLECTIVE_OTHER, /* a send, a receive, or what the file does not name: it is not matched */
} EmberCollectiveKind;

/* The fields of the next three are laid out as GVariant lays out a tuple. Counts that the file does not give are absent
 * or EMBER_NONE, and a guint32 that stands for text is an index into the digest's strings. */

/* One rank's part in a collective. */
typedef struct
{
  gint64 start, end;
  gint64 hidden;   /* how much of it the rank's compute overlaps */
  gint64 bytes;    /* the size that nccl-tests would give it; but see @is_share */
  gint64 sequence; /* the same on every rank of its group */
  guint32 group, group_size;
  guint32 step; /* an index into its rank's steps */
  guint32 slice;
  guint32 kind;
  guint32 is_share; /* @bytes is one member's share of the size */
} EmberCall;

typedef struct
{
  gint64 number, start, end;
  gint64 unlisted; /* the largest activity that was too small to be listed */
} EmberRankStep;

/* The time that a rank spent on one thing in one step, waiting and communication left out. */
typedef struct
{
  gint64 time;
  guint32 step;        /* EMBER_NONE if the rank has no steps */
  guint32 name;        /* 0 for the sum of a part */
  guint32 part;        /* EmberPathPart */
  guint32 is_own_name; /* Emberline named it, so people see it translated */
} EmberRankActivity;

typedef struct _EmberDigest EmberDigest;

typedef struct
{
  const EmberDigest *digest;
  gint64 number, world_size; /* as the file gives them */
  gint64 origin;             /* its first event, on its own clock */
  gint64 start;              /* the same in its profile */
  gint64 length, compute;
  guint32 run;
  const EmberCall *calls; /* by start */
  const EmberRankStep *steps;
  const EmberRankActivity *activities;
  gsize n_calls, n_steps, n_activities;
} EmberRankDigest;

struct _EmberDigest
{
  const char *path; /* of the profile, where it was digested; may be any bytes */
  gboolean lost_data;
  const char **strings; /* the first is empty */
  gsize n_strings;
  EmberRankDigest *ranks;
  guint n_ranks;
  GVariant *stored;
};

typedef enum
{
  EMBER_DIGEST_CALLS, /* enough to match collectives and compare clocks, and quick */
  EMBER_DIGEST_WHOLE,
} EmberDigestDepth;

EmberDigest *ember_digest_new (const EmberProfile *profile, const char *path, EmberDigestDepth depth);
/* Refuses what is damaged, or of another version. */
EmberDigest *ember_digest_parse (GBytes *bytes, GError **error);
void ember_digest_append (const EmberDigest *self, GString *out);
void ember_digest_free (EmberDigest *self);

/* For this folder and the fuzzer: a digest without the header and checksum of its file. */
#define EMBER_DIGEST_RANK_TYPE "(xxxxxxua(xxxxxuuuuuu)a(xxxx)a(xuuuu))"
#define EMBER_DIGEST_TYPE "(aybasa" EMBER_DIGEST_RANK_TYPE ")"
/* Takes @stored if it is floating. */
EmberDigest *ember_digest_unpack (GVariant *stored, GError **error);

const char *ember_collective_kind_get_id (EmberCollectiveKind kind);

static inline gboolean
ember_collective_kind_waits (guint kind)
{
  return kind <= EMBER_COLLECTIVE_BARRIER;
}

static inline gint64
ember_call_get_duration (const EmberCall *self)
{
  return self->end - self->start;
}

static inline gint64
ember_call_get_exposed (const EmberCall *self)
{
  return self->end - self->start - self->hidden;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDigest, ember_digest_free)
