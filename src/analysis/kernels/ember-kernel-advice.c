#include "analysis/kernels/ember-kernel-advice.h"

#include "base/ember-units.h"
#include "query/relations/ember-category.h"

#include <glib/gi18n.h>

/* Below this part of what fits, something other than the limits keeps warps away. */
#define SHORTFALL 0.7

static EmberText
show_share (double share)
{
  return ember_format (share, EMBER_UNIT_SHARE);
}

char *
ember_kernel_describe_bound (const EmberKernel *kernel)
{
  switch (ember_gauges_get_bound (&kernel->gauges))
    {
    case EMBER_BOUND_COMPUTE:
      return g_strdup (_ ("Bound by compute."));
    case EMBER_BOUND_MEMORY:
      return g_strdup (_ ("Bound by memory."));
    case EMBER_BOUND_LATENCY:
      return g_strdup (_ ("Bound by latency: neither compute nor memory is near its peak."));
    default:
      return g_strdup (
          kernel->occupancy.state == EMBER_OCCUPANCY_OTHER_VENDOR
              ? _ ("What bounds it is unknown: that takes hardware counters, which this profile lacks.")
              : _ (
                  "What bounds it is unknown: that takes the utilization that Nsight Compute or nvprof --analysis-metrics measures."));
    }
}

static const char *
explain_lack (EmberOccupancyState state)
{
  switch (state)
    {
    case EMBER_OCCUPANCY_OTHER_VENDOR:
      return _ ("Occupancy is unknown: its limits are worked out for NVIDIA GPUs only.");
    case EMBER_OCCUPANCY_LACKS_LAUNCH:
      return _ (
          "Theoretical occupancy is unknown: the profile lacks this kernel’s block size, registers or shared memory.");
    case EMBER_OCCUPANCY_LACKS_DEVICE:
      return _ ("Theoretical occupancy is unknown: the profile does not say what this GPU’s multiprocessors hold.");
    default:
      return _ ("Theoretical occupancy is unknown: by the profile’s figures, not even one block fits this GPU.");
    }
}

char *
ember_kernel_describe_occupancy (const EmberKernel *kernel)
{
  static const char *const sentences[] = {
    N_ ("The size of a block limits occupancy to %s."),
    N_ ("The number of blocks that a multiprocessor takes limits occupancy to %s."),
    N_ ("Registers limit occupancy to %s."),
    N_ ("Shared memory limits occupancy to %s."),
  };
  const EmberOccupancy *occupancy = &kernel->occupancy;

  if (occupancy->state != EMBER_OCCUPANCY_KNOWN)
    return g_strdup (explain_lack (occupancy->state));
  if (occupancy->share >= 1)
    return g_strdup (_ ("Its blocks can fill every warp slot of a multiprocessor."));
  if (occupancy->limiter == EMBER_LIMIT_REGISTERS && occupancy->limits[EMBER_LIMIT_SHARED_MEMORY] == occupancy->blocks)
    return g_strdup_printf (_ ("Registers and shared memory both limit occupancy to %s."),
                            show_share (occupancy->share).text);
  return g_strdup_printf (_ (sentences[occupancy->limiter]), show_share (occupancy->share).text);
}

/* Returns: (nullable) */
static char *
describe_lift (const EmberOccupancy *now)
{
  const EmberOccupancy lifted = ember_occupancy_lift (now);
  const EmberText share = show_share (lifted.share), bytes = ember_format_bytes (lifted.needs.shared_memory);
  gboolean cuts_registers = lifted.needs.registers < now->needs.registers,
           cuts_memory = lifted.needs.shared_memory < now->needs.shared_memory;

  if (cuts_registers && cuts_memory)
    return g_strdup_printf (
        _ ("At most %u registers a thread and %s of shared memory a block would raise occupancy to %s."),
        lifted.needs.registers, bytes.text, share.text);
  if (cuts_registers)
    return g_strdup_printf (_ ("At most %u registers a thread, down from %u, would raise occupancy to %s."),
                            lifted.needs.registers, now->needs.registers, share.text);
  if (cuts_memory)
    return g_strdup_printf (_ ("At most %s of shared memory a block, down from %s, would raise occupancy to %s."),
                            bytes.text, ember_format_bytes (now->needs.shared_memory).text, share.text);
  return lifted.share > now->share
             ? g_strdup_printf (_ ("Blocks of %u threads, in place of %u, would raise occupancy to %s."),
                                lifted.needs.threads, now->needs.threads, share.text)
             : NULL;
}

char *
ember_kernel_advise_on_occupancy (const EmberKernel *kernel)
{
  const EmberOccupancy *occupancy = &kernel->occupancy;

  if (occupancy->state != EMBER_OCCUPANCY_KNOWN)
    return g_strdup (_ ("Check whether the grid, the registers or the shared memory of a block limits it."));
  if (occupancy->grid_share < occupancy->share * SHORTFALL)
    return g_strdup_printf (
        _ ("Launch more blocks: a grid of %s fills only %s of the warp slots of %s multiprocessors."),
        ember_format (ember_triple_count (kernel->launch->grid), EMBER_UNIT_COUNT).text,
        show_share (occupancy->grid_share).text, ember_format_count (kernel->device->multiprocessors).text);
  if (kernel->gauges.values[EMBER_GAUGE_OCCUPANCY] < occupancy->grid_share * SHORTFALL)
    return g_strdup_printf (
        _ ("The launch allows %s, so warps end early or unevenly: give each more work, and all the same."),
        show_share (occupancy->grid_share).text);

  char *lift = describe_lift (occupancy);
  return lift ? lift : g_strdup ("");
}

static gboolean
lacks_warps (const EmberKernel *kernel)
{
  double achieved = kernel->gauges.values[EMBER_GAUGE_OCCUPANCY];

  return (isnan (achieved) ? kernel->occupancy.grid_share : achieved) < EMBER_ENOUGH_OCCUPANCY;
}

char *
ember_kernel_advise_on_bound (const EmberKernel *kernel)
{
  EmberKernelBound bound = ember_gauges_get_bound (&kernel->gauges);
  EmberStall stall = ember_stalls_find_main (kernel->gauges.stalls);

  if (bound == EMBER_BOUND_UNKNOWN)
    return NULL;
  if (bound != EMBER_BOUND_LATENCY)
    return g_strdup (bound == EMBER_BOUND_COMPUTE
                         ? _ ("Use fewer or cheaper instructions.")
                         : _ ("Move fewer bytes, and reuse them in registers, caches or shared memory."));
  if (lacks_warps (kernel))
    return g_strdup (_ ("Keep more warps in flight."));
  if (stall < EMBER_N_STALLS && ember_stalls[stall].advice)
    return g_strdup_printf (_ ("The main stall, at %s, is “%s”. %s"), show_share (kernel->gauges.stalls[stall]).text,
                            _ (ember_stalls[stall].id), _ (ember_stalls[stall].advice));
  return g_strdup (_ ("Give each warp more independent loads and instructions."));
}

char *
ember_kernel_excuse_occupancy (const EmberProfile *profile, const EmberKernel *kernel)
{
  EmberTotal storage;
  const EmberItem item = kernel->slice != EMBER_NONE
                             ? ember_item_of_id (profile, kernel->slice)
                             : ember_item_of_metric (&(EmberMetric){ .kernel = kernel->name }, &storage);
  EmberCategory category = ember_categories_find (ember_get_categories (profile), &item);
  EmberKernelBound bound = ember_gauges_get_bound (&kernel->gauges);

  if (kernel->occupancy.state != EMBER_OCCUPANCY_KNOWN || kernel->occupancy.grid_share >= 1)
    return NULL;
  if (bound == EMBER_BOUND_COMPUTE || bound == EMBER_BOUND_MEMORY)
    return g_strdup (_ ("More warps only hide latency, and this kernel keeps a unit busy already."));
  if (category == EMBER_CATEGORY_COMMUNICATION)
    return g_strdup (_ ("A collective takes few blocks on purpose, to leave room for other kernels."));
  if (!lacks_warps (kernel))
    return g_strdup (_ ("Beyond half, more warps seldom help."));
  if (bound == EMBER_BOUND_UNKNOWN && category <= EMBER_CATEGORY_ATTENTION
      && kernel->occupancy.limiter >= EMBER_LIMIT_REGISTERS)
    return g_strdup (_ ("Matrix kernels give up occupancy for large tiles on purpose; judge this one by its FLOP/s."));
  return NULL;
}
