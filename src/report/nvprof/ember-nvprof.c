/* Chooses the tables, and what goes into them. */
#include "base/ember-escape.h"
#include "query/ember-events.h"
#include "report/nvprof/ember-nvprof-private.h"

enum
{
  CONTEXT,
  STREAM,
  NAME,
  INVOCATION,
  N_PATH_PARTS
};

const char *
ember_nvprof_name (const EmberNvprof *self, guint32 name)
{
  return ember_profile_spell (self->profile, name, self->options->mangled);
}

char *
ember_nvprof_name_device (const EmberNvprof *self, const EmberGroup *device)
{
  if (!device || device->device == EMBER_ABSENT)
    return g_strdup ("GPU");
  return g_strdup_printf ("%s (%" G_GINT64_FORMAT ")",
                          device->name ? ember_profile_string (self->profile, device->name) : "GPU", device->device);
}

void
ember_nvprof_say (const EmberNvprof *self, const char *format, const char *text)
{
  g_autofree char *visible = ember_visible_text (text, 0);

  g_string_append_printf (self->output->text, format, visible);
  g_string_append_c (self->output->text, '\n');
}

char *
ember_nvprof_get_argument (const EmberNvprof *self, const EmberSlice *slice, const char *key)
{
  EmberValue value = ember_arguments_get (self->args, slice, key);

  if (value.type == EMBER_VALUE_INTEGER)
    return g_strdup (ember_format_count (value.integer).text);
  return value.type == EMBER_VALUE_TEXT ? g_strdup (value.text) : NULL;
}

gboolean
ember_nvprof_chooses_device (const EmberNvprof *self, const EmberGroup *device)
{
  const GArray *devices = self->options->devices;

  for (guint i = 0; devices && device && i < devices->len; i++)
    if (g_array_index (devices, gint64, i) == device->device)
      return TRUE;
  return !devices || !device || device->device == EMBER_ABSENT;
}

gboolean
ember_nvprof_chooses_kernel (const EmberNvprof *self, guint32 name, guint32 slice_id)
{
  if (self->chosen_kernels && slice_id != EMBER_NONE)
    return self->chosen_kernels[slice_id];
  return !self->kernel_name || g_regex_match (self->kernel_name, ember_profile_name (self->profile, name), 0, NULL)
         || g_regex_match (self->kernel_name, ember_profile_string (self->profile, name), 0, NULL);
}

typedef struct
{
  const EmberNvprof *job;
  EmberItemFunc func;
  gpointer data;
} Visit;

static void
visit_if_chosen (const EmberItem *item, gpointer data)
{
  const Visit *visit = data;
  gboolean is_gpu = ember_kind_is_gpu_work (item->kind) || item->kind == EMBER_KIND_PAGING;

  if (item->total && (item->total->flags & EMBER_FLAG_UNTIMED))
    return;
  if (is_gpu && !ember_nvprof_chooses_device (visit->job, ember_item_get_group (item)))
    return;
  if (is_gpu && visit->job->kernel_name
      && (item->kind != EMBER_KIND_KERNEL
          || !ember_nvprof_chooses_kernel (visit->job, item->name, item->slice ? item->id : EMBER_NONE)))
    return;
  visit->func (item, visit->data);
}

void
ember_nvprof_foreach (const EmberNvprof *self, guint kinds, EmberItemFunc func, gpointer data)
{
  g_autoptr (EmberMatcher) matcher =
      ember_matcher_new (self->profile, &(EmberFilter){ .kinds = kinds, .range = EMBER_ALL_TIME });

  ember_matcher_foreach (matcher, visit_if_chosen, &(Visit){ self, func, data }, NULL);
}

/* A number must match whole; anything else is a pattern to look for. */
static GRegex *
compile_part (const char *text, gboolean may_be_number, GError **error)
{
  gboolean is_number = may_be_number && *text && !text[strspn (text, "0123456789")];
  g_autofree char *pattern = g_strdup_printf (is_number ? "^%s$" : "%s", text);

  return g_regex_new (pattern, 0, 0, error);
}

static gboolean
matches_number (const GRegex *pattern, gint64 number)
{
  return g_regex_match (pattern, number == EMBER_ABSENT ? "" : ember_format_count (number).text, 0, NULL);
}

static guint8 *
choose_launches (const EmberNvprof *self, GRegex *const *path)
{
  const EmberProfile *profile = self->profile;
  g_autoptr (GArray) ids = ember_events_collect (
      profile, &(EmberFilter){ .kinds = EMBER_KINDS (EMBER_KIND_KERNEL), .range = EMBER_ALL_TIME }, NULL);
  g_autofree guint32 *invocations = g_new0 (guint32, ember_strings_count (profile->strings));
  guint8 *chosen = g_new0 (guint8, (gsize) profile->n_slices + 1);

  for (guint i = 0; i < ids->len; i++)
    {
      const EmberItem item = ember_event_get (profile, g_array_index (ids, guint32, i));

      if (item.slice && ember_nvprof_chooses_kernel (self, item.name, EMBER_NONE)
          && matches_number (path[CONTEXT], ember_optional (profile->details[item.slice->detail].context))
          && (matches_number (path[STREAM], item.track->stream)
              || g_regex_match (path[STREAM], ember_profile_string (profile, item.track->name), 0, NULL)))
        chosen[item.id] = (guint8) matches_number (path[INVOCATION], ++invocations[item.name]);
    }
  return chosen;
}

/* Returns: (transfer full) (nullable): the parts of @text if it is a path. A C++ name has its colons in pairs, so a
 * path has an odd number: two before the name and one after it. */
static GStrv
split_path (const char *text)
{
  guint n_colons = 0;

  for (const char *at = strchr (text, ':'); at; at = strchr (at + 1, ':'))
    n_colons++;
  if (n_colons < 3 || n_colons % 2 == 0 || (n_colons > 3 && g_ascii_isalpha (*text)))
    return NULL;

  GStrv parts = g_renew (char *, g_strsplit (text, ":", NAME + 1), N_PATH_PARTS + 1);
  char *last = strrchr (parts[NAME], ':');
  *last = '\0';
  parts[INVOCATION] = g_strdup (last + 1);
  parts[N_PATH_PARTS] = NULL;
  return parts;
}

static gboolean
parse_kernels (EmberNvprof *self, const char *text, GError **error)
{
  g_auto (GStrv) parts = split_path (text);
  g_autoptr (GPtrArray) path = g_ptr_array_new_with_free_func ((GDestroyNotify) g_regex_unref);
  gboolean is_path = parts != NULL;

  for (guint i = 0; i < (is_path ? N_PATH_PARTS : 1); i++)
    {
      GRegex *pattern = compile_part (is_path ? parts[i] : text, is_path && i != NAME, error);

      if (!pattern)
        return FALSE;
      g_ptr_array_add (path, pattern);
    }
  self->kernel_name = g_regex_ref (path->pdata[is_path ? NAME : 0]);
  if (is_path)
    self->chosen_kernels = choose_launches (self, (GRegex **) path->pdata);
  return TRUE;
}

gboolean
ember_nvprof_write (const EmberProfile *profile, const EmberNvprofOptions *options, EmberOutput *output, GError **error)
{
  g_autoptr (EmberArguments) args = ember_arguments_new (profile);
  EmberNvprof self = { profile, options, output, .args = args };
  gboolean wants_metrics = options->metrics || options->events;
  gboolean wants_times = options->api_trace || options->gpu_summary || options->api_summary
                         || options->directive_summary || options->per_gpu;
  /* Kernels that were replayed for their metrics have no times worth showing. A log can hold several runs. */
  gboolean shows_metrics = wants_metrics || (profile->n_metrics > 0 && !wants_times);

  if (options->kernels && !parse_kernels (&self, options->kernels, error))
    return FALSE;
  g_string_append (output->text, EMBER_NVPROF_PREFIX "Profiling result:\n");
  if (!shows_metrics || (!wants_metrics && profile->n_slices == 0 && profile->n_totals > 0))
    (options->gpu_trace || options->api_trace ? ember_nvprof_write_trace : ember_nvprof_write_summaries) (&self);
  if (shows_metrics)
    ember_nvprof_write_metrics (&self);
  g_clear_pointer (&self.kernel_name, g_regex_unref);
  g_free (self.chosen_kernels);
  return TRUE;
}
