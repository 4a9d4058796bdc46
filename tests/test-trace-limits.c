/* What is too deep, too long or too much is refused, and what is just within the limits is read.
 * The command line runs with 2 GiB of address space, and is fed through a pipe. */
#include "ember-test-trace.h"

#include <signal.h>
#include <sys/resource.h>

#define EVENT "{'ph':'X','ts':1,'dur':1,"

enum
{
  ENDLESS = G_MAXINT,
  MEBIBYTE = 1 << 20
};

/* The input is @before, @count times @opener, as many times @closer, and @after. */
typedef struct
{
  const char *name, *before, *opener, *closer, *after;
  int count;
  const char *refusal;
} Case;

static const Case cases[] = {
  { "/limits/depth/within", "[" EVENT "'args':{'a':", "[", "]", "}}]", 998, NULL },
  { "/limits/depth/arguments", "[" EVENT "'args':{'a':", "[", "]", "}}]", 999, "1,000 deep" },
  { "/limits/depth/header", "{'a':", "{'a':", "", "", ENDLESS, "1,000 deep" },
  { "/limits/depth/brackets", "", "[", "", "", ENDLESS, "1,000 deep" },
  { "/limits/string/within", "[" EVENT "'args':{'a':'", "x", "", "'}}]", 16 * MEBIBYTE, NULL },
  { "/limits/string/name", "[" EVENT "'name':'", "x", "", "'}]", 16 * MEBIBYTE + 1, "16 MiB" },
  { "/limits/string/endless", "[" EVENT "'name':'", "x", "", "", ENDLESS, "16 MiB" },
  { "/limits/string/header", "{'a':['", "x", "", "", ENDLESS, "16 MiB" },
  { "/limits/number/endless", "[" EVENT "'pid':", "1", "", "", ENDLESS, "16 MiB" },
  { "/limits/event/endless", "[" EVENT "'args':{'a':[", "'a string of some length',", "", "", ENDLESS, "128 MiB" },
  { "/limits/header/large", "{'a':[", "'a string of some length',", "", "1],'traceEvents':[]}", 6 * MEBIBYTE, NULL },
  { "/limits/events/slices", "[", "{'ph':'i','ts':1},", "", "", ENDLESS, "fit in memory" },
  { "/limits/events/untimed", "[", "{'ph':'X','dur':1},", "", "{}]", 11000000, "fit in memory" },
  { "/limits/events/begins", "[", "{'ph':'B','ts':1},", "", "", ENDLESS, "fit in memory" },
  { "/limits/event/series", "[{'ph':'C','ts':1,'args':{", "'a':1,", "", "'a':1}}]", 20 * MEBIBYTE, NULL },
};

static void
limit_memory (gpointer unused)
{
  const struct rlimit limit = { (rlim_t) 2 << 30, (rlim_t) 2 << 30 };

  setrlimit (RLIMIT_AS, &limit);
}

/* Stops when the reader has gone. */
static void
feed (GOutputStream *pipe, const char *text, int count)
{
  g_autofree char *piece = ember_test_requote (text);
  g_autoptr (GString) block = g_string_new (NULL);
  const int per_block = 8192;

  for (int i = 0; i < MIN (count, per_block); i++)
    g_string_append (block, piece);
  while (*piece && count > 0
         && g_output_stream_write_all (pipe, block->str, MIN (count, per_block) * strlen (piece), NULL, NULL, NULL))
    count -= per_block;
}

static void
test_limit (gconstpointer data)
{
  const Case *row = data;

  if (row->count > MEBIBYTE && strlen (row->opener) > 5 && ember_test_skip_without_memory_limit ())
    return;

  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  if (ember_test_can_limit_memory ())
    g_subprocess_launcher_set_child_setup (launcher, limit_memory, NULL, NULL);

  g_autoptr (GSubprocess) cli =
      g_subprocess_launcher_spawn (launcher, NULL, g_getenv ("EMBERLINE_CLI"), "summary", "-", NULL);
  GOutputStream *pipe = g_subprocess_get_stdin_pipe (cli);
  char message[512] = "";
  feed (pipe, row->before, 1);
  feed (pipe, row->opener, row->count);
  feed (pipe, row->closer, row->count);
  feed (pipe, row->after, 1);
  g_output_stream_close (pipe, NULL, NULL);
  g_input_stream_read_all (g_subprocess_get_stderr_pipe (cli), message, sizeof message - 1, NULL, NULL, NULL);
  g_subprocess_wait (cli, NULL, NULL);
  ember_assert_contains (message, row->refusal ? row->refusal : "");
  g_assert_true (g_subprocess_get_if_exited (cli));
  g_assert_cmpint (g_subprocess_get_exit_status (cli), ==, row->refusal ? 2 : 0);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  signal (SIGPIPE, SIG_IGN);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_limit);
  return g_test_run ();
}
