/* The digest parser, and the analysis of whatever it lets through. */
#include "analysis/ranks/ember-ranks-words.h"

int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size);

/* No mutation would get past the checksum, so this mends it. */
static void
seal (char *text, size_t size)
{
  char *line = memchr (text, '\n', size);
  size_t length = 2 * (size_t) g_checksum_type_get_length (G_CHECKSUM_SHA256);
  size_t header = line ? (size_t) (line - text) + length + 2 : G_MAXSIZE;
  if (header > size)
    return;

  g_autofree char *checksum =
      g_compute_checksum_for_data (G_CHECKSUM_SHA256, (const guchar *) text + header, size - header);
  memcpy (line + 1, checksum, length);
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  char *text = memcpy (g_malloc (size + 1), bytes, size);

  seal (text, size);

  g_autoptr (GBytes) sealed = g_bytes_new_take (text, size);
  EmberDigest *digest = ember_digest_parse (sealed, NULL);
  if (!digest)
    return 0;

  GPtrArray *digests = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_digest_free);
  g_ptr_array_add (digests, digest);

  g_autoptr (EmberRanks) job = ember_ranks_new (digests, NULL, NULL);
  if (job)
    {
      g_free (ember_ranks_describe (job));
      g_strfreev (ember_ranks_list_caveats (job));
    }
  return 0;
}
