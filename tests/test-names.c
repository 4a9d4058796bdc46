#include "base/ember-units.h"
#include "ember-test.h"
#include "model/ember-names.h"

static void
test_short_names (void)
{
  static const char *const cases[][2] = {
    { "void at::native::add<4, F<float> >(int, F<float>)", "at::native::add" },
    { "void (anonymous namespace)::scan<(int)3>(float*)", "scan" },
    { "std::enable_if<!(false), void>::type internal::gemvx::kernel<int>(Params)", "internal::gemvx::kernel" },
    { "void _GLOBAL__N__53_tmpxft_0001::fill<int=5>(float const *)", "fill" },
    { "void cut_short<float, Tensor<flo", "cut_short" },
    { "aten::add, op_id = 7", "aten::add" },
    { "aten::mm, seq = 3, sizes = [[2, 3], [3, 4]]", "aten::mm" },
    { "ProfilerStep#12", "ProfilerStep" },
    { "Phase 1: Delaunay (n_pts=4000)", "Phase 1: Delaunay" },
    { "Phase 2 (n_pts=1,250, step 10.0 m)", "Phase 2 (step 10.0 m)" },
    { "tiles 12x12 zoom=15", "tiles" },
    { "volta_sgemm_128x64_nn", "volta_sgemm_128x64_nn" },
    { "Memcpy HtoD (Pinned -> Device)", "Memcpy HtoD (Pinned -> Device)" },
    { "fit.py(20): epoch", "fit.py(20): epoch" },
    { "<module>", "<module>" },
    { "n=5", "n=5" },
  };
  g_autoptr (GString) out = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      ember_name_shorten (cases[i][0], out);
      g_assert_cmpstr (out->str, ==, cases[i][1]);
    }
}

static void
test_demangle (void)
{
  g_autofree char *name = ember_name_demangle ("_Z5scalePfi");

  g_assert_cmpstr (name, ==, "scale(float*, int)");
  g_assert_null (ember_name_demangle ("_Z"));
  g_assert_null (ember_name_demangle ("i"));
  g_assert_cmpuint (ember_name_api_length ("cudaMemcpy_v3020"), ==, strlen ("cudaMemcpy"));
  g_assert_cmpuint (ember_name_api_length ("cuMemAlloc_v2"), ==, strlen ("cuMemAlloc_v2"));
}

static void
test_values (void)
{
  double value = 0;

  g_assert_true (ember_name_find_value ("mesh (max_n_cells=1, n_cells=120,500, lod=2)", "n_cells", &value));
  g_assert_cmpfloat (value, ==, 120500);
  g_assert_true (ember_name_find_value ("step = -2.5e1m", "step", &value));
  g_assert_cmpfloat (value, ==, -25);
  g_assert_false (ember_name_find_value ("n_cells=many", "n_cells", &value));
}

static void
test_times (void)
{
  static const struct
  {
    const char *text;
    gint64 ns;
  } cases[] = {
    { "1712195495519689.047us", G_GINT64_CONSTANT (1712195495519689047) },
    { "6.9379999999999997us", 6938 },
    { "1.72e+08ns", 172000000 },
    { "2.304000e-05 S", 23040 },
    { "0.0005us", 1 },
    { "4e-9us", 0 },
    { "-1.5ms", -1500000 },
    { "0e99999999s", 0 },
    { ".5s", 500000000 },
  };
  gint64 ns = 0;

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (ember_parse_time (cases[i].text, -1, &ns));
      g_assert_cmpint (ns, ==, cases[i].ns);
    }
  g_assert_false (ember_parse_time ("5", -1, &ns));
  g_assert_false (ember_parse_time ("1,5ms", -1, &ns));
  g_assert_false (ember_parse_time ("1e30s", -1, &ns));
  g_assert_cmpstr (ember_format_time (999960).text, ==, "1.000 ms");
  g_assert_cmpstr (ember_format_exact_time (12345600).text, ==, "12.3456 ms");
  g_assert_cmpstr (ember_format_bytes (10728607911.0).text, ==, "9.99 GiB");
}

static void
test_show_change (void)
{
  static const char *const rows[][3] = {
    { "f<float>(int)", "f<double>(int)", "f<{float → double}>(int)" },
    { "mesh n=140", "mesh n=150", "mesh n={140 → 150}" },
    { "a é", "a è", "a {é → è}" },
    { "load", "load all", "load → load all" },
    { "old", "told", "old → told" },
    { "same", "same", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autofree char *shown = ember_name_show_change (rows[i][0], rows[i][1]);

      g_assert_cmpstr (shown, ==, rows[i][2]);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/names/short", test_short_names);
  g_test_add_func ("/names/demangle", test_demangle);
  g_test_add_func ("/names/values", test_values);
  g_test_add_func ("/units/times", test_times);
  g_test_add_func ("/names/show-change", test_show_change);
  return g_test_run ();
}
