#include "analysis/ember-search.h"

#include "base/ember-parallel.h"
#include "query/ember-arguments.h"

enum
{
  N_PARTS = 32,
  MAX_DEPTH = 8
};

typedef struct
{
  const EmberProfile *profile;
  const char *word;
  const GRegex *pattern;
  char *plain;  /* the longest piece of the word that JSON writes in one way only, in lower case */
  guint8 *hits; /* by the id of the arguments */
  GCancellable *cancellable;
} Looking;

static char *
find_plain_piece (const char *word)
{
  const char *best = word;
  gsize best_length = 0;

  for (const char *at = word; *at;)
    {
      gsize length = strspn (at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-");

      best = length > best_length ? at : best;
      best_length = MAX (length, best_length);
      at += MAX (length, 1);
    }
  return g_ascii_strdown (best, (gssize) best_length);
}

/* Most texts need no parsing. */
static gboolean
may_hold (const Looking *self, const char *json)
{
  const char firsts[] = { self->plain[0], g_ascii_toupper (self->plain[0]), '\0' };
  gsize length = strlen (self->plain);

  for (const char *at = strpbrk (json, firsts); at; at = strpbrk (at + 1, firsts))
    if (g_ascii_strncasecmp (at, self->plain, length) == 0)
      return TRUE;
  return length == 0;
}

static gboolean
holds_word (const Looking *self, const char *json, GString *text)
{
  const char *cursors[MAX_DEPTH] = { json };
  EmberToken key, token;

  for (int depth = 0; depth >= 0;)
    if (!ember_json_next (&cursors[depth], &key, &token))
      depth--;
    else if (token.type == EMBER_TOKEN_OTHER && *token.text == '{' && depth + 1 < MAX_DEPTH)
      cursors[++depth] = token.text;
    else if (token.type == EMBER_TOKEN_NUMBER)
      {
        if (strncmp (token.text, self->word, token.length) == 0 && !self->word[token.length])
          return TRUE;
      }
    else if (ember_token_to_value (&token, text).type == EMBER_VALUE_TEXT && may_hold (self, text->str)
             && g_utf8_validate (text->str, -1, NULL) && g_regex_match (self->pattern, text->str, 0, NULL))
      return TRUE;
  return FALSE;
}

static void
look_in_part (guint part, gpointer data)
{
  const Looking *self = data;
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (self->profile->args);
  g_autoptr (GString) text = g_string_new (NULL);
  guint64 count = g_cancellable_is_cancelled (self->cancellable) ? 0 : ember_args_count (self->profile->args);

  for (guint64 id = count * part / N_PARTS; id < count * (part + 1) / N_PARTS; id++)
    {
      const char *json = ember_args_reader_get (reader, (guint32) id);

      self->hits[id] = json && may_hold (self, json) && holds_word (self, json, text);
    }
}

/* Drops the slices that lack @word from @ids. */
static void
keep_holders (const EmberProfile *profile, GArray *ids, const char *word, GCancellable *cancellable)
{
  g_auto (EmberFilter) by_name = { .kinds = EMBER_KINDS_EVERY, .range = EMBER_ALL_TIME };
  if (!ember_filter_set_text (&by_name, word, FALSE, NULL))
    {
      g_array_set_size (ids, 0);
      return;
    }

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &by_name);
  g_autofree char *plain = find_plain_piece (word);
  g_autofree guint8 *hits = g_new0 (guint8, ember_args_count (profile->args) + 1);
  const EmberTrack *const *track = (const EmberTrack *const *) profile->tracks;
  guint kept = 0;

  ember_parallel_for (N_PARTS, look_in_part, &(Looking){ profile, word, by_name.pattern, plain, hits, cancellable });
  for (guint i = 0; i < ids->len; i++)
    {
      guint32 id = g_array_index (ids, guint32, i);

      while (id >= (*track)->first_id + (*track)->n_slices)
        track++;

      const EmberItem item = ember_item_of_slice (*track, id - (*track)->first_id);
      if (hits[item.slice->args] || hits[profile->details[item.slice->detail].end_args]
          || ember_matcher_accepts (matcher, &item))
        g_array_index (ids, guint32, kept++) = id;
    }
  g_array_set_size (ids, kept);
}

static void
add_id (const EmberItem *item, gpointer ids)
{
  if (item->slice)
    g_array_append_val (ids, item->id);
}

EmberMatches *
ember_search (const EmberProfile *profile, const EmberFilter *filter, char **words, GCancellable *cancellable)
{
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  ember_matcher_foreach (matcher, add_id, ids, cancellable);
  for (char **word = words; *word && ids->len > 0; word++)
    keep_holders (profile, ids, *word, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : ember_matches_new_for_ids (profile, ids);
}
