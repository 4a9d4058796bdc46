#include "import/ember-paging.h"

static const struct
{
  const char *name, *label;
} pagings[EMBER_N_PAGINGS] = {
  { "[Unified Memory]", "" },
  { "[Unified Memory Memcpy HtoD]", "Host To Device" },
  { "[Unified Memory Memcpy DtoH]", "Device To Host" },
  { "[Unified Memory CPU page faults]", "Total CPU Page faults" },
  { "[Unified Memory GPU page faults]", "Gpu page fault groups" },
  { "[Unified Memory page thrash]", "Memory thrashes" },
  { "[Unified Memory page throttle]", "Page throttles" },
  { "[Unified Memory remote map]", "Remote mapping" },
  { "[Unified Memory Memcpy DtoD]", "Transfers to Device" },
};

const char *
ember_paging_name (guint paging)
{
  return pagings[paging < EMBER_N_PAGINGS ? paging : 0].name;
}

EmberPaging
ember_paging_from_summary (const char *label)
{
  for (EmberPaging paging = 1; paging < EMBER_N_PAGINGS; paging++)
    if (g_ascii_strncasecmp (label, pagings[paging].label, strlen (pagings[paging].label)) == 0)
      return paging;
  return EMBER_PAGING_UNKNOWN;
}
