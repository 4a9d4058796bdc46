#include "import/ember-producers.h"

#include "model/ember-names.h"

#include <pthread.h>

#define KERNEL EMBER_KIND_KERNEL
#define MEMCPY EMBER_KIND_MEMCPY
#define MEMSET EMBER_KIND_MEMSET
#define API EMBER_KIND_API
#define RANGE EMBER_KIND_RANGE
#define OP EMBER_KIND_OP
#define WAIT EMBER_KIND_WAIT
#define OVERVIEW EMBER_KIND_OVERVIEW
#define COMMUNICATION .flags = EMBER_FLAG_COMMUNICATION

/* Within one place the first row that matches holds, so exceptions come first. A call or a host name keeps its kind. */
/* clang-format off */
static const EmberTerm terms[] = {
  /* PyTorch's Kineto of every year, and ONNX Runtime. */
  { EMBER_IN_CATEGORY, "cpu_op|operator", OP, .flags = EMBER_FLAG_OPERATOR },
  { EMBER_IN_CATEGORY, "python_function", OP, .flags = EMBER_FLAG_PYTHON },
  { EMBER_IN_CATEGORY, "user_annotation", RANGE },
  { EMBER_IN_CATEGORY, "runtime|cuda_runtime|cuda_driver|mtia_runtime|xpu_runtime|xpu_driver|glow_runtime", API },
  { EMBER_IN_CATEGORY, "privateuse1_runtime|privateuse1_driver", API },
  { EMBER_IN_CATEGORY, "kernel", KERNEL },
  { EMBER_IN_CATEGORY, "mtia_ccp_events", KERNEL, .traits = EMBER_TRAIT_MIXED },
  { EMBER_IN_CATEGORY, "gpu_memcpy|memcpy", MEMCPY },
  { EMBER_IN_CATEGORY, "gpu_memset|memset", MEMSET },
  { EMBER_IN_CATEGORY, "gpu_user_annotation", OVERVIEW, .flags = EMBER_FLAG_GPU_RANGE, EMBER_TRACK_ANNOTATIONS },
  { EMBER_IN_CATEGORY, "cuda_profiler_range", OVERVIEW, .role = EMBER_TRACK_ANNOTATIONS, EMBER_TRAIT_PLACEHOLDER },
  { EMBER_IN_CATEGORY, "cuda_sync|xpu_sync", WAIT, .role = EMBER_TRACK_WAITS },
  { EMBER_IN_CATEGORY, "cuda_event", OVERVIEW, .role = EMBER_TRACK_WAITS },
  { EMBER_IN_CATEGORY, "overhead", OVERVIEW, EMBER_PURPOSE_OVERHEAD },
  { EMBER_IN_CATEGORY, "trace", OVERVIEW },
  { EMBER_IN_CATEGORY, "ac2g|async|async_cpu_to_gpu", OP, .traits = EMBER_TRAIT_LAUNCH_FLOW },

  /* rocprofv3, rocprof-sys and omnitrace. Later versions add a suffix, as in HIP_RUNTIME_API_EXT. */
  { EMBER_IN_DOMAIN, "hip_*api*|hsa_*api*|rccl_api*|rocdecode_api*|rocjpeg_api*|rocm_hip*|rocm_hsa*|rocm_rccl*", API },
  { EMBER_IN_DOMAIN, "marker_*api*|rocm_marker_api|rocm_roctx", RANGE },
  { EMBER_IN_DOMAIN, "kernel_dispatch|rocm_kernel_dispatch", KERNEL },
  { EMBER_IN_DOMAIN, "memory_copy|rocm_memory_copy", MEMCPY },
  { EMBER_IN_DOMAIN, "device_hip", KERNEL, .traits = EMBER_TRAIT_MIXED },

  /* TensorFlow 1 lists all work again under stream:all, and all copies under memcpy. */
  { EMBER_IN_PROCESS, "*/stream:all*|*gpu:*/memcpy*", OVERVIEW },
  /* rocprof */
  { EMBER_IN_PROCESS, "copy", MEMCPY },
  { EMBER_IN_PROCESS, "cpu * api", API },
  { EMBER_IN_PROCESS, "markers and ranges", RANGE },
  /* Ascend */
  { EMBER_IN_PROCESS, "ascend hardware", KERNEL, .traits = EMBER_TRAIT_DEVICE },
  { EMBER_IN_PROCESS, "overlap analysis", OVERVIEW, .traits = EMBER_TRAIT_DEVICE },
  { EMBER_IN_PROCESS, "cann", API },
  { EMBER_IN_THREAD, "hip *|hsa *", API },
  { EMBER_IN_DEVICE_LINE, "stream*", KERNEL },
  { EMBER_IN_DEVICE_LINE, "xla ops", KERNEL, .traits = EMBER_TRAIT_NESTS },

  /* "memcpy32_post" and "memset32" are kernels that the driver runs. */
  { EMBER_IN_TASK, "memcpy32*|memcpy64*|memcpy128*|memset8*|memset16*|memset32*|memset64*|memset128*", KERNEL },
  { EMBER_IN_TASK, "memcpy*|copyhostto*|copydeviceto*|dma_*", MEMCPY },
  { EMBER_IN_TASK, "memset*|fillbuffer", MEMSET },
  { EMBER_IN_TASK, "event_wait|notify_wait", WAIT },
  { EMBER_IN_TASK, "event_record|event_reset|notify_record|profiling_enable|profiling_disable", OVERVIEW },

  /* ROCm copies and fills with kernels of its own, and ONNX Runtime lists its copies as kernels. */
  { EMBER_IN_KERNEL, "__amd_rocclr_copy*", MEMCPY },
  { EMBER_IN_KERNEL, "__amd_rocclr_fill*", MEMSET },
  { EMBER_IN_KERNEL, "memcpyhosttodevice|memcpydevicetohost|memcpydevicetodevice|memcpyhosttohost", MEMCPY },
  { EMBER_IN_KERNEL, "memcpyhosttoarray|memcpyarraytohost|memcpydevicetoarray|memcpyarraytodevice", MEMCPY },
  /* A TPU starts and awaits its transfers with ops. */
  { EMBER_IN_KERNEL, "copy-start*|copy-done*", MEMCPY },
  /* Inductor names a kernel after the collective whose input it prepares, and DeepEP's layout moves no data. */
  { EMBER_IN_KERNEL, "triton_poi_*|triton_red_*|triton_per_*|triton_tem_*|*get_dispatch_layout*", KERNEL },
  /* "small" only ends like "all". */
  { EMBER_IN_KERNEL, "*small_reduce*|*smallreduce*|*small_gather*|*smallgather*", KERNEL },
  { EMBER_IN_KERNEL, "*all_reduce*|*allreduce*|*cross_device_reduce*|*all_gather*|*allgather*", KERNEL, COMMUNICATION },
  { EMBER_IN_KERNEL, "*reduce_scatter*|*reducescatter*|*all_to_all*|*alltoall*|*multimem_*", KERNEL, COMMUNICATION },
  { EMBER_IN_KERNEL, "*internode::*|*internode_ll::*|*intranode::*|*epdispatch*|*epcombine*", KERNEL, COMMUNICATION },
  { EMBER_IN_KERNEL, "*moedistributedispatch*|*moedistributecombine*", KERNEL, COMMUNICATION },
  /* XLA */
  { EMBER_IN_KERNEL, "*all-reduce*|*all-gather*|*reduce-scatter*|*all-to-all*", KERNEL, COMMUNICATION },
  { EMBER_IN_KERNEL, "*collective-permute*|*collective-broadcast*|send-done*|recv-done*", KERNEL, COMMUNICATION },
  { EMBER_IN_SIGNATURE, "nccl*|rccl*|msccl*|hccl*|hcom|xccl*|oneccl*|gloo|nvshmemi", KERNEL, COMMUNICATION },
  /* NCCL 1 had no prefix, but its kernels take these functors. */
  { EMBER_IN_SIGNATURE, "funcsum|funcnull", KERNEL, COMMUNICATION },

  { EMBER_IN_CALL, "graphlaunch*", API, EMBER_PURPOSE_LAUNCH },
  { EMBER_IN_CALL, "*graph*|launchhostfunc*", API },
  { EMBER_IN_CALL, "launch|launch_*|*launchkernel*|*launchcooperative*|launchgrid*", API, EMBER_PURPOSE_LAUNCH },
  { EMBER_IN_CALL, "memcpy*async*|memset*async*", API, EMBER_PURPOSE_ASYNC_COPY },
  { EMBER_IN_CALL, "*async*", API },
  /* XLA names a call after its copy, which does not say whether it waits. */
  { EMBER_IN_CALL, "memcpyh2d|memcpyd2h|memcpyd2d|memcpyp2p|memcpyother", API },
  { EMBER_IN_CALL, "memcpy*", API, EMBER_PURPOSE_BLOCKING_COPY },
  { EMBER_IN_CALL, "memset*", API, EMBER_PURPOSE_BLOCKING_MEMSET },
  { EMBER_IN_CALL, "streamsynchronize*|synchronizestream*", API, EMBER_PURPOSE_STREAM_SYNC },
  { EMBER_IN_CALL, "eventsynchronize*|synchronizeevent*|eventhostsynchronize*", API, EMBER_PURPOSE_EVENT_SYNC },
  { EMBER_IN_CALL, "*synchronize*", API, EMBER_PURPOSE_DEVICE_SYNC },
  { EMBER_IN_CALL, "eventquery*|streamquery*", API, EMBER_PURPOSE_POLL },
  { EMBER_IN_CALL, "streamwaitevent*", API, EMBER_PURPOSE_STREAM_WAIT },
  { EMBER_IN_CALL, "eventrecord*", API, EMBER_PURPOSE_EVENT_RECORD },
  { EMBER_IN_CALL, "free*|memfree*|hostfree*|*hostunregister*", API, EMBER_PURPOSE_FREE },
  { EMBER_IN_CALL, "devicereset*|threadexit*|ctxdestroy*|deviceprimaryctxrelease*|deviceprimaryctxreset*", API, EMBER_PURPOSE_SHUT_DOWN },
  /* In HSA's signals and queues, "release" is an order of memory. */
  { EMBER_IN_CALL, "*_screlease", API },
  { EMBER_IN_CALL, "*destroy*|*release*|*unload*|profilerstop*", API, EMBER_PURPOSE_RELEASE },
  { EMBER_IN_CALL, "*malloc*|memalloc*|*hostalloc*|*hostregister*", API, EMBER_PURPOSE_ALLOCATE },
  { EMBER_IN_CALL, "moduleload*|libraryload*", API, EMBER_PURPOSE_LOADING },
  { EMBER_IN_CALL, "streambegincapture*", API, EMBER_PURPOSE_BEGIN_CAPTURE },
  { EMBER_IN_CALL, "streamendcapture*", API, EMBER_PURPOSE_END_CAPTURE },

  { EMBER_IN_HOST, "profilerstep#*", .purpose = EMBER_PURPOSE_STEP },
  { EMBER_IN_HOST, "optimizer.*#*", .purpose = EMBER_PURPOSE_OPTIMIZER },
  { EMBER_IN_HOST, "enumerate(dataloader)#*|iteratorgetnext*", .purpose = EMBER_PURPOSE_INPUT },
  { EMBER_IN_HOST, "nn.module: *", .purpose = EMBER_PURPOSE_MODULE, EMBER_FLAG_PYTHON },
  { EMBER_IN_HOST, "autograd::engine::evaluate_function*|torch::autograd::accumulategrad*", .purpose = EMBER_PURPOSE_BACKWARD, EMBER_FLAG_OPERATOR },
  /* As NVTX ranges, from emit_nvtx(). */
  { EMBER_IN_HOST, "aten::*", .flags = EMBER_FLAG_OPERATOR },
  { EMBER_IN_HOST, "nccl:*|rccl:*|hccl:*|xccl:*|gloo:*|ucc:*|mpi:*", COMMUNICATION },
  { EMBER_IN_HOST, "mpi_*send*|mpi_*recv*|mpi_wait*|mpi_barrier|mpi_bcast|mpi_*reduce*|mpi_*gather*|mpi_alltoall*", COMMUNICATION },
  { EMBER_IN_HOST, "runtime triggered module loading|lazy function loading|driver compiler", .purpose = EMBER_PURPOSE_LOADING },
  { EMBER_IN_HOST, "command buffer full", .purpose = EMBER_PURPOSE_FULL_QUEUE },
  { EMBER_IN_HOST, "$profiler.py:* start_trace|$profiler.py:* stop_trace|$profiler_v2.py:* start|$profiler_v2.py:* stop",
    .purpose = EMBER_PURPOSE_OVERHEAD, EMBER_FLAG_PYTHON },
  { EMBER_IN_HOST, "*torch/profiler/profiler.py(*): start|*torch/profiler/profiler.py(*): stop",
    .purpose = EMBER_PURPOSE_OVERHEAD, EMBER_FLAG_PYTHON },
  /* Where a thread sleeps until another thread, a timer or the network wakes it. */
  { EMBER_IN_HOST, "<built-in function sleep>|$time sleep|time.sleep|<built-in method run_backward of *",
    .purpose = EMBER_PURPOSE_SLEEP, EMBER_FLAG_PYTHON },
  { EMBER_IN_HOST, "<built-in method acquire of _thread.*|$<unknown> acquire|_thread.lock.acquire|lock.acquire",
    .purpose = EMBER_PURPOSE_SLEEP, EMBER_FLAG_PYTHON },
  { EMBER_IN_HOST, "<built-in method poll of select.*|<built-in function select>|<built-in method accept of *",
    .purpose = EMBER_PURPOSE_SLEEP, EMBER_FLAG_PYTHON },
  { EMBER_IN_HOST, "threading.py(*): wait|threading.py(*): _wait_for_tstate_lock|selectors.py(*): select",
    .purpose = EMBER_PURPOSE_SLEEP, EMBER_FLAG_PYTHON },
  { EMBER_IN_HOST, "$api.py:* block_until_ready|$api.py:* try_to_block", .purpose = EMBER_PURPOSE_SLEEP, EMBER_FLAG_PYTHON },
  { EMBER_IN_HOST, "poll|ppoll|epoll_wait|select|nanosleep|usleep|sleep|futex|accept|accept4|waitpid",
    .purpose = EMBER_PURPOSE_SLEEP },
  { EMBER_IN_HOST, "pthread_cond_wait|pthread_cond_timedwait|pthread_join|sem_wait|sem_timedwait|acc_wait@*",
    .purpose = EMBER_PURPOSE_SLEEP },
  /* PyTorch, TensorFlow and VizTracer. */
  { EMBER_IN_HOST, "*.py(*): *|*.py(*).*|<built-in *|<string>(*): *|<frozen *|$*|* (*.py:*)", .flags = EMBER_FLAG_PYTHON },
  /* Autograd's nodes, which before 2022 have no slice of the engine around them. Only an operator counts as one. */
  { EMBER_IN_HOST, "*_backward" },
  { EMBER_IN_HOST, "*backward0, seq = *|*backward1, seq = *|*backward, seq = *", .purpose = EMBER_PURPOSE_BACKWARD, EMBER_FLAG_OPERATOR },
  { EMBER_IN_HOST, "*?backward|*backward0|*backward1|*backward2|*backward3", .purpose = EMBER_PURPOSE_BACKWARD },

  /* Nsight Systems says these of most sound recordings, or of what Emberline does not read. */
  { EMBER_IN_DIAGNOSTIC, "no * events collected*|*opengl*|*os runtime*|no mmap *|*cpu*sample*" },
  { EMBER_IN_DIAGNOSTIC, "*unified memory cannot*|not all nvtx *|nvtx function *" },
};
/* clang-format on */

typedef struct
{
  GPatternSpec *spec;
  const EmberTerm *term;
} Pattern;

static GArray *patterns[EMBER_N_WORD_PLACES];

static void
compile_patterns (void)
{
  for (guint place = 0; place < EMBER_N_WORD_PLACES; place++)
    patterns[place] = g_array_new (FALSE, FALSE, sizeof (Pattern));
  for (const EmberTerm *term = terms; term < terms + G_N_ELEMENTS (terms); term++)
    {
      g_auto (GStrv) globs = g_strsplit (term->globs, "|", -1);

      for (char **glob = globs; *glob; glob++)
        g_array_append_vals (patterns[term->place], &(Pattern){ g_pattern_spec_new (*glob), term }, 1);
    }
}

/* What a producer adds to a name is at one of its ends, and trying every pattern on a long middle is slow. */
static char *
fold_ends (const char *text)
{
  const gsize kept = 256, length = strlen (text);
  if (length <= 2 * kept)
    return g_ascii_strdown (text, (gssize) length);

  const char *middle = g_utf8_find_next_char (text + kept - 1, NULL),
             *tail = g_utf8_find_next_char (text + length - kept, NULL);
  GString *ends = g_string_append (g_string_new_len (text, middle - text), tail);
  return g_string_free (g_string_ascii_down (ends), FALSE);
}

const EmberTerm *
ember_producers_find (EmberWordPlace place, const char *text)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  g_autofree char *lower = fold_ends (text);
  gsize length = strlen (lower);

  pthread_once (&once, compile_patterns);
  for (guint i = 0; i < patterns[place]->len; i++)
    {
      const Pattern *pattern = &g_array_index (patterns[place], Pattern, i);

      if (g_pattern_spec_match (pattern->spec, length, lower, NULL))
        return pattern->term;
    }
  return NULL;
}

/* Returns: the length of the prefix that names a call's library, or 0 */
static gsize
measure_prefix (const char *name)
{
  static const char *const prefixes[] = { "cuda",           "cu",        "hip",      "__hip", "hsa_",
                                          "AscendCL@aclrt", "AscendCL@", "Runtime@", "Node@" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i]))
      return strlen (prefixes[i]);
  return 0;
}

gboolean
ember_producers_is_call (const char *name)
{
  return measure_prefix (name) > 0;
}

static const EmberTerm *
find_in_call (const char *name)
{
  const char *rest = name + measure_prefix (name);
  /* An API trace spells out the kernel after its launch. */
  g_autofree char *function = g_strndup (rest, strcspn (rest, " ("));

  return ember_producers_find (EMBER_IN_CALL, function);
}

static const EmberTerm *
find_in_signature (const char *name)
{
  g_auto (GStrv) words = g_strsplit_set (name, " _:<>(),*&.", -1);
  const EmberTerm *term = NULL;

  for (char **word = words; *word && !term; word++)
    if (**word)
      term = ember_producers_find (EMBER_IN_SIGNATURE, *word);
  return term;
}

static const EmberTerm *
find_in_kernel (const char *name)
{
  g_autofree char *demangled = ember_name_demangle (name);
  g_autoptr (GString) shortened = g_string_new (NULL);

  ember_name_shorten (demangled ? demangled : name, shortened);

  const EmberTerm *term = ember_producers_find (EMBER_IN_KERNEL, shortened->str);
  return term ? term : find_in_signature (demangled ? demangled : name);
}

EmberMeaning
ember_producers_classify (EmberKind kind, const char *name)
{
  const EmberTerm *term = NULL;

  if (kind == KERNEL)
    term = find_in_kernel (name);
  else if (kind == API)
    term = find_in_call (name);
  else if (kind == OP || kind == RANGE || kind == OVERVIEW || kind == EMBER_KIND_OS)
    term = ember_producers_find (EMBER_IN_HOST, name);
  if (!term)
    return (EmberMeaning){ (guint8) kind };
  return (EmberMeaning){ (guint8) (kind == KERNEL ? term->kind : kind), term->purpose, term->flags };
}
