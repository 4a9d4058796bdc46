#include "analysis/kernels/ember-stalls.h"

#include <glib/gi18n.h>

const EmberStallInfo ember_stalls[EMBER_N_STALLS] = {
  { N_ ("unknown"), N_ ("Unknown"), N_ ("The profiler gave no reason") },
  { N_ ("none"), N_ ("Not stalled"), N_ ("The warp issues an instruction") },
  { N_ ("instruction fetch"), N_ ("Instruction fetch"), N_ ("The next instruction has not arrived"),
    N_ ("Give each block more work, or make the hot loop’s code smaller.") },
  { N_ ("execution dependency"), N_ ("Execution dependency"), N_ ("An earlier instruction has not given its result"),
    N_ ("Interleave independent instructions, as by unrolling.") },
  { N_ ("memory dependency"), N_ ("Memory dependency"), N_ ("A load has not returned"),
    N_ ("Start loads earlier and several at once, and keep reused data close.") },
  { N_ ("texture"), N_ ("Texture"), N_ ("The queue of the texture and L1 unit is full"),
    N_ ("Make fewer and wider loads.") },
  { N_ ("synchronization"), N_ ("Synchronization"), N_ ("The warp waits at a barrier or fence"),
    N_ ("Use fewer barriers, and even out the work before each.") },
  { N_ ("constant memory"), N_ ("Constant memory"), N_ ("A constant or a parameter missed its cache"),
    N_ ("Have the threads of a warp read the same constant, or give each block more work.") },
  { N_ ("pipe busy"), N_ ("Pipe busy"), N_ ("The unit that the instruction needs is taken"),
    N_ ("Use cheaper instructions, or spread them over other units.") },
  { N_ ("memory throttle"), N_ ("Memory throttle"), N_ ("Too many memory requests are waiting"),
    N_ ("Make fewer, wider and coalesced accesses.") },
  { N_ ("not selected"), N_ ("Not selected"), N_ ("The warp is ready, but another was issued") },
  { N_ ("other"), N_ ("Other"), N_ ("Rarer reasons, taken together") },
  { N_ ("sleeping"), N_ ("Sleeping"), N_ ("All threads of the warp sleep or yield") },
  { N_ ("short dependency"), N_ ("Short dependency"),
    N_ ("Shared memory or a special function has not given its result"),
    N_ ("Avoid bank conflicts in shared memory, and keep reused values in registers.") },
  { N_ ("branch"), N_ ("Branch"), N_ ("The target of a branch is not known yet"), N_ ("Take fewer branches.") },
};

/* nvprof's names come first, then Nsight Compute's. */
static const struct
{
  const char *name;
  EmberStall stall;
} reasons[] = {
  { "inst_fetch", EMBER_STALL_FETCH },
  { "exec_dependency", EMBER_STALL_EXECUTION },
  { "memory_dependency", EMBER_STALL_MEMORY },
  { "data_request", EMBER_STALL_MEMORY },
  { "texture", EMBER_STALL_TEXTURE },
  { "sync", EMBER_STALL_SYNC },
  { "constant_memory_dependency", EMBER_STALL_CONSTANT },
  { "pipe_busy", EMBER_STALL_PIPE },
  { "memory_throttle", EMBER_STALL_THROTTLE },
  { "not_selected", EMBER_STALL_NOT_SELECTED },
  { "sleeping", EMBER_STALL_SLEEPING },
  { "selected", EMBER_STALL_NONE },
  { "no_instruction", EMBER_STALL_FETCH },
  { "wait", EMBER_STALL_EXECUTION },
  { "long_scoreboard", EMBER_STALL_MEMORY },
  { "short_scoreboard", EMBER_STALL_SHARED },
  { "tex_throttle", EMBER_STALL_TEXTURE },
  { "barrier", EMBER_STALL_SYNC },
  { "membar", EMBER_STALL_SYNC },
  { "imc_miss", EMBER_STALL_CONSTANT },
  { "math_pipe_throttle", EMBER_STALL_PIPE },
  { "lg_throttle", EMBER_STALL_THROTTLE },
  { "mio_throttle", EMBER_STALL_THROTTLE },
  { "branch_resolving", EMBER_STALL_BRANCH },
};

EmberStall
ember_stall_of_metric (const char *name)
{
  static const char *const frames[][2] = { { "stall_", "" },
                                           { "smsp__average_warps_issue_stalled_", "_per_issue_active.ratio" } };

  for (guint i = 0; i < G_N_ELEMENTS (frames); i++)
    {
      gsize before = strlen (frames[i][0]), around = before + strlen (frames[i][1]);
      if (!g_str_has_prefix (name, frames[i][0]) || !g_str_has_suffix (name, frames[i][1]) || strlen (name) <= around)
        continue;

      g_autofree char *reason = g_strndup (name + before, strlen (name) - around);
      for (guint k = 0; k < G_N_ELEMENTS (reasons); k++)
        if (g_str_equal (reasons[k].name, reason))
          return reasons[k].stall;
      return EMBER_STALL_OTHER;
    }
  return EMBER_N_STALLS;
}

EmberStall
ember_stalls_find_main (const double weights[EMBER_N_STALLS])
{
  EmberStall heaviest = EMBER_N_STALLS;

  for (EmberStall stall = EMBER_STALL_FETCH; stall < EMBER_N_STALLS; stall++)
    if (weights[stall] > (heaviest < EMBER_N_STALLS ? weights[heaviest] : 0))
      heaviest = stall;
  return heaviest;
}
