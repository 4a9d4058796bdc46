/* Which GPU a process means by its ordinal. CUDA_VISIBLE_DEVICES gives each process its own order. */
#include "import/database/ember-cupti.h"

typedef struct
{
  EmberCupti *cupti;
  GHashTable *ordinals, *gpus; /* from a GPU's id to an ordinal, and back */
  gboolean processes_disagree;
} Numbering;

/* Returns: whether @key had another value */
static gboolean
pair_up (GHashTable *table, guint32 key, guint32 value)
{
  gpointer known;
  gboolean differs =
      g_hash_table_lookup_extended (table, GUINT_TO_POINTER (key), NULL, &known) && GPOINTER_TO_UINT (known) != value;

  g_hash_table_insert (table, GUINT_TO_POINTER (key), GUINT_TO_POINTER (value));
  return differs;
}

static void
read_ordinal (EmberCells row, gpointer data)
{
  Numbering *self = data;
  guint32 gpu = ember_cell_u32 (row[0]), ordinal = ember_cell_u32 (row[1]);

  if (gpu == EMBER_NONE || ordinal == EMBER_NONE)
    return;
  self->processes_disagree |= pair_up (self->ordinals, gpu, ordinal);
  self->processes_disagree |= pair_up (self->gpus, ordinal, gpu);
  g_hash_table_insert (self->cupti->devices, GSIZE_TO_POINTER ((guint64) ember_cell_u32 (row[2]) << 32 | ordinal),
                       GUINT_TO_POINTER (gpu));
}

static void
read_gpu (EmberCells row, gpointer data)
{
  Numbering *self = data;
  const char *name = ember_cell_text (row[1]);
  gint64 number = ember_cell (row[0]);
  gpointer id = GUINT_TO_POINTER (ember_cell_u32 (row[0])), ordinal;

  if (!self->processes_disagree && g_hash_table_lookup_extended (self->ordinals, id, NULL, &ordinal))
    number = GPOINTER_TO_UINT (ordinal);
  else if (!self->processes_disagree && g_hash_table_size (self->ordinals) > 0)
    return;
  else if (!self->processes_disagree && ember_cell (row[10]) >= 0)
    number = ember_cell (row[10]);
  g_hash_table_insert (self->cupti->gpus, id, ember_builder_get_device (self->cupti->builder, ember_or_zero (number)));
  ember_cupti_describe_device (self->cupti, number, row,
                               name ? ember_builder_intern (self->cupti->builder, name, -1) : 0);
}

/* A GPU keeps the number that its program knows it by. Where processes disagree, it takes the machine's. */
void
ember_read_nsys_devices (EmberCupti *self)
{
  g_autoptr (GHashTable) ordinals = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) gpus = g_hash_table_new (NULL, NULL);
  Numbering numbering = { self, ordinals, gpus };

  ember_database_scan (self->database, "TARGET_INFO_CUDA_DEVICE", "gpuId cudaId pid", read_ordinal, &numbering);
  ember_database_scan (self->database, "TARGET_INFO_GPU",
                       "id name smCount totalMemory computeMajor computeMinor maxWarpsPerSm maxBlocksPerSm "
                       "maxRegistersPerSm maxShmemPerSm cuDevice",
                       read_gpu, &numbering);
  if (!numbering.processes_disagree)
    g_hash_table_remove_all (self->devices);
}
