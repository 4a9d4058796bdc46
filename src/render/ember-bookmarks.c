#include "render/ember-bookmarks.h"

#include "base/ember-units.h"

static void
clear_bookmark (gpointer bookmark)
{
  g_free (((EmberBookmark *) bookmark)->note);
}

GArray *
ember_bookmarks_new (void)
{
  GArray *bookmarks = g_array_new (FALSE, FALSE, sizeof (EmberBookmark));

  g_array_set_clear_func (bookmarks, clear_bookmark);
  return bookmarks;
}

guint
ember_bookmarks_find (const GArray *bookmarks, EmberRange time, const char *note)
{
  for (guint i = 0; i < bookmarks->len; i++)
    {
      const EmberBookmark *bookmark = &g_array_index (bookmarks, EmberBookmark, i);

      if (bookmark->time.start == time.start && bookmark->time.end == time.end && g_str_equal (bookmark->note, note))
        return i;
    }
  return G_MAXUINT;
}

guint
ember_bookmarks_add (GArray *bookmarks, EmberRange time, const char *note)
{
  guint at = ember_bookmarks_find (bookmarks, time, note);

  if (at != G_MAXUINT)
    return at;
  for (at = bookmarks->len; at > 0 && g_array_index (bookmarks, EmberBookmark, at - 1).time.start > time.start;)
    at--;
  g_array_insert_vals (bookmarks, at, &(EmberBookmark){ time, g_strdup (note) }, 1);
  return at;
}

void
ember_bookmarks_add_all (GArray *bookmarks, const GArray *others)
{
  for (guint i = 0; i < others->len; i++)
    ember_bookmarks_add (bookmarks, g_array_index (others, EmberBookmark, i).time,
                         g_array_index (others, EmberBookmark, i).note);
}

char *
ember_bookmark_describe_time (const EmberBookmark *self)
{
  if (self->time.end == self->time.start)
    return g_strdup (ember_format_time (self->time.start).text);
  return g_strdup_printf ("%s – %s", ember_format_time (self->time.start).text,
                          ember_format_time (self->time.end).text);
}
