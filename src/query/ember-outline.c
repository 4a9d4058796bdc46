#include "query/ember-outline.h"

#include "model/ember-titles.h"
#include "query/ember-events.h"
#include "query/relations/ember-launched.h"

#include <glib/gi18n.h>

enum
{
  MAX_CALLS = 100
};

typedef struct
{
  gint64 duration;
  guint32 id;
} Call;

static EmberOutline *
create (void)
{
  EmberOutline *self = g_atomic_rc_box_new (EmberOutline);

  *self = (EmberOutline){ g_array_new (FALSE, FALSE, sizeof (EmberOutlineLine)),
                          g_ptr_array_new_with_free_func ((GDestroyNotify) ember_summary_unref) };
  return self;
}

static void
add_rows (EmberOutline *self, EmberSummary *summary, guint depth)
{
  g_ptr_array_add (self->summaries, ember_summary_ref (summary));
  for (guint i = 0; i < summary->n_rows; i++)
    g_array_append_vals (self->lines, &(EmberOutlineLine){ summary, &summary->rows[i], EMBER_NONE, depth }, 1);
}

EmberOutline *
ember_outline_new (EmberSummary *summary)
{
  EmberOutline *self = create ();

  add_rows (self, summary, 0);
  return self;
}

/* Returns: (nullable): the field that splits the line's group; NULL if only its calls are left */
static const EmberField *
find_finer_field (const EmberOutlineLine *line)
{
  const EmberSummary *summary = line->summary;
  const EmberQuery *query = &summary->query;
  const EmberField *record = summary->profile->schema ? summary->profile->schema->record : NULL;
  const EmberField *const fields[] = { record, &ember_field_stem, &ember_field_name, &ember_field_run,
                                       &ember_field_device };

  if (query->filter.n_keys + query->n_group_by >= EMBER_MAX_KEYS)
    return NULL;
  if (line->depth == 0 && ember_profile_get_schema (summary->profile) && query->group_by[0] != record)
    return record;
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    if (ember_summary_is_mixed (summary, line->row, fields[i]))
      return fields[i];
  return NULL;
}

gboolean
ember_outline_line_can_open (const EmberOutlineLine *line)
{
  return line->call == EMBER_NONE && (line->row->longest != EMBER_NONE || find_finer_field (line));
}

/* Keeps the longest calls, longest first. */
static void
keep_call (const EmberItem *item, gpointer data)
{
  GArray *calls = data;
  guint place = calls->len;

  while (place > 0 && g_array_index (calls, Call, place - 1).duration < item->duration)
    place--;
  if (!item->slice || place == MAX_CALLS)
    return;
  g_array_insert_vals (calls, place, &(Call){ item->duration, item->id }, 1);
  g_array_set_size (calls, MIN (calls->len, MAX_CALLS));
}

static gboolean
add_members (EmberOutline *self, const EmberOutlineLine *line, GCancellable *cancellable)
{
  const EmberQuery *outer = &line->summary->query;
  g_auto (EmberQuery) query = {
    ember_summary_get_members (line->summary, line->row), { find_finer_field (line) }, 1, outer->sort_by, outer->reverse
  };

  for (guint i = 0; i < outer->n_shown; i++)
    ember_query_show (&query, outer->shown[i]);
  for (guint i = 0; i < outer->n_group_by; i++)
    ember_query_show (&query, outer->group_by[i]);
  if (query.group_by[0])
    {
      g_autoptr (EmberSummary) members = ember_summarize (line->summary->profile, &query, cancellable);

      if (members)
        add_rows (self, members, line->depth + 1);
      return members != NULL;
    }

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (line->summary->profile, &query.filter);
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (Call));
  gboolean is_done = ember_matcher_foreach (matcher, keep_call, calls, cancellable);
  /* Cells are read on the main thread, and a summary of a range has not made this yet. */
  if (ember_query_shows (outer, &ember_field_gpu) && ember_profile_has_launches (line->summary->profile))
    ember_get_launched (line->summary->profile);
  for (guint i = 0; i < calls->len; i++)
    g_array_append_vals (
        self->lines,
        &(EmberOutlineLine){ line->summary, line->row, g_array_index (calls, Call, i).id, line->depth + 1 }, 1);
  return is_done;
}

EmberOutline *
ember_outline_toggle (const EmberOutline *self, guint index, GCancellable *cancellable)
{
  const EmberOutlineLine *lines = (const EmberOutlineLine *) self->lines->data;
  EmberOutline *next = create ();
  guint end = index + 1;

  while (end < self->lines->len && lines[end].depth > lines[index].depth)
    end++;
  for (guint i = 0; i < self->summaries->len; i++)
    g_ptr_array_add (next->summaries, ember_summary_ref (self->summaries->pdata[i]));
  g_array_append_vals (next->lines, lines, index + 1);
  g_array_index (next->lines, EmberOutlineLine, index).is_open = !lines[index].is_open;
  if (!lines[index].is_open && !add_members (next, &lines[index], cancellable))
    {
      ember_outline_unref (next);
      return NULL;
    }
  g_array_append_vals (next->lines, lines + end, self->lines->len - end);
  return next;
}

static void
clear (gpointer data)
{
  g_array_unref (((EmberOutline *) data)->lines);
  g_ptr_array_unref (((EmberOutline *) data)->summaries);
}

EmberOutline *
ember_outline_ref (EmberOutline *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_outline_unref (EmberOutline *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const EmberSummary *
ember_outline_get_summary (const EmberOutline *self)
{
  return self->summaries->pdata[0];
}

EmberValue
ember_outline_get (const EmberOutline *self, guint index, const EmberField *field)
{
  const EmberOutlineLine *line = &g_array_index (self->lines, EmberOutlineLine, index);
  if (line->call == EMBER_NONE)
    return ember_summary_get (line->summary, line->row, field);

  const EmberProfile *profile = line->summary->profile;
  EmberItem item = ember_event_get (profile, line->call);
  if (field == &ember_field_total || field == &ember_field_self)
    return ember_integer (field == &ember_field_total ? item.duration : item.self);
  if (field == &ember_field_gpu)
    return ember_integer (ember_item_get_launched_time (profile, &item));
  return field == &ember_field_calls ? ember_integer (1) : ember_item_get_value (profile, &item, field);
}

char *
ember_outline_line_describe (const EmberOutlineLine *line)
{
  const EmberProfile *profile = line->summary->profile;

  if (line->call != EMBER_NONE)
    {
      EmberItem item = ember_event_get (profile, line->call);

      g_autofree char *track = ember_profile_get_track_title (profile, item.track);

      return g_strdup_printf (_ ("at %s on %s"), ember_format_exact_time (item.start).text, track);
    }
  if (!profile->schema || line->summary->query.group_by[0] != profile->schema->record
      || !ember_item_is_record (&line->row->first))
    return ember_summary_describe (line->summary, line->row);

  const EmberTotal *record = line->row->first.total;
  return g_strdup_printf ("%s · %s · %s", ember_profile_string (profile, record->name),
                          ember_profile_string (profile, record->type), ember_profile_string (profile, record->owner));
}
