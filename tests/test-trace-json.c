/* Valid traces: each container and phase. */
#include "ember-test-events.h"

/* clang-format off */
static const EmberImportCase cases[] = {
  { "/trace/container/object",
    "{'a':{'b':[1,{'c':']'}]},'traceEvents':[" SLICE ("f", 1, 2) "{}],'z':[{'name':'x'}]}",
    MAIN " op f 0+2000\n" },
  { "/trace/container/wrapped", "{'result':{'traceEvents':" TRACE (SLICE ("f", 1, 2)) "}}", MAIN " op f 0+2000\n" },
  { "/trace/container/concatenated", TRACE (SLICE ("f", 1, 2)) "\n" TRACE (SLICE ("g", 3, 1)),
    MAIN " op f 0+2000\n op g 2000+1000\n" },
  { "/trace/container/empty-array", "[]", "note empty x1\n" },
  { "/trace/container/no-events", "{'traceEvents':[]}", "note empty x1\n" },
  { "/trace/container/other-object", "{'name':'a package','version':[1]}", "error: holds no trace events" },
  { "/trace/container/other-array", "[{'a':1},{'a':2}]", "error: holds no trace events" },

  { "/trace/numbers/epoch-keeps-nanoseconds",
    TRACE (SLICE ("a", 1712195495519689.047, 0.001) SLICE ("b", 1712195495519689.050, 1)),
    MAIN " op a 0+1\n op b 3+1000\n" },
  { "/trace/numbers/round-to-nearest",
    TRACE (SLICE ("a", 0, 6.9379999999999997) SLICE ("b", 10, 0.0015) SLICE ("c", 2e1, 1.5E-1)),
    MAIN " op a 0+6938\n op b 10000+2\n op c 20000+150\n" },
  { "/trace/numbers/as-strings",
    TRACE (PROCESS (1, "app") "{'ph':'X','name':'a','pid':'1','tid':'2','ts':'5','dur':'3.5'}," SLICE ("b", 6, 1)),
    "[app / Thread 2]\n op a 0+3500\n  op b 1000+1000\n" },
  { "/trace/numbers/negative-times", TRACE (SLICE ("a", -5, 1) SLICE ("b", 0, 1)), MAIN " op a 0+1000\n op b 5000+1000\n" },
  { "/trace/ids/floats", TRACE (SLICE ("a", 0, 2) ON (1.0, 2.0, "b", 1, 1, "")), MAIN " op a 0+2000\n  op b 1000+1000\n" },
  { "/trace/ids/words-and-none",
    TRACE ("{'ph':'X','name':'a','pid':'Spans','tid':'main','ts':1,'dur':1},{'ph':'X','name':'b','ts':1,'dur':1},"),
    "[Spans / main]\n op a 0+1000\n[Process / Events]\n op b 0+1000\n" },
  { "/trace/names/escapes", TRACE (SLICE ("\\u00e9\\ud83d\\ude00\\/\\u0000\\ud800", 1, 1)), MAIN " op é😀/␀� 0+1000\n" },
  { "/trace/names/same-for-two-processes",
    TRACE (PROCESS (1, "tab") PROCESS (3, "tab") SLICE ("a", 1, 1) ON (3, 4, "b", 1, 1, "")
           "{'ph':'M','name':'process_sort_index','pid':3,'args':{'sort_index':-1}},"),
    "[tab 3 / Thread 4]\n op b 0+1000\n[tab 1 / Thread 2]\n op a 0+1000\n" },

  { "/trace/slices/children-first", TRACE (SLICE ("c", 7, 3) SLICE ("b", 4, 6) SLICE ("a", 0, 10)),
    MAIN " op a 0+10000\n  op b 4000+6000\n   op c 7000+3000\n" },
  { "/trace/slices/no-duration", TRACE (EVENT ("X", "a", 1, ",'tdur':1") SLICE ("b", 2, 3)),
    MAIN " op a 0+4000 unfinished\n  op b 1000+3000\nnote unfinished x1\n" },
  { "/trace/edges/equal-times-keep-file-order",
    TRACE (EVENT ("B", "a", 1, "") EVENT ("B", "b", 1, "") EVENT ("E", "", 2, "") EVENT ("E", "", 2, "")
           EVENT ("B", "c", 2, "") EVENT ("E", "c", 3, "")),
    MAIN " op a 0+1000\n  op b 0+1000\n op c 1000+1000\n" },
  { "/trace/edges/out-of-order", TRACE (EVENT ("E", "a", 5, "") EVENT ("B", "a", 1, "")), MAIN " op a 0+4000\n" },
  { "/trace/edges/stray-end",
    TRACE (EVENT ("B", "a", 1, "") EVENT ("E", "x", 2, "") EVENT ("E", "a", 5, "") EVENT ("E", "", 6, "")),
    MAIN " op a 0+4000\nnote stray-end x2\n" },
  { "/trace/edges/renamed-end", TRACE (EVENT ("B", "begin", 1, "") EVENT ("E", "end", 3, "")), MAIN " op begin 0+2000\n" },
  { "/trace/edges/lost-end", TRACE (EVENT ("B", "a", 1, "") EVENT ("B", "b", 2, "") EVENT ("E", "a", 5, "")),
    MAIN " op a 0+4000\n  op b 1000+3000 unfinished\nnote unfinished x1\n" },

  { "/trace/async/ids-keep-apart",
    TRACE (EVENT ("b", "a", 0, ",'cat':'net','id':1") EVENT ("b", "a", 1, ",'cat':'net','id':'0x2'")
           EVENT ("b", "in", 2, ",'cat':'net','id':1") EVENT ("e", "in", 3, ",'cat':'net','id':1")
           EVENT ("e", "a", 4, ",'cat':'net','id':'1'") EVENT ("e", "a", 9, ",'cat':'net','id':'0x2'")),
    "[Process 1 / net]\n range a 0+4000\n   range a 1000+8000\n  range in 2000+1000\n" },
  { "/trace/async/legacy-across-processes",
    TRACE (EVENT ("S", "a", 0, ",'id':7") EVENT ("T", "a", 1, ",'id':7") "{'ph':'F','name':'a','pid':9,'ts':3,'id':7},"),
    "[Process 1 / Async]\n range a 0+3000\n  mark a 1000+0\n" },
  { "/trace/async/local-ids",
    TRACE (EVENT ("b", "a", 0, ",'id2':{'local':'1'}") "{'ph':'e','name':'a','pid':9,'ts':1,'id2':{'local':'1'}},"
           EVENT ("e", "a", 2, ",'id2':{'local':'1'}")),
    "[Process 1 / Async]\n range a 0+2000\nnote stray-end x1\n" },
  { "/trace/instants", TRACE (SLICE ("a", 0, 5) EVENT ("i", "m", 1, ",'s':'t'") EVENT ("I", "n", 2, "") EVENT ("P", "x", 3, "")),
    MAIN " op a 0+5000\n  mark m 1000+0\n  mark n 2000+0\nnote skipped x1: \"ph\": \"P\"\n" },
  { "/trace/counters/series",
    TRACE (EVENT ("C", "heap", 2, ",'args':{'used':3,'free':'1.5','note':'x'}") EVENT ("C", "heap", 1, ",'args':{'used':-1}")
           EVENT ("C", "fps", 1, ",'id':'b','args':{'value':60}")),
    "[Process 1 / heap used] 0:-1 1000:3\n[Process 1 / heap free] 1000:1.5\n[Process 1 / fps b] 0:60\n" },
  { "/trace/counters/value-with-no-time",
    TRACE (EVENT ("C", "heap", 2, ",'args':{'value':3}") "{'ph':'C','name':'heap','pid':1,'args':{'value':9}},"),
    "[Process 1 / heap] 0:3\nnote untimed-value x1\n" },
  { "/trace/container/unread-sections", "{'traceEvents':" TRACE (SLICE ("f", 1, 2)) ",'samples':[{'ts':1}],'systemTraceEvents':''}",
    MAIN " op f 0+2000\nnote skipped x1: samples\n" },
  { "/trace/flows/steps-and-binding",
    TRACE (SLICE ("a", 0, 2) SLICE ("b", 3, 2) SLICE ("c", 7, 2) EVENT ("s", "x", 1, ",'id':1") EVENT ("t", "x", 4, ",'id':1")
           EVENT ("f", "x", 6, ",'id':1") EVENT ("s", "half", 1, ",'id':2")),
    MAIN " op a 0+2000\n op b 3000+2000\n op c 7000+2000\nflow a > b\nflow b > c\n" },
  { "/trace/flows/names-keep-apart",
    TRACE (SLICE ("a", 0, 2) SLICE ("b", 3, 2) SLICE ("c", 6, 2) SLICE ("d", 9, 2)
           EVENT ("s", "x", 1, ",'id':1") EVENT ("s", "y", 4, ",'id':1")
           EVENT ("f", "x", 7, ",'id':1,'bp':'e'") EVENT ("s", "z", 7, ",'id':1")),
    MAIN " op a 0+2000\n op b 3000+2000\n op c 6000+2000\n op d 9000+2000\nflow a > c\n" },
  { "/trace/flows/bind-id",
    TRACE (ON (1, 2, "a", 0, 1, ",'bind_id':'0x1','flow_out':true") ON (1, 2, "b", 2, 1, ",'bind_id':'0x1','flow_in':true")),
    MAIN " op a 0+1000\n op b 2000+1000\nflow a > b\n" },

  { "/trace/our-own-details",
    TRACE (ON (0, 7, "copy", 0, 1, ",'cat':'gpu_memcpy','args':{'src memory':'Pinned','dst memory':'Device'}")
           ON (0, 9, "fault", 0, 1, ",'cat':'ember.paging','args':{'faults':3}") PROCESS (0, "GPU 0: Toy")),
    "[GPU 0: Toy / Stream 7]\n memcpy copy 0+1000 from=Pinned to=Device\n"
    "[GPU 0: Toy / Unified memory]\n paging fault 0+1000 count=3\n" },
  { "/trace/flows/on-an-empty-thread", TRACE (EVENT ("s", "x", 1, ",'id':1")), "note empty x1\n" },
  { "/trace/our-own-async-track",
    TRACE (EVENT ("b", "a", 0, ",'cat':'ember.api','id':1") EVENT ("e", "a", 1, ",'cat':'ember.api','id':1") THREAD (1, 2, "Calls")),
    "[Process 1 / Calls]\n api a 0+1000\n" },
  { "/trace/our-own-kinds", TRACE (ON (1, 2, "a", 0, 1, ",'cat':'ember.wait'")), MAIN " wait a 0+1000\n" },
};
/* clang-format on */

static void
test_arguments_of_both_ends (void)
{
  g_autofree char *text =
      ember_test_requote (TRACE (EVENT ("B", "a", 1, ",'args':{'in':1}") EVENT ("E", "a", 2, ",'args':{'out':2}")));
  g_autoptr (EmberProfile) profile = ember_test_load (text);
  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (profile->args);
  const EmberSlice *slice = ember_profile_slice (profile, 0);

  g_assert_cmpstr (ember_args_reader_get (reader, slice->args), ==, "{\"in\":1}");
  g_assert_cmpstr (ember_args_reader_get (reader, profile->details[slice->detail].end_args), ==, "{\"out\":2}");
}

static void
test_real_trace_on_all_paths (void)
{
  g_autofree char *path = ember_test_example_path ("train-base.json.gz");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GInputStream) stream = G_INPUT_STREAM (g_file_read (file, NULL, NULL));
  g_autoptr (EmberInput) input = ember_input_open (&(EmberInputSpec){ .name = path, .stream = stream }, NULL, NULL);
  const gsize length = 100000;
  g_autofree char *text = g_malloc0 (length + 1);

  g_assert_cmpint (ember_input_read (input, text, length, NULL), ==, length);
  ember_test_check_all_paths (text, length, 0);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_trace_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/trace/edges/arguments-of-both", test_arguments_of_both_ends);
  g_test_add_func ("/trace/real/all-paths", test_real_trace_on_all_paths);
  return g_test_run ();
}
