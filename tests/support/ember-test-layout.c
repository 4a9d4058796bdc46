#include "ember-test-layout.h"

char *
ember_test_list_bands (const EmberLayout *layout)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < ember_layout_count_bands (layout); i++)
    {
      const EmberLane *lane = ember_layout_get_band (layout, i)->lane;

      g_string_append_printf (text, lane->is_ghost ? "%s(%s)" : "%s%s", i ? "|" : "", lane->title);
    }
  return g_string_free (text, FALSE);
}

const EmberBand *
ember_test_find_band (const EmberLayout *layout, const char *title)
{
  for (guint i = 0; i < ember_layout_count_bands (layout); i++)
    if (g_str_equal (ember_layout_get_band (layout, i)->lane->title, title))
      return ember_layout_get_band (layout, i);
  g_error ("There is no “%s” among %s", title, ember_test_list_bands (layout));
}
