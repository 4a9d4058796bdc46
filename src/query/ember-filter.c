#include "query/ember-filter.h"

#include "base/ember-error.h"
#include "query/relations/ember-bootstrap.h"

#include <glib/gi18n.h>

enum
{
  UNJUDGED,
  ACCEPTED,
  REFUSED
};
enum
{
  CANCEL_INTERVAL = 1 << 16,
  KEPT_VERDICTS = 1024
};

/* A condition bound to a profile. Most fields have few values, so it remembers its verdicts. */
typedef struct
{
  const EmberCondition *condition;
  EmberReader reader;
  gint64 keys[KEPT_VERDICTS];
  guint8 verdicts[KEPT_VERDICTS];
} Test;

struct _EmberMatcher
{
  const EmberProfile *profile;
  EmberFilter filter;
  guint8 *verdicts; /* by name; NULL if every name passes */
  EmberReader key_readers[EMBER_MAX_KEYS];
  Test *tests;
  guint n_tests;
};

static gpointer
copy_condition (gconstpointer condition, gpointer unused)
{
  return ember_condition_ref ((EmberCondition *) condition);
}

EmberFilter
ember_filter_copy (const EmberFilter *self)
{
  EmberFilter copy = *self;

  copy.pattern = self->pattern ? g_regex_ref (self->pattern) : NULL;
  copy.globs = g_strdupv (self->globs);
  copy.devices = self->devices ? g_array_copy (self->devices) : NULL;
  copy.conditions = self->conditions ? g_ptr_array_copy (self->conditions, copy_condition, NULL) : NULL;
  return copy;
}

void
ember_filter_clear (EmberFilter *self)
{
  g_clear_pointer (&self->pattern, g_regex_unref);
  g_clear_pointer (&self->globs, g_strfreev);
  g_clear_pointer (&self->devices, g_array_unref);
  g_clear_pointer (&self->conditions, g_ptr_array_unref);
}

gboolean
ember_filter_set_text (EmberFilter *self, const char *text, gboolean is_regex, GError **error)
{
  g_clear_pointer (&self->pattern, g_regex_unref);
  if (!text || !*text)
    return TRUE;

  g_autofree char *pattern = is_regex ? g_strdup (text) : g_regex_escape_string (text, -1);
  self->pattern = g_regex_new (pattern, G_REGEX_CASELESS, 0, error);
  return self->pattern != NULL;
}

gboolean
ember_filter_add_condition (EmberFilter *self, const char *text, GError **error)
{
  EmberCondition *condition = ember_condition_parse (text, error);
  if (!condition)
    return FALSE;

  if (!self->conditions)
    self->conditions = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_condition_unref);
  g_ptr_array_add (self->conditions, condition);
  self->by_device |= ember_condition_get_field (condition)->is_of_device;
  if ((self->kinds & EMBER_KINDS_DEFAULT) == EMBER_KINDS_DEFAULT)
    self->kinds |= ember_condition_get_named_kinds (condition);
  return TRUE;
}

gboolean
ember_filter_add_conditions (EmberFilter *self, const char *text, GError **error)
{
  g_auto (GStrv) parts = ember_conditions_split (text);

  for (char **part = parts; *part; part++)
    if (!ember_filter_add_condition (self, *part, error))
      return FALSE;
  return TRUE;
}

void
ember_filter_require (EmberFilter *self, const EmberProfile *profile, const EmberItem *member, const EmberField *field)
{
  g_return_if_fail (self->n_keys < EMBER_MAX_KEYS);
  self->keys[self->n_keys].field = field;
  self->keys[self->n_keys++].key = ember_item_get_key (profile, member, field, self->mangled);
}

gboolean
ember_filter_narrows (const EmberFilter *self)
{
  return self->pattern || self->globs || self->devices || self->conditions || self->n_keys > 0
         || (self->kinds & EMBER_KINDS_DEFAULT) != EMBER_KINDS_DEFAULT;
}

gboolean
ember_parse_kinds (const char *text, guint *kinds, GError **error)
{
  g_auto (GStrv) names = g_strsplit_set (text, ",;", -1);
  g_autoptr (GString) valid = g_string_new (NULL);

  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    g_string_append_printf (valid, "%s%s", kind ? ", " : "", ember_kind_name (kind));
  *kinds = 0;
  for (char **name = names; *name; name++)
    {
      EmberKind kind = ember_kind_from_name (g_strstrip (*name));

      if (kind < EMBER_N_KINDS)
        *kinds |= EMBER_KINDS (kind);
      else if (**name)
        return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown kind “%s”; the valid ones are: %s"), *name,
                           valid->str);
    }
  return *kinds
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown kind “%s”; the valid ones are: %s"), text, valid->str);
}

EmberMatcher *
ember_matcher_new (const EmberProfile *profile, const EmberFilter *filter)
{
  EmberMatcher *self = g_new0 (EmberMatcher, 1);

  self->profile = profile;
  self->filter = ember_filter_copy (filter);
  if (filter->pattern || filter->globs)
    self->verdicts = g_new0 (guint8, ember_strings_count (profile->strings));
  for (guint i = 0; i < filter->n_keys; i++)
    self->key_readers[i] = ember_reader_make (filter->keys[i].field, profile, filter->mangled);
  self->n_tests = filter->conditions ? filter->conditions->len : 0;
  self->tests = g_new0 (Test, self->n_tests);
  for (guint i = 0; i < self->n_tests; i++)
    {
      Test *test = &self->tests[i];

      test->condition = filter->conditions->pdata[i];
      test->reader = ember_reader_make (ember_condition_get_field (test->condition), profile, filter->mangled);
    }
  return self;
}

void
ember_matcher_free (EmberMatcher *self)
{
  ember_filter_clear (&self->filter);
  g_free (self->verdicts);
  g_free (self->tests);
  g_free (self);
}

static gboolean
judge_name (const EmberMatcher *self, guint32 name)
{
  const char *full = ember_profile_spell (self->profile, name, self->filter.mangled);

  if (self->filter.pattern && !g_regex_match (self->filter.pattern, full, 0, NULL))
    return FALSE;
  for (char **glob = self->filter.globs; glob && *glob; glob++)
    if (g_pattern_match_simple (*glob, full)
        || g_pattern_match_simple (*glob, ember_profile_short_name (self->profile, name)))
      return TRUE;
  return !self->filter.globs;
}

static gboolean
accepts_name (EmberMatcher *self, guint32 name)
{
  if (self->verdicts[name] == UNJUDGED)
    self->verdicts[name] = judge_name (self, name) ? ACCEPTED : REFUSED;
  return self->verdicts[name] == ACCEPTED;
}

static gboolean
accepts_names (EmberMatcher *self, const EmberItem *item)
{
  const EmberTotal *record = ember_item_is_record (item) ? item->total : NULL;

  return accepts_name (self, item->name)
         || (record
             && (accepts_name (self, record->type) || accepts_name (self, record->owner)
                 || accepts_name (self, record->family)));
}

static gboolean
passes (Test *test, const EmberItem *item)
{
  gint64 key = ember_reader_get_key (&test->reader, item);
  guint slot = (guint64) key % KEPT_VERDICTS;

  if (test->verdicts[slot] == UNJUDGED || test->keys[slot] != key)
    {
      test->keys[slot] = key;
      test->verdicts[slot] =
          ember_condition_holds (test->condition, ember_reader_decode (&test->reader, key)) ? ACCEPTED : REFUSED;
    }
  return test->verdicts[slot] == ACCEPTED;
}

static gboolean
accepts_device (const EmberFilter *filter, gint64 device)
{
  for (guint i = 0; filter->devices && i < filter->devices->len; i++)
    if (g_array_index (filter->devices, gint64, i) == device)
      return TRUE;
  return !filter->devices;
}

static inline gboolean
accepts_wherever (EmberMatcher *self, const EmberItem *item)
{
  const EmberFilter *filter = &self->filter;

  if (!(filter->kinds & EMBER_KINDS (item->kind)) || (self->verdicts && !accepts_names (self, item)))
    return FALSE;
  if (filter->skips_bootstrap && ember_item_is_bootstrap (item))
    return FALSE;
  for (guint i = 0; i < filter->n_keys; i++)
    if (ember_reader_get_key (&self->key_readers[i], item) != filter->keys[i].key)
      return FALSE;
  for (guint i = 0; i < self->n_tests; i++)
    if (!passes (&self->tests[i], item))
      return FALSE;
  return TRUE;
}

gboolean
ember_matcher_accepts (EmberMatcher *self, const EmberItem *item)
{
  return accepts_device (&self->filter, ember_item_get_device (item)) && accepts_wherever (self, item);
}

static gint64
clipped_duration (const EmberSlice *slice, EmberRange range)
{
  return MAX (0, MIN (ember_slice_end (slice), range.end) - MAX (slice->start, range.start));
}

static gboolean
is_cut_by (const EmberSlice *slice, EmberRange range)
{
  return slice->start < range.start || ember_slice_end (slice) > range.end;
}

gboolean
ember_slice_is_in (const EmberSlice *slice, EmberRange range)
{
  return !is_cut_by (slice, range) || (ember_slice_end (slice) > range.start && slice->start < range.end);
}

/* Returns: (transfer full): for each slice that the range cuts, the time that its children spend inside the range */
static GHashTable *
measure_cut_children (const EmberTrack *track, guint end, EmberRange range)
{
  GHashTable *times = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (const EmberSlice *slice = track->slices; slice < track->slices + end; slice++)
    {
      if (slice->parent == EMBER_NONE || ember_slice_end (slice) <= range.start || !ember_slice_has_duration (slice)
          || !is_cut_by (&track->slices[slice->parent], range))
        continue;

      gint64 *time = g_hash_table_lookup (times, GUINT_TO_POINTER (slice->parent));
      if (!time)
        g_hash_table_insert (times, GUINT_TO_POINTER (slice->parent), time = g_new0 (gint64, 1));
      *time += clipped_duration (slice, range);
    }
  return times;
}

/* Returns: whether any of it is inside */
static gboolean
clip (EmberItem *item, EmberRange range, GHashTable *cut_children)
{
  if (!is_cut_by (item->slice, range))
    return TRUE;
  if (!ember_slice_is_in (item->slice, range))
    return FALSE;

  const gint64 *children = g_hash_table_lookup (cut_children, GUINT_TO_POINTER (item->id - item->track->first_id));
  item->start = MAX (item->start, range.start);
  if (item->duration != EMBER_ABSENT)
    {
      item->duration = clipped_duration (item->slice, range);
      item->self = MAX (0, item->duration - (children ? *children : 0));
    }
  return TRUE;
}

static void
visit_callers (EmberMatcher *self, EmberItem item, EmberItemFunc func, gpointer data)
{
  const EmberStackFrame *frames = self->profile->stack_frames;

  item.is_caller = TRUE;
  for (guint32 at = frames[self->profile->details[item.slice->detail].stack].caller; at != 0; at = frames[at].caller)
    {
      item.name = frames[at].name;
      if (accepts_wherever (self, &item))
        func (&item, data);
    }
}

static gboolean
visit_track (EmberMatcher *self, const EmberTrack *track, EmberItemFunc func, gpointer data, GCancellable *cancellable)
{
  EmberRange range = self->filter.range;
  guint end = ember_track_first_after (track, range.end);
  g_autoptr (GHashTable) cut_children = ember_range_is_all (range) ? NULL : measure_cut_children (track, end, range);

  for (guint i = 0; i < end; i++)
    {
      EmberItem item = ember_item_of_slice (track, i);

      if ((item.slice->flags & EMBER_FLAG_GPU_RANGE) && (self->filter.by_device || self->filter.devices))
        item.kind = EMBER_KIND_RANGE;

      gboolean is_in_range = !cut_children || clip (&item, range, cut_children);
      if (is_in_range && accepts_wherever (self, &item))
        func (&item, data);
      if (is_in_range && item.kind == EMBER_KIND_SAMPLE && self->filter.by_frame)
        visit_callers (self, item, func, data);
      if (i % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (cancellable))
        return FALSE;
    }
  return TRUE;
}

gboolean
ember_matcher_foreach (EmberMatcher *self, EmberItemFunc func, gpointer data, GCancellable *cancellable)
{
  const EmberProfile *profile = self->profile;

  for (guint i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];

      if (((track->kinds & self->filter.kinds) || (track->flags & EMBER_FLAG_GPU_RANGE))
          && accepts_device (&self->filter, track->group->device)
          && !visit_track (self, track, func, data, cancellable))
        return FALSE;
    }
  for (guint i = 0; ember_range_is_all (self->filter.range) && i < profile->n_totals; i++)
    {
      EmberItem item = ember_item_of_total (profile, i);

      if (ember_matcher_accepts (self, &item))
        func (&item, data);
    }
  return !g_cancellable_is_cancelled (cancellable);
}
