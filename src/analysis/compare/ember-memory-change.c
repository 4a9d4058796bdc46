/* Names the owners of the records that explain a change in memory. */
#include "analysis/compare/ember-compare-private.h"
#include "base/ember-escape.h"

#include <glib/gi18n.h>

/* Of the memory before. */
#define LEAST_CHANGE 0.01
/* Of the change. */
#define ENOUGH 0.8

enum
{
  MAX_OWNERS = 3,
  MAX_NAME_CHARS = 60
};

typedef struct
{
  const char *name;
  double delta;
} Owner;

/* Adds the mean memory of each of the side's owners to its delta, times @sign. Returns: that of all, or NAN */
static double
add_side (const GPtrArray *profiles, double sign, EmberStrings *names, GArray *owners)
{
  const EmberQuery by_owner = { EMBER_FILTER_INIT, .n_group_by = 1 };
  double sum = 0;

  for (guint i = 0; i < profiles->len; i++)
    {
      const EmberSchema *schema = ember_profile_get_schema (profiles->pdata[i]);
      EmberQuery query = by_owner;
      if (!schema)
        return NAN;

      query.group_by[0] = schema->owner;
      query.sort_by = schema->memory;

      g_autoptr (EmberSummary) summary = ember_summarize (profiles->pdata[i], &query, NULL);
      for (const EmberRow *row = summary->rows; row < summary->rows + summary->n_rows; row++)
        {
          const char *name = ember_profile_string (summary->profile, row->first.total->owner);
          guint32 id = ember_strings_intern (names, name, strlen (name));

          g_array_set_size (owners, MAX (owners->len, id + 1));
          g_array_index (owners, Owner, id).name = name;
          g_array_index (owners, Owner, id).delta += sign * (double) ember_or_zero (row->memory) / profiles->len;
        }
      sum += ember_to_double (summary->sum.memory) / profiles->len;
    }
  return sum;
}

static int
compare_owners (gconstpointer a, gconstpointer b, gpointer sign)
{
  return EMBER_COMPARE (((const Owner *) b)->delta, ((const Owner *) a)->delta) * GPOINTER_TO_INT (sign);
}

char *
ember_comparison_describe_memory (const EmberComparison *self)
{
  g_autoptr (EmberStrings) names = ember_strings_new ();
  g_autoptr (GArray) owners = g_array_new (FALSE, TRUE, sizeof (Owner));
  g_autoptr (GString) list = g_string_new (NULL);
  double before = add_side (self->profiles[EMBER_BASE], -1, names, owners),
         change = add_side (self->profiles[EMBER_NEW], 1, names, owners) - before, explained = 0;

  if (!(fabs (change) > before * LEAST_CHANGE))
    return NULL;
  g_array_sort_with_data (owners, compare_owners, GINT_TO_POINTER (change > 0 ? 1 : -1));
  for (guint i = 0; i < MIN (owners->len, MAX_OWNERS) && explained < ENOUGH && g_array_index (owners, Owner, i).name;
       i++)
    {
      const Owner *owner = &g_array_index (owners, Owner, i);
      g_autofree char *name = ember_visible_ends (owner->name, MAX_NAME_CHARS);

      g_string_append_printf (list, "%s“%s” (%s%s)", i ? ", " : "", name, change > 0 ? "+" : "-",
                              ember_format_bytes (fabs (owner->delta)).text);
      explained += owner->delta / change;
    }
  return g_strdup_printf (change > 0 ? _ ("Memory grew by %s, most in %s") : _ ("Memory fell by %s, most in %s"),
                          ember_format_bytes (fabs (change)).text, list->str);
}
