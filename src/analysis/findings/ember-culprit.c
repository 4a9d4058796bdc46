/* Finds what the host was doing. */
#include "analysis/findings/ember-finding-rule.h"
#include "base/ember-escape.h"
#include "query/relations/ember-relations.h"

enum
{
  MAX_CLIMB = 256, /* bounds the work for one instance, however deep the stacks are */
  MAX_CULPRIT_CHARS = 80
};

static const EmberSlice *
get_parent (const EmberTrack *track, const EmberSlice *slice)
{
  return slice->parent == EMBER_NONE ? NULL : &track->slices[slice->parent];
}

static gboolean
is_library_op (const EmberProfile *profile, const EmberSlice *slice)
{
  return slice && ember_slice_is_operator (slice)
         && g_str_has_prefix (ember_profile_string (profile, slice->name), "aten::");
}

/* The program called aten::to, and knows nothing of the aten::copy_ inside it. */
guint32
ember_culprit_find_operator (const EmberProfile *profile, guint32 slice_id)
{
  guint32 id = ember_find_related (profile, EMBER_RELATION_OPERATOR, slice_id);
  if (id == EMBER_NONE)
    return id;

  const EmberTrack *track = ember_profile_track_of (profile, id);
  const EmberSlice *slice = &track->slices[id - track->first_id];
  for (guint i = 0;
       i < MAX_CLIMB && is_library_op (profile, slice) && is_library_op (profile, get_parent (track, slice)); i++)
    slice = get_parent (track, slice);
  return track->first_id + (guint32) (slice - track->slices);
}

/* Sets @names to those of the range around a slice, and of its operator or else its function. Either may be 0. */
static void
locate (const EmberProfile *profile, guint32 slice_id, guint32 *names)
{
  guint32 range = ember_find_related (profile, EMBER_RELATION_RANGE, slice_id);
  guint32 inner = ember_culprit_find_operator (profile, slice_id);

  inner = inner != EMBER_NONE ? inner : ember_find_related (profile, EMBER_RELATION_SOURCE, slice_id);
  if (inner == EMBER_NONE && ember_profile_slice (profile, slice_id)->kind == EMBER_KIND_OP)
    inner = slice_id;
  names[0] = range == EMBER_NONE || ember_profile_slice (profile, range)->purpose == EMBER_PURPOSE_STEP
                 ? 0
                 : ember_profile_slice (profile, range)->name;
  names[1] = inner == EMBER_NONE || ember_profile_slice (profile, inner)->purpose == EMBER_PURPOSE_STEP
                 ? 0
                 : ember_profile_slice (profile, inner)->name;
}

static char *
spell_unless_subject (const EmberProfile *profile, guint32 name, const char *subject)
{
  const char *text = ember_profile_string (profile, name);

  return ember_visible_text (g_str_equal (text, subject) ? "" : text, MAX_CULPRIT_CHARS);
}

void
ember_culprit_append (const EmberProfile *profile, const GArray *members, const char *subject, GString *evidence)
{
  g_autoptr (EmberStrings) places = ember_strings_new ();
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (double));
  guint32 worst[2] = { 0, 0 };
  double whole = 0, most = 0;

  for (guint i = 0; i < members->len; i++)
    {
      const EmberMember *member = &g_array_index (members, EmberMember, i);
      guint32 names[2], slice = ember_member_get_slice (profile, member->id);

      whole += (double) member->weight;
      if (slice == EMBER_NONE)
        continue;
      locate (profile, slice, names);

      const guint32 key[] = { profile->shortened[names[0]], names[1] };
      guint32 place = ember_strings_intern (places, key, sizeof key);
      g_array_set_size (weights, MAX (weights->len, place + 1));

      double weight = g_array_index (weights, double, place) += (double) member->weight;
      if (weight > most && (names[0] || names[1]))
        {
          most = weight;
          memcpy (worst, names, sizeof worst);
        }
    }

  g_autofree char *range = spell_unless_subject (profile, worst[0], subject);
  g_autofree char *inner = spell_unless_subject (profile, worst[1], subject);
  g_autofree char *place = g_strconcat (range, *range && *inner ? " › " : "", inner, NULL);
  if (!*place || most < whole / 4)
    return;
  g_string_append_c (evidence, ' ');
  g_string_append_printf (evidence, _ ("The largest part is in “%s”."), place);
}

static const EmberSlice *
find_cover (const EmberTrack *track, EmberRange range)
{
  const guint kinds = EMBER_KINDS (EMBER_KIND_OP) | EMBER_KINDS (EMBER_KIND_RANGE) | EMBER_KINDS (EMBER_KIND_API);
  gint64 half = (range.end - range.start) / 2;
  guint after = ember_track_first_after (track, range.start + half);
  const EmberSlice *slice = after ? &track->slices[after - 1] : NULL;

  for (guint climbed = 0; slice && climbed < MAX_CLIMB; slice = get_parent (track, slice), climbed++)
    if ((EMBER_KINDS (slice->kind) & kinds)
        && MIN (ember_slice_end (slice), range.end) - MAX (slice->start, range.start) >= half)
      return slice;
  return NULL;
}

guint32
ember_culprit_find_cover (const EmberScan *scan, const EmberTrack *thread, EmberRange range)
{
  const EmberSlice *shortest = NULL;
  guint32 id = EMBER_NONE;

  for (guint i = 0; i < (thread ? 1 : scan->threads->len); i++)
    {
      const EmberTrack *track = thread ? thread : scan->threads->pdata[i];
      const EmberSlice *cover = find_cover (track, range);

      if (cover && (thread || cover->purpose != EMBER_PURPOSE_SLEEP)
          && (!shortest || cover->duration < shortest->duration))
        {
          shortest = cover;
          id = track->first_id + (guint32) (cover - track->slices);
        }
    }
  return id;
}
