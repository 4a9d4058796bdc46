#include "import/log/ember-log.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>

enum
{
  BINARY_PROBE_SIZE = 64
};

static const EmberLogReader *const readers[] = { &ember_perf_reader,     &ember_ncu_csv_reader,
                                                 &ember_ncu_text_reader, &ember_pc_sampling_reader,
                                                 &ember_gpu_log_reader,  &ember_frames_reader };

typedef struct
{
  EmberLog log;
  gpointer states[G_N_ELEMENTS (readers)];
} Reading;

void
ember_log_claim (EmberLog *self, const char *format)
{
  if (!self->is_claimed)
    ember_builder_get_run (self->builder)->format = format;
  self->is_claimed = TRUE;
}

void
ember_log_refuse (EmberLog *self, const char *message, const char *cell)
{
  g_autofree char *shown = g_utf8_make_valid (cell, (gssize) strnlen (cell, 80));

  if (!self->error)
    ember_fail (&self->error, EMBER_ERROR_DAMAGED, message, (unsigned long) self->line->number, shown);
}

static gboolean
offer_line (const EmberLine *line, gpointer data, GError **error)
{
  Reading *reading = data;
  EmberLog *log = &reading->log;

  log->line = line;
  for (guint i = 0; i < G_N_ELEMENTS (readers); i++)
    if (readers[i]->take (reading->states[i], line))
      break;
  log->line = NULL;
  if (!log->error)
    return log->pending_bytes == 0 || ember_builder_check_room (log->builder, log->pending_bytes, error);
  g_propagate_error (error, g_error_copy (log->error));
  return FALSE;
}

static gboolean
sniff (const EmberInput *input)
{
  guint n_zeros = 0;

  /* One block of zeros is damage, and several make a binary file. */
  for (gsize i = 1; i < MIN (input->head_length, BINARY_PROBE_SIZE); i++)
    n_zeros += input->head[i] == '\0' && input->head[i - 1] != '\0';
  return n_zeros < 2;
}

static gboolean
starts_with_zeros (const EmberInput *input)
{
  static const char zeros[BINARY_PROBE_SIZE];

  return input->head_length >= sizeof zeros && memcmp (input->head, zeros, sizeof zeros) == 0;
}

static gboolean
read_log (EmberInput *input, EmberBuilder *builder, GError **error)
{
  Reading reading = { { .builder = builder } };

  for (guint i = 0; i < G_N_ELEMENTS (readers); i++)
    reading.states[i] = readers[i]->start (&reading.log);

  gboolean was_read = ember_read_lines (input, builder, offer_line, &reading, error);
  for (guint i = 0; i < G_N_ELEMENTS (readers); i++)
    readers[i]->finish (reading.states[i]);

  g_autoptr (GError) refusal = reading.log.error;
  if (!was_read)
    return FALSE;
  if (refusal)
    return ember_fail (error, refusal->code, "%s", refusal->message);
  if (!reading.log.is_claimed && reading.log.unread_table_line)
    return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                       _ ("The table on line %lu lacks a column of names, times or calls"),
                       (unsigned long) reading.log.unread_table_line);
  if (!reading.log.is_claimed && starts_with_zeros (input))
    return ember_fail (error, EMBER_ERROR_DAMAGED,
                       _ ("It starts with a block of zero bytes, and no profile follows them"));
  return reading.log.is_claimed
         || ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                        _ ("It is not a profile in any format that Emberline reads"));
}

const EmberFormat ember_format_log = { "log", sniff, read_log };
