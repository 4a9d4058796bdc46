/* Reads and checks a saved view's file. */
#include "base/ember-error.h"
#include "base/ember-units.h"
#include "render/ember-saved-view.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>

#define HEAD "Emberline View"

enum
{
  VERSION = 1,
  MAX_BYTES = 16 << 20
};

typedef enum
{
  TEXT,
  LIST,
  SWITCH,
  NUMBER,
  TIME,
  CHOICE
} Type;

/* A key means the same in every group. */
static const struct
{
  const char *key;
  Type type;
  const char *choices;
} keys[] = {
  { "Files", LIST },
  { "Merged", SWITCH },
  { "Zoom", CHOICE, "first, whole, times" },
  { "From", TIME },
  { "To", TIME },
  { "RangeFrom", TIME },
  { "RangeTo", TIME },
  { "Selected", TEXT },
  { "SelectedAt", TIME },
  { "Path", SWITCH },
  { "Scroll", NUMBER },
  { "NamesWidth", NUMBER },
  { "TrackFilter", TEXT },
  { "Order", LIST },
  { "Name", TEXT },
  { "Collapsed", SWITCH },
  { "Pinned", SWITCH },
  { "Hidden", SWITCH },
  { "Python", SWITCH },
  { "Height", NUMBER },
  { "Note", TEXT },
  { "Page", TEXT },
  { "Shown", SWITCH },
  { "GroupBy", LIST },
  { "Filter", TEXT },
  { "Regex", SWITCH },
  { "Kinds", LIST },
  { "Device", NUMBER },
  { "Limit", NUMBER },
  { "Ranked", SWITCH },
  { "SortBy", TEXT },
  { "Reversed", SWITCH },
  { "Align", CHOICE, "first-event, first-gpu-work, step, slices, work" },
  { "Step", NUMBER },
  { "Anchor", TIME },
  { "Together", SWITCH },
  { "Stacked", SWITCH },
  { "PerStep", SWITCH },
};

GKeyFile *
ember_saved_view_new (void)
{
  GKeyFile *view = g_key_file_new ();

  g_key_file_set_integer (view, HEAD, "Version", VERSION);
  return view;
}

gint64
ember_saved_view_get_time (GKeyFile *view, const char *group, const char *key)
{
  g_autofree char *text = g_key_file_get_string (view, group, key, NULL);
  gboolean is_negative = text && *text == '-';
  gint64 time = 0;

  if (!text || !ember_parse_time (text + is_negative, -1, &time))
    return EMBER_ABSENT;
  return is_negative ? -time : time;
}

/* An editor leaves blanks after a value, and people write "True". Texts stay as they are. */
static void
tidy (GKeyFile *view, const char *group, guint index)
{
  g_autofree char *value = g_key_file_get_value (view, group, keys[index].key, NULL);
  if (keys[index].type == TEXT)
    return;

  g_autofree char *plain = keys[index].type == LIST ? g_strdup (value) : g_ascii_strdown (value, -1);
  g_key_file_set_value (view, group, keys[index].key, g_strchomp (plain));
}

/* Returns: (nullable): what the value should have been */
static const char *
find_fault (GKeyFile *view, const char *group, guint index)
{
  const char *key = keys[index].key;
  g_autoptr (GError) error = NULL;

  switch (keys[index].type)
    {
    case TEXT:
      g_free (g_key_file_get_string (view, group, key, &error));
      return error ? _ ("text in UTF-8") : NULL;
    case LIST:
      g_strfreev (g_key_file_get_string_list (view, group, key, NULL, &error));
      return error ? _ ("text in UTF-8") : NULL;
    case SWITCH:
      g_key_file_get_boolean (view, group, key, &error);
      return error ? "true, false" : NULL;
    case NUMBER:
      {
        double number = g_key_file_get_double (view, group, key, &error);

        return error || !(number >= 0 && number <= G_MAXINT) ? _ ("a number, not below zero") : NULL;
      }
    case TIME:
      return ember_saved_view_get_time (view, group, key) == EMBER_ABSENT ? _ ("a time with its unit, such as 1.5ms")
                                                                          : NULL;
    case CHOICE:
    default:
      {
        g_autofree char *value = g_key_file_get_value (view, group, key, NULL);
        g_auto (GStrv) choices = g_strsplit (keys[index].choices, ", ", -1);

        return g_strv_contains ((const char *const *) choices, value) ? NULL : keys[index].choices;
      }
    }
}

static gboolean
check (GKeyFile *view, GError **error)
{
  g_auto (GStrv) groups = g_key_file_get_groups (view, NULL);
  int version = g_key_file_get_integer (view, HEAD, "Version", NULL);

  if (version < 1)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("It is no saved view: it has no “Version” under [%s]"), HEAD);
  if (version > VERSION)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("It is a view of version %d, which needs a newer Emberline; this one reads version %d"),
                       version, VERSION);
  for (char **group = groups; *group; group++)
    for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
      {
        if (!g_key_file_has_key (view, *group, keys[i].key, NULL))
          continue;
        tidy (view, *group, i);

        const char *fault = find_fault (view, *group, i);
        if (fault)
          return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The view is damaged: “%s” under [%s] takes: %s"),
                             keys[i].key, *group, fault);
      }
  return TRUE;
}

/* Returns: (transfer full) (nullable) */
static char *
read_text (const char *path, gsize *length, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *text = stream ? g_malloc (MAX_BYTES + 1) : NULL;

  if (!stream || !g_input_stream_read_all (G_INPUT_STREAM (stream), text, MAX_BYTES, length, NULL, error))
    return NULL;
  if (*length == MAX_BYTES)
    {
      ember_fail (error, EMBER_ERROR_LIMIT, _ ("%s: It is too large to be a saved view"), path);
      return NULL;
    }
  text[*length] = '\0';
  return g_steal_pointer (&text);
}

GKeyFile *
ember_saved_view_read (const char *path, GError **error)
{
  gsize length = 0;
  g_autofree char *text = read_text (path, &length, error);
  g_autoptr (GKeyFile) view = g_key_file_new ();
  if (!text)
    return NULL;

  if (!g_key_file_load_from_data (view, text, length, G_KEY_FILE_NONE, NULL))
    ember_fail (error, EMBER_ERROR_DAMAGED, "%s",
                strstr (text, "[" HEAD "]") ? _ ("The view is damaged: a line is neither a [group] nor a key=value")
                                            : _ ("It is no saved view"));
  else if (check (view, error))
    return g_steal_pointer (&view);
  g_prefix_error (error, "%s: ", path);
  return NULL;
}

GKeyFile *
ember_saved_view_salvage (const char *path)
{
  gsize length = 0;
  g_autofree char *raw = read_text (path, &length, NULL),
                  *text = g_utf8_make_valid (raw ? raw : "", raw ? (gssize) length : 0);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GString) kept = g_string_new ("[" HEAD "]\n");
  GKeyFile *view = g_key_file_new ();

  for (char **line = lines; *line; line++)
    {
      g_autofree char *trial = g_strconcat ("[" HEAD "]\n", *line, "\n", NULL);

      if (g_key_file_load_from_data (view, trial, strlen (trial), G_KEY_FILE_NONE, NULL))
        g_string_append_printf (kept, "%s\n", *line);
    }
  g_key_file_load_from_data (view, kept->str, kept->len, G_KEY_FILE_NONE, NULL);
  return view;
}
