/* What each producer calls things, and how it lays out a trace. All inputs are synthetic. */
#include "ember-test-events.h"

#define LISTED(name, ts, dur, more) ON (1, 3, name, ts, dur, more)

/* clang-format off */
static const EmberImportCase cases[] = {
  { "/producers/kineto/today",
    "{'deviceProperties':[{'id':0,'name':'Toy 9','numSms':4}],'distributedInfo':{'rank':3},'traceEvents':"
    TRACE (ON (1, 2, "step", 0, 9, ",'cat':'user_annotation'")
           ON (1, 2, "launch", 1, 1, ",'cat':'cuda_runtime','args':{'correlation':5}")
           ON (0, 7, "k", 3, 2, ",'cat':'kernel','args':{'correlation':5,'context':1,'grid':[4,2,1],'block':[32,1,1],"
                                "'registers per thread':16,'shared memory':0}")
           ON (0, 7, "Memcpy HtoD (Pageable -> Device)", 6, 1, ",'cat':'gpu_memcpy','args':{'bytes':64}")
           ON (0, 7, "step", 3, 4, ",'cat':'gpu_user_annotation'") ON (0, 7, "Stream Sync", 7, 1, ",'cat':'cuda_sync'")
           ON (1, 3, "PyTorch Profiler (0)", 0, 10, ",'cat':'Trace'")
           EVENT ("s", "ac2g", 1, ",'cat':'ac2g','id':5") "{'ph':'f','cat':'ac2g','id':5,'pid':0,'tid':7,'ts':3,'bp':'e'},"
           EVENT ("i", "[memory]", 2, ",'args':{'Total Allocated':512,'Device Type':1,'Device Id':0}")
           PROCESS (1, "python") PROCESS (0, "python") THREAD (0, 7, "stream 7 ")
           "{'ph':'M','name':'process_labels','pid':0,'args':{'labels':'GPU 0'}},") "}",
    "Rank: 3\n[Rank 3 · python / Thread 2]\n range step 0+9000\n  api launch 1000+1000 corr=5 link=3000\n   mark [memory] 2000+0\n"
    "[Rank 3 · python / Thread 3]\n overview PyTorch Profiler (0) 0+10000\n"
    "[Rank 3 · GPU 0: Toy 9 / Stream 7]\n kernel k 3000+2000 corr=5 grid=4x2x1 block=32x1x1 regs=16 ssmem=0 ctx=1 link=1000\n"
    " memcpy Memcpy HtoD (Pageable -> Device) 6000+1000 bytes=64 from=Pageable to=Device\n"
    "[Rank 3 · GPU 0: Toy 9 / Stream 7 ranges]\n overview step 3000+4000\n"
    "[Rank 3 · GPU 0: Toy 9 / Stream 7 waits]\n wait Stream Sync 7000+1000\n"
    "[Rank 3 · GPU 0: Toy 9 / Allocated memory] 2000:512\n" },
  { "/producers/kineto/2021",
    TRACE (ON (1, 2, "launch", 0, 1, ",'cat':'Runtime'") EVENT ("s", "launch", 0, ",'cat':'async','id':4")
           "{'ph':'f','cat':'async','id':4,'pid':3,'tid':'stream 7','ts':2,'bp':'e'},"
           "{'ph':'X','cat':'Kernel','name':'k','pid':3,'tid':'stream 7','ts':2,'dur':1},"),
    MAIN " api launch 0+1000 link=2000\n[GPU 3 / Stream 7]\n kernel k 2000+1000 link=0\n" },
  { "/producers/kineto/mtia",
    TRACE (ON (9, 4, "add", 0, 1, ",'cat':'mtia_ccp_events','args':{'stream':1}")
           ON (9, 4, "dma_request", 1, 1, ",'cat':'mtia_ccp_events','args':{'size':16}") THREAD (9, 4, "Stream 1 FW")),
    "[GPU 9 / Stream 1 FW]\n kernel add 0+1000\n memcpy dma_request 1000+1000 bytes=16\n" },
  { "/producers/kineto/one-thread-for-all", TRACE (ON (1, 2, "op", 0, 5, ",'cat':'cpu_op'") ON (1, 2, "k", 1, 1, ",'cat':'kernel'")),
    MAIN " op op 0+5000\n[GPU 1 / Stream 2]\n kernel k 1000+1000\n" },
  { "/producers/rocprof",
    TRACE (ON (2, 5, "hipMemcpy", 0, 1, "") ON (1, 0, "CopyHostToDevice", 1, 1, ",'args':{'dev-id':'0'}") ON (6, 1, "k", 2, 1, "")
           PROCESS (2, "CPU HIP API") PROCESS (1, "COPY") PROCESS (6, "GPU0")),
    "[CPU HIP API / Thread 5]\n api hipMemcpy 0+1000\n[GPU 0 / Copies]\n memcpy CopyHostToDevice 1000+1000\n"
    "[GPU 0 / Stream 1]\n kernel k 2000+1000\n" },
  { "/producers/xla",
    TRACE (PROCESS (1, "/device:GPU:2") THREAD (1, 14, "Stream #14(Compute)") THREAD (1, 90, "XLA Ops")
           ON (1, 14, "fusion", 1, 1, ",'args':{'correlation_id':'8'}") ON (1, 90, "fusion.1", 1, 1, "")
           PROCESS (7, "/host:CPU") ON (7, 1, "cuLaunchKernel", 0, 1, ",'args':{'correlation_id':'8'}")),
    "[/host:CPU / Thread 1]\n api cuLaunchKernel 0+1000 corr=8 link=1000\n"
    "[GPU 2 / Stream #14(Compute)]\n kernel fusion 1000+1000 corr=8 link=0\n[GPU 2 / XLA Ops]\n range fusion.1 1000+1000\n" },
  { "/producers/xla-driver-kernel", TRACE (PROCESS (1, "/device:GPU:0") ON (1, 7, "memcpy32_post", 0, 1, "")),
    "[GPU 0 / Stream 7]\n kernel memcpy32_post 0+1000\n" },
  { "/producers/tensorflow-1",
    TRACE (PROCESS (1, "/job:a/replica:0/task:0/device:GPU:0 Compute") PROCESS (2, "/device:GPU:0/stream:all Compute")
           PROCESS (3, "/device:GPU:0/stream:13 Compute") ON (1, 0, "Add", 0, 1, "") ON (2, 0, "Add", 1, 1, "") ON (3, 0, "Add", 1, 1, "")),
    "[/job:a/replica:0/task:0/device:GPU:0 Compute / Thread 0]\n op Add 0+1000\n"
    "[GPU 0 / Stream 0 ranges]\n overview Add 1000+1000\n[GPU 0 / Stream 13]\n kernel Add 1000+1000\n" },
  { "/producers/chrome-gpu-process-is-a-cpu", TRACE (PROCESS (1, "GPU Process") SLICE ("a", 0, 1)), "[GPU Process / Thread 2]\n op a 0+1000\n" },
  { "/producers/clang-totals", TRACE (SLICE ("Total recall", 1, 1) ON (1, 3, "Total Source", 0, 5, ",'args':{'count':2,'avg ms':0}")),
    MAIN " op Total recall 1000+1000\n[Process 1 / Thread 3]\n overview Total Source 0+5000\n" },

  { "/producers/kineto/collective-by-argument",
    TRACE (ON (0, 7, "ring", 0, 1, ",'cat':'kernel','args':{'Collective name':'allreduce'}") ON (0, 7, "ring", 2, 1, ",'cat':'kernel'")),
    "[GPU 0 / Stream 7]\n kernel ring 0+1000 communication\n kernel ring 2000+1000\n" },
  { "/producers/kineto/waits-and-records",
    TRACE (ON (0, 7, "k", 0, 1, ",'cat':'kernel'") ON (0, 7, "sync", 1, 5, ",'cat':'xpu_sync'")
           ON (0, 7, "record", 7, 1, ",'cat':'cuda_event'") ON (0, 7, "event_wait", 9, 1, ",'cat':'mtia_ccp_events'")),
    "[GPU 0 / Stream 7]\n kernel k 0+1000\n"
    "[GPU 0 / Stream 7 waits]\n wait sync 1000+5000\n overview record 7000+1000\n wait event_wait 9000+1000\n" },
  { "/producers/kineto/range-profiler",
    TRACE (ON (0, 0, "k", 0, 5, ",'cat':'cuda_profiler_range'") ON (0, 0, "k", 5, 5, ",'cat':'cuda_profiler_range'")),
    "[GPU 0 / Stream 0 ranges]\n overview k 0+5000\n overview k 5000+5000\nnote placeholder-times x2\n" },
  { "/producers/kineto/python-frames-straddle-a-range",
    TRACE (ON (1, 2, "a.py(1): __enter__", 0, 2, ",'cat':'python_function'") ON (1, 2, "step", 1, 5, ",'cat':'user_annotation'")),
    MAIN " op a.py(1): __enter__ 0+2000\n  range step 1000+5000\n" },
  { "/producers/kineto/kernels-overlap", TRACE (ON (0, 7, "a", 0, 2, ",'cat':'kernel'") ON (0, 7, "b", 1, 2, ",'cat':'kernel'")),
    "[GPU 0 / Stream 7]\n kernel a 0+2000\n  kernel b 1000+2000\n" },
  { "/producers/onnx-runtime",
    TRACE (ON (-1, -1, "conv", 0, 2, ",'cat':'Kernel','args':{'stream':'13','grid_x':'4','grid_y':'2','block_x':'64'}")
           ON (-1, -1, "side", 1, 2, ",'cat':'Kernel','args':{'stream':'14'}")
           ON (-1, -1, "MemcpyDeviceToHost", 3, 1, ",'cat':'Kernel','args':{'stream':'13'}")),
    "[GPU 0 / Stream 13]\n kernel conv 0+2000 grid=4x2x1 block=64x1x1\n memcpy MemcpyDeviceToHost 3000+1000\n"
    "[GPU 0 / Stream 14]\n kernel side 1000+2000\n" },
  { "/producers/xla-details",
    TRACE (PROCESS (1, "/device:GPU:0")
           LISTED ("fusion", 0, 1, ",'args':{'kernel_details':'regs:32 static_shared:8 dynamic_shared:16 grid:16,2,1 block:512,1,1 occ_pct:50'}")
           LISTED ("MemcpyH2D", 1, 1, ",'args':{'memcpy_details':'kind_src:pinned kind_dst:device size:4096 dest:0 async:1'}")
           LISTED ("odd", 2, 1, ",'args':{'kernel_details':'regs: grid:x block :3'}")),
    "[GPU 0 / Stream 3]\n kernel fusion 0+1000 grid=16x2x1 block=512x1x1 regs=32 ssmem=8 dsmem=16\n"
    " memcpy MemcpyH2D 1000+1000 bytes=4096 from=Pinned to=Device\n kernel odd 2000+1000\n" },
  { "/producers/xla-loop-counts-once",
    TRACE (PROCESS (1, "/device:TPU:0") THREAD (1, 3, "XLA Ops") LISTED ("while.1", 0, 4, "") LISTED ("fusion.2", 0, 1, "")
           LISTED ("fusion.3", 2, 2, ",'args':{'hlo_category':'all-reduce'}") LISTED ("fusion.4", 5, 1, "")),
    "[GPU 0 / XLA Ops]\n kernel fusion.2 0+1000\n kernel fusion.3 2000+2000 communication\n kernel fusion.4 5000+1000\n"
    "[GPU 0 / XLA Ops]\n overview while.1 0+4000\n" },
  { "/producers/tensorflow-1-lists-copies-twice",
    TRACE (PROCESS (1, "/device:GPU:0/stream:14 Compute") PROCESS (2, "/device:GPU:0/memcpy Compute")
           ON (1, 0, "MEMCPYHtoD", 0, 1, "") ON (2, 0, "MEMCPYHtoD", 0, 1, "")),
    "[GPU 0 / Stream 0 ranges]\n overview MEMCPYHtoD 0+1000\n[GPU 0 / Stream 14]\n memcpy MEMCPYHtoD 0+1000\n" },
  { "/producers/ascend",
    TRACE (PROCESS (1, "Ascend Hardware") THREAD (1, 3, "Stream 3") LISTED ("MatMul", 0, 1, "") LISTED ("EVENT_WAIT", 1, 1, "")
           LISTED ("hcom_allReduce_1", 2, 1, "") PROCESS (2, "Overlap Analysis") THREAD (2, 9, "Computing") ON (2, 9, "Computing", 0, 1, "")),
    "[GPU 0 / Stream 3]\n kernel MatMul 0+1000\n kernel hcom_allReduce_1 2000+1000 communication\n"
    "[GPU 0 / Stream 3 waits]\n wait EVENT_WAIT 1000+1000\n[GPU 0 / Computing]\n overview Computing 0+1000\n" },
};

static const char *const communication[] = {
  "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)",
  "_Z21ncclDevKernel_GenericP11ncclDevComm",
  "void AllReduceKernel<256, 8, FuncSum<float>, float>(KernelArgs<float>)",
  "void BroadcastKernel<256, 8, FuncNull<char>, char>(KernelArgs<char>)",
  "rccl_main_kernel(ncclDevComm*)",
  "HcclAllgather",
  "void gloo::cudaSum<float>(float*, float const*)",
  "all-reduce-start.3",
  "collective-permute-done",
  "void vllm::cross_device_reduce_1stage<__half, 8>(vllm::RankData*)",
  "void multimem_all_reduce_kernel<c10::BFloat16, 16>(c10::BFloat16*)",
  "void deep_ep::internode::dispatch<false, 4>(int4*)",
  "void deep_ep::intranode::combine<__nv_bfloat16, 8>(__nv_bfloat16*)",
  NULL
};

static const char *const compute[] = {
  "void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float> >(int)",
  "void softmax<BlockAllReduce<float> >(float*)",
  "void small_reduce_kernel(float*)",
  "triton_poi_fused_all_reduce_0",
  "void deep_ep::internode::get_dispatch_layout<256>(long const*)",
  "void splitk_combine_kernel(float*)",
  "void broadcast_add(float*)",
  "void at::native::vectorized_gather_kernel<16>(char*)",
  NULL
};

static const struct
{
  const char *name;
  EmberKind stated, kind;
  EmberPurpose purpose;
} names[] = {
  { "__amd_rocclr_copyBuffer.kd", EMBER_KIND_KERNEL, EMBER_KIND_MEMCPY },
  { "__amd_rocclr_fillBufferAligned", EMBER_KIND_KERNEL, EMBER_KIND_MEMSET },
  { "memcpy_kernel", EMBER_KIND_KERNEL, EMBER_KIND_KERNEL },
  { "cudaLaunchKernelExC", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_LAUNCH },
  { "hipExtModuleLaunchKernel", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_LAUNCH },
  { "cudaLaunch (add(int*) [7])", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_LAUNCH },
  { "cuGraphLaunch", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_LAUNCH },
  { "cudaLaunchHostFunc", EMBER_KIND_API, EMBER_KIND_API },
  { "cudaGraphAddMemcpyNode", EMBER_KIND_API, EMBER_KIND_API },
  { "cudaMallocAsync", EMBER_KIND_API, EMBER_KIND_API },
  { "cuMemcpyDtoHAsync_v2", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_ASYNC_COPY },
  { "cudaMemcpy2D", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_BLOCKING_COPY },
  { "cuCtxSynchronize", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_DEVICE_SYNC },
  { "AscendCL@aclrtSynchronizeStream", EMBER_KIND_API, EMBER_KIND_API, EMBER_PURPOSE_STREAM_SYNC },
  { "ProfilerStep#3", EMBER_KIND_RANGE, EMBER_KIND_RANGE, EMBER_PURPOSE_STEP },
  { "__amd_rocclr_copyBuffer", EMBER_KIND_OP, EMBER_KIND_OP },
};
/* clang-format on */

static void
test_kernels (gconstpointer list)
{
  for (const char *const *name = list; *name; name++)
    {
      EmberMeaning meaning = ember_producers_classify (EMBER_KIND_KERNEL, *name);

      g_test_message ("%s", *name);
      g_assert_cmpint (meaning.kind, ==, EMBER_KIND_KERNEL);
      g_assert_cmpint (meaning.flags, ==, list == communication ? EMBER_FLAG_COMMUNICATION : 0);
    }
}

static void
test_long_names (void)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < 1000; i++)
    g_string_append (name, "é/");
  g_assert_true (ember_producers_classify (EMBER_KIND_OP, g_string_append (name, "a.py(3): f")->str).flags
                 & EMBER_FLAG_PYTHON);
  g_assert_cmpint (ember_producers_classify (EMBER_KIND_RANGE, g_string_prepend (name, "ProfilerStep#")->str).purpose,
                   ==, EMBER_PURPOSE_STEP);
}

static void
test_names (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      EmberMeaning meaning = ember_producers_classify (names[i].stated, names[i].name);

      g_test_message ("%s", names[i].name);
      g_assert_cmpint (meaning.kind, ==, names[i].kind);
      g_assert_cmpint (meaning.purpose, ==, names[i].purpose);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_trace_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_data_func ("/producers/names/communication", communication, test_kernels);
  g_test_add_data_func ("/producers/names/compute", compute, test_kernels);
  g_test_add_func ("/producers/names/long", test_long_names);
  g_test_add_func ("/producers/names/kinds-and-purposes", test_names);
  return g_test_run ();
}
