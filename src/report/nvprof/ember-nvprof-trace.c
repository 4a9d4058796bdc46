/* The GPU trace, the API trace, and the two as one table. */
#include "base/ember-parallel.h"
#include "base/ember-sort.h"
#include "query/ember-events.h"
#include "report/nvprof/ember-nvprof-private.h"

#include <math.h>

enum
{
  START,
  DURATION,
  GRID,
  REGISTERS = GRID + 8,
  SIZE = REGISTERS + 3,
  SOURCE = SIZE + 2,
  DEVICE = SOURCE + 2,
  PEERS = DEVICE + 3,
  PAGING = PEERS + 4,
  NAME = PAGING + 2,
  CORRELATION,
  N_COLUMNS
};
enum
{
  DEVICE_CHARS = 15,
  PAGING_SIZE_WIDTH = 12,
  LAUNCH_CHARS = 255,
  PART_LINES = 1 << 11
};

typedef struct
{
  gint64 time;
  guint32 id;
  guint8 is_end, is_host;
} Line;

typedef struct
{
  const EmberNvprof *job;
  GArray *lines;
  guint kinds;
  gboolean has_peers;
  const EmberGroup *device;
  char *device_name;
  GString *text;
  const EmberNvprofGrid *grid;
} Trace;

static void
collect (const EmberItem *item, gpointer data)
{
  Trace *self = data;
  gboolean is_nvtx = item->kind == EMBER_KIND_RANGE || item->kind == EMBER_KIND_MARK;

  if (!item->slice || (is_nvtx && item->track->group->device != EMBER_ABSENT))
    return;
  self->kinds |= EMBER_KINDS (item->kind);
  if (item->kind == EMBER_KIND_MEMCPY && !self->has_peers)
    {
      g_autofree char *peer = ember_nvprof_get_argument (self->job, item->slice, "dst device");

      self->has_peers = peer != NULL;
    }
  g_array_append_vals (self->lines, &(Line){ item->start, item->id, FALSE, item->track->group->device == EMBER_ABSENT },
                       1);
  if (item->kind == EMBER_KIND_RANGE && item->duration != EMBER_ABSENT)
    g_array_append_vals (self->lines, &(Line){ item->start + item->duration, item->id, TRUE, TRUE }, 1);
}

static inline gboolean
comes_before (const void *one, const void *other)
{
  const Line *a = one, *b = other;

  return a->time != b->time ? a->time < b->time : a->is_host < b->is_host;
}

static void
put_triple (EmberNvprofGrid *grid, Trace *self, const guint32 *sizes)
{
  if (sizes[0] == 0)
    {
      ember_nvprof_put_blanks (grid, 4);
      return;
    }
  g_string_truncate (self->text, 0);
  for (int axis = 0; axis < 3 && !self->job->options->csv; axis++)
    ember_append_integer (g_string_append_c (self->text, axis ? ' ' : '('), sizes[axis]);
  ember_nvprof_put_unquoted (grid, g_string_append_c (self->text, ')')->str);
  for (int axis = 0; axis < 3; axis++)
    ember_nvprof_put_integer (grid, sizes[axis]);
}

static const char *
name_device (Trace *self, const EmberGroup *device)
{
  if (device == self->device)
    return self->device_name;
  self->device = device;
  g_free (self->device_name);
  self->device_name = ember_nvprof_name_device (self->job, device);
  if (!self->job->options->csv && g_utf8_strlen (self->device_name, -1) > DEVICE_CHARS)
    *g_utf8_offset_to_pointer (self->device_name, DEVICE_CHARS) = '\0';
  return self->device_name;
}

static void
put_transfer (EmberNvprofGrid *grid, const EmberProfile *profile, const EmberSlice *slice)
{
  const EmberDetail *detail = &profile->details[slice->detail];
  gboolean is_memset = slice->kind == EMBER_KIND_MEMSET;

  if (!is_memset && slice->kind != EMBER_KIND_MEMCPY)
    {
      ember_nvprof_put_blanks (grid, DEVICE - SIZE);
      return;
    }
  ember_nvprof_put_amount (grid, ember_to_double (detail->bytes));
  ember_nvprof_put_amount (grid, floor (ember_slice_get_throughput (profile, slice)));
  /* nvprof gives the one memory of a memset as its source. */
  EmberMemory source = is_memset ? MIN (detail->source, detail->target) : detail->source;
  ember_nvprof_put_text (
      grid, ember_memory_name (is_memset && source == EMBER_MEMORY_ABSENT ? EMBER_MEMORY_UNKNOWN : source));
  ember_nvprof_put_text (grid, is_memset ? NULL : ember_memory_name (detail->target));
}

static void
put_peer (EmberNvprofGrid *grid, Trace *self, const EmberSlice *copy, const char *device_key, const char *context_key)
{
  const EmberProfile *profile = self->job->profile;
  g_autofree char *id = self->has_peers ? ember_nvprof_get_argument (self->job, copy, device_key) : NULL;
  g_autofree char *context = id ? ember_nvprof_get_argument (self->job, copy, context_key) : NULL;
  const char *name = id;

  for (guint i = 0; id && i < profile->n_groups; i++)
    if (profile->groups[i]->device == g_ascii_strtoll (id, NULL, 10))
      name = name_device (self, profile->groups[i]);
  ember_nvprof_put_text (grid, name);
  ember_nvprof_put_text (grid, context);
}

static void
put_paging (EmberNvprofGrid *grid, const EmberNvprof *job, const EmberSlice *slice)
{
  const EmberDetail *detail = &job->profile->details[slice->detail];
  g_autofree char *address = ember_nvprof_get_argument (job, slice, "address"),
                  *pc = ember_nvprof_get_argument (job, slice, "pc");
  g_autofree char *place = pc ? g_strconcat ("PC ", pc, NULL) : NULL;

  if (place)
    ember_nvprof_put_text (grid, place);
  else if (detail->bytes == EMBER_ABSENT)
    ember_nvprof_put_id (grid, ember_optional (detail->count));
  else if (job->options->csv)
    ember_nvprof_put_amount (grid, (double) detail->bytes);
  else
    ember_nvprof_put_quantity (grid, (double) detail->bytes, EMBER_NVPROF_SIZE, PAGING_SIZE_WIDTH);
  ember_nvprof_put_text (grid, address);
}

static void
put_gpu_cells (EmberNvprofGrid *grid, Trace *self, const EmberItem *item)
{
  const EmberDetail *detail = &self->job->profile->details[item->slice->detail];
  gboolean is_paging = item->kind == EMBER_KIND_PAGING;

  put_triple (grid, self, detail->grid);
  put_triple (grid, self, detail->block);
  ember_nvprof_put_integer (grid, ember_optional (detail->registers));
  ember_nvprof_put_amount (grid, ember_to_double (ember_optional (detail->static_smem)));
  ember_nvprof_put_amount (grid, ember_to_double (ember_optional (detail->dynamic_smem)));
  put_transfer (grid, self->job->profile, item->slice);
  ember_nvprof_put_text (grid, is_paging && item->duration <= 0 && detail->bytes == EMBER_ABSENT
                                   ? NULL
                                   : name_device (self, item->track->group));
  ember_nvprof_put_id (grid, ember_optional (detail->context));
  ember_nvprof_put_id (grid, item->track->stream);
  put_peer (grid, self, item->slice, "src device", "src context");
  put_peer (grid, self, item->slice, "dst device", "dst context");
  if (is_paging && !grid->is_measuring)
    put_paging (grid, self->job, item->slice);
  else
    ember_nvprof_put_blanks (grid, NAME - PAGING);
}

static void
append_kernel (const EmberNvprof *job, const EmberSlice *kernel, GString *out)
{
  g_string_append (out, ember_nvprof_name (job, kernel->name));
  if (kernel->correlation == EMBER_NONE)
    return;
  ember_append_integer (g_string_append (out, " ["), ember_profile_get_correlation (job->profile, kernel));
  g_string_append_c (out, ']');
}

static const char *
name_line (Trace *self, const EmberItem *item, gboolean is_end)
{
  const EmberNvprof *job = self->job;
  const EmberSlice *work = item->kind == EMBER_KIND_API && item->slice->link != EMBER_NONE
                               ? ember_profile_slice (job->profile, item->slice->link)
                               : NULL;

  g_string_truncate (self->text, 0);
  if (item->kind == EMBER_KIND_RANGE || item->kind == EMBER_KIND_MARK)
    {
      /* nvprof names the domain only where a range starts. */
      g_autofree char *domain = is_end ? NULL : ember_nvprof_get_argument (job, item->slice, "domain");

      g_string_printf (self->text, "[%s] %s (Domain: %s)",
                       item->kind == EMBER_KIND_MARK ? "Marker"
                       : is_end                      ? "Range end"
                                                     : "Range start",
                       ember_nvprof_name (job, item->name), domain ? domain : EMBER_NVPROF_UNNAMED);
    }
  else if (!job->options->csv && item->kind == EMBER_KIND_KERNEL)
    append_kernel (job, item->slice, self->text);
  else if (!job->options->csv && work && work->kind == EMBER_KIND_KERNEL)
    {
      append_kernel (job, work,
                     g_string_append_len (g_string_append (self->text, ember_nvprof_name (job, item->name)), " (", -1));
      g_string_append_c (self->text, ')');
      if (self->text->len > LAUNCH_CHARS && g_utf8_strlen (self->text->str, -1) > LAUNCH_CHARS)
        *g_utf8_offset_to_pointer (self->text->str, LAUNCH_CHARS) = '\0';
    }
  else
    return ember_nvprof_name (job, item->name);
  return self->text->str;
}

static void
put_lines (EmberNvprofGrid *grid, Trace *self, guint from, guint end)
{
  const Line *first = (const Line *) self->lines->data;

  for (const Line *line = first + from; line < first + end; line++)
    {
      const EmberItem item = ember_event_get (self->job->profile, line->id);
      gboolean is_instant = item.kind == EMBER_KIND_RANGE || (item.kind == EMBER_KIND_PAGING && item.duration == 0);

      ember_nvprof_put_amount (grid, (double) (line->time - first->time));
      ember_nvprof_put_amount (grid, is_instant ? NAN : ember_to_double (item.duration));
      if (ember_kind_is_gpu_work (item.kind) || item.kind == EMBER_KIND_PAGING)
        put_gpu_cells (grid, self, &item);
      else
        ember_nvprof_put_blanks (grid, NAME - GRID);
      ember_nvprof_put_text (grid, grid->is_measuring ? NULL : name_line (self, &item, (gboolean) line->is_end));
      ember_nvprof_put_integer (grid, ember_profile_get_correlation (self->job->profile, item.slice));
      ember_nvprof_end_row (grid);
    }
}

/* Returns: an output in memory, with one part of the lines */
static gpointer
write_part (guint index, gpointer data)
{
  const Trace *whole = data;
  g_autoptr (GString) text = g_string_new (NULL), scratch = g_string_new (NULL);
  g_autoptr (EmberArguments) args = ember_arguments_new (whole->job->profile);
  EmberNvprof job = *whole->job;
  EmberNvprofGrid grid = *whole->grid;
  Trace trace = { &job, whole->lines, .has_peers = whole->has_peers, .text = text };
  guint from = index * PART_LINES;

  job.output = ember_output_new ();
  job.args = args;
  grid.job = &job;
  grid.scratch = scratch;
  put_lines (&grid, &trace, from, MIN (from + PART_LINES, trace.lines->len));
  g_free (trace.device_name);
  return job.output;
}

static gboolean
print_part (gpointer made, gpointer data)
{
  g_autoptr (EmberOutput) part = made;
  EmberOutput *output = ((const Trace *) data)->job->output;

  g_string_append_len (output->text, part->text->str, (gssize) part->text->len);
  return ember_output_drain (output);
}

static void
put_rows (EmberNvprofGrid *grid, gpointer data)
{
  Trace *self = data;

  self->grid = grid;
  if (grid->is_measuring)
    put_lines (grid, self, 0, self->lines->len);
  else
    ember_parallel_in_order ((self->lines->len + PART_LINES - 1) / PART_LINES, write_part, print_part, self);
}

static void
leave_out (EmberNvprofColumn *columns, guint first, guint end)
{
  for (guint i = first; i < end; i++)
    columns[i].title = columns[i].csv_title = NULL;
}

static void
write_table (Trace *self)
{
  EmberNvprofColumn columns[N_COLUMNS] = {
    { "Start", "Start", 8, EMBER_NVPROF_TIME },
    { "Duration", "Duration", 8, EMBER_NVPROF_TIME },
    { "Grid Size", NULL, 19 },
    { NULL, "Grid X" },
    { NULL, "Grid Y" },
    { NULL, "Grid Z" },
    { "Block Size", NULL, 14 },
    { NULL, "Block X" },
    { NULL, "Block Y" },
    { NULL, "Block Z" },
    { "Regs*", "Registers Per Thread", 8 },
    { "SSMem*", "Static SMem", 8, EMBER_NVPROF_SIZE },
    { "DSMem*", "Dynamic SMem", 8, EMBER_NVPROF_SIZE },
    { "Size", "Size", 8, EMBER_NVPROF_SIZE },
    { "Throughput", "Throughput", 10, EMBER_NVPROF_RATE },
    { "SrcMemType", "SrcMemType", 10 },
    { "DstMemType", "DstMemType", 10 },
    { "Device", "Device", DEVICE_CHARS },
    { "Context", "Context", 8 },
    { "Stream", "Stream", 8 },
    { "Src Dev", "Src Dev", DEVICE_CHARS },
    { "Src Ctx", "Src Ctx", 8 },
    { "Dst Dev", "Dst Dev", DEVICE_CHARS },
    { "Dst Ctx", "Dst Ctx", 8 },
    { "Unified Memory", "Unified Memory", 20, self->job->options->csv ? EMBER_NVPROF_SIZE : EMBER_NVPROF_PLAIN },
    { "Virtual Address", "Virtual Address", 15 },
    { "Name", "Name" },
    { NULL, "Correlation_ID" },
  };

  if (!self->job->options->gpu_trace)
    {
      leave_out (columns, GRID, PAGING);
      leave_out (columns, PAGING + 1, NAME);
    }
  if (!self->has_peers)
    leave_out (columns, PEERS, PAGING);
  if (!(self->kinds & (EMBER_KINDS (EMBER_KIND_MEMCPY) | EMBER_KINDS (EMBER_KIND_MEMSET))))
    leave_out (columns, SIZE, DEVICE);
  if (!(self->job->profile->kinds & EMBER_KINDS (EMBER_KIND_PAGING)))
    leave_out (columns, PAGING, NAME);
  ember_nvprof_grid_write ((EmberNvprofGrid){ self->job, columns, N_COLUMNS }, put_rows, self);
  if (!self->job->options->csv && columns[REGISTERS].title)
    g_string_append (
        self->job->output->text,
        "\nRegs: Registers of each thread.\nSSMem: Static shared memory of each block.\nDSMem: Dynamic shared memory of each block.\n");
  if (!self->job->options->csv && columns[SOURCE].title)
    g_string_append (self->job->output->text,
                     "SrcMemType: The memory that is read.\nDstMemType: The memory that is written.\n");
}

void
ember_nvprof_write_trace (const EmberNvprof *self)
{
  const guint api = EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_RANGE) | EMBER_KINDS (EMBER_KIND_MARK);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (GString) text = g_string_new (NULL);
  Trace trace = { self, lines, .text = text };

  ember_nvprof_foreach (self,
                        EMBER_KINDS (EMBER_KIND_PAGING) | (self->options->gpu_trace ? EMBER_KINDS_GPU_WORK : 0)
                            | (self->options->api_trace ? api : 0),
                        collect, &trace);
  ember_sort (lines->data, lines->len, sizeof (Line), comes_before);
  if (lines->len > 0)
    write_table (&trace);
  else
    g_string_append (self->output->text,
                     self->options->gpu_trace ? "No kernels were profiled.\n" : "No API activities were profiled.\n");
  g_free (trace.device_name);
}
