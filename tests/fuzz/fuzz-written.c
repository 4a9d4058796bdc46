/* What users write: conditions, the target of a what-if, rules and saved views. Each is also used on a small profile.
 */
#include "analysis/gates/ember-gates.h"
#include "analysis/path/ember-what-if.h"
#include "import/ember-load.h"
#include "query/ember-query.h"
#include "render/ember-saved-view.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size);

static EmberProfile *
load_profile (void)
{
  static const char trace[] =
      "[{\"ph\":\"X\",\"cat\":\"user_annotation\",\"name\":\"ProfilerStep#0\",\"pid\":1,\"tid\":2,\"ts\":0,\"dur\":9},"
      "{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"aten::mm\",\"pid\":1,\"tid\":2,\"ts\":1,\"dur\":4,"
      "\"args\":{\"Input Dims\":[[2,3],[3,4]],\"a\":{\"b\":1.5}}},"
      "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"cudaLaunchKernel\",\"pid\":1,\"tid\":2,\"ts\":2,\"dur\":2,"
      "\"args\":{\"correlation\":3}},"
      "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"gemm\",\"pid\":0,\"tid\":7,\"ts\":4,\"dur\":9,"
      "\"args\":{\"correlation\":3,\"device\":0,\"stream\":7,\"grid\":[1,2,3]}},"
      "{\"ph\":\"C\",\"name\":\"load\",\"pid\":1,\"ts\":1,\"args\":{\"v\":2}}]";
  g_autoptr (GBytes) bytes = g_bytes_new_static (trace, strlen (trace));

  return ember_load (&(EmberSource){ "input", .bytes = bytes }, 1, NULL, NULL, NULL);
}

static void
try_conditions (EmberProfile *profile, const char *text)
{
  g_auto (EmberQuery) query = ember_query_default (profile);

  if (ember_text_is_condition (text) && ember_filter_add_conditions (&query.filter, text, NULL))
    ember_summary_unref (ember_summarize (profile, &query, NULL));
}

static void
try_what_if (EmberProfile *profile, const char *text)
{
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, EMBER_ALL_TIME);

  if (ember_what_if_add_target (what_if, text))
    ember_what_if_predict (what_if);
}

static void
try_rules (EmberProfile *profile, const char *text)
{
  g_autoptr (EmberRules) rules = ember_rules_parse (text, NULL);

  if (rules)
    g_ptr_array_unref (ember_gates_judge (rules, &profile, 1, &profile, 1, NULL));
}

static void
try_view (EmberProfile *profile, const guint8 *bytes, size_t size)
{
  int file = memfd_create ("view", 0);
  gssize written = write (file, bytes, size);
  g_assert (written == (gssize) size);

  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", file);
  g_autoptr (GKeyFile) view = ember_saved_view_read (path, NULL);
  g_autoptr (GKeyFile) copy = view ? ember_saved_view_new () : ember_saved_view_salvage (path);
  g_autoptr (GArray) bookmarks = ember_bookmarks_new ();
  g_autoptr (EmberLayout) layout = ember_layout_new (profile);
  EmberTimeline timeline = { layout, ember_first_viewport (profile, profile->extent), .range = EMBER_ALL_TIME,
                             .bookmarks = bookmarks };

  close (file);
  ember_saved_view_add_bookmarks (view ? view : copy, EMBER_VIEW_PROFILE, bookmarks);
  if (!view)
    return;
  ember_saved_view_apply (view, EMBER_VIEW_PROFILE, &timeline, profile->extent);
  ember_saved_view_put (copy, EMBER_VIEW_PROFILE, &timeline, profile->extent);
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  /* A profile keeps a column for each argument that was asked for, so each input gets its own. */
  g_autoptr (EmberProfile) profile = load_profile ();
  g_autofree char *raw = g_strndup (size ? (const char *) bytes : "", size), *text = g_utf8_make_valid (raw, -1);

  try_conditions (profile, text);
  try_what_if (profile, text);
  try_rules (profile, raw);
  if (strstr (raw, "[Emberline View]"))
    try_view (profile, bytes, size);
  return 0;
}
