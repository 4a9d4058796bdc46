/* SQLite writes only to files that it can seek in, so the database is made in a nameless temporary one and copied. */
#include "base/ember-error.h"
#include "query/ember-filter.h"
#include "query/relations/ember-launched.h"
#include "query/relations/ember-relations.h"
#include "report/ember-export.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

/* The application id is "Embr". */
#define PREAMBLE                                                                                                       \
  "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA application_id = 1164796530; PRAGMA user_version = 1; BEGIN"

enum
{
  COPY_SIZE = 1 << 20
};

typedef struct
{
  const EmberProfile *profile;
  EmberRange range;
  sqlite3 *database;
  sqlite3_stmt *insert; /* into the table being written */
  int n_bound, status;
  GArray *readers; /* of that table's fields */
  EmberArgsReader *args;
  GString *text;
} Export;

static void
check (Export *self, int status)
{
  if (self->status == SQLITE_OK && status != SQLITE_DONE)
    self->status = status;
}

static const char *
get_column_type (const EmberField *field)
{
  if (field->info.sense == EMBER_SENSE_TEXT || field == &ember_field_grid || field == &ember_field_block)
    return "TEXT";
  return field->get_value == ember_key_to_real ? "REAL" : "INTEGER";
}

/* Its columns are @fields, if any, and then the @own ones. No name in them comes from a profile. */
static void
begin_table (Export *self, const char *name, const GPtrArray *fields, const char *own)
{
  g_autoptr (GString) create = g_string_new (NULL);
  g_autoptr (GString) insert = g_string_new (NULL);

  g_array_set_size (self->readers, 0);
  g_string_printf (create, "CREATE TABLE %s (", name);
  for (guint i = 0; fields && i < fields->len; i++)
    {
      const EmberField *field = fields->pdata[i];

      g_array_append_vals (self->readers, (EmberReader[]){ ember_reader_make (field, self->profile, FALSE) }, 1);
      g_string_append_printf (create, "\"%s\" %s, ", field->info.id, get_column_type (field));
    }
  g_string_append_printf (create, "%s)", own);
  g_string_printf (insert, "INSERT INTO %s VALUES (?", name);
  for (const char *comma = strchr (create->str, ','); comma; comma = strchr (comma + 1, ','))
    g_string_append (insert, ", ?");
  g_string_append_c (insert, ')');
  sqlite3_finalize (g_steal_pointer (&self->insert));
  check (self, sqlite3_exec (self->database, create->str, NULL, NULL, NULL));
  check (self, sqlite3_prepare_v2 (self->database, insert->str, -1, &self->insert, NULL));
}

/* Text must stay valid until the row ends. */
static void
put (Export *self, EmberValue value)
{
  int place = ++self->n_bound;

  if (self->status != SQLITE_OK)
    return;
  switch (value.type)
    {
    case EMBER_VALUE_ABSENT:
      check (self, sqlite3_bind_null (self->insert, place));
      break;
    case EMBER_VALUE_REAL:
      check (self, sqlite3_bind_double (self->insert, place, value.real));
      break;
    case EMBER_VALUE_TEXT:
      check (self, sqlite3_bind_text (self->insert, place, value.text, -1, SQLITE_STATIC));
      break;
    case EMBER_VALUE_TRIPLE:
      check (self,
             sqlite3_bind_text (self->insert, place,
                                g_strdup_printf ("[%u, %u, %u]", value.triple[0], value.triple[1], value.triple[2]), -1,
                                g_free));
      break;
    default:
      check (self, sqlite3_bind_int64 (self->insert, place, value.integer));
    }
}

static void
end_row (Export *self, const EmberValue *values, guint count)
{
  for (guint i = 0; i < count; i++)
    put (self, values[i]);
  self->n_bound = 0;
  if (self->status != SQLITE_OK)
    return;
  check (self, sqlite3_step (self->insert));
  sqlite3_reset (self->insert);
}

static void
put_fields (Export *self, const EmberItem *item)
{
  for (guint i = 0; i < self->readers->len; i++)
    put (self, ember_reader_get (&g_array_index (self->readers, EmberReader, i), item));
}

/* Returns: (nullable): one object with the members of its start and of its end */
static const char *
join_arguments (Export *self, const EmberSlice *slice)
{
  const guint32 ids[] = { slice->args, self->profile->details[slice->detail].end_args };

  g_string_truncate (self->text, 0);
  for (guint i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      const char *object = ember_args_reader_get (self->args, ids[i]);
      const char *first = object ? object + 1 + strspn (object + 1, " \t\r\n") : NULL,
                 *end = object ? strrchr (object, '}') : NULL;

      if (end && end > first)
        g_string_append_len (g_string_append (self->text, self->text->len ? ", " : "{"), first, end - first);
    }
  return self->text->len ? g_string_append_c (self->text, '}')->str : NULL;
}

static EmberValue
refer_to (const Export *self, guint32 slice_id)
{
  gboolean is_kept =
      slice_id != EMBER_NONE && ember_slice_is_in (ember_profile_slice (self->profile, slice_id), self->range);

  return ember_integer (is_kept ? (gint64) slice_id : EMBER_ABSENT);
}

static void
write_event (const EmberItem *item, gpointer data)
{
  Export *self = data;
  if (!item->slice)
    return;

  guint32 parent = item->slice->parent;
  const EmberValue values[] = { ember_integer (item->start),
                                ember_integer (item->duration),
                                ember_integer (item->self),
                                ember_integer (ember_item_get_launched_time (self->profile, item)),
                                ember_integer (item->id),
                                refer_to (self, parent == EMBER_NONE ? parent : item->track->first_id + parent),
                                refer_to (self, ember_slice_get_launch (item->slice)),
                                ember_text (join_arguments (self, item->slice)) };
  put_fields (self, item);
  end_row (self, values, G_N_ELEMENTS (values));
}

static void
write_events (Export *self, GCancellable *cancellable)
{
  const EmberFilter filter = { EMBER_KINDS_EVERY, .range = self->range };
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (self->profile, &filter);
  g_autoptr (GPtrArray) fields = ember_fields_list (NULL, EMBER_FIELDS_OF_EVENTS);

  /* The two times are written clipped, and only totals have a schema's fields. */
  for (guint i = fields->len; i-- > 0;)
    if (fields->pdata[i] == &ember_field_start || fields->pdata[i] == &ember_field_duration
        || ember_field_get_schema (fields->pdata[i]))
      g_ptr_array_remove_index (fields, i);
  begin_table (
      self, "events", fields,
      "start_ns INTEGER, duration_ns INTEGER, self_ns INTEGER, gpu_ns INTEGER, id INTEGER PRIMARY KEY, parent INTEGER, launch INTEGER, args TEXT");
  ember_matcher_foreach (matcher, write_event, self, cancellable);
}

static void
write_totals (Export *self)
{
  const EmberProfile *profile = self->profile;
  const EmberField *const usual[] = { &ember_field_kind,     &ember_field_name,   &ember_field_short_name,
                                      &ember_field_category, &ember_field_device, &ember_field_run,
                                      &ember_field_file,     &ember_field_bytes };
  g_autoptr (GPtrArray) fields = g_ptr_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (usual); i++)
    g_ptr_array_add (fields, (gpointer) usual[i]);
  for (guint i = 0; profile->schema && profile->schema->fields[i]; i++)
    g_ptr_array_add (fields, (gpointer) profile->schema->fields[i]);
  begin_table (
      self, "totals", fields,
      "calls INTEGER, total_ns INTEGER, self_ns INTEGER, min_ns INTEGER, max_ns INTEGER, cpu_ns INTEGER, samples NUMERIC, self_samples NUMERIC, id INTEGER PRIMARY KEY, parent INTEGER");
  for (guint i = 0; ember_range_is_all (self->range) && i < profile->n_totals; i++)
    {
      const EmberItem item = ember_item_of_total (profile, i);
      const EmberTotal *total = item.total;
      const EmberValue values[] = { ember_integer (total->calls),
                                    ember_integer (total->total),
                                    ember_integer (total->self),
                                    ember_integer (total->min),
                                    ember_integer (total->max),
                                    ember_integer (total->cpu),
                                    ember_profile_show_samples (profile, total->samples),
                                    ember_profile_show_samples (profile, total->self_samples),
                                    ember_integer (i),
                                    ember_integer (ember_optional (total->parent)) };

      put_fields (self, &item);
      end_row (self, values, G_N_ELEMENTS (values));
    }
}

static void
write_counter (Export *self, const EmberTrack *track)
{
  for (guint i = 0; i < track->points->len; i++)
    {
      const EmberPoint *point = &g_array_index (track->points, EmberPoint, i);
      const EmberValue values[] = { ember_text (ember_profile_string (self->profile, track->name)),
                                    ember_integer (track->group->device),
                                    ember_integer (track->group->rank),
                                    ember_integer (track->group->run->number),
                                    ember_integer (point->time),
                                    ember_real (point->value) };

      if (point->time >= self->range.start && point->time <= self->range.end)
        end_row (self, values, G_N_ELEMENTS (values));
    }
}

static void
write_note (Export *self, const EmberNote *note)
{
  g_autofree char *message = ember_note_describe (note);
  const EmberValue values[] = { ember_text (ember_note_get_id (note)), ember_flag (ember_note_is_loss (note)),
                                ember_text (note->file), ember_text (message) };

  end_row (self, values, G_N_ELEMENTS (values));
}

static void
write_tables (Export *self, GCancellable *cancellable)
{
  const EmberProfile *profile = self->profile;

  check (self, sqlite3_exec (self->database, PREAMBLE, NULL, NULL, NULL));
  write_events (self, cancellable);
  write_totals (self);
  begin_table (self, "counters", NULL,
               "name TEXT, device INTEGER, rank INTEGER, run INTEGER, time_ns INTEGER, value REAL");
  for (guint i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i]->points)
      write_counter (self, profile->tracks[i]);
  begin_table (self, "notes", NULL, "kind TEXT, lost INTEGER, file TEXT, message TEXT");
  for (guint i = 0; i < profile->n_notes; i++)
    write_note (self, &profile->notes[i]);
  sqlite3_finalize (g_steal_pointer (&self->insert));
  check (self, sqlite3_exec (self->database, "COMMIT", NULL, NULL, NULL));
}

static gboolean
copy_out (GInputStream *input, EmberOutput *output, GCancellable *cancellable, GError **error)
{
  g_autofree char *buffer = g_malloc (COPY_SIZE);
  gssize length;

  while ((length = g_input_stream_read (input, buffer, COPY_SIZE, cancellable, error)) > 0)
    {
      g_string_append_len (output->text, buffer, length);
      if (!ember_output_drain (output))
        break;
    }
  return length >= 0;
}

gboolean
ember_export_sqlite (const EmberProfile *profile, EmberRange range, EmberOutput *output, GCancellable *cancellable,
                     GError **error)
{
  if (profile->n_tracks + profile->n_totals == 0 && profile->n_metrics + profile->n_series > 0)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED, _ ("%s: This profile has no events or totals to write"),
                       profile->runs[0]->file);

  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp ("emberline-XXXXXX.sqlite", &stream, error);
  if (!file)
    return FALSE;

  g_autoptr (GArray) readers = g_array_new (FALSE, FALSE, sizeof (EmberReader));
  g_autoptr (EmberArgsReader) args = ember_args_reader_new (profile->args);
  g_autoptr (GString) text = g_string_new (NULL);
  Export self = { profile, range, .readers = readers, .args = args, .text = text };

  check (&self, sqlite3_open (g_file_peek_path (file), &self.database));
  g_file_delete (file, NULL, NULL);
  write_tables (&self, cancellable);
  check (&self, sqlite3_close (self.database));
  if (self.status != SQLITE_OK)
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED, _ ("The database could not be made in %s: %s"), g_get_tmp_dir (),
                       sqlite3_errstr (self.status));
  return copy_out (g_io_stream_get_input_stream (G_IO_STREAM (stream)), output, cancellable, error);
}
