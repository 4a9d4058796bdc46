#include "ember-test-compare.h"

EmberComparison *
ember_test_compare (const char *base, const char *other, EmberCompareOptions options)
{
  g_autoptr (GPtrArray) before = ember_test_sketch_runs (base), after = ember_test_sketch_runs (other);

  options.profiles[EMBER_BASE] = (EmberProfile **) before->pdata;
  options.profiles[EMBER_NEW] = (EmberProfile **) after->pdata;
  options.n_profiles[EMBER_BASE] = before->len;
  options.n_profiles[EMBER_NEW] = after->len;
  return ember_compare (&options, NULL);
}

const EmberDifference *
ember_test_row_at (const EmberComparison *comparison, guint index)
{
  return &g_array_index (comparison->rows, EmberDifference, index);
}

const EmberDifference *
ember_test_find_row (const EmberComparison *comparison, const char *name)
{
  for (guint i = 0; i < comparison->rows->len; i++)
    if (g_str_equal (ember_name_class_get_name (ember_test_row_at (comparison, i)->name), name))
      return ember_test_row_at (comparison, i);
  g_error ("No row is called %s", name);
}

gboolean
ember_test_has_remark (const EmberComparison *comparison, const char *id)
{
  for (guint i = 0; i < comparison->remarks->len; i++)
    if (g_str_equal (g_array_index (comparison->remarks, EmberRemark, i).id, id))
      return TRUE;
  return FALSE;
}
