/* Each field on one small training step, through the command line. */
#include "analysis/ember-call-tree.h"
#include "ember-test-events.h"
#include "query/ember-condition.h"

#define HOST(tid, category, name, ts, dur, args) ON (1, tid, name, ts, dur, ",'cat':'" category "','args':{" args "}")
#define LAUNCH(tid, ts, id) HOST (tid, "cuda_runtime", "cudaLaunchKernel", ts, 1, "'correlation':" #id)
#define KERNEL(name, ts, dur, id, args)                                                                                \
  ON (0, 7, name, ts, dur, ",'cat':'kernel','args':{'device':0,'stream':7,'correlation':" #id args "}")

/* clang-format off */
static const char step[] = TRACE (
  KERNEL ("left_over", 1, 1, 99, "")
  HOST (2, "user_annotation", "ProfilerStep#7", 10, 400, "")
  HOST (2, "python_function", "train.py(3): main", 11, 390, "")
  HOST (2, "cpu_op", "aten::copy_", 12, 5, "")
  LAUNCH (2, 13, 1)
  KERNEL ("elementwise_kernel", 20, 2, 1, "")
  HOST (2, "python_function", "nn.Module: Linear_25", 30, 40, "")
  HOST (2, "python_function", "torch/nn/linear.py(9): forward", 31, 38, "")
  HOST (2, "cpu_op", "aten::linear", 32, 30, "'Sequence number':5")
  HOST (2, "cpu_op", "aten::mm", 33, 20, "'Sequence number':5,'Input Dims':[[2,3],[3,4]],'Input type':['float','float'],'cache':{'bytes':5}")
  LAUNCH (2, 34, 2)
  KERNEL ("splitk", 40, 4, 2, ",'grid':[8,1,1],'block':[32,1,1],'shared memory':65536")
  HOST (2, "user_annotation", "wait here", 100, 100, "")
  HOST (3, "cpu_op", "autograd::engine::evaluate_function: MmBackward0", 110, 30, "'Sequence number':5,'Fwd thread id':1")
  HOST (3, "cpu_op", "aten::mm", 112, 20, "'Input dims':[[4, 3], [3, 2]]")
  LAUNCH (3, 113, 3)
  KERNEL ("splitk", 120, 8, 3, ",'grid':[8,1,1],'block':[64,1,1],'shared memory':0")
  HOST (2, "user_annotation", "Optimizer.step#SGD.step", 300, 50, "")
  HOST (2, "cpu_op", "aten::add_, op_id = 4", 310, 10, "")
  LAUNCH (2, 311, 4)
  KERNEL ("vectorized_elementwise_kernel", 320, 16, 4, ""));
/* clang-format on */

typedef struct
{
  const char *name, *words; /* with | between them */
  const char *rows;         /* of its CSV, with | between them */
} Case;

#define BY(fields) "summary|--kind=kernel|--group-by=" fields "|--columns=" fields ",total"
#define WHERE(condition) "events|--kind=kernel|--columns=correlation|--where=" condition

static const Case cases[] = {
  { "operator", BY ("operator"), "aten::add_,16000|aten::mm,12000|aten::copy_,2000|,1000" },
  { "shape", BY ("shape"), ",19000|\"[[4, 3], [3, 2]]\",8000|\"[[2, 3], [3, 4]]\",4000" },
  { "dtype", BY ("dtype"), ",27000|\"[\"\"float\"\", \"\"float\"\"]\",4000" },
  { "module", BY ("module,module_type"), ",,19000|Linear_25,Linear,12000" },
  { "source", BY ("source"), "train.py(3): main,22000|,9000" },
  { "range", BY ("range"), "Optimizer.step#SGD.step,16000|wait here,8000|ProfilerStep#7,6000|,1000" },
  { "phase", BY ("phase"), "optimizer,16000|backward,8000|forward,4000|other,2000|,1000" },
  { "step-and-process", BY ("step,process"), "7,1,30000|,,1000" },
  { "category", BY ("category"), "elementwise,16000|gemm,12000|copy,2000|other,1000" },
  { "equal-grids-of-unequal-launches", "summary|--kind=kernel|--group-by=grid|--columns=calls,total",
    "3,19000|2,12000" },
  { "own-argument", BY ("arg:shared memory"), ",19000|0,8000|65536,4000" },
  { "argument-of-the-operator", BY ("arg:cache.bytes"), ",27000|5,4000" },
  { "argument-is-no-inner-key", BY ("arg:bytes"), ",31000" },
  { "argument-in-a-label", BY ("arg:op_id"), "4,16000|,15000" },
  { "mixed-is-empty", "summary|--filter=splitk|--columns=name,operator,phase", "splitk,aten::mm," },
  { "stem", "summary|--filter=add_|--group-by=stem|--columns=stem", "aten::add_" },
  { "gpu-time", "summary|--kind=range|--columns=name,gpu|--sort-by=gpu",
    "ProfilerStep#7,30000|Optimizer.step#SGD.step,16000|wait here,8000" },
  { "gpu-time-counts-once", "summary|--kind=range,op,api|--group-by=run|--columns=gpu", "30000" },
  { "gpu-time-in-a-range", "summary|--filter=ProfilerStep|--from=100us|--to=200us|--columns=gpu", "8000" },
  { "gpu-time-of-an-event", "events|--filter=aten::mm|--columns=gpu,phase", "4000,forward|8000,backward" },
  { "hotspots", "hotspots|--kind=kernel|--group-by=operator|--columns=name,phase",
    "aten::add_,optimizer|aten::mm,|aten::copy_,other|(no operator)," },
  { "share-is-of-the-whole", "summary|--where=kind=kernel|--where=duration<2us|--columns=share",
    "0.03225806451612903" },
  { "where-time", WHERE ("duration >= 0.008 ms"), "3|4" },
  { "where-size", WHERE ("arg:shared memory>48KiB"), "2" },
  { "where-glob", WHERE ("Operator~*::??"), "2|3" },
  { "where-list", WHERE ("shape=[[2,3],[3,4]]"), "2" },
  { "where-triple", WHERE ("block=64x1x1"), "3" },
  { "where-null", WHERE ("operator=null"), "99" },
  { "where-not-null", WHERE ("module!=null"), "2|3" },
  { "where-null-is-unequal", WHERE ("operator!=aten::mm"), "99|1|4" },
  { "where-null-is-not-less", WHERE ("arg:shared memory<1"), "3" },
  { "where-all-hold", WHERE ("phase=Backward|--where=step=7"), "3" },
};

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  g_autofree char *trace = ember_test_requote (step), *line = g_strconcat (row->words, "|--format=csv|-", NULL);
  g_auto (GStrv) words = g_strsplit (line, "|", -1);
  g_auto (EmberRunResult) result = ember_test_cli_words (trace, (const char *const *) words);

  g_assert_cmpstr (result.err, ==, "");
  g_assert_cmpstr (g_strdelimit (g_strchomp (strchr (result.out, '\n') + 1), "\n", '|'), ==, row->rows);
}

static void
test_bad_conditions (void)
{
  static const char *const rows[][2] = {
    { "duration", "is no condition" },
    { "duration>", "is no condition" },
    { "colour=red", "Unknown field “colour”" },
    { "duration>1MB", "does not fit" },
    { "bytes>1ms", "does not fit" },
    { "device=first", "is no number" },
    { "name>a", "compares numbers" },
    { "bytes<null", "compares numbers" },
    { "total>1ms", "only rows have total_ns" },
    { "phase=back", "its values are" },
    { "kind=kernal", "its values are" },
    { "arg:n>many", "is no number" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (ember_condition_parse (rows[i][0], &error));
      ember_assert_contains (error->message, rows[i][1]);
    }
}

/* "Filter by this" must choose the value that it was made from, and no other. */
static void
test_spelling_reads_back (void)
{
  const EmberValue values[] = { ember_text (NULL),
                                ember_text ("null"),
                                ember_text (""),
                                ember_text (" a"),
                                ember_text ("a"),
                                ember_text ("a;b"),
                                ember_text ("\"a\""),
                                ember_text ("a\""),
                                ember_text ("=a"),
                                ember_text ("*"),
                                ember_text ("[1, 2]"),
                                ember_flag (TRUE),
                                ember_integer (G_MAXINT64),
                                ember_integer (G_MAXINT64 - 1),
                                ember_real (0.1),
                                ember_text ("18446744073709551615"),
                                ember_text ("18446744073709551614") };

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_autofree char *text = ember_condition_spell (ember_field_for_argument ("a b"), values[i]);
      g_auto (GStrv) parts = ember_conditions_split (text);
      g_autoptr (EmberCondition) condition = ember_condition_parse (parts[0], NULL);

      g_assert_null (parts[1]);
      for (guint j = 0; j < G_N_ELEMENTS (values); j++)
        if (ember_condition_holds (condition, values[j]) != (i == j))
          g_error ("%s is wrong about value %u", text, j);
    }
}

static void
test_gates (void)
{
  g_autofree char *trace = ember_test_requote (step);
  g_autofree char *rules =
      ember_test_write ("a.rules", "[a]\nmeasure=total\nwhere=kind=kernel; module_type=Linear\nat-most=1ms\n"
                                   "[b]\nmeasure=total\nkind=kernel\neach=phase\nat-most=1ms\n"
                                   "[c]\nmeasure=max\nwhere=operator=aten::none\nat-most=1ms\n");
  g_auto (EmberRunResult) result = ember_test_cli (trace, "gate", "-", "--rules", rules, "--format=csv",
                                                   "--columns=name,verdict,value,subject", "--sort-by=name", NULL);

  g_assert_cmpstr (strchr (result.out, '\n') + 1, ==,
                   "a,pass,12000,\"kind=kernel; module_type=Linear\"\nb,pass,16000,optimizer\nc,unknown,,\n");
  g_assert_cmpint (result.status, ==, 3);
}

static void
test_compare (void)
{
  g_autofree char *trace = ember_test_requote (step);
  g_autoptr (GString) slower = g_string_new (trace);

  g_string_replace (slower, "\"ts\":120,\"dur\":8", "\"ts\":120,\"dur\":18", 1);

  g_autofree char *before = ember_test_write ("a.json", trace), *after = ember_test_write ("b.json", slower->str);
  g_auto (EmberRunResult) result =
      ember_test_cli (NULL, "compare", before, after, "--where=kind=kernel", "--group-by=operator,phase",
                      "--columns=operator,phase,delta", "--format=csv", "--limit=1", NULL);
  g_assert_cmpstr (result.out, ==, "operator,phase,delta_ns\naten::mm,backward,10000\n");
}

static void
test_addresses_match (void)
{
  g_autofree char *one =
      ember_test_requote (TRACE (SLICE ("<built-in method add of type object at 0x7f01>", 1, 2)
                                     SLICE ("<built-in method add of type object at 0x7f02>", 5, 2)));
  g_autofree char *other = ember_test_requote (TRACE (SLICE ("<built-in method add of type object at 0xabcd>", 1, 5)));
  g_autofree char *before = ember_test_write ("a.json", one), *after = ember_test_write ("b.json", other);
  g_auto (EmberRunResult) result =
      ember_test_cli (NULL, "compare", before, after, "--columns=status,delta", "--format=csv", NULL);

  g_assert_cmpstr (result.out, ==, "status,delta_ns\nboth,1000\n");
}

static void
test_flame_graph (void)
{
  g_autofree char *trace = ember_test_requote (step);
  g_autoptr (EmberProfile) profile = ember_test_load (trace);
  g_autoptr (EmberCallTree) tree =
      ember_call_tree_new (profile, &(EmberFilter){ EMBER_KINDS_GPU_WORK, .range = EMBER_ALL_TIME }, 0, NULL);
  g_autoptr (GString) path = g_string_new (NULL);

  for (guint32 leaf = 0; leaf < tree->n_nodes; leaf++)
    for (guint32 node = leaf; tree->nodes[leaf].self[0] == 8000 && node != 0; node = tree->nodes[node].parent)
      g_string_append_printf (path, "%s < ", ember_call_tree_name (tree, node));
  g_assert_cmpstr (
      path->str, ==,
      "splitk < aten::mm < autograd::engine::evaluate_function: MmBackward0 < nn.Module: Linear_25 < wait here < train.py(3): main < ProfilerStep < ");
}

static void
test_gpus_of_two_ranks (void)
{
  g_autofree char *trace = ember_test_requote (TRACE (PROCESS (10, "RANK 0 - GPU") PROCESS (11, "RANK 1 - GPU") WORK (
      10, "k", 1, 1, ",'device':0") WORK (11, "k", 1, 1, ",'device':0")));
  g_auto (EmberRunResult) result =
      ember_test_cli (trace, "hotspots", "-", "--group-by=device", "--columns=name", "--format=csv", NULL);

  g_assert_cmpstr (result.out, ==, "name\ndevice 0 › rank 0\ndevice 0 › rank 1\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/fields/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/fields/bad-conditions", test_bad_conditions);
  g_test_add_func ("/fields/spelling-reads-back", test_spelling_reads_back);
  g_test_add_func ("/fields/gates", test_gates);
  g_test_add_func ("/fields/compare", test_compare);
  g_test_add_func ("/fields/addresses-match", test_addresses_match);
  g_test_add_func ("/fields/flame-graph", test_flame_graph);
  g_test_add_func ("/fields/gpus-of-two-ranks", test_gpus_of_two_ranks);
  return g_test_run ();
}
