/* Rows of GPU and API traces, which become slices. */
#include "base/ember-units.h"
#include "import/log/ember-gpu-log.h"

typedef struct
{
  const char *name;
  gsize name_length;
  gint64 start, duration, correlation;
} Row;

static EmberGroup *
name_device (EmberGpuLog *self, gint64 number, const char *name, gsize length)
{
  EmberGroup *device = ember_builder_get_device (self->builder, number);

  while (length > 0 && name[length - 1] == ' ')
    length--;
  if (!device->name)
    device->name = ember_builder_intern (self->builder, name, (gssize) length);
  return device;
}

static EmberGroup *
get_unnumbered_device (EmberGpuLog *self, const char *name, gsize length, gint64 context)
{
  g_autofree char *key = g_strdup_printf ("%s\n%" G_GINT64_FORMAT, name, context);
  EmberGroup *device = g_hash_table_lookup (self->devices, key), *first = g_hash_table_lookup (self->devices, name);
  g_autofree char *no_context = g_strdup_printf ("%s\n%" G_GINT64_FORMAT, name, EMBER_ABSENT);

  /* Paging rows name no context. They go with the first that there is, before or after them. */
  if (!device && (context == EMBER_ABSENT || g_hash_table_remove (self->devices, no_context)))
    device = first;
  if (!device)
    device = name_device (self, self->n_devices++, name, length);
  if (!first)
    g_hash_table_insert (self->devices, g_strdup (name), device);
  if (context != EMBER_ABSENT || !first)
    g_hash_table_insert (self->devices, g_steal_pointer (&key), device);
  return device;
}

EmberGroup *
ember_gpu_log_get_device (EmberGpuLog *self, const char *name, gint64 context)
{
  if (!*name)
    return NULL;
  if (self->last.device && self->last.context == context && g_str_equal (self->last.name, name))
    return self->last.device;

  const char *open = strrchr (name, '(');
  gint64 number;
  if (open && g_ascii_isdigit (open[1]) && ember_parse_scaled (open + 1, 0, &number))
    self->last.device = name_device (self, number, name, (gsize) (open - name));
  else
    self->last.device = get_unnumbered_device (self, name, strlen (name) - (open && !open[1]), context);
  g_strlcpy (self->last.name, name, sizeof self->last.name);
  self->last.context = context;
  return self->last.device;
}

/* Takes " [123]" off the end of the name. */
static void
take_correlation (Row *row)
{
  const char *open = memrchr (row->name, '[', row->name_length), *close;
  gint64 number;

  if (!open || open - row->name < 2 || open[-1] != ' ' || !g_ascii_isdigit (open[1]))
    return;
  close = ember_read_digits (open + 1, &number);
  if (*close != ']' || close + 1 != row->name + row->name_length)
    return;
  row->correlation = number;
  row->name_length = (gsize) (open - 1 - row->name);
}

static guint32
narrow (gint64 number)
{
  return number >= 0 && number < EMBER_NONE ? (guint32) number : EMBER_NONE;
}

static EmberSlice *
add_slice (EmberGpuLog *self, EmberTrack *track, EmberKind kind, const Row *row)
{
  EmberSlice *slice = ember_builder_add_slice (
      self->builder, track, kind, ember_builder_intern (self->builder, row->name, (gssize) row->name_length),
      row->start, row->duration);

  slice->correlation = narrow (row->correlation);
  self->traced_kinds |= EMBER_KINDS (kind);
  return slice;
}

/* Reads "(x y z)" or three cells. */
static void
read_triple (EmberSheet *sheet, EmberCellRole whole, EmberCellRole first, guint32 *triple)
{
  const char *at = ember_sheet_text (sheet, whole);

  gboolean is_whole = *at == '(';

  for (guint axis = 0; axis < 3; axis++)
    {
      gint64 size = is_whole ? 0 : ember_sheet_count (sheet, first + axis);

      if (is_whole && *at)
        at = ember_read_digits (ember_skip_blanks (at + 1), &size);
      triple[axis] = (guint32) CLAMP (size, 0, G_MAXUINT32);
    }
}

static guint8
read_memory (const EmberSheet *sheet, EmberCellRole role)
{
  const char *name = ember_sheet_text (sheet, role);

  return *name ? (guint8) ember_memory_from_name (name) : EMBER_MEMORY_ABSENT;
}

static EmberDetail
read_detail (EmberSheet *sheet, EmberKind kind, const char *name)
{
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.context = narrow (ember_sheet_count (sheet, EMBER_CELL_CONTEXT));
  if (kind == EMBER_KIND_KERNEL)
    {
      read_triple (sheet, EMBER_CELL_GRID, EMBER_CELL_GRID_X, detail.grid);
      read_triple (sheet, EMBER_CELL_BLOCK, EMBER_CELL_BLOCK_X, detail.block);
      detail.registers = narrow (ember_sheet_count (sheet, EMBER_CELL_REGISTERS));
      detail.static_smem = narrow (ember_sheet_bytes (sheet, EMBER_CELL_STATIC_SMEM));
      detail.dynamic_smem = narrow (ember_sheet_bytes (sheet, EMBER_CELL_DYNAMIC_SMEM));
      return detail;
    }

  gboolean is_paged = g_ascii_isdigit (*ember_sheet_text (sheet, EMBER_CELL_PAGED));
  if (strstr (name, "page faults"))
    detail.count = is_paged ? narrow (ember_sheet_count (sheet, EMBER_CELL_PAGED)) : 1;
  else
    detail.bytes = ember_sheet_bytes (sheet, is_paged ? EMBER_CELL_PAGED : EMBER_CELL_SIZE);
  /* The memory that a memset fills is printed as its source. */
  if (kind != EMBER_KIND_MEMSET)
    detail.source = read_memory (sheet, EMBER_CELL_SOURCE);
  detail.target = read_memory (sheet, kind == EMBER_KIND_MEMSET ? EMBER_CELL_SOURCE : EMBER_CELL_TARGET);
  return detail;
}

static void
add_gpu_row (EmberGpuLog *self, EmberKind kind, Row *row)
{
  EmberSheet *sheet = self->sheet;
  EmberDetail detail = read_detail (sheet, kind, row->name);
  gint64 stream = kind == EMBER_KIND_PAGING ? EMBER_ABSENT : ember_sheet_count (sheet, EMBER_CELL_STREAM);

  if (kind == EMBER_KIND_PAGING)
    row->duration = ember_or_zero (row->duration);
  sheet->is_bad |= row->duration == EMBER_ABSENT;
  if (sheet->is_bad)
    return;

  EmberGroup *device =
      ember_gpu_log_get_device (self, ember_sheet_text (sheet, EMBER_CELL_DEVICE), ember_optional (detail.context));
  if (!device)
    device = ember_builder_get_device (self->builder, 0);
  take_correlation (row);
  add_slice (self,
             ember_builder_get_track (self->builder, device,
                                      kind == EMBER_KIND_PAGING ? EMBER_TRACK_PAGING : EMBER_TRACK_STREAM, stream),
             kind, row)
      ->detail = ember_builder_add_detail (self->builder, &detail);
}

/* nvprof does not print threads, so calls and ranges each get one track, and calls never nest. */
static EmberTrack *
get_cpu_track (EmberGpuLog *self, EmberKind kind, gint64 thread)
{
  EmberGroup *process = ember_builder_get_process (self->builder, 0);
  gboolean has_thread = thread != EMBER_ABSENT;
  EmberTrack *track =
      ember_builder_get_track (self->builder, process, has_thread ? EMBER_TRACK_THREAD : EMBER_TRACK_ASYNC,
                               has_thread ? thread : -(gint64) kind);

  if (!process->name)
    process->name = ember_builder_intern (self->builder, "CPU", -1);
  if (!has_thread && !track->name)
    track->name = ember_builder_intern (self->builder,
                                        kind == EMBER_KIND_API  ? "API calls"
                                        : kind == EMBER_KIND_OP ? "OpenACC, OpenMP"
                                                                : "NVTX ranges",
                                        -1);
  return track;
}

static void
add_call (EmberGpuLog *self, Row *row)
{
  gint64 thread = ember_sheet_count (self->sheet, EMBER_CELL_THREAD);
  gboolean is_directive = g_str_has_prefix (row->name, "acc_") || g_str_has_prefix (row->name, "omp_");
  EmberKind kind = self->sheet->hints & EMBER_HINT_RANGES ? EMBER_KIND_RANGE
                   : is_directive                         ? EMBER_KIND_OP
                                                          : EMBER_KIND_API;
  const char *launched = kind == EMBER_KIND_API ? strstr (row->name, " (") : NULL;

  self->sheet->is_bad |= row->duration == EMBER_ABSENT;
  if (self->sheet->is_bad)
    return;
  /* "cudaLaunchKernel (kernel(int) [129])" */
  if (launched)
    {
      row->name_length--;
      take_correlation (row);
      row->name_length = (gsize) (launched - row->name);
    }

  EmberTrack *track = get_cpu_track (self, kind, thread);
  EmberSlice *slice = add_slice (self, track, kind, row);
  if (kind == EMBER_KIND_API && thread == EMBER_ABSENT)
    slice->family = track->n_slices;
  if (kind == EMBER_KIND_OP)
    slice->flags |= EMBER_FLAG_EXCLUSIVE;
}

static void
add_range (EmberGpuLog *self, EmberKind kind, guint32 name, gint64 start, gint64 duration)
{
  ember_builder_add_slice (self->builder, get_cpu_track (self, EMBER_KIND_RANGE, EMBER_ABSENT), kind, name, start,
                           duration);
  self->traced_kinds |= EMBER_KINDS (kind);
}

/* "[Range start] name (Domain: d)". An end closes the newest range of its name. */
static void
add_nvtx (EmberGpuLog *self, const Row *row)
{
  const char *text = ember_skip_blanks (strchr (row->name, ']') + 1), *domain = g_strrstr (text, " (Domain: ");
  guint32 name = ember_builder_intern (self->builder, text, domain ? domain - text : -1);
  GArray *starts = g_hash_table_lookup (self->open_ranges, GUINT_TO_POINTER (name));

  if (ember_after (row->name, "[Marker]"))
    add_range (self, EMBER_KIND_MARK, name, row->start, 0);
  else if (ember_after (row->name, "[Range start]"))
    {
      if (!starts)
        g_hash_table_insert (self->open_ranges, GUINT_TO_POINTER (name),
                             starts = g_array_new (FALSE, FALSE, sizeof (gint64)));
      g_array_append_val (starts, row->start);
      self->log->pending_bytes += sizeof (EmberSlice);
    }
  else if (starts && starts->len > 0)
    {
      gint64 start = g_array_index (starts, gint64, starts->len - 1);

      g_array_set_size (starts, starts->len - 1);
      add_range (self, EMBER_KIND_RANGE, name, start, MAX (row->start - start, 0));
    }
  else
    ember_builder_note (self->builder, EMBER_NOTE_STRAY_END, EMBER_LINE (self->log->line->number));
}

void
ember_gpu_log_end_ranges (EmberGpuLog *self)
{
  GHashTableIter iter;
  gpointer name, starts;

  for (g_hash_table_iter_init (&iter, self->open_ranges); g_hash_table_iter_next (&iter, &name, &starts);)
    for (guint i = 0; i < ((GArray *) starts)->len; i++)
      add_range (self, EMBER_KIND_RANGE, GPOINTER_TO_UINT (name), g_array_index ((GArray *) starts, gint64, i),
                 EMBER_ABSENT);
  g_hash_table_remove_all (self->open_ranges);
}

void
ember_gpu_log_add_trace (EmberGpuLog *self)
{
  EmberSheet *sheet = self->sheet;
  const char *name = ember_sheet_text (sheet, EMBER_CELL_NAME);
  Row row = { name, strlen (name), ember_sheet_time (sheet, EMBER_CELL_START),
              ember_sheet_time (sheet, EMBER_CELL_DURATION), ember_sheet_count (sheet, EMBER_CELL_CORRELATION) };
  EmberKind kind = ember_gpu_log_kind_of (name, *ember_sheet_text (sheet, EMBER_CELL_DEVICE)
                                                        || *ember_sheet_text (sheet, EMBER_CELL_STREAM)
                                                    ? EMBER_KIND_KERNEL
                                                    : EMBER_KIND_API);

  sheet->is_bad |= row.start == EMBER_ABSENT;
  if (sheet->is_bad)
    return;
  if (kind != EMBER_KIND_API)
    add_gpu_row (self, kind, &row);
  else if (*name == '['
           && (ember_after (name, "[Range start]") || ember_after (name, "[Range end]")
               || ember_after (name, "[Marker]")))
    add_nvtx (self, &row);
  else
    add_call (self, &row);
}
