/* Unified-memory activity, under the same names whichever file it comes from. */
#pragma once

#include <glib.h>

/* CUPTI's numbering. */
typedef enum
{
  EMBER_PAGING_UNKNOWN,
  EMBER_PAGING_TO_DEVICE,
  EMBER_PAGING_TO_HOST,
  EMBER_PAGING_CPU_FAULT,
  EMBER_PAGING_GPU_FAULT,
  EMBER_PAGING_THRASHING,
  EMBER_PAGING_THROTTLING,
  EMBER_PAGING_REMOTE_MAP,
  EMBER_PAGING_TO_PEER,
  EMBER_N_PAGINGS
} EmberPaging;

/* Returns: the name in nvprof's GPU trace */
const char *ember_paging_name (guint paging);
/* Returns: what a row of nvprof's unified-memory summary, such as "Host To Device", is about */
EmberPaging ember_paging_from_summary (const char *label);
