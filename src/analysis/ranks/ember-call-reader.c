#include "analysis/ranks/ember-call-reader.h"

#include "base/ember-units.h"
#include "query/relations/ember-relations.h"

enum
{
  /* The work, its launch, and the library's and the framework's slices around that. */
  MAX_WITNESSES = 6
};

typedef struct
{
  const EmberProfile *profile;
  EmberArguments *arguments;
  const EmberSlice *slices[MAX_WITNESSES];
  guint count;
} Witnesses;

/* The first whose word a name holds is its kind. */
static const struct
{
  const char *word;
  EmberCollectiveKind kind;
} words[] = {
  { "allreduce", EMBER_COLLECTIVE_ALL_REDUCE }, { "crossdevicereduce", EMBER_COLLECTIVE_ALL_REDUCE },
  { "allgather", EMBER_COLLECTIVE_ALL_GATHER }, { "reducescatter", EMBER_COLLECTIVE_REDUCE_SCATTER },
  { "alltoall", EMBER_COLLECTIVE_ALL_TO_ALL },  { "barrier", EMBER_COLLECTIVE_BARRIER },
  { "broadcast", EMBER_COLLECTIVE_BROADCAST },  { "bcast", EMBER_COLLECTIVE_BROADCAST },
  { "reduce", EMBER_COLLECTIVE_REDUCE },        { "gather", EMBER_COLLECTIVE_GATHER },
  { "scatter", EMBER_COLLECTIVE_SCATTER },
};

/* As ScalarType and as C++ spell them; again the first holds. */
static const struct
{
  const char *word;
  int bytes;
} types[] = {
  { "complexdouble", 16 }, { "complexfloat", 8 }, { "complexhalf", 4 }, { "float8", 1 }, { "bfloat16", 2 },
  { "half", 2 },           { "double", 8 },       { "float", 4 },       { "long", 8 },   { "short", 2 },
  { "char", 1 },           { "byte", 1 },         { "bool", 1 },        { "int8", 1 },   { "int16", 2 },
  { "int64", 8 },          { "int", 4 },
};

const char *
ember_collective_kind_get_id (EmberCollectiveKind kind)
{
  static const char *const ids[] = { "all_reduce", "all_gather", "reduce_scatter", "all_to_all", "barrier",
                                     "broadcast",  "reduce",     "gather",         "scatter",    "other" };

  return ids[kind];
}

/* Returns: (transfer full): its letters and digits, in lower case */
static char *
squeeze (const char *name)
{
  char *squeezed = g_ascii_strdown (name, -1), *out = squeezed;

  for (const char *at = squeezed; *at; at++)
    if (g_ascii_isalnum (*at))
      *out++ = *at;
  *out = '\0';
  return squeezed;
}

static EmberCollectiveKind
parse_kind (const char *name)
{
  g_autofree char *squeezed = squeeze (name);

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (strstr (squeezed, words[i].word))
      return words[i].kind;
  return EMBER_COLLECTIVE_OTHER;
}

static double
parse_element_size (EmberValue type)
{
  g_autofree char *squeezed = squeeze (type.type == EMBER_VALUE_TEXT ? type.text : "");

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (strstr (squeezed, types[i].word))
      return types[i].bytes;
  return NAN;
}

/* "[8, 16]" has 128. A list of tensors has no one size. */
static double
count_elements (EmberValue dimensions)
{
  double count = 1;

  if (dimensions.type != EMBER_VALUE_TEXT || *dimensions.text != '[' || strchr (dimensions.text + 1, '[')
      || !strpbrk (dimensions.text, "0123456789"))
    return NAN;
  for (char *at = (char *) dimensions.text; (at = strpbrk (at, "0123456789"));)
    count *= (double) g_ascii_strtoull (at, &at, 10);
  return count;
}

static gboolean
launches_kernels (const char *name)
{
  return *name && g_ascii_strncasecmp (name + 1, "ccl", strlen ("ccl")) == 0;
}

static gboolean
is_framework_record (const EmberProfile *profile, const EmberSlice *slice)
{
  return g_str_equal (ember_profile_string (profile, slice->name), "record_param_comms");
}

static gboolean
is_host_exchange (const EmberProfile *profile, const EmberSlice *slice)
{
  return (slice->flags & EMBER_FLAG_COMMUNICATION) && slice->kind != EMBER_KIND_OVERVIEW
         && !launches_kernels (ember_profile_string (profile, slice->name)) && !is_framework_record (profile, slice);
}

gboolean
ember_slice_is_exchange (const EmberProfile *profile, const EmberTrack *track, const EmberSlice *slice)
{
  if (!(slice->flags & EMBER_FLAG_COMMUNICATION) || !ember_slice_has_duration (slice))
    return FALSE;
  if (!ember_track_is_on_host (track))
    return slice->kind == EMBER_KIND_KERNEL;
  return is_host_exchange (profile, slice)
         && (slice->parent == EMBER_NONE || !is_host_exchange (profile, &track->slices[slice->parent]));
}

static void
gather_witnesses (Witnesses *self, guint32 id)
{
  const EmberSlice *slice = self->slices[self->count++] = ember_profile_slice (self->profile, id);
  guint32 launch = ember_slice_get_launch (slice);
  const EmberTrack *track = launch != EMBER_NONE ? ember_profile_track_of (self->profile, launch) : NULL;

  for (guint32 index = track ? launch - track->first_id : EMBER_NONE;
       index != EMBER_NONE && self->count < MAX_WITNESSES; index = track->slices[index].parent)
    self->slices[self->count++] = &track->slices[index];
}

static EmberValue
ask (const Witnesses *self, const char *path)
{
  EmberValue value = { EMBER_VALUE_ABSENT };

  for (guint i = 0; i < self->count && value.type == EMBER_VALUE_ABSENT; i++)
    value = ember_arguments_get (self->arguments, self->slices[i], path);
  return value;
}

static double
ask_number (const Witnesses *self, const char *path)
{
  return ember_value_read_number (ask (self, path));
}

static void
append_answer (const Witnesses *self, const char *path, GString *out)
{
  EmberValue value = ask (self, path);

  if (value.type == EMBER_VALUE_TEXT)
    g_string_append (out, value.text);
  else if (value.type == EMBER_VALUE_INTEGER)
    ember_append_integer (out, value.integer);
  else if (value.type == EMBER_VALUE_REAL)
    g_string_append (out, ember_format_real (value.real).text);
}

/* Returns: (nullable): the library's own slice on the host, such as "nccl:all_reduce" or "ncclAllReduce" */
static const EmberSlice *
find_library_range (const Witnesses *self)
{
  for (guint i = 0; i < self->count; i++)
    if (self->slices[i]->kind != EMBER_KIND_KERNEL
        && ((self->slices[i]->flags & EMBER_FLAG_COMMUNICATION)
            || launches_kernels (ember_profile_string (self->profile, self->slices[i]->name)))
        && parse_kind (ember_profile_string (self->profile, self->slices[i]->name)) != EMBER_COLLECTIVE_OTHER)
      return self->slices[i];
  return NULL;
}

/* A kernel's name comes last, since all-to-all runs as SendRecv, and RCCL calls everything Generic. */
static EmberCollectiveKind
read_kind (const Witnesses *self, const EmberSlice *range)
{
  EmberValue name = ask (self, "Collective name");
  EmberCollectiveKind kind = name.type == EMBER_VALUE_TEXT ? parse_kind (name.text) : EMBER_COLLECTIVE_OTHER;

  return kind != EMBER_COLLECTIVE_OTHER
             ? kind
             : parse_kind (ember_profile_short_name (self->profile, (range ? range : self->slices[0])->name));
}

static void
read_size (const Witnesses *self, const EmberSlice *range, EmberCall *call)
{
  gboolean gathers = call->kind == EMBER_COLLECTIVE_ALL_GATHER || call->kind == EMBER_COLLECTIVE_GATHER;
  double bytes = ask_number (self, gathers ? "Out msg nelems" : "In msg nelems");

  bytes *= parse_element_size (ask (self, "dtype"));
  if (isnan (bytes) && range)
    {
      bytes = count_elements (ember_arguments_get (self->arguments, range, "Input Dims.0"));
      bytes *= parse_element_size (ember_arguments_get (self->arguments, range, "Input type.0"));
      call->is_share = gathers;
    }
  if (isnan (bytes))
    {
      bytes = ask_number (self, "Message size [bytes]");
      call->is_share = gathers || call->kind == EMBER_COLLECTIVE_REDUCE_SCATTER;
    }
  call->bytes = bytes >= 0 && call->kind != EMBER_COLLECTIVE_BARRIER ? ember_round (bytes) : EMBER_ABSENT;
}

static gint64
read_sequence (const Witnesses *self)
{
  gint64 sequence = ember_round (ask_number (self, "Seq"));

  for (guint i = 1; i < self->count && sequence == EMBER_ABSENT; i++)
    if (is_framework_record (self->profile, self->slices[i]))
      sequence = ember_arguments_get_integer (self->arguments, self->slices[i], EMBER_INPUT_VALUES ".1");
  if (sequence != EMBER_ABSENT)
    return sequence;

  /* A hash of 64 bits, which need not fit a whole number here. */
  g_autoptr (GString) id = g_string_new (NULL);
  append_answer (self, "Comms Id", id);
  return id->len > 0 ? (gint64) ember_hash_bytes (id->str, id->len) << 30 ^ g_str_hash (id->str) : EMBER_ABSENT;
}

static void
read_group (const Witnesses *self, EmberCall *call, GString *group)
{
  const char *name = ember_profile_string (self->profile, self->slices[0]->name);
  double size = ask_number (self, "Group size");

  size = isnan (size) ? ask_number (self, "No. of ranks") : size;
  call->group_size = size >= 1 && size < EMBER_NONE ? (guint32) size : EMBER_NONE;
  g_string_truncate (group, 0);
  append_answer (self, "Process Group Name", group);
  /* Groups that were split from one parent can share a name. */
  if (group->len > 0 && ask (self, "Process Group Ranks").type != EMBER_VALUE_ABSENT)
    append_answer (self, "Process Group Ranks", g_string_append_c (group, ' '));
  else if (group->len == 0)
    append_answer (self, "NCCL communicator ID", group);
  if (group->len == 0 && self->slices[0]->kind != EMBER_KIND_KERNEL)
    g_string_append_len (group, name, (gssize) strcspn (name, ":_"));
}

void
ember_call_read (EmberCall *call, const EmberProfile *profile, EmberArguments *arguments, GString *group)
{
  Witnesses witnesses = { profile, arguments };

  gather_witnesses (&witnesses, call->slice);

  const EmberSlice *range = find_library_range (&witnesses);
  call->kind = read_kind (&witnesses, range);
  call->sequence = read_sequence (&witnesses);
  read_size (&witnesses, range, call);
  read_group (&witnesses, call, group);
}
