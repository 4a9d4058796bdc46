/* Reads the records that say what a call or a stream waited for. Most files have none. */
#include "analysis/path/ember-draft.h"
#include "query/ember-arguments.h"

/* A stream or a correlation id is known by its number within a process of a run, and a stream also by its GPU. */
typedef struct
{
  EmberStrings *keys;
  GArray *values; /* guint32, by the id of the key */
} Directory;

typedef struct
{
  EmberDraft *draft;
  EmberArguments *arguments;
  Directory streams, event_records;
} Reader;

static guint32 *
look_up (Directory *directory, const EmberTrack *track, const EmberGroup *device, gint64 number)
{
  const gint64 key[] = { track->group->run->number, track->process, (gint64) GPOINTER_TO_SIZE (device), number };
  const guint32 none = EMBER_NONE;
  guint32 id = ember_strings_intern (directory->keys, key, sizeof key);

  while (directory->values->len <= id)
    g_array_append_val (directory->values, none);
  return &g_array_index (directory->values, guint32, id);
}

static void
fill_directories (Reader *self)
{
  const EmberGraph *graph = self->draft->graph;

  for (guint lane = 0; lane < graph->n_lanes; lane++)
    {
      const EmberTrack *track = graph->lanes[lane].track;

      if (lane < graph->n_streams && track->stream != EMBER_ABSENT)
        {
          *look_up (&self->streams, track, track->group, track->stream) = lane;
          *look_up (&self->streams, track, NULL, track->stream) = lane;
        }
      for (guint i = 0; (track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_EVENT_RECORD)) && i < track->n_slices; i++)
        if (track->slices[i].purpose == EMBER_PURPOSE_EVENT_RECORD && track->slices[i].correlation != EMBER_NONE)
          *look_up (&self->event_records, track, NULL,
                    ember_profile_get_correlation (graph->profile, &track->slices[i])) = track->first_id + i;
    }
}

static void
read_event (Reader *self, const EmberTrack *track, const EmberSlice *wait, EmberSyncRecord *record)
{
  gint64 number = ember_arguments_get_integer (self->arguments, wait, "wait_on_stream");
  gint64 correlation = ember_arguments_get_integer (self->arguments, wait, "wait_on_cuda_event_record_corr_id");
  guint32 call = *look_up (&self->event_records, track, NULL, correlation);
  guint32 stream = *look_up (&self->streams, track, track->group, number);

  /* The event may be another GPU's. */
  if (stream == EMBER_NONE)
    stream = *look_up (&self->streams, track, NULL, number);
  record->has_event = stream != EMBER_NONE && call != EMBER_NONE;
  if (record->has_event)
    record->event = ember_draft_find_launched_before (self->draft, stream,
                                                      ember_profile_slice (self->draft->graph->profile, call)->start);
}

static void
make_stream_wait (EmberDraft *draft, const EmberSyncRecord *record, const EmberSlice *call)
{
  const EmberGraph *graph = draft->graph;
  guint32 next = ember_draft_find_launched_from (draft, record->stream, call->start);

  if (next == graph->lanes[record->stream].end / 2 || graph->works[record->event].lane == record->stream)
    return;

  /* Some versions of PyTorch name the wrong event, which shows when the stream did not wait for it. */
  EmberRange awaited = ember_graph_get_work_time (graph, record->event);
  if (ember_graph_get_work_time (graph, next).start >= awaited.end - (awaited.end - awaited.start) / 2)
    ember_draft_add (draft, (EmberDependency){ ember_at_end (record->event), ember_at_start (next), EMBER_NONE,
                                               EMBER_EDGE_STREAM_WAIT });
}

static void
read_track (Reader *self, const EmberTrack *track)
{
  guint32 stream = *look_up (&self->streams, track, track->group, track->stream);

  for (const EmberSlice *wait = track->slices; wait < track->slices + track->n_slices; wait++)
    {
      if (wait->kind != EMBER_KIND_WAIT || wait->link == EMBER_NONE)
        continue;

      const EmberSlice *call = ember_profile_slice (self->draft->graph->profile, wait->link);
      EmberSyncRecord record = { track->group, stream, FALSE, EMBER_NONE };

      if (call->purpose == EMBER_PURPOSE_STREAM_WAIT || call->purpose == EMBER_PURPOSE_EVENT_SYNC)
        read_event (self, track, wait, &record);
      if (call->purpose == EMBER_PURPOSE_STREAM_WAIT && stream != EMBER_NONE && record.event != EMBER_NONE)
        make_stream_wait (self->draft, &record, call);
      else if (EMBER_PURPOSES (call->purpose) & EMBER_PURPOSES_SYNC)
        g_hash_table_insert (self->draft->records, GUINT_TO_POINTER (wait->link), g_memdup2 (&record, sizeof record));
    }
}

void
ember_draft_read_records (EmberDraft *self)
{
  const EmberProfile *profile = self->graph->profile;
  if (!(profile->kinds & EMBER_KINDS (EMBER_KIND_WAIT)))
    return;

  g_autoptr (EmberArguments) arguments = ember_arguments_new (profile);
  g_autoptr (EmberStrings) stream_keys = ember_strings_new (), call_keys = ember_strings_new ();
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (guint32));
  Reader reader = { self, arguments, { stream_keys, lanes }, { call_keys, calls } };

  fill_directories (&reader);
  for (guint t = 0; t < profile->n_tracks; t++)
    if (profile->tracks[t]->kinds & EMBER_KINDS (EMBER_KIND_WAIT))
      read_track (&reader, profile->tracks[t]);
}
