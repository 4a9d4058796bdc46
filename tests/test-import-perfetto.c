/* Perfetto traces, all synthetic. ember-test-wire.h explains the notation, and ember-perfetto*.c the field numbers. */
#include "base/ember-wire.h"
#include "ember-test-wire.h"

#define PROCESS "1{10:1 60{1:4096 3{1:7 6'app'}}}"
#define THREAD PROCESS "1{10:1 13:1 59{11{11:2}} 60{1:2 4{1:7 2:8 5'main'}}}"
#define AT(time, event) "1{10:1 8:" #time " 11{" event "}}"
#define NUMBER(key, value) " 4{10'" key "' 3:" #value "}"
#define MAIN "[app (7) / main]\n"
#define WORK AT (10, "9:1 23'work'") AT (30, "9:2")

static const EmberImportCase cases[] = {
  { "/perfetto/slices-in-any-order",
    THREAD AT (20, "9:1 23'inner'") AT (30, "9:2") AT (10, "9:1 23'outer'") AT (50, "9:2") AT (40, "9:3 23'now'"),
    MAIN " op outer 0+40\n  op inner 10+10\n   mark now 30+0\n" },
  { "/perfetto/interned-after-the-event-and-for-one-sequence",
    THREAD "1{10:1 8:10 11{9:3 10:1} 12{2{1:1 2'first'}}}"
           "1{10:2 8:20 11{9:3 11:2 10:900} 12{2{1:1 2'unused'} 2{1:900 2'second'}}}" AT (
               30, "9:3 10:1") "1{10:1 8:40 13:1 11{9:3 11:2 10:1}}",
    MAIN " mark first 0+0\n mark second 10+0\n mark first 20+0\nnote bad-event x1\n" },
  { "/perfetto/clocks",
    THREAD
    "1{10:1 6{1{1:6 2:1000} 1{1:3 2:100}}}"
    "1{10:1 59{58:64 11{11:2}} 6{1{1:3 2:200} 1{1:64 2:5 3:1 4:10}}}" AT (
        1,
        "9:3 23'step'") "1{10:1 8:1500 58:6 11{9:3 23'boot'}} 1{10:1 8:900 58:3 11{9:3 23'monotonic'}}" AT (2,
                                                                                                            "9:3 23'next'"),
    MAIN " mark step 0+0\n mark next 20+0\n mark boot 390+0\n mark monotonic 690+0\n" },
  { "/perfetto/descriptor-after-its-events",
    AT (10, "9:1 11:5 23'load'") AT (30, "9:2 11:5") PROCESS "1{60{1:5 5:4096 2'Network'}} 1{60{1:5}}",
    "[app (7) / Network]\n range load 0+20\n" },
  { "/perfetto/counters",
    THREAD "1{60{1:5 5:2 2'bytes' 8{4:1024 5:1}}}" AT (10, "9:4 11:5 30:1") AT (20, "9:4 11:5 30:2")
        AT (30, "9:4 11:26 44~1.5"),
    "[Global / Counter 1a] 20:1.5\n[app (7) / bytes] 0:1024 10:3072\n" },
  { "/perfetto/flows-packed-or-not",
    THREAD AT (10, "9:1 23'post' 47{<0900000000000000>}") AT (20, "9:2") AT (30, "9:1 23'run' 48=9") AT (40, "9:2"),
    MAIN " op post 0+10\n op run 20+10\nflow post > run\n" },
  { "/perfetto/legacy-phases",
    THREAD AT (1000, "11:0 22'net' 23'fetch' 6{2:98 6:1}") AT (2000, "11:0 23'whole' 6{2:88 3:2}")
        AT (3000, "11:0 23'queue' 4{10'value' 4:3} 6{2:67}") AT (9000, "11:0 22'net' 6{2:101 6:1}"),
    MAIN " op whole 1000+2000\n[app (7) / net]\n range fetch 0+8000\n[app (7) / queue] 2000:3\n" },
  { "/perfetto/before-there-were-tracks",
    "1{10:1 41:1 44{1:7 2:8 5'old' 6:100}} 1{10:1 12{2{1:1 2'work'}} 11{1:1 6{1:1 2:66}}} 1{10:1 11{1:2 6{2:69}}}",
    "[Process 7 / old]\n op work 0+2000\n" },
  { "/perfetto/zlib", "1{50z{" THREAD WORK "}}", MAIN " op work 0+20\n" },
  { "/perfetto/zstd", "1{133Z{" THREAD "}} 1{133Z{" WORK "}}", MAIN " op work 0+20\n" },
  { "/perfetto/packed-twice", THREAD "1{50z{1{50z{" WORK "}}}}", "note bad-event x1\nnote empty x1\n" },
  { "/perfetto/packed-and-damaged", THREAD WORK "1{50'rubbish'} 1{133'rubbish'}",
    MAIN " op work 0+20\nnote bad-event x2\n" },
  { "/perfetto/one-nul-and-a-padded-length", THREAD WORK "<000a828080005001>", MAIN " op work 0+20\n" },
  { "/perfetto/block-of-zeros", THREAD "<000000>" WORK, MAIN " op work 0+20\nnote zero-bytes x1\n" },
  { "/perfetto/cut", THREAD WORK "<0a2050>", MAIN " op work 0+20\nnote cut x1\n" },
  { "/perfetto/absurd-length", THREAD WORK "<0affffffffff7f>", MAIN " op work 0+20\nnote cut x1\n" },
  { "/perfetto/unpaired", THREAD AT (5, "9:2") AT (10, "9:1 23'open'") AT (20, "9:3 23'last'"),
    MAIN " op open 0+10 unfinished\n  mark last 10+0\nnote stray-end x1\nnote unfinished x1\n" },
  { "/perfetto/dropped-packets",
    "1{10:1 42:1}" THREAD WORK "1{10:1 42:1 13:2 8:40 11{9:3 23'doubtful'}} 1{35{1{18:3}}}",
    MAIN " op work 0+20\nnote profiler-loss x1: it dropped packets\nnote profiler-loss x1: its buffer was full\n" },
  { "/perfetto/skipped-packets", THREAD "1{1{}} 1{1{}} 1{33{}} 1{999{}}",
    "note skipped x2: ftrace_events\nnote skipped x1: packets with field 999\nnote empty x1\n" },
  { "/perfetto/gpu-packets",
    "1{10:1 8:10 52{1{1{1:1 2'busy'}} 2{1:1 3~0.5} 3:1}} 1{10:1 8:20 53{2:5 3:0 4:1 11:1 7{2{1'Graphics'} 3{1'Bin'} 3{1'Render'}}}}"
    "1{10:1 8:30 12{24{1:4 2'Compute'}} 53{2:5 13:4 17'add' 11:1 21{1{1:2 2:1 3:1} 2{1:64 2:1 3:1}}}}",
    "[GPU 1 / Graphics]\n kernel Render 10+5\n[GPU 1 / Compute]\n kernel add 20+5 grid=2x1x1 block=64x1x1\n[GPU 1 / busy] 0:0.5\n" },
  { "/perfetto/rocprofv3",
    PROCESS "1{60{1:2 5:4096}} 1{60{1:3 5:4096 2'COMPUTE AGENT [1] QUEUE [0] (GPU)'}}" AT (
        12, "9:1 11:2 22'hsa_api' 23'hsa_signal_store_screlease'" NUMBER ("corr_id", 2) NUMBER ("tid", 8))
        AT (14, "9:2 11:2") AT (10, "9:1 11:2 22'hip_api' 23'hipLaunchKernel'" NUMBER ("corr_id", 1))
            AT (20, "9:2 11:2") AT (30, "9:1 11:3 22'kernel_dispatch' 23'add'" NUMBER ("corr_id", 2)
                                            NUMBER ("begin_ns", 30) NUMBER ("end_ns", 60) NUMBER ("grid_size", 128)
                                                NUMBER ("workgroup_size", 64)) AT (50, "9:2 11:3"),
    "[app (7) / Thread 8]\n api hipLaunchKernel 0+10 corr=1 link=20\n  api hsa_signal_store_screlease 2+2 corr=2\n"
    "[GPU 1 / Queue 0]\n kernel add 20+30 corr=2 grid=2x1x1 block=64x1x1 link=0\n" },
  { "/perfetto/rocprof-sys",
    THREAD
    "1{60{1:3 5:4096 2'GPU Kernel Dispatch [0] Queue 1'}} 1{60{1:4 5:4096 2'GPU Memory Copy to Agent [0] Thread 0'}}" AT (
        10, "9:1 22'rocm_hip_api' 23'hipLaunchKernel' 47=4101") AT (20, "9:2")
        AT (30,
            "9:1 11:3 22'rocm_kernel_dispatch' 23'add' 47=4101 4{10'grid_size' 6'(16,24,1)'} 4{10'workgroup_size' 6'(8,8,1)'}" NUMBER (
                "node_id", 4)) AT (50, "9:2 11:3")
            AT (60, "9:1 11:4 22'rocm_memory_copy' 23'MEMORY_COPY_DEVICE_TO_HOST'" NUMBER ("src_agent", 4)
                        NUMBER ("dst_agent", 0)) AT (70, "9:2 11:4"),
    MAIN
    " api hipLaunchKernel 0+10 corr=5 link=20\n[GPU 0 / Queue 1]\n kernel add 20+20 corr=5 grid=2x3x1 block=8x8x1 link=0\n"
    "[GPU 0 / Copies]\n memcpy MEMORY_COPY_DEVICE_TO_HOST 50+10\n" },
  { "/perfetto/annotations",
    THREAD "1{10:1 12{3{1:1 2'n'} 29{1:1 2'say \"hi\"'}}}" AT (
        10, "9:3 23'all' 4{1:1 4:-2} 4{10'text' 17:1} 4{10'on' 2:1} 4{10'real' 5~nan} 4{10'at' 7:255}"
            " 4{10'map' 11{10'list' 12{3:1} 12{6'b'}}} 4{10'old' 8{1:1 2'k' 3{4{5:1} 4{7:0}}}}"),
    MAIN " mark all 0+0\n" },
  { "/perfetto/text-with-a-blank-first-line", "<0a> <613b6220310a>",
    "op a samples=1 self_samples=0\nop b in=a samples=1 self_samples=1\n" },
};

static void
test_arguments (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load_wire (cases[G_N_ELEMENTS (cases) - 2].input);

  g_assert_cmpstr (ember_test_get_args (profile, "all"), ==,
                   "{\"n\":-2,\"text\":\"say \\\"hi\\\"\",\"on\":true,\"real\":null,\"at\":\"0xff\","
                   "\"map\":{\"list\":[1,\"b\"]},\"old\":{\"k\":[1,false]}}");
}

static void
test_deep_annotation (void)
{
  g_autoptr (GString) text = g_string_new ("3:1");

  for (int i = 0; i < 200; i++)
    g_string_append_c (g_string_prepend (text, "12{"), '}');
  g_string_append (g_string_prepend (text, "1{10:1 8:1 11{9:3 23'deep' 4{10'a' "), "}}}");

  g_autoptr (EmberProfile) profile = ember_test_load_wire (text->str);
  g_autoptr (JsonObject) object = ember_test_parse_json (ember_test_get_args (profile, "deep"));
  ember_assert_contains (ember_test_get_args (profile, "deep"), "[[null]]");
}

/* Packets straddle each refill of the buffer, and one is longer than the buffer. */
static void
test_streaming (void)
{
  const guint count = 40000;
  g_autofree char *long_name = g_strnfill (1 << 20, 'x');
  g_autoptr (GString) text = g_string_new (THREAD);

  for (guint i = 1; i <= count; i++)
    g_string_append_printf (text, "1{10:1 8:%u 11{9:3 23'%s'}}", i, i == count / 2 ? long_name : "tick");

  g_autoptr (EmberProfile) profile = ember_test_load_wire (text->str);
  g_assert_cmpuint (profile->n_slices, ==, count);
  g_assert_cmpint (profile->span, ==, count - 1);
  g_assert_cmpuint (profile->n_notes, ==, 0);
}

/* Enough for several batches of events and of arguments, and in the worst order: the latest first. */
static void
test_batches (void)
{
  const guint count = 50000;
  g_autoptr (GString) text = g_string_new (THREAD);

  for (guint i = count; i > 0; i--)
    g_string_append_printf (text, "1{10:1 8:%u 11{9:2}} 1{10:1 8:%u 11{9:1 23'op' 4{10'n' 6'%060u'}}}",
                            i * 10 + i % 7 + 1, i * 10, i);

  g_autoptr (EmberProfile) profile = ember_test_load_wire (text->str);
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (profile->args);
  g_assert_cmpuint (profile->n_slices, ==, count);
  for (guint i = 1; i <= count; i++)
    {
      const EmberSlice *slice = ember_profile_slice (profile, i - 1);
      g_autofree char *args = g_strdup_printf ("{\"n\":\"%060u\"}", i);

      g_assert_cmpint (slice->duration, ==, i % 7 + 1);
      g_assert_cmpstr (ember_args_reader_get (reader, slice->args), ==, args);
    }
}

static void
test_varints (void)
{
  for (guint bits = 0; bits < 64; bits++)
    {
      guint64 number = G_GUINT64_CONSTANT (0xa5c396e1f0d2b487) >> bits;
      g_autofree char *text =
          g_strdup_printf ("1:%" G_GUINT64_FORMAT " 2'padding' 3:%" G_GUINT64_FORMAT, number, number);
      g_autoptr (GString) bytes = ember_test_wire (text);

      g_assert_cmpuint (ember_wire_find (ember_wire (bytes->str, bytes->len), 1).value, ==, number);
      g_assert_cmpuint (ember_wire_find (ember_wire (bytes->str, bytes->len), 3).value, ==, number);
      g_assert_false (ember_wire_is_message (ember_wire (bytes->str, bytes->len - 1)));
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_wire_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/perfetto/varints", test_varints);
  g_test_add_func ("/perfetto/arguments", test_arguments);
  g_test_add_func ("/perfetto/deep-annotation", test_deep_annotation);
  g_test_add_func ("/perfetto/streaming", test_streaming);
  g_test_add_func ("/perfetto/batches", test_batches);
  return g_test_run ();
}
