#include "model/ember-titles.h"

#include <glib/gi18n.h>

#define DIGITS "0123456789"

/* %s stands for a number. */
static const char *const known_names[] = {
  N_ ("Stream %s"),
  N_ ("Stream %s ranges"),
  N_ ("Stream %s waits"),
  N_ ("Thread %s"),
  N_ ("Process %s"),
  N_ ("Device"),
  N_ ("Device ranges"),
  N_ ("Device waits"),
  N_ ("Unified memory"),
  N_ ("Allocated memory"),
  N_ ("NVTX ranges"),
  N_ ("API calls"),
  N_ ("Copies"),
  N_ ("Overhead"),
  N_ ("Events"),
  N_ ("Async"),
  N_ ("Counter"),
  N_ ("Main"),
  NULL,
};

static char *
translate (char *name)
{
  gsize start = strcspn (name, DIGITS "%"), length = strspn (name + start, DIGITS);
  g_autofree char *number = g_strndup (name + start, length);
  g_autofree char *pattern = g_strdup_printf ("%.*s%s%s", (int) start, name, length ? "%s" : "", name + start + length);

  if (name[start] == '%' || !g_strv_contains (known_names, pattern))
    return name;
  g_free (name);
  return g_strdup_printf (_ (pattern), number);
}

char *
ember_profile_get_track_title (const EmberProfile *self, const EmberTrack *track)
{
  return translate (g_strdup (ember_profile_string (self, track->name)));
}

char *
ember_profile_get_group_title (const EmberProfile *self, const EmberGroup *group)
{
  return translate (ember_profile_describe_group (self, group));
}
