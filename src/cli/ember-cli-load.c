/* Loads profiles, several at a time, and speaks of them in the order given. */
#include "analysis/ranks/ember-profile-ranks.h"
#include "base/ember-parallel.h"
#include "base/ember-room.h"
#include "cli/ember-cli-inputs.h"
#include "import/ember-load.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define PROGRESS_INTERVAL (G_USEC_PER_SEC / 3)

typedef struct _Loading Loading;

typedef struct
{
  char *const *paths;
  guint n_paths, list;
  Loading *all;
  int percent;
  EmberProfile *profile;
  GError *error;
} Load;

struct _Loading
{
  const EmberCli *cli;
  Load *loads;
  guint n_loads;
  gint64 last_shown;
  int percent_sum;
  guint n_wanted; /* none that follows a failure is */
};

static void
show_progress (double fraction, gpointer data)
{
  Load *load = data;
  int step = (int) (fraction * 100) - load->percent, sum = g_atomic_int_add (&load->all->percent_sum, step) + step;
  gint64 now = g_get_monotonic_time ();

  load->percent += step;
  if (now - __atomic_load_n (&load->all->last_shown, __ATOMIC_RELAXED) < PROGRESS_INTERVAL)
    return;
  __atomic_store_n (&load->all->last_shown, now, __ATOMIC_RELAXED);
  fprintf (stderr, "\r%s %d%%", _ ("Reading…"), sum / (int) load->all->n_loads);
}

static void
print_notes (const EmberProfile *profile)
{
  g_autofree char *receipt = ember_notes_receipt (profile->notes, profile->n_notes);

  for (const EmberNote *note = profile->notes; note < profile->notes + profile->n_notes; note++)
    {
      g_autofree char *text = ember_note_describe (note);

      ember_cli_say ("%s: %s", note->file ? note->file : profile->runs[0]->file, text);
    }
  if (receipt)
    ember_cli_say ("%s", receipt);
}

static void
run_load (guint index, gpointer data)
{
  Loading *self = data;
  Load *load = &self->loads[index];
  if (index >= (guint) g_atomic_int_get (&self->n_wanted))
    return;

  g_autofree EmberSource *sources = g_new0 (EmberSource, load->n_paths);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  const EmberLoadOptions options = { self->cli->encoding, isatty (STDERR_FILENO) ? show_progress : NULL, load };

  for (guint i = 0; i < load->n_paths; i++)
    {
      sources[i].name = g_str_equal (load->paths[i], "-") ? _ ("standard input") : load->paths[i];
      if (sources[i].name == load->paths[i])
        g_ptr_array_add (files, sources[i].file = g_file_new_for_path (load->paths[i]));
    }
  load->all = self;
  load->profile = ember_load (sources, load->n_paths, &options, NULL, &load->error);
  if (load->profile)
    ember_align_ranks (load->profile);
  else
    g_atomic_int_set (&self->n_wanted, index);
}

static void
clear_load (gpointer data)
{
  Load *load = data;

  g_clear_pointer (&load->profile, ember_profile_unref);
  g_clear_error (&load->error);
}

/* @error is that of the first load that failed. */
static gboolean
run_loads (const EmberCli *cli, Load *loads, guint n_loads, GError **error)
{
  Loading self = { cli, loads, n_loads, g_get_monotonic_time (), .n_wanted = n_loads };
  guint n_piped = 0;

  for (guint i = 0; i < n_loads; i++)
    n_piped += g_str_equal (loads[i].paths[0], "-") ? 1 : 0;

  /* Two that read standard input at once would each get some of it. Under a ulimit, the budget has room for the
   * threads and buffers of only one. */
  if (n_piped > 1 || ember_room_has_ulimit ())
    for (guint i = 0; i < n_loads; i++)
      run_load (i, &self);
  else
    ember_parallel_for (n_loads, run_load, &self);
  if (isatty (STDERR_FILENO))
    fputs ("\r\033[K", stderr);
  for (guint i = 0; i < n_loads; i++)
    {
      if (!loads[i].profile)
        {
          g_propagate_error (error, g_steal_pointer (&loads[i].error));
          return FALSE;
        }
      print_notes (loads[i].profile);
    }
  return TRUE;
}

EmberProfile *
ember_cli_load (const EmberCli *self, char *const *paths, guint n_paths, GError **error)
{
  Load load = { paths, n_paths };

  run_loads (self, &load, 1, error);
  return load.profile;
}

gboolean
ember_cli_load_each (const EmberCli *self, char *const *const *lists, guint n_lists, GPtrArray *const *profiles,
                     GError **error)
{
  g_autoptr (GArray) loads = g_array_new (FALSE, FALSE, sizeof (Load));

  g_array_set_clear_func (loads, clear_load);
  for (guint list = 0, count; list < n_lists; list++)
    for (char *const *paths = lists[list]; paths && *paths; paths += count)
      {
        count = ember_cli_count_files_of_run (paths);
        g_array_append_vals (loads, &(Load){ paths, count, list }, 1);
      }
  if (!run_loads (self, (Load *) loads->data, loads->len, error))
    return FALSE;
  for (guint i = 0; i < loads->len; i++)
    g_ptr_array_add (profiles[g_array_index (loads, Load, i).list],
                     g_steal_pointer (&g_array_index (loads, Load, i).profile));
  return TRUE;
}
