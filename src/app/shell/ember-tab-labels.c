#include "app/shell/ember-tab-labels.h"

#include "app/shell/ember-tab.h"
#include "base/ember-escape.h"

#define SEPARATORS "-_. /"

enum
{
  MIN_CUT = 8 /* bytes: a shorter prefix is not worth an ellipsis */
};

static gsize
find_word_start (const char *name, gsize place)
{
  while (place > 0 && !strchr (SEPARATORS, name[place - 1]))
    place--;
  return place;
}

/* Returns: the length of the words that both start with. A number keeps the word before it, as in "rank-3". */
static gsize
measure_prefix (const char *name, const char *other)
{
  gsize length = 0;

  while (name[length] && name[length] == other[length])
    length++;
  /* A comparison's title starts with the whole title of its first side. */
  if (!name[length] || !other[length])
    return 0;
  length = find_word_start (name, length);

  gsize before = length > 0 ? find_word_start (name, length - 1) : 0;
  return g_ascii_isdigit (name[length]) && g_ascii_isalpha (name[before]) && name[length - 1] != '/' ? before : length;
}

/* The shortest prefix that it shares is cut, so that it still differs from all its likes. */
static char *
shorten (const char *name, const GPtrArray *names)
{
  gsize cut = 0;

  for (guint i = 0; i < names->len; i++)
    {
      gsize length = measure_prefix (name, names->pdata[i]);

      if (length >= MIN_CUT && name[length] && (cut == 0 || length < cut))
        cut = length;
    }
  return g_strconcat (cut ? "…" : "", name + cut, NULL);
}

static EmberTab *
tab_at (AdwTabView *tabs, guint place)
{
  return EMBER_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (tabs, (int) place)));
}

/* Returns: (transfer full): the tab's title, or its path if another file has that title */
static char *
name_tab (AdwTabView *tabs, guint place)
{
  g_autofree char *title = ember_tab_get_title (tab_at (tabs, place));
  GFile *file = ember_tab_get_file (tab_at (tabs, place));

  for (guint i = 0; file && i < (guint) adw_tab_view_get_n_pages (tabs); i++)
    {
      g_autofree char *other_title = ember_tab_get_title (tab_at (tabs, i));
      GFile *other = ember_tab_get_file (tab_at (tabs, i));

      if (other && !g_file_equal (file, other) && g_str_equal (title, other_title))
        {
          g_autofree char *path = g_file_get_parse_name (file);

          return ember_visible_text (path, 0);
        }
    }
  return g_steal_pointer (&title);
}

void
ember_tabs_label (AdwTabView *tabs)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < (guint) adw_tab_view_get_n_pages (tabs); i++)
    g_ptr_array_add (names, name_tab (tabs, i));
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *label = shorten (names->pdata[i], names);

      adw_tab_page_set_title (adw_tab_view_get_nth_page (tabs, (int) i), label);
    }
}
