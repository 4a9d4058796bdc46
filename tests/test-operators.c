/* The formulas of operators, each worked out in its comment, and `emberline-cli operators`. */
#include "analysis/operators/ember-formulas.h"
#include "ember-test-commands.h"
#include "ember-test-trace.h"

typedef struct
{
  const char *name, *operator_name, *shapes, *values;
  double flops, elements; /* all of two bytes */
} Formula;

#define HALF "'c10::Half'"
#define HALVES "[" HALF "," HALF "," HALF "," HALF "]"
#define SETTINGS(stride, padding, dilation, transposed, extra, groups)                                                 \
  "'" stride "','" padding "','" dilation "','" transposed "','" extra "','" groups "'"
#define FORWARD(...) "['','',''," SETTINGS (__VA_ARGS__) "]"
#define BACKWARD(transposed, wanted)                                                                                   \
  "['','','','[0]'," SETTINGS ("[1]", "[0]", "[1]", transposed, "[0]", "1") ",'" wanted "']"
#define SDPA "aten::_scaled_dot_product_"
#define QKV "[2,3,8,4],[2,3,8,4],[2,3,8,4]"
#define FOUR "'','','','',"

static const Formula formulas[] = {
  /* 2·2·3·4, and 6 + 12 + 8. */
  { "/formulas/mm", "aten::mm", "[[2,3],[3,4]]", NULL, 48, 26 },
  { "/formulas/scaled-mm", "aten::_scaled_mm", "[[2,3],[3,4],[],[]]", NULL, 48, 26 },
  { "/formulas/int-mm", "aten::_int_mm", "[[2,3],[3,4]]", NULL, 48, 26 },
  /* The bias is read, and its additions are not counted. */
  { "/formulas/addmm", "aten::addmm", "[[4],[2,3],[3,4],[],[]]", NULL, 48, 30 },
  { "/formulas/addmm-activation", "aten::_addmm_activation", "[[4],[2,3],[3,4]]", NULL, 48, 30 },
  /* Five of the first, and then 40 more to add to. */
  { "/formulas/bmm", "aten::bmm", "[[5,2,3],[5,3,4]]", NULL, 240, 130 },
  { "/formulas/baddbmm", "aten::baddbmm", "[[5,2,4],[5,2,3],[5,3,4]]", NULL, 240, 170 },
  { "/formulas/mm-mismatch", "aten::mm", "[[2,3],[4,4]]", NULL, NAN, NAN },
  /* (8 + 2 − 3) / 2 + 1 = 4, so 2·4·4·4 = 128 outputs of 27 multiply-adds. 384 + 108 + 4 + 128. */
  { "/formulas/convolution", "aten::convolution", "[[2,3,8,8],[4,3,3,3],[4]]",
    FORWARD ("[2, 2]", "[1, 1]", "[1, 1]", "False", "[0, 0]", "1"), 6912, 624 },
  /* Three taps two apart span 5 of 10, so 4·6 outputs of 2·3 multiply-adds. 40 + 24 + 24. */
  { "/formulas/convolution-grouped", "aten::convolution", "[[1,4,10],[4,2,3],[]]",
    FORWARD ("[1]", "[0]", "[2]", "False", "[0]", "2"), 288, 88 },
  /* Each of 18 inputs meets 5·4 weights. The output is 5 × (2·2 + 2 + 1)². 18 + 40 + 245. */
  { "/formulas/convolution-transposed", "aten::convolution", "[[1,2,3,3],[2,5,2,2],[]]",
    FORWARD ("[2]", "[0]", "[1]", "True", "[1]", "1"), 720, 303 },
  { "/formulas/convolution-without-settings", "aten::convolution", "[[2,3,8,8],[4,3,3,3],[4]]", NULL, NAN, NAN },
  /* Twice the 6912 above. 128 + 2 × (384 + 108). */
  { "/formulas/convolution-backward", "aten::convolution_backward", "[[2,4,4,4],[2,3,8,8],[4,3,3,3]]",
    BACKWARD ("False", "[True, True, False]"), 13824, 1112 },
  /* A first layer needs no gradient of its input. */
  { "/formulas/convolution-backward-of-weight", "aten::convolution_backward", "[[2,4,4,4],[2,3,8,8],[4,3,3,3]]",
    BACKWARD ("False", "[False, True, True]"), 6912, 620 },
  /* Twice 720. 245 + 2 × (18 + 40). */
  { "/formulas/convolution-backward-transposed", "aten::convolution_backward", "[[1,5,7,7],[1,2,3,3],[2,5,2,2]]",
    BACKWARD ("True", "[True, True, False]"), 1440, 361 },
  /* 2·2·3·8·8·(4 + 4), and four tensors of 192. */
  { "/formulas/flash", SDPA "flash_attention", "[" QKV "]", "[" FOUR "'False']", 6144, 768 },
  { "/formulas/flash-causal", SDPA "flash_attention", "[" QKV "]", "[" FOUR "'True']", 3072, 768 },
  { "/formulas/flash-without-flags", SDPA "flash_attention", "[" QKV "]", NULL, NAN, 768 },
  { "/formulas/cudnn", SDPA "cudnn_attention", "[" QKV "]", "[" FOUR "'False','0.','True']", 3072, 768 },
  /* Two heads share one of keys: 2·2·4·8·(6 + 3). 48 + 48 + 24 + 24. */
  { "/formulas/efficient", SDPA "efficient_attention", "[[1,2,4,6],[1,1,8,6],[1,1,8,3]]",
    "[" FOUR "'True','0.','False']", 1152, 144 },
  /* From the top left, 4 queries see a triangle of 8 pairs: 2·2·8·9. */
  { "/formulas/efficient-causal", SDPA "efficient_attention", "[[1,2,4,6],[1,1,8,6],[1,1,8,3]]",
    "[" FOUR "'True','0.','True']", 288, 144 },
  /* To the bottom right, they also see 4 earlier keys each: 2·2·24·9. */
  { "/formulas/flash-inner", "aten::_flash_attention_forward", "[[1,4,2,6],[1,8,1,6],[1,8,1,3]]",
    "[" FOUR FOUR "'True']", 864, 144 },
  /* 2.5 × 3072, and eight tensors. */
  { "/formulas/flash-backward", SDPA "flash_attention_backward", "[[2,3,8,4]," QKV "]",
    "[" FOUR FOUR "'8','8','0.','True']", 7680, 1536 },
  { "/formulas/efficient-backward", SDPA "efficient_attention_backward", "[[2,3,8,4]," QKV "]",
    "[" FOUR FOUR "'','0.','[True]','True']", 7680, 1536 },
  { "/formulas/cudnn-backward", SDPA "cudnn_attention_backward", "[[2,3,8,4]," QKV "]",
    "[" FOUR FOUR FOUR "'8','0.','True']", 7680, 1536 },
  { "/formulas/flash-inner-backward", "aten::_flash_attention_backward", "[[2,8,3,4],[2,8,3,4],[2,8,3,4],[2,8,3,4]]",
    "[" FOUR FOUR "'8','8','0.','False']", 15360, 1536 },
  { "/formulas/not-json", "aten::mm", "[[2,3],[3,", NULL, NAN, NAN },
};

static void
test_formula (gconstpointer data)
{
  const Formula *row = data;
  g_autofree char *types = ember_test_requote (HALVES), *values = row->values ? ember_test_requote (row->values) : NULL;
  const EmberOperatorWork work =
      ember_formula_apply (ember_formula_find (row->operator_name), row->shapes, types, values);

  g_assert_cmpint (ember_round (work.flops), ==, ember_round (row->flops));
  g_assert_cmpint (ember_round (work.bytes), ==, ember_round (2 * row->elements));
  g_assert_cmpstr (work.type, ==, "float16");
}

#define OP(name, start, args)                                                                                          \
  "{'ph':'X','cat':'cpu_op','name':'" name "','pid':9,'tid':9,'ts':" #start ",'dur':9,'args':{" args "}},"
#define WORK(start, duration)                                                                                          \
  "{'ph':'X','cat':'cuda_runtime','name':'cudaLaunchKernel','pid':9,'tid':9,'ts':" #start                              \
  ".5,'dur':1,'args':{'correlation':" #start "}},"                                                                     \
  "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':7,'ts':" #start "00,'dur':" #duration                             \
  ",'args':{'device':0,'stream':7,'correlation':" #start "}},"
#define MATRICES(m, k, n) "'Input Dims':[[" #m "," #k "],[" #k "," #n "]],'Input type':['float','float']"

/* Synthetic. The first product does 2·10⁹ FLOPs in 100 µs, twice, and once more with no kernel on record. The second
 * does 10⁹ in 200 µs. The third moves 4,008,000 bytes in 10 µs. The last lies in a convolution. */
static const char trace[] = "{'traceEvents':[" OP ("aten::mm", 10, MATRICES (1000, 1000, 1000)) WORK (10, 100) OP (
    "aten::mm", 20, MATRICES (1000, 1000, 1000)) WORK (20, 100) OP ("aten::mm", 30, MATRICES (1000, 1000, 1000))
    OP ("aten::mm", 40, MATRICES (500, 1000, 1000)) WORK (40, 200) OP ("aten::mm", 50, MATRICES (1, 1000, 1000))
        WORK (50, 10) OP ("aten::convolution", 60, "") OP ("aten::mm", 60, MATRICES (9, 9, 9)) WORK (
            60,
            90) "{'ph':'X','cat':'kernel','name':'k','pid':0,'tid':7,'ts':9000,'dur':500,'args':{'device':0,'stream':7}}]}";

#define RANKING "operators --columns=calls,tflops,bound,efficiency,saving"

static const EmberCommandCase cases[] = {
  { "/operators/best-reached", trace, RANKING, "1,5,compute,0.25,150000\n2,20,compute,1,0\n1,0.2,memory,1,0\n1,,,,\n" },
  { "/operators/given", trace, RANKING " --peak-tflops=40 --peak-gbps=801.6 -l 3",
    "1,5,compute,0.125,175000\n2,20,compute,0.5,100000\n1,0.2,memory,0.5,5000\n" },
  { "/operators/roof-of-the-whole", trace, RANKING " --from=25us --to=35us", "1,5,compute,0.25,150000\n" },
  { "/operators/roofs", trace, "operators --format=json", "~\"tflops\": 20, \"tflops_source\": \"best reached\"" },
  { "/operators/cover", trace, "operators --format=table", "~launch 50.0% of the GPU time. Rows with no FLOPs" },
  { "/operators/bad-peak", trace, "operators --peak-gbps=fast", "~--peak-gbps takes a number above zero" },
  { "/operators/none", "a;b 1\n", "operators", "~no operators" },
};

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (formulas); i++)
    g_test_add_data_func (formulas[i].name, &formulas[i], test_formula);
  ember_test_add_command_cases (cases, G_N_ELEMENTS (cases));
  return g_test_run ();
}
