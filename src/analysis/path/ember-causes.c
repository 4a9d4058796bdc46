/* Names time by what a person would mend. */
#include "analysis/ember-breakdown.h"
#include "analysis/path/ember-naming.h"
#include "model/ember-names.h"

#include <glib/gi18n.h>

G_STATIC_ASSERT ((int) EMBER_PATH_COMPUTE == (int) EMBER_PART_COMPUTE
                 && (int) EMBER_PATH_COPIES == (int) EMBER_PART_COPIES
                 && (int) EMBER_PATH_COMMUNICATION == (int) EMBER_PART_COMMUNICATION);

static const struct
{
  EmberPathPart part;
  const char *name;
} own_causes[EMBER_CAUSE_WORK] = {
  [EMBER_CAUSE_OUTSIDE] = { EMBER_PATH_HOST, N_ ("(outside every recorded call)") },
  [EMBER_CAUSE_LOADING] = { EMBER_PATH_HOST, N_ ("(module loading)") },
  [EMBER_CAUSE_START_UP] = { EMBER_PATH_HOST, N_ ("(GPU start-up)") },
  [EMBER_CAUSE_OVERHEAD] = { EMBER_PATH_HOST, N_ ("(the profiler’s overhead)") },
  [EMBER_CAUSE_LAUNCH_DELAY] = { EMBER_PATH_LATENCY, N_ ("(launch delay)") },
  [EMBER_CAUSE_GAP] = { EMBER_PATH_LATENCY, N_ ("(gaps between GPU work)") },
  [EMBER_CAUSE_RETURN] = { EMBER_PATH_LATENCY, N_ ("(return from a wait)") },
  [EMBER_CAUSE_UNEXPLAINED] = { EMBER_PATH_LATENCY, N_ ("(GPU idle, cause not recorded)") },
};

const char *
ember_cause_get_title (const EmberCause *self)
{
  return self->type < EMBER_CAUSE_WORK ? _ (self->name) : self->name;
}

const EmberCause *
ember_path_get_own_cause (const EmberProfile *profile, EmberCauseType type)
{
  const EmberGraph *graph = ember_graph_get (profile);

  return graph && type < EMBER_CAUSE_WORK ? ember_graph_get_cause (graph, type) : NULL;
}

static guint32
add_cause (EmberGraph *graph, EmberCauseType type, EmberPathPart part, const char *name, const char *brief)
{
  const EmberCause cause = { type, part, g_string_chunk_insert (graph->texts, name),
                             g_string_chunk_insert (graph->texts, brief), graph->causes->len };

  g_ptr_array_add (graph->causes, g_memdup2 (&cause, sizeof cause));
  return cause.index;
}

const char *
ember_frame_get_function (const char *name)
{
  const char *colon = strstr (name, "): ");

  if (*name == '$' && strchr (name, ' '))
    return strchr (name, ' ') + 1;
  if (colon)
    return colon + strlen ("): ");
  /* Early VizTracer: "a.py(7).f" */
  const char *file = strstr (name, ".py("), *dot = file ? strstr (file, ").") : NULL;
  return dot ? dot + strlen (").") : name;
}

/* "a/b.py(7): load" is "load". A name that every class has needs its file: "b.py: forward". */
static void
abridge_frame (GString *name)
{
  g_autofree char *function = g_strdup (ember_frame_get_function (name->str));
  const char *line = strstr (name->str, ".py(");

  if (!line || strlen (function) == name->len)
    return;
  if (*function != '_' && *function != '<' && !g_str_equal (function, "forward") && !g_str_equal (function, "run"))
    {
      g_string_assign (name, function);
      return;
    }
  g_string_truncate (name, (gsize) (line - name->str));
  if (strrchr (name->str, '/'))
    g_string_erase (name, 0, strrchr (name->str, '/') + 1 - name->str);
  g_string_append_printf (name, ".py: %s", function);
}

static void
spell_host_slice (const EmberNaming *self, const EmberSlice *slice, GString *name)
{
  const EmberProfile *profile = self->graph->profile;
  gboolean is_python = slice->flags & EMBER_FLAG_PYTHON;

  g_string_assign (name, ember_profile_name (profile, slice->name));

  const char *address = strstr (name->str, " at 0x"), *number = strrchr (name->str, '_');
  if (is_python && address)
    g_string_erase (name, address - name->str, (gssize) strcspn (address, ">"));
  else if (slice->purpose == EMBER_PURPOSE_MODULE && number && number[1 + strspn (number + 1, "0123456789")] == '\0')
    g_string_truncate (name, (gsize) (number - name->str));
  else if (!is_python)
    {
      const char *own = ember_spell_host_name (profile, slice->name),
                 *series = g_hash_table_lookup (self->numbered, own);

      g_string_assign (name, series ? series : own);
    }
}

guint32
ember_naming_get_cause (EmberNaming *self, const EmberSlice *slice, EmberPathPart part)
{
  const EmberProfile *profile = self->graph->profile;
  gboolean is_work = ember_kind_is_gpu_work (slice->kind);
  guint32 *known = &self->causes[(gsize) slice->name * EMBER_PATH_LATENCY + part];

  if (*known)
    return *known;

  g_autoptr (GString) name = g_string_new (ember_profile_name (profile, slice->name));
  if (!is_work)
    spell_host_slice (self, slice, name);

  char *key = g_strdup_printf ("%d%s", part, name->str);
  *known = GPOINTER_TO_UINT (g_hash_table_lookup (self->spelled, key));
  if (!*known)
    {
      g_autoptr (GString) brief =
          g_string_new (slice->kind == EMBER_KIND_KERNEL ? ember_profile_short_name (profile, slice->name) : name->str);

      if (slice->flags & EMBER_FLAG_PYTHON)
        abridge_frame (brief);
      *known = add_cause (self->graph, is_work ? EMBER_CAUSE_WORK : EMBER_CAUSE_HOST, part, name->str, brief->str);
    }
  g_hash_table_insert (self->spelled, key, GUINT_TO_POINTER (*known));
  return *known;
}

guint32
ember_naming_get_uncovered_cause (EmberNaming *self, guint32 name, const char *source)
{
  g_autofree char *text = g_strdup_printf ("%s (%s)", ember_profile_short_name (self->graph->profile, name), source);
  char *key = g_strdup_printf ("%d%s", EMBER_PATH_HOST, text);
  guint32 cause = GPOINTER_TO_UINT (g_hash_table_lookup (self->spelled, key));

  if (!cause)
    cause = add_cause (self->graph, EMBER_CAUSE_HOST, EMBER_PATH_HOST, text, text);
  g_hash_table_insert (self->spelled, key, GUINT_TO_POINTER (cause));
  return cause;
}

void
ember_graph_name_causes (EmberGraph *self, GHashTable *more_wrappers)
{
  gsize n_names = ember_strings_count (self->profile->strings);
  g_autofree guint32 *causes = g_new0 (guint32, n_names * EMBER_PATH_LATENCY), *families = g_new0 (guint32, n_names);
  g_autoptr (GHashTable) spelled = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (EmberStrings) family_names = ember_strings_new ();
  g_autoptr (GArray) coverage = g_array_new (FALSE, TRUE, sizeof (EmberCoverage));
  g_autoptr (GHashTable) numbered = ember_find_numbered_ranges (self->profile);
  EmberNaming naming = { self,    causes, spelled, families, family_names, coverage, .more_wrappers = more_wrappers,
                         numbered };

  self->causes = g_ptr_array_new_with_free_func (g_free);
  self->wrappers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->particulars = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->texts = g_string_chunk_new (1 << 12);
  for (EmberCauseType type = 0; type < EMBER_CAUSE_WORK; type++)
    add_cause (self, type, own_causes[type].part, own_causes[type].name, own_causes[type].name);
  for (guint32 work = 0; work < self->n_works; work++)
    {
      const EmberTrack *track = self->lanes[self->works[work].lane].track;
      const EmberSlice *slice = &track->slices[self->points[2 * (gsize) work].slice - track->first_id];

      self->works[work].cause =
          ember_naming_get_cause (&naming, slice, (EmberPathPart) ember_part_of_work (slice->kind, slice->flags));
    }
  for (EmberLane *lane = self->lanes + self->n_streams; lane < self->lanes + self->n_lanes; lane++)
    if (lane->first < lane->end)
      {
        ember_naming_add_stretches (&naming, lane);
        ember_naming_add_overlays (&naming, lane);
        ember_naming_add_uncovered (&naming, lane);
      }
  g_clear_pointer (&naming.overhead_tracks, g_ptr_array_unref);
}

void
ember_graph_clear_causes (EmberGraph *self)
{
  for (guint lane = 0; lane < self->n_lanes; lane++)
    g_clear_pointer (&self->lanes[lane].stretches, g_array_unref);
  g_ptr_array_unref (self->causes);
  g_hash_table_unref (self->wrappers);
  g_hash_table_unref (self->particulars);
  g_string_chunk_free (self->texts);
}
