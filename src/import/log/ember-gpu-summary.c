/* Rows of summary tables, which become totals. */
#include "base/ember-units.h"
#include "import/ember-paging.h"
#include "import/log/ember-gpu-log.h"

gboolean
ember_gpu_log_is_cuda_call (const char *name)
{
  if (name[0] != 'c' || name[1] != 'u')
    return FALSE;

  const char *rest = name + (g_str_has_prefix (name, "cuda") ? 4 : 2);
  return g_ascii_isupper (*rest) && rest[strcspn (rest, " (<")] != '(' && rest[strcspn (rest, " (<")] != '<';
}

EmberKind
ember_gpu_log_kind_of (const char *name, EmberKind otherwise)
{
  if (*name != '[')
    return otherwise;
  if (ember_after (name, "[CUDA memcpy Unified"))
    return EMBER_KIND_PAGING;
  if (ember_after (name, "[CUDA memcpy"))
    return EMBER_KIND_MEMCPY;
  if (ember_after (name, "[CUDA memset"))
    return EMBER_KIND_MEMSET;
  return ember_after (name, "[Unified Memory") || ember_after (name, "[CUDA Unified Memory") ? EMBER_KIND_PAGING
                                                                                             : otherwise;
}

static EmberSection
section_of_type (const char *type)
{
  if (ember_after (type, "API") || ember_after (type, "CUDA_API"))
    return EMBER_SECTION_API;
  if (ember_after (type, "Open"))
    return EMBER_SECTION_DIRECTIVES;
  return ember_after (type, "Range") ? EMBER_SECTION_RANGES : EMBER_SECTION_GPU;
}

static gboolean
is_section_in_doubt (const EmberGpuLog *self)
{
  gboolean may_be_mixed = ember_gpu_log_may_be_mixed (self);

  if (self->section == EMBER_SECTION_GPU)
    return self->is_guessed || may_be_mixed;
  return self->section == EMBER_SECTION_UNKNOWN || (self->section == EMBER_SECTION_API && may_be_mixed);
}

static EmberKind
find_kind (EmberGpuLog *self, const char *name)
{
  static const EmberKind kinds[] = { [EMBER_SECTION_GPU] = EMBER_KIND_KERNEL,
                                     [EMBER_SECTION_API] = EMBER_KIND_API,
                                     [EMBER_SECTION_DIRECTIVES] = EMBER_KIND_OP,
                                     [EMBER_SECTION_RANGES] = EMBER_KIND_RANGE };
  const char *type = ember_sheet_text (self->sheet, EMBER_CELL_TYPE);
  EmberSheetHints hints = self->sheet->hints;

  if (*type)
    self->section = section_of_type (type);
  else if (hints & EMBER_HINT_RANGES)
    return EMBER_KIND_RANGE;
  /* The calls of the operating system are listed in the same way as CUDA's. */
  else if (hints & EMBER_HINT_CALLS)
    return g_str_has_prefix (name, "cu") ? EMBER_KIND_API : EMBER_KIND_OP;
  else if (hints & EMBER_HINT_NSYS)
    self->section = EMBER_SECTION_GPU;
  else if (is_section_in_doubt (self))
    {
      if (ember_gpu_log_is_cuda_call (name))
        return EMBER_KIND_API;
      return g_str_has_prefix (name, "acc_") && strchr (name, '@') ? EMBER_KIND_OP
                                                                   : ember_gpu_log_kind_of (name, EMBER_KIND_KERNEL);
    }
  return self->section == EMBER_SECTION_GPU ? ember_gpu_log_kind_of (name, EMBER_KIND_KERNEL) : kinds[self->section];
}

/* Totals are held back to the end of the run, as a trace of the same work may follow. */
static void
hold (EmberGpuLog *self, const EmberTotal *total)
{
  g_array_append_vals (self->totals, total, 1);
  self->log->pending_bytes += sizeof *total;
}

static EmberTotal
make_total (EmberGpuLog *self, EmberKind kind, const char *name)
{
  return (EmberTotal){ .kind = (guint8) kind,
                       .name = ember_builder_intern (self->builder, name, -1),
                       .calls = EMBER_ABSENT,
                       .total = EMBER_ABSENT,
                       .min = EMBER_ABSENT,
                       .max = EMBER_ABSENT,
                       .median = EMBER_ABSENT,
                       .bytes = EMBER_ABSENT };
}

/* Several reports of `nsys stats` list the same kernels and copies. One report may list a kernel once for each grid. */
static gboolean
is_repeat (EmberGpuLog *self, const EmberTotal *total)
{
  const gint64 key[] = { total->kind, total->name, total->calls, total->total };

  return (self->sheet->hints & EMBER_HINT_NSYS)
         && ember_strings_intern (self->listed, key, sizeof key) < self->n_listed_before;
}

void
ember_gpu_log_add_summary (EmberGpuLog *self)
{
  EmberSheet *sheet = self->sheet;
  const char *name = ember_sheet_text (sheet, EMBER_CELL_NAME);
  EmberKind kind = find_kind (self, name);

  /* The rows under a range repeat time from the main table. */
  self->in_nvtx |= kind == EMBER_KIND_RANGE && !(sheet->hints & EMBER_HINT_NSYS);
  if (self->in_nvtx && kind != EMBER_KIND_RANGE)
    return;
  /* "domain:name", with no domain. */
  if ((sheet->hints & EMBER_HINT_RANGES) && *name == ':')
    name++;

  EmberTotal total = make_total (self, kind, name);
  total.device = ember_kind_is_gpu_work (kind) ? self->device : NULL;
  total.flags = kind == EMBER_KIND_OP && !(sheet->hints & EMBER_HINT_NSYS) ? EMBER_FLAG_EXCLUSIVE : 0;
  total.calls = ember_sheet_count (sheet, EMBER_CELL_CALLS);
  total.total = ember_sheet_time (sheet, EMBER_CELL_TOTAL);
  total.min = ember_sheet_time (sheet, EMBER_CELL_MIN);
  total.max = ember_sheet_time (sheet, EMBER_CELL_MAX);
  total.median = ember_sheet_time (sheet, EMBER_CELL_MEDIAN);
  sheet->is_bad |= total.calls == EMBER_ABSENT || total.total == EMBER_ABSENT;
  if (!sheet->is_bad && !is_repeat (self, &total))
    hold (self, &total);
}

void
ember_gpu_log_add_paging (EmberGpuLog *self)
{
  EmberSheet *sheet = self->sheet;
  const char *label = ember_sheet_text (sheet, EMBER_CELL_NAME), *time = ember_sheet_text (sheet, EMBER_CELL_TOTAL);
  EmberPaging paging = ember_paging_from_summary (label);
  EmberTotal total = make_total (self, EMBER_KIND_PAGING, paging ? ember_paging_name (paging) : label);

  total.device = sheet->csv ? ember_gpu_log_get_device (self, ember_sheet_text (sheet, EMBER_CELL_DEVICE), EMBER_ABSENT)
                            : self->device;
  total.calls = ember_sheet_count (sheet, EMBER_CELL_CALLS);
  total.bytes = ember_sheet_bytes (sheet, EMBER_CELL_SIZE);
  sheet->is_bad |= !paging && self->log->line->is_unterminated;
  /* The CSV has a bare 0 in place of the time, and prints the number of fault groups as a size. */
  if (*sheet->by_role[EMBER_CELL_TOTAL]->unit || g_str_has_suffix (time, "s"))
    total.total = ember_sheet_time (sheet, EMBER_CELL_TOTAL);
  if (paging == EMBER_PAGING_GPU_FAULT && total.calls == EMBER_ABSENT)
    {
      total.calls = total.bytes;
      total.bytes = EMBER_ABSENT;
    }
  if (!sheet->is_bad)
    hold (self, &total);
}

gboolean
ember_gpu_log_take_fault_count (EmberGpuLog *self, const char *text)
{
  const char *count = ember_after (text, "Total CPU Page faults:");
  gint64 calls;

  if (!count || !ember_parse_scaled (ember_skip_blanks (count), 0, &calls) || calls < 0)
    return FALSE;

  EmberTotal total = make_total (self, EMBER_KIND_PAGING, ember_paging_name (EMBER_PAGING_CPU_FAULT));
  total.calls = calls;
  self->evidence.title_line = self->evidence.header_line = 0;
  hold (self, &total);
  return TRUE;
}

void
ember_gpu_log_end_summaries (EmberGpuLog *self)
{
  for (guint i = 0; i < self->totals->len; i++)
    {
      const EmberTotal *held = &g_array_index (self->totals, EmberTotal, i);
      if (self->traced_kinds & EMBER_KINDS (held->kind))
        continue;

      EmberTotal *total = ember_builder_add_total (self->builder, held->kind, held->name, NULL);
      total->device = held->device;
      total->flags = held->flags;
      total->calls = held->calls;
      total->total = total->self = held->total;
      total->min = held->min;
      total->max = held->max;
      total->median = held->median;
      total->bytes = held->bytes;
    }
  g_array_set_size (self->totals, 0);
}
