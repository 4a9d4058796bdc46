#include "import/trace/ember-json.h"

#include <pthread.h>

static const struct
{
  const char *name;
  EmberKey key;
} key_names[] = {
  { "ph", EMBER_KEY_PH },
  { "cat", EMBER_KEY_CAT },
  { "name", EMBER_KEY_NAME },
  { "pid", EMBER_KEY_PID },
  { "tid", EMBER_KEY_TID },
  { "ts", EMBER_KEY_TS },
  { "dur", EMBER_KEY_DUR },
  { "id", EMBER_KEY_ID },
  { "id2", EMBER_KEY_ID2 },
  { "scope", EMBER_KEY_SCOPE },
  { "bp", EMBER_KEY_BP },
  { "bind_id", EMBER_KEY_BIND_ID },
  { "flow_in", EMBER_KEY_FLOW_IN },
  { "flow_out", EMBER_KEY_FLOW_OUT },
  { "args", EMBER_KEY_ARGS },
  { "correlation", EMBER_ARG_CORRELATION },
  { "correlation_id", EMBER_ARG_CORRELATION },
  { "device", EMBER_ARG_DEVICE },
  { "dev-id", EMBER_ARG_DEVICE },
  { "Device Id", EMBER_ARG_DEVICE },
  { "stream", EMBER_ARG_STREAM },
  { "context", EMBER_ARG_CONTEXT },
  { "grid", EMBER_ARG_GRID },
  { "block", EMBER_ARG_BLOCK },
  { "registers per thread", EMBER_ARG_REGISTERS },
  { "shared memory", EMBER_ARG_SHARED_MEMORY },
  { "dynamic shared memory", EMBER_ARG_DYNAMIC_MEMORY },
  { "src memory", EMBER_ARG_SOURCE },
  { "dst memory", EMBER_ARG_TARGET },
  { "faults", EMBER_ARG_FAULTS },
  { "grid_x", EMBER_ARG_GRID_X },
  { "grid_y", EMBER_ARG_GRID_Y },
  { "grid_z", EMBER_ARG_GRID_Z },
  { "block_x", EMBER_ARG_BLOCK_X },
  { "block_y", EMBER_ARG_BLOCK_Y },
  { "block_z", EMBER_ARG_BLOCK_Z },
  { "kernel_details", EMBER_ARG_XLA_DETAILS },
  { "memcpy_details", EMBER_ARG_XLA_DETAILS },
  { "memset_details", EMBER_ARG_XLA_DETAILS },
  { "Collective name", EMBER_ARG_COLLECTIVE },
  { "hlo_category", EMBER_ARG_HLO_CATEGORY },
  { "rank", EMBER_ARG_RANK },
  { "bytes", EMBER_ARG_BYTES },
  { "size", EMBER_ARG_SIZE },
  { "Total Allocated", EMBER_ARG_ALLOCATED },
  { "Device Type", EMBER_ARG_DEVICE_TYPE },
  { "avg ms", EMBER_ARG_AVERAGE },
  { "name", EMBER_ARG_NAME },
  { "labels", EMBER_ARG_NAME },
  { "sort_index", EMBER_ARG_SORT_INDEX },
};

EmberKeySlot ember_event_keys[EMBER_KEY_SLOTS], ember_argument_keys[EMBER_KEY_SLOTS];

static void
fill_key_tables (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (key_names); i++)
    {
      EmberKeySlot *keys = key_names[i].key <= EMBER_KEY_ARGS ? ember_event_keys : ember_argument_keys;
      char padded[EMBER_JSON_PADDING] = "";
      gsize length = g_strlcpy (padded, key_names[i].name, sizeof padded);
      guint64 word = ember_load_word (padded, length);
      guint slot = ember_key_slot (word);

      while (keys[slot].name)
        slot = (slot + 1) % EMBER_KEY_SLOTS;
      keys[slot] = (EmberKeySlot){ word, (guint32) length, key_names[i].key, key_names[i].name };
    }
}

const EmberScanner *
ember_json_get_scanners (guint *count)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static const EmberScanner scanners[] = {
    { "plain", ember_json_scan_plain },
#ifdef __x86_64__
    { "sse2", ember_json_scan_sse2 },
    { "avx2", ember_json_scan_avx2 },
#endif
  };

  pthread_once (&once, fill_key_tables);
  *count = G_N_ELEMENTS (scanners);
#ifdef __x86_64__
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("bmi") || !__builtin_cpu_supports ("bmi2"))
    --*count;
#endif
  return scanners;
}
