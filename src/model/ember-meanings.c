/* Gives each slice and total what its name says about it. */
#include "model/ember-builder-private.h"

/* A name can mean one thing for each of these. */
enum
{
  ON_DEVICE,
  AS_CALL,
  ON_HOST,
  N_READINGS
};

/* One word, so that threads share it without a lock. Zero stands for unknown. */
typedef union
{
  EmberMeaning meaning;
  guint32 word;
} Packed;

G_STATIC_ASSERT (sizeof (EmberMeaning) == sizeof (guint32));

struct _EmberMeanings
{
  const EmberProfile *profile;
  EmberClassifyFunc classify;
  guint32 *known; /* by name and reading: the complement of a Packed */
};

EmberMeanings *
ember_meanings_new (const EmberProfile *profile, EmberClassifyFunc classify)
{
  const EmberMeanings self = { profile, classify,
                               g_new0 (guint32, (gsize) ember_strings_count (profile->strings) * N_READINGS) };

  return g_memdup2 (&self, sizeof self);
}

void
ember_meanings_free (EmberMeanings *self)
{
  g_free (self->known);
  g_free (self);
}

/* Returns: @stated, which is what the file says outright, with what @name adds */
static inline EmberMeaning
refine (EmberMeanings *self, EmberMeaning stated, guint32 name)
{
  const guint on_host = EMBER_KINDS (EMBER_KIND_OP) | EMBER_KINDS (EMBER_KIND_RANGE) | EMBER_KINDS (EMBER_KIND_OVERVIEW)
                        | EMBER_KINDS (EMBER_KIND_OS);
  guint reading = stated.kind == EMBER_KIND_KERNEL ? ON_DEVICE : stated.kind == EMBER_KIND_API ? AS_CALL : ON_HOST;

  if (reading == ON_HOST && !(EMBER_KINDS (stated.kind) & on_host))
    return stated;

  guint32 *slot = &self->known[(gsize) name * N_READINGS + reading];
  Packed named = { .word = ~__atomic_load_n (slot, __ATOMIC_RELAXED) };
  if (G_UNLIKELY (named.word == G_MAXUINT32))
    {
      named.meaning = self->classify (stated.kind, ember_profile_string (self->profile, name));
      __atomic_store_n (slot, ~named.word, __ATOMIC_RELAXED);
    }

  EmberMeaning meaning = { reading == ON_DEVICE ? named.meaning.kind : stated.kind,
                           named.meaning.purpose ? named.meaning.purpose : stated.purpose,
                           stated.flags | named.meaning.flags };
  /* Exports of the first version list Python's frames as operators. */
  if (meaning.flags & EMBER_FLAG_PYTHON)
    meaning.flags &= ~EMBER_FLAG_OPERATOR;
  return meaning;
}

void
ember_meanings_settle_track (EmberMeanings *self, EmberTrack *track, gint64 shift)
{
  track->kinds = 0;
  for (guint i = 0; i < track->n_slices; i++)
    {
      EmberSlice *slice = &track->slices[i];
      EmberMeaning meaning = refine (self, (EmberMeaning){ slice->kind, slice->purpose, slice->flags }, slice->name);

      slice->start += shift;
      slice->kind = meaning.kind;
      slice->purpose = meaning.purpose;
      slice->flags = meaning.flags;
      track->kinds |= EMBER_KINDS (meaning.kind);
      track->flags |= meaning.flags;
      track->purposes |= EMBER_PURPOSES (meaning.purpose);
    }
}

void
ember_meanings_settle_total (EmberMeanings *self, EmberTotal *total)
{
  EmberMeaning meaning = refine (self, (EmberMeaning){ total->kind, EMBER_PURPOSE_NONE, total->flags }, total->name);

  total->kind = meaning.kind;
  total->purpose = meaning.purpose;
  total->flags = meaning.flags;
}
