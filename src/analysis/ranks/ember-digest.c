/* A digest's file: a line with the version, a line with the SHA-256 of the rest, and a little-endian GVariant. */
#include "analysis/ranks/ember-digest.h"

#include "analysis/path/ember-path.h"
#include "base/ember-error.h"

#include <glib/gi18n.h>

#define FIRST_LINE EMBER_DIGEST_MAGIC G_STRINGIFY (EMBER_DIGEST_VERSION) "\n"

enum
{
  CHECKSUM_LENGTH = 64,
  HEADER_LENGTH = sizeof FIRST_LINE + CHECKSUM_LENGTH
};

G_STATIC_ASSERT (sizeof (EmberCall) == 64 && sizeof (EmberRankStep) == 32 && sizeof (EmberRankActivity) == 24);

static gboolean
is_time (gint64 time)
{
  return time >= 0 && time <= EMBER_DIGEST_TIME_LIMIT;
}

static gboolean
is_count (gint64 count)
{
  return count == EMBER_ABSENT || (count >= 0 && count <= EMBER_TIME_LIMIT);
}

static gboolean
is_step (const EmberRankDigest *rank, guint32 step)
{
  return step == EMBER_NONE || step < rank->n_steps;
}

static gboolean
is_sound (const EmberRankDigest *rank)
{
  gboolean sound = is_count (rank->number) && is_count (rank->world_size) && rank->origin >= -EMBER_TIME_LIMIT
                   && rank->origin <= EMBER_TIME_LIMIT && rank->start >= 0 && is_time (rank->length)
                   && (rank->compute == EMBER_ABSENT || is_time (rank->compute));

  for (gsize i = 0; sound && i < rank->n_calls; i++)
    {
      const EmberCall *call = &rank->calls[i];

      sound = is_time (call->start) && is_time (call->end) && call->hidden >= 0
              && call->hidden <= call->end - call->start && is_count (call->bytes)
              && call->group < rank->digest->n_strings && call->group_size > 0 && is_step (rank, call->step)
              && call->kind <= EMBER_COLLECTIVE_OTHER && (i == 0 || call[-1].start <= call->start);
    }
  for (gsize i = 0; sound && i < rank->n_steps; i++)
    {
      const EmberRankStep *step = &rank->steps[i];

      sound = is_count (step->number) && step->number != EMBER_ABSENT && is_time (step->start) && is_time (step->end)
              && step->start <= step->end && is_time (step->unlisted);
    }
  for (gsize i = 0; sound && i < rank->n_activities; i++)
    {
      const EmberRankActivity *activity = &rank->activities[i];

      sound = is_time (activity->time) && is_step (rank, activity->step) && activity->name < rank->digest->n_strings
              && activity->part < EMBER_N_PATH_PARTS;
    }
  return sound;
}

/* The arrays stay in the bytes of the whole. */
static void
unpack_rank (EmberRankDigest *rank, GVariant *ranks, gsize index)
{
  g_autoptr (GVariant) calls = NULL, steps = NULL, activities = NULL;

  g_variant_get_child (ranks, index, "(xxxxxxu@*@*@*)", &rank->number, &rank->world_size, &rank->origin, &rank->start,
                       &rank->length, &rank->compute, &rank->run, &calls, &steps, &activities);
  rank->calls = g_variant_get_fixed_array (calls, &rank->n_calls, sizeof (EmberCall));
  rank->steps = g_variant_get_fixed_array (steps, &rank->n_steps, sizeof (EmberRankStep));
  rank->activities = g_variant_get_fixed_array (activities, &rank->n_activities, sizeof (EmberRankActivity));
}

static EmberDigest *
refuse_damage (GError **error)
{
  ember_fail (error, EMBER_ERROR_DAMAGED, "%s", _ ("The digest is damaged; make it again"));
  return NULL;
}

EmberDigest *
ember_digest_unpack (GVariant *stored, GError **error)
{
  g_autoptr (EmberDigest) self = g_new0 (EmberDigest, 1);
  g_autoptr (GVariant) ranks = NULL;

  self->stored = g_variant_ref_sink (stored);
  g_variant_get_data (stored);
  if (!g_variant_is_normal_form (stored))
    return refuse_damage (error);
  g_variant_get (stored, "(^&ayb^a&s@*)", &self->path, &self->lost_data, &self->strings, &ranks);
  self->n_strings = g_strv_length ((char **) self->strings);
  self->n_ranks = (guint) g_variant_n_children (ranks);
  self->ranks = g_new0 (EmberRankDigest, self->n_ranks + 1);
  for (guint i = 0; i < self->n_ranks; i++)
    {
      self->ranks[i].digest = self;
      unpack_rank (&self->ranks[i], ranks, i);
      if (!is_sound (&self->ranks[i]))
        return refuse_damage (error);
    }
  return g_steal_pointer (&self);
}

static GVariant *
swap_if_big_endian (GVariant *value)
{
  return G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap (value) : g_variant_ref (value);
}

EmberDigest *
ember_digest_parse (GBytes *bytes, GError **error)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  if (size < HEADER_LENGTH || memcmp (text, EMBER_DIGEST_MAGIC, strlen (EMBER_DIGEST_MAGIC)) != 0)
    return refuse_damage (error);
  if (memcmp (text, FIRST_LINE, strlen (FIRST_LINE)) != 0)
    {
      ember_fail (error, EMBER_ERROR_UNSUPPORTED, "%s",
                  _ ("The digest is of a version that this Emberline does not read; make it again"));
      return NULL;
    }

  g_autoptr (GBytes) rest = g_bytes_new (text + HEADER_LENGTH, size - HEADER_LENGTH);
  g_autofree char *checksum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, rest);
  if (memcmp (text + strlen (FIRST_LINE), checksum, CHECKSUM_LENGTH) != 0 || text[HEADER_LENGTH - 1] != '\n')
    return refuse_damage (error);

  g_autoptr (GVariant) stored =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (EMBER_DIGEST_TYPE), rest, FALSE));
  g_autoptr (GVariant) native = swap_if_big_endian (stored);
  return ember_digest_unpack (native, error);
}

void
ember_digest_append (const EmberDigest *self, GString *out)
{
  g_autoptr (GVariant) stored = swap_if_big_endian (self->stored);
  g_autofree char *checksum =
      g_compute_checksum_for_data (G_CHECKSUM_SHA256, g_variant_get_data (stored), g_variant_get_size (stored));

  g_string_append_printf (out, FIRST_LINE "%s\n", checksum);
  g_string_append_len (out, g_variant_get_data (stored), (gssize) g_variant_get_size (stored));
}

void
ember_digest_free (EmberDigest *self)
{
  g_free ((gpointer) self->strings);
  g_free (self->ranks);
  g_variant_unref (self->stored);
  g_free (self);
}
