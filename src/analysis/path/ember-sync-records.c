/* Reads the records that say what a call or a stream waited for. Most files have none. */
#include "analysis/path/ember-draft.h"
#include "query/ember-arguments.h"

enum
{
  /* Of the waits that a stream was given since its last work. */
  MAX_PENDING = 32
};

/* A stream or a correlation id is known by its number within a process of a run, and a stream also by its GPU. */
typedef struct
{
  EmberStrings *keys;
  GArray *values; /* guint32, by the id of the key */
} Directory;

/* A stream may wait, and be waited for, without ever having work. */
typedef struct
{
  guint32 lane;  /* or EMBER_NONE */
  GArray *waits; /* EmberEnding: when it was told to wait, and for what; or NULL */
} Stream;

typedef struct
{
  const EmberTrack *track;
  const EmberSlice *slice, *call;
} Wait;

typedef struct
{
  EmberDraft *draft;
  EmberArguments *arguments;
  Directory stream_numbers, event_records;
  GArray *streams;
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

/* Returns: the stream of @track, until the next call */
static Stream *
get_stream (Reader *self, const EmberTrack *track)
{
  guint32 index = *look_up (&self->stream_numbers, track, track->group, track->stream);

  if (index == EMBER_NONE)
    {
      index = self->streams->len;
      g_array_append_vals (self->streams, &(Stream){ EMBER_NONE }, 1);
      *look_up (&self->stream_numbers, track, track->group, track->stream) = index;
      *look_up (&self->stream_numbers, track, NULL, track->stream) = index;
    }
  return &g_array_index (self->streams, Stream, index);
}

static void
clear_stream (gpointer stream)
{
  g_clear_pointer (&((Stream *) stream)->waits, g_array_unref);
}

static void
fill_directories (Reader *self)
{
  const EmberGraph *graph = self->draft->graph;

  for (guint lane = 0; lane < graph->n_lanes; lane++)
    {
      const EmberTrack *track = graph->lanes[lane].track;

      if (lane < graph->n_streams && track->stream != EMBER_ABSENT)
        get_stream (self, track)->lane = lane;
      for (guint i = 0; (track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_EVENT_RECORD)) && i < track->n_slices; i++)
        if (track->slices[i].purpose == EMBER_PURPOSE_EVENT_RECORD && track->slices[i].correlation != EMBER_NONE)
          *look_up (&self->event_records, track, NULL,
                    ember_profile_get_correlation (graph->profile, &track->slices[i])) = track->first_id + i;
    }
}

/* Of two pieces of work on one stream, the later stands for both. */
static void
add_awaited (const EmberDraft *draft, EmberSyncRecord *record, guint32 work)
{
  const EmberWork *works = draft->graph->works;
  guint i = 0;

  while (i < record->n_awaited && works[record->awaited[i]].lane != works[work].lane)
    i++;
  if (i < record->n_awaited)
    record->awaited[i] = draft->latest[MAX (record->awaited[i], work)];
  else if (i < G_N_ELEMENTS (record->awaited))
    record->awaited[record->n_awaited++] = work;
}

/* A stream is done with what it was given before @time once its last work has ended, and all that it was told to wait
 * for after that. */
static void
list_awaited (const Reader *self, const Stream *stream, gint64 time, EmberSyncRecord *record)
{
  guint32 last =
      stream->lane != EMBER_NONE ? ember_draft_find_launched_before (self->draft, stream->lane, time) : EMBER_NONE;
  guint count = stream->waits ? ember_endings_count_until (stream->waits, time - 1) : 0;

  record->is_known = TRUE;
  if (last != EMBER_NONE)
    add_awaited (self->draft, record, last);
  for (guint i = count; i-- > 0 && count - i <= MAX_PENDING;)
    {
      const EmberEnding *wait = &g_array_index (stream->waits, EmberEnding, i);

      if (last != EMBER_NONE && wait->time <= self->draft->graph->works[last].launched)
        break;
      add_awaited (self->draft, record, wait->work);
    }
}

static void
read_event (Reader *self, const Wait *wait, EmberSyncRecord *record)
{
  gint64 number = ember_arguments_get_integer (self->arguments, wait->slice, "wait_on_stream");
  gint64 correlation = ember_arguments_get_integer (self->arguments, wait->slice, "wait_on_cuda_event_record_corr_id");
  guint32 call = *look_up (&self->event_records, wait->track, NULL, correlation);
  guint32 stream = *look_up (&self->stream_numbers, wait->track, wait->track->group, number);

  /* The event may be another GPU's. */
  if (stream == EMBER_NONE)
    stream = *look_up (&self->stream_numbers, wait->track, NULL, number);
  if (stream != EMBER_NONE && call != EMBER_NONE)
    list_awaited (self, &g_array_index (self->streams, Stream, stream),
                  ember_profile_slice (self->draft->graph->profile, call)->start, record);
}

static void
make_stream_wait (EmberDraft *draft, Stream *stream, guint32 work, gint64 time)
{
  const EmberGraph *graph = draft->graph;
  guint32 next = stream->lane != EMBER_NONE ? ember_draft_find_launched_from (draft, stream->lane, time) : EMBER_NONE;

  if (graph->works[work].lane == stream->lane)
    return;
  if (next != EMBER_NONE && next < graph->lanes[stream->lane].end / 2)
    {
      /* Some versions of PyTorch name the wrong event, which shows when the stream did not wait for it. */
      EmberRange awaited = ember_graph_get_work_time (graph, work);
      if (ember_graph_get_work_time (graph, next).start < awaited.end - (awaited.end - awaited.start) / 2)
        return;
      ember_draft_add (
          draft, (EmberDependency){ ember_at_end (work), ember_at_start (next), EMBER_NONE, EMBER_EDGE_STREAM_WAIT });
    }
  stream->waits = stream->waits ? stream->waits : g_array_new (FALSE, FALSE, sizeof (EmberEnding));
  g_array_append_vals (stream->waits, &(EmberEnding){ time, work }, 1);
}

static void
read_wait (Reader *self, const Wait *wait)
{
  EmberSyncRecord record = { wait->track->group };
  EmberPurpose purpose = wait->call->purpose;
  gboolean has_stream = wait->track->stream != EMBER_ABSENT;

  if (purpose == EMBER_PURPOSE_STREAM_WAIT || purpose == EMBER_PURPOSE_EVENT_SYNC)
    read_event (self, wait, &record);
  else if (purpose == EMBER_PURPOSE_STREAM_SYNC && has_stream)
    list_awaited (self, get_stream (self, wait->track), wait->call->start, &record);
  for (guint i = 0; purpose == EMBER_PURPOSE_STREAM_WAIT && has_stream && i < record.n_awaited; i++)
    make_stream_wait (self->draft, get_stream (self, wait->track), record.awaited[i], wait->call->start);
  if (EMBER_PURPOSES (purpose) & EMBER_PURPOSES_SYNC)
    g_hash_table_insert (self->draft->records, GUINT_TO_POINTER (wait->slice->link),
                         g_memdup2 (&record, sizeof record));
}

static int
compare_waits (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Wait *) a)->call->start, ((const Wait *) b)->call->start);
}

/* Returns: (transfer full): Wait, in the order of their calls */
static GArray *
list_waits (const EmberProfile *profile)
{
  GArray *waits = g_array_new (FALSE, FALSE, sizeof (Wait));

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];

      for (guint i = 0; (track->kinds & EMBER_KINDS (EMBER_KIND_WAIT)) && i < track->n_slices; i++)
        if (track->slices[i].kind == EMBER_KIND_WAIT && track->slices[i].link != EMBER_NONE)
          g_array_append_vals (
              waits, &(Wait){ track, &track->slices[i], ember_profile_slice (profile, track->slices[i].link) }, 1);
    }
  g_array_sort (waits, compare_waits);
  return waits;
}

void
ember_draft_read_records (EmberDraft *self)
{
  const EmberProfile *profile = self->graph->profile;
  if (!(profile->kinds & EMBER_KINDS (EMBER_KIND_WAIT)))
    return;

  g_autoptr (EmberArguments) arguments = ember_arguments_new (profile);
  g_autoptr (EmberStrings) stream_keys = ember_strings_new (), call_keys = ember_strings_new ();
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) streams = g_array_new (FALSE, FALSE, sizeof (Stream)), waits = list_waits (profile);
  Reader reader = { self, arguments, { stream_keys, indexes }, { call_keys, calls }, streams };

  g_array_set_clear_func (streams, clear_stream);
  fill_directories (&reader);
  for (guint i = 0; i < waits->len; i++)
    read_wait (&reader, &g_array_index (waits, Wait, i));
}
