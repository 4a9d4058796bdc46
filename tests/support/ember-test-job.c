#include "ember-test-job.h"

enum
{
  COUNT,
  PERIOD,
  CATEGORY,
  START,
  DURATION,
  CORRELATION,
  NAME,
  N_WORDS
};

static void
append_events (GString *out, char *record)
{
  g_auto (GStrv) halves = g_strsplit (g_strstrip (record), "|", 2);
  g_auto (GStrv) words = g_strsplit (g_strstrip (halves[0]), " ", N_WORDS);
  gint64 numbers[NAME];

  g_assert_cmpuint (g_strv_length (words), ==, N_WORDS);
  for (guint i = 0; i < NAME; i++)
    numbers[i] = g_ascii_strtoll (words[i], NULL, 10);

  gboolean is_gpu = g_str_equal (words[CATEGORY], "kernel") || g_str_has_prefix (words[CATEGORY], "gpu_");
  for (int i = 0; i < numbers[COUNT]; i++)
    {
      g_string_append_printf (out, "{'ph':'X','cat':'%s','name':'%s','pid':%d,'tid':%d,'ts':%d,'dur':%d,'args':{%s%s",
                              words[CATEGORY], words[NAME], !is_gpu,
                              7 + (int) g_str_has_prefix (words[CATEGORY], "gpu_"),
                              (int) (1 + numbers[START] + i * numbers[PERIOD]), (int) numbers[DURATION],
                              halves[1] ? halves[1] : "", halves[1] && numbers[CORRELATION] ? "," : "");
      if (numbers[CORRELATION])
        g_string_append_printf (out, "'correlation':%d", (int) numbers[CORRELATION] + i);
      g_string_append (out, "}},\n");
    }
}

char *
ember_test_job (const char *text)
{
  g_auto (GStrv) records = g_strsplit (text, ";", -1);
  GString *out = g_string_new ("{'deviceProperties':[{'id':0,'name':'Model','numSms':80}],'traceEvents':[\n");

  for (char **record = records; *record; record++)
    append_events (out, *record);
  g_string_append (g_string_truncate (out, out->len - 2), "]}");
  return g_strdelimit (g_string_free (out, FALSE), "'", '"');
}
