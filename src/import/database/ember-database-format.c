#include "base/ember-error.h"
#include "import/database/ember-cupti.h"

#include <glib/gi18n.h>

static gboolean
sniff (const EmberInput *input)
{
  static const char magic[] = "SQLite format 3";

  return input->head_length >= sizeof magic && memcmp (input->head, magic, sizeof magic) == 0;
}

static gboolean
read_database (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (EmberDatabase) database = ember_database_open (input, builder, error);
  g_autoptr (GHashTable) context_devices = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) devices = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) used_devices = g_hash_table_new (NULL, NULL);
  EmberCupti cupti = { .database = database,
                       .builder = builder,
                       .context_devices = context_devices,
                       .devices = devices,
                       .used_devices = used_devices,
                       .extent = { G_MAXINT64, G_MININT64 } };

  if (!database)
    return FALSE;
  if (ember_database_has_table (database, "StringTable") && ember_database_has_table (database, "Version"))
    ember_read_nvprof_database (&cupti);
  else if (ember_database_has_table (database, "StringIds"))
    {
      cupti.is_nsys = TRUE;
      ember_builder_get_run (builder)->format = "nsys-db";
      ember_read_nsys_database (&cupti);
    }
  else
    return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT,
                       _ ("It is an SQLite database, but not one from nvprof or Nsight Systems"));
  ember_cupti_end_args (&cupti);
  return ember_database_finish (database, error);
}

const EmberFormat ember_format_database = { "nvprof-db", sniff, read_database };
