/* The GPUs of a trace: which there are, and which properties and memory counters are whose. */
#include "import/trace/ember-trace.h"

EmberGroup *
ember_trace_get_device (EmberTrace *self, const EmberTraceProcess *process, gint64 number)
{
  EmberGroup *device = ember_builder_get_owned_device (self->builder, process->scope, number);

  device->rank = process->rank;
  device->owner = process->owner;
  if (!g_hash_table_contains (self->gpus, device))
    g_hash_table_insert (self->gpus, device, GUINT_TO_POINTER (FALSE));
  return device;
}

void
ember_trace_describe_device (EmberGroup *device, const EmberDeviceProperties *properties)
{
  device->name = properties->name;
  device->multiprocessors = properties->multiprocessors;
  device->memory = properties->memory;
  device->capacity = properties->capacity;
}

/* Returns: (nullable): the one GPU that did work */
static EmberGroup *
find_only_worker (EmberTrace *self)
{
  EmberGroup *only = NULL;
  GHashTableIter gpus;
  gpointer device, works;

  for (g_hash_table_iter_init (&gpus, self->gpus); g_hash_table_iter_next (&gpus, &device, &works);)
    {
      if (works && only)
        return NULL;
      only = works ? device : only;
    }
  return only;
}

/* ROCm numbers a GPU's work among all agents, CPUs included, and its memory and properties among GPUs alone. */
static void
place_memory_counters (EmberTrace *self)
{
  EmberGroup *only = self->memory_counters->len == 1 ? find_only_worker (self) : NULL;

  for (guint i = 0; i < self->memory_counters->len; i++)
    {
      const EmberMemoryCounter *counter = &g_array_index (self->memory_counters, EmberMemoryCounter, i);

      counter->track->group = only ? only : ember_trace_get_device (self, counter->process, counter->device);
      counter->track->order = counter->track->name;
    }
}

/* Returns: (nullable): the properties that all GPUs share */
static const EmberDeviceProperties *
find_common_properties (const GArray *devices)
{
  const EmberDeviceProperties *all = (const EmberDeviceProperties *) devices->data;

  for (guint i = 1; i < devices->len; i++)
    if (all[i].name != all[0].name || all[i].multiprocessors != all[0].multiprocessors)
      return NULL;
  return devices->len > 0 ? all : NULL;
}

void
ember_trace_settle_devices (EmberTrace *self)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_int64_hash, g_int64_equal);
  const EmberDeviceProperties *common = find_common_properties (self->devices);
  GHashTableIter gpus;
  gpointer device;

  place_memory_counters (self);
  for (guint i = 0; i < self->devices->len; i++)
    {
      EmberDeviceProperties *properties = &g_array_index (self->devices, EmberDeviceProperties, i);

      g_hash_table_insert (by_id, &properties->id, properties);
    }
  for (g_hash_table_iter_init (&gpus, self->gpus); g_hash_table_iter_next (&gpus, &device, NULL);)
    {
      EmberGroup *gpu = device;
      const EmberDeviceProperties *properties = g_hash_table_lookup (by_id, &gpu->device);

      properties = properties ? properties : common;
      /* A process's name may have given the model already. */
      if (properties && gpu->multiprocessors == EMBER_ABSENT && (!gpu->name || gpu->name == properties->name))
        ember_trace_describe_device (gpu, properties);
    }
}
