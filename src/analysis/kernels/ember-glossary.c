#include "analysis/kernels/ember-glossary.h"

#include "analysis/kernels/ember-stalls.h"

#include <glib/gi18n.h>
#include <math.h>

#define NO_GAUGE EMBER_N_GAUGES

static const EmberMetricTerm terms[] = {
  { "achieved_occupancy", N_ ("Warps that were active, out of all that fit"), EMBER_GAUGE_OCCUPANCY, 1 },
  { "Achieved Occupancy", N_ ("Warps that were active, out of all that fit"), EMBER_GAUGE_OCCUPANCY, 100 },
  { "sm__warps_active.avg.pct_of_peak_sustained_active", N_ ("Warps that were active, out of all that fit"),
    EMBER_GAUGE_OCCUPANCY, 100 },
  { "branch_efficiency", N_ ("Branches that all threads of a warp took alike"), EMBER_GAUGE_BRANCHES, 100 },
  { "Branch Efficiency", N_ ("Branches that all threads of a warp took alike"), EMBER_GAUGE_BRANCHES, 100 },
  { "smsp__sass_average_branch_targets_threads_uniform.pct", N_ ("Branches that all threads of a warp took alike"),
    EMBER_GAUGE_BRANCHES, 100 },
  { "warp_execution_efficiency", N_ ("Threads of a warp that take part in an instruction"), EMBER_GAUGE_BRANCHES, 100 },
  { "Avg. Active Threads Per Warp", N_ ("Threads of a warp that take part in an instruction"), EMBER_GAUGE_BRANCHES,
    32 },
  { "smsp__thread_inst_executed_per_inst_executed.ratio", N_ ("Threads of a warp that take part in an instruction"),
    EMBER_GAUGE_BRANCHES, 32 },
  { "gld_efficiency", N_ ("Bytes that loads asked for, out of those moved"), EMBER_GAUGE_LOADS, 100 },
  { "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct",
    N_ ("Bytes that loads asked for, out of those moved"), EMBER_GAUGE_LOADS, 100 },
  { "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio",
    N_ ("Bytes that loads asked for, out of those moved"), EMBER_GAUGE_LOADS, 32 },
  { "gst_efficiency", N_ ("Bytes that stores wrote, out of those moved"), EMBER_GAUGE_STORES, 100 },
  { "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct", N_ ("Bytes that stores wrote, out of those moved"),
    EMBER_GAUGE_STORES, 100 },
  { "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.ratio",
    N_ ("Bytes that stores wrote, out of those moved"), EMBER_GAUGE_STORES, 32 },
  { "issue_slot_utilization", N_ ("Cycles in which a scheduler issued an instruction"), EMBER_GAUGE_COMPUTE, 100 },
  { "Compute (SM) Throughput", N_ ("How near its peak the busiest part of a multiprocessor is"), EMBER_GAUGE_COMPUTE,
    100 },
  { "Compute (SM) [%]", N_ ("How near its peak the busiest part of a multiprocessor is"), EMBER_GAUGE_COMPUTE, 100 },
  { "SM [%]", N_ ("How near its peak the busiest part of a multiprocessor is"), EMBER_GAUGE_COMPUTE, 100 },
  { "sm__throughput.avg.pct_of_peak_sustained_elapsed",
    N_ ("How near its peak the busiest part of a multiprocessor is"), EMBER_GAUGE_COMPUTE, 100 },
  { "alu_fu_utilization", N_ ("How busy the integer and float units are"), EMBER_GAUGE_COMPUTE, 10 },
  { "cf_fu_utilization", N_ ("How busy the branch units are"), EMBER_GAUGE_COMPUTE, 10 },
  { "half_precision_fu_utilization", N_ ("How busy the 16-bit float units are"), EMBER_GAUGE_COMPUTE, 10 },
  { "single_precision_fu_utilization", N_ ("How busy the 32-bit float units are"), EMBER_GAUGE_COMPUTE, 10 },
  { "double_precision_fu_utilization", N_ ("How busy the 64-bit float units are"), EMBER_GAUGE_COMPUTE, 10 },
  { "special_fu_utilization", N_ ("How busy the units for sine, root and the like are"), EMBER_GAUGE_COMPUTE, 10 },
  { "tensor_precision_fu_utilization", N_ ("How busy the tensor cores are"), EMBER_GAUGE_COMPUTE, 10 },
  { "tensor_int_fu_utilization", N_ ("How busy the tensor cores are"), EMBER_GAUGE_COMPUTE, 10 },
  { "Memory Throughput", N_ ("How near its peak the busiest part of the memory system is"), EMBER_GAUGE_MEMORY, 100,
    "%" },
  { "Memory [%]", N_ ("How near its peak the busiest part of the memory system is"), EMBER_GAUGE_MEMORY, 100, "%" },
  { "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
    N_ ("How near its peak the busiest part of the memory system is"), EMBER_GAUGE_MEMORY, 100, "%" },
  { "dram_utilization", N_ ("How busy the GPU’s own memory is"), EMBER_GAUGE_MEMORY, 10 },
  { "l2_utilization", N_ ("How busy the L2 cache is"), EMBER_GAUGE_MEMORY, 10 },
  { "tex_utilization", N_ ("How busy the texture and L1 cache is"), EMBER_GAUGE_MEMORY, 10 },
  { "shared_utilization", N_ ("How busy shared memory is"), EMBER_GAUGE_MEMORY, 10 },
  { "l1_shared_utilization", N_ ("How busy shared memory is"), EMBER_GAUGE_MEMORY, 10 },
  { "sysmem_utilization", N_ ("How busy the link to the host’s memory is"), EMBER_GAUGE_MEMORY, 10 },
  { "ldst_fu_utilization", N_ ("How busy the load and store units are"), EMBER_GAUGE_MEMORY, 10 },
  { "Duration", N_ ("The time of a replay, by default at fixed clocks and with cold caches"), NO_GAUGE },
  { "gpu__time_duration.sum", N_ ("The time of a replay, by default at fixed clocks and with cold caches"), NO_GAUGE },
  { "Theoretical Occupancy", N_ ("Warps that the launch lets fit, out of the most that can"), NO_GAUGE },
  { "sm__maximum_warps_per_active_cycle_pct", N_ ("Warps that the launch lets fit, out of the most that can"),
    NO_GAUGE },
  { "Registers Per Thread", N_ ("Registers that the compiler gave each thread"), NO_GAUGE },
  { "launch__registers_per_thread", N_ ("Registers that the compiler gave each thread"), NO_GAUGE },
  { "Static Shared Memory Per Block", N_ ("Shared memory that the kernel’s code declares"), NO_GAUGE },
  { "launch__shared_mem_per_block_static", N_ ("Shared memory that the kernel’s code declares"), NO_GAUGE },
  { "Dynamic Shared Memory Per Block", N_ ("Shared memory that the launch asks for"), NO_GAUGE },
  { "launch__shared_mem_per_block_dynamic", N_ ("Shared memory that the launch asks for"), NO_GAUGE },
  { "sm_efficiency", N_ ("Time in which a multiprocessor had any warp"), NO_GAUGE },
  { "ipc", N_ ("Instructions that a multiprocessor finishes in a cycle"), NO_GAUGE },
  { "Executed Ipc Active", N_ ("Instructions that a multiprocessor finishes in a cycle"), NO_GAUGE },
  { "eligible_warps_per_cycle", N_ ("Warps that are ready to issue in a cycle"), NO_GAUGE },
  { "Eligible Warps Per Scheduler", N_ ("Warps that are ready to issue in a cycle"), NO_GAUGE },
  { "shared_efficiency", N_ ("Shared memory traffic that was asked for; bank conflicts lower it"), NO_GAUGE },
};

/* The first with a word in a metric's name has it. Failing that, the same goes for the name of its section. */
static const struct
{
  EmberTopic topic;
  const char *words;
} clues[] = {
  { EMBER_TOPIC_DEVICE, "device__|numa__|profiler__|frequency|pm sampling" },
  { EMBER_TOPIC_STALLS, "stall|warp state|warp cycles|pcsamp" },
  { EMBER_TOPIC_OCCUPANCY,
    "occupancy|block limit|warps_active|active warps|eligible|maximum_warps|sm_efficiency|scheduler statistics" },
  { EMBER_TOPIC_LAUNCH, "launch|duration|registers|per block|configuration size" },
  { EMBER_TOPIC_LINKS, "sysmem|pcie|nvlink|c2c" },
  { EMBER_TOPIC_UTILIZATION, "utilization|speed of light|busy|sm__throughput|compute_memory_throughput|cycles" },
  { EMBER_TOPIC_BRANCHES, "branch|execution_efficiency|threads per warp|per_inst_executed|cf_" },
  { EMBER_TOPIC_ARITHMETIC, "flop|inst_fp|inst_integer|_pred_on|pipe_tensor" },
  { EMBER_TOPIC_DEVICE_MEMORY, "dram|ecc_" },
  { EMBER_TOPIC_SHARED_MEMORY, "shared|local" },
  { EMBER_TOPIC_GLOBAL_MEMORY, "gld_|gst_|global|atomic|surface" },
  { EMBER_TOPIC_CACHES, "l1|l2|lts_|tex|cache" },
  { EMBER_TOPIC_GLOBAL_MEMORY, "memory" },
  { EMBER_TOPIC_INSTRUCTIONS, "inst|ipc|issue|ldst" },
};

const EmberMetricTerm *
ember_glossary_find (const char *name, const char *unit)
{
  for (const EmberMetricTerm *term = terms; term < terms + G_N_ELEMENTS (terms); term++)
    if (g_str_equal (term->name, name) && (!term->unit || g_str_equal (term->unit, unit)))
      return term;
  return NULL;
}

const char *
ember_glossary_describe (const char *name, const char *unit)
{
  const EmberMetricTerm *term = ember_glossary_find (name, unit);
  EmberStall stall = ember_stall_of_metric (name);

  return term ? _ (term->meaning) : stall < EMBER_N_STALLS ? _ (ember_stalls[stall].meaning) : NULL;
}

static EmberTopic
find_clue (const char *text)
{
  g_autofree char *lower = g_ascii_strdown (text, -1);

  for (guint i = 0; i < G_N_ELEMENTS (clues); i++)
    for (const char *word = clues[i].words; *word; word += *word == '|')
      {
        gsize length = strcspn (word, "|");

        if (memmem (lower, strlen (lower), word, length))
          return clues[i].topic;
        word += length;
      }
  return EMBER_TOPIC_OTHER;
}

EmberTopic
ember_glossary_find_topic (const char *name, const char *unit, const char *section)
{
  const EmberMetricTerm *term = ember_glossary_find (name, unit);
  if (term && (term->gauge == EMBER_GAUGE_COMPUTE || term->gauge == EMBER_GAUGE_MEMORY))
    return EMBER_TOPIC_UTILIZATION;

  EmberTopic by_name = find_clue (name), by_section = find_clue (section);

  /* The first section sums up the others, and its shares of peaks belong together. */
  return by_name == EMBER_TOPIC_OTHER || (by_section == EMBER_TOPIC_UTILIZATION && strstr (name, "Throughput"))
             ? by_section
             : by_name;
}

const char *
ember_topic_get_title (EmberTopic topic)
{
  static const char *const titles[EMBER_N_TOPICS] = {
    N_ ("Utilization"),  N_ ("Occupancy"),     N_ ("Stalls"),
    N_ ("Branches"),     N_ ("Global memory"), N_ ("Shared and local memory"),
    N_ ("Caches"),       N_ ("Device memory"), N_ ("Arithmetic"),
    N_ ("Instructions"), N_ ("Links"),         N_ ("Launch"),
    N_ ("Device"),       N_ ("Other"),
  };

  return titles[topic];
}

const char *
ember_level_get_word (double level)
{
  static const char *const words[] = { N_ ("Idle"), N_ ("Low"), N_ ("Mid"), N_ ("High"), N_ ("Max") };

  return words[(int) ceil (round (fmin (fmax (level, 0), 10)) / 3)];
}
