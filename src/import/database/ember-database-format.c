#include "base/ember-error.h"
#include "import/database/ember-cupti.h"
#include "import/database/ember-rocpd.h"

#include <glib/gi18n.h>

static gboolean
sniff (const EmberInput *input)
{
  static const char magic[] = "SQLite format 3";

  return input->head_length >= sizeof magic && memcmp (input->head, magic, sizeof magic) == 0;
}

static void
read_cupti (EmberDatabase *database, EmberBuilder *builder, gboolean is_nsys)
{
  g_autoptr (GHashTable) context_devices = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) devices = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) used_devices = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) gpus = g_hash_table_new (NULL, NULL);
  g_autoptr (EmberArgWriter) args = ember_arg_writer_new (builder);
  EmberCupti cupti = { .database = database,
                       .builder = builder,
                       .is_nsys = is_nsys,
                       .context_devices = context_devices,
                       .devices = devices,
                       .gpus = gpus,
                       .used_devices = used_devices,
                       .extent = { G_MAXINT64, G_MININT64 },
                       .args = args };

  if (is_nsys)
    ember_builder_get_run (builder)->format = "nsys-db";
  (is_nsys ? ember_read_nsys_database : ember_read_nvprof_database) (&cupti);
}

static gboolean
refuse (EmberDatabase *database, const EmberInput *input, GError **error)
{
  g_autofree char *file = g_shell_quote (input->name);
  g_autoptr (GPtrArray) computed = ember_database_list_tables (database, "compute_");

  if (ember_database_has_table (database, "rocpd_op") && ember_database_has_table (database, "rocpd_api"))
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("It is an rpd database, which is not read. Open the trace that this command writes: rpd2tracing.py %s trace.json"),
        file);
  if (ember_database_has_table (database, "KERN") || ember_database_has_table (database, "HSA")
      || ember_database_has_table (database, "HIP"))
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("It is the database of the retired rocprof. Open the .json file beside it, or record again: rocprofv3 --runtime-trace -- ./app"));
  if (computed->len > 0)
    return ember_fail (
        error, EMBER_ERROR_UNSUPPORTED,
        _ ("It is rocprof-compute’s analysis, which is not read. Record a trace: rocprofv3 --runtime-trace -- ./app"));
  return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                     _ ("It is an SQLite database, but not one from nvprof, Nsight Systems or rocprofv3"));
}

static gboolean
read_database (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (EmberDatabase) database = ember_database_open (input, builder, error);

  if (!database)
    return FALSE;
  if (ember_database_has_table (database, "StringTable") && ember_database_has_table (database, "Version"))
    read_cupti (database, builder, FALSE);
  else if (ember_database_has_table (database, "StringIds"))
    read_cupti (database, builder, TRUE);
  else if (!ember_database_is_rocpd (database))
    return refuse (database, input, error);
  else if (!ember_read_rocpd (database, builder, error))
    return FALSE;
  return ember_database_finish (database, error);
}

const EmberFormat ember_format_database = { "nvprof-db", sniff, read_database };
