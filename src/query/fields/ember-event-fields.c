/* The time of an event, and the details of kernels and copies. A range never clips these. */
#include "model/ember-kept.h"
#include "query/ember-events.h"
#include "query/ember-fields.h"

#include <glib/gi18n.h>

static gint64
get_start (const EmberReader *reader, const EmberItem *item)
{
  return item->slice ? item->slice->start : EMBER_ABSENT;
}

/* A total of several calls does not say how long each took. */
static gint64
get_duration (const EmberReader *reader, const EmberItem *item)
{
  if (item->slice)
    return ember_slice_has_duration (item->slice) ? item->slice->duration : EMBER_ABSENT;
  return item->total->calls <= 1 ? item->duration : EMBER_ABSENT;
}

static gint64
get_correlation (const EmberReader *reader, const EmberItem *item)
{
  return item->slice ? ember_profile_get_correlation (reader->profile, item->slice) : EMBER_ABSENT;
}

static gint64
get_bytes (const EmberReader *reader, const EmberItem *item)
{
  return ember_item_get_bytes (reader->profile, item);
}

static gint64
get_throughput (const EmberReader *reader, const EmberItem *item)
{
  return item->slice ? ember_key_of_real (ember_slice_get_throughput (reader->profile, item->slice)) : EMBER_ABSENT;
}

/* The variant of these fields is the offset of their member in an EmberDetail. */
static gconstpointer
find_member (const EmberField *field, const EmberProfile *profile, gint64 detail)
{
  return (const char *) &profile->details[detail] + field->variant;
}

static gint64
get_count (const EmberReader *reader, const EmberItem *item)
{
  return ember_optional (*(const guint32 *) find_member (reader->field, reader->profile, ember_item_get_detail (item)));
}

static gint64
get_memory (const EmberReader *reader, const EmberItem *item)
{
  guint8 memory = item->slice ? *(const guint8 *) find_member (reader->field, reader->profile, item->slice->detail)
                              : EMBER_MEMORY_ABSENT;

  return ember_memory_name (memory) ? memory : EMBER_ABSENT;
}

static EmberValue
show_memory (const EmberReader *reader, gint64 memory)
{
  return ember_text (ember_memory_name (memory));
}

/* Returns: for each detail, the first one with an equal triple */
static gpointer
unite_triples (const EmberProfile *profile, gconstpointer field)
{
  g_autoptr (EmberStrings) triples = ember_strings_new ();
  g_autofree guint32 *holders = g_new0 (guint32, profile->n_details + 1);
  guint32 *firsts = g_new (guint32, profile->n_details + 1);

  for (guint32 i = 0; i < profile->n_details; i++)
    {
      guint32 known = ember_strings_count (triples);
      guint32 triple = ember_strings_intern (triples, find_member (field, profile, i), sizeof profile->details->grid);

      if (triple == known)
        holders[triple] = i;
      firsts[i] = holders[triple];
    }
  return firsts;
}

static gconstpointer
prepare_triples (const EmberField *field, const EmberProfile *profile)
{
  static const EmberKeptType type = { unite_triples, g_free };

  return ember_profile_keep (profile, &type, field);
}

static EmberValue
show_triple (const EmberReader *reader, gint64 detail)
{
  return ember_triple (find_member (reader->field, reader->profile, detail));
}

static gint64
get_triple (const EmberReader *reader, const EmberItem *item)
{
  return show_triple (reader, ember_item_get_detail (item)).type != EMBER_VALUE_ABSENT
             ? (gint64) ((const guint32 *) reader->data)[ember_item_get_detail (item)]
             : EMBER_ABSENT;
}

static gboolean
has_slices (const EmberField *field, const EmberProfile *profile)
{
  return profile->n_slices > 0;
}

static gboolean
has_kernels (const EmberField *field, const EmberProfile *profile)
{
  return profile->n_slices > 0 && (profile->kinds & EMBER_KINDS (EMBER_KIND_KERNEL));
}

static gboolean
has_copies (const EmberField *field, const EmberProfile *profile)
{
  return profile->n_slices > 0
         && (profile->kinds & (EMBER_KINDS (EMBER_KIND_MEMCPY) | EMBER_KINDS (EMBER_KIND_MEMSET)));
}

#define OF_KERNELS(member) .applies = has_kernels, .variant = G_STRUCT_OFFSET (EmberDetail, member)
#define OF_COPIES(member) .applies = has_copies, .variant = G_STRUCT_OFFSET (EmberDetail, member)

const EmberField ember_field_start = {
  { "start_ns", N_ ("Start"), EMBER_UNIT_INSTANT, EMBER_SENSE_ID }, EMBER_SCOPE_EVENT, get_start, .applies = has_slices
};
const EmberField ember_field_duration = {
  { "duration_ns", N_ ("Duration"), EMBER_UNIT_NANOSECONDS }, EMBER_SCOPE_EVENT, get_duration, .applies = has_slices
};
const EmberField ember_field_correlation = { { "correlation", N_ ("Correlation"), EMBER_UNIT_NONE, EMBER_SENSE_ID },
                                             EMBER_SCOPE_EVENT,
                                             get_correlation,
                                             .applies = has_kernels };
const EmberField ember_field_context = {
  { "context", N_ ("Context"), EMBER_UNIT_NONE, EMBER_SENSE_ID }, EMBER_SCOPE_EVENT, get_count, OF_KERNELS (context)
};
const EmberField ember_field_grid = { { "grid", N_ ("Grid") }, EMBER_SCOPE_EVENT, get_triple, show_triple,
                                      prepare_triples,         OF_KERNELS (grid) };
const EmberField ember_field_block = { { "block", N_ ("Block") }, EMBER_SCOPE_EVENT, get_triple, show_triple,
                                       prepare_triples,           OF_KERNELS (block) };
const EmberField ember_field_registers = {
  { "registers", N_ ("Registers"), EMBER_UNIT_COUNT }, EMBER_SCOPE_EVENT, get_count, OF_KERNELS (registers)
};
const EmberField ember_field_static_smem = {
  { "static_smem", N_ ("Static shared"), EMBER_UNIT_BYTES }, EMBER_SCOPE_EVENT, get_count, OF_KERNELS (static_smem)
};
const EmberField ember_field_dynamic_smem = {
  { "dynamic_smem", N_ ("Dynamic shared"), EMBER_UNIT_BYTES }, EMBER_SCOPE_EVENT, get_count, OF_KERNELS (dynamic_smem)
};
const EmberField ember_field_bytes = { { "bytes", N_ ("Size"), EMBER_UNIT_BYTES },
                                       EMBER_SCOPE_EVENT,
                                       get_bytes,
                                       .applies = has_copies,
                                       .aggregate = EMBER_AGGREGATE_BYTES };
const EmberField ember_field_throughput = { { "throughput", N_ ("Throughput"), EMBER_UNIT_BYTES_PER_SECOND },
                                            EMBER_SCOPE_EVENT,
                                            get_throughput,
                                            ember_key_to_real,
                                            .applies = has_copies };
const EmberField ember_field_src_memory = { { "src_memory", N_ ("From memory"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
                                            EMBER_SCOPE_EVENT,
                                            get_memory,
                                            show_memory,
                                            OF_COPIES (source) };
const EmberField ember_field_dst_memory = { { "dst_memory", N_ ("To memory"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
                                            EMBER_SCOPE_EVENT,
                                            get_memory,
                                            show_memory,
                                            OF_COPIES (target) };
