/* How a file is written: what it keeps, and what is left when the writing fails. */
#include "ember-test.h"
#include "report/ember-output.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct
{
  const char *name, *script, *out;
} Script;

/* Each runs in an empty folder. `save NAME` exports a trace, and `whole NAME` says whether a file holds it. */
static const char preamble[] = "trace=$1; save () { \"$0\" export \"$trace\" -o \"$1\"; };"
                               "whole () { save - | cmp -s - \"$1\" && echo whole; };";

static const Script scripts[] = {
  { "/output/standard-output-is-appended-to",
    "for name in /dev/stdout /dev/fd/1 /proc/self/fd/1; do echo old > log; save $name >> log; head -n 1 log;"
    "tail -n +2 log > rest; whole rest; done",
    "old\nwhole\nold\nwhole\nold\nwhole\n" },
  { "/output/descriptor-keeps-its-place",
    "{ echo first; save /dev/stdout; echo last; } > log; head -n 1 log; tail -n 1 log; sed '1d;$d' log > rest; whole rest",
    "first\nlast\nwhole\n" },
  { "/output/other-descriptors",
    "echo old > log; ln -s /dev/stderr link; save link 2>> log; save /dev/fd/7 7>> log; head -n 1 log; grep -c traceEvents log",
    "old\n2\n" },
  { "/output/named-pipe", "mkfifo pipe; cat pipe > out & save pipe; wait; whole out; test -p pipe && echo pipe",
    "whole\npipe\n" },
  { "/output/mode-is-kept", "echo old > out; chmod 664 out; umask 077; save out; stat -c %a out; whole out",
    "664\nwhole\n" },
  { "/output/new-file-follows-umask", "umask 027; save out; stat -c %a out", "640\n" },
  { "/output/link-is-followed",
    "mkdir d; echo old > d/out; ln -s out d/a; ln -s d/a b; save b; readlink b d/a; whole d/out", "d/a\nout\nwhole\n" },
  { "/output/dangling-link-is-followed", "ln -s out link; save link; readlink link; whole out", "out\nwhole\n" },
  { "/output/parent-of-a-linked-folder",
    "mkdir -p a/b; ln -s a/b link; echo old > out; save link/../out; cat out; whole a/out", "old\nwhole\n" },
  { "/output/circle-of-links", "ln -s a b; ln -s b a; save a; echo $?; readlink a", "2\nb\n" },
  { "/output/hard-link-is-kept", "save out; save - >> out; ln out twin; save out; whole twin", "whole\n" },
  { "/output/read-only", "echo old > out; chmod 444 out; save out 2>&1; echo $?; cat out",
    "emberline-cli: out: Permission denied\n2\nold\n" },
  { "/output/longest-name", "name=$(printf %0255d 0); save $name; save $name; whole $name; ls -A | wc -l",
    "whole\n1\n" },
  { "/output/odd-name", "name=$(printf -- '-\\377 %%s\\n*'); save \"./$name\"; whole \"./$name\"", "whole\n" },
  { "/output/no-such-folder", "save none/out; echo $?; save none/; echo $?; save .; echo $?; ls -A", "2\n2\n2\n" },
  { "/output/bad-input-touches-nothing",
    "echo old > out; ln out twin; trace=/dev/null; save out; save new; cat out; ls -A", "old\nout\ntwin\n" },
  { "/output/failure-leaves-no-draft",
    "echo old > out; echo old > out.gz; ln -s out link; ulimit -f 8; for name in link out.gz new new.gz; do save $name;"
    "echo $?; done; cat out out.gz; ls -A",
    "2\n2\n2\n2\nold\nold\nlink\nout\nout.gz\n" },
  { "/output/gzip", "echo old > out.gz; save out.gz; gzip -d out.gz; whole out", "whole\n" },
};

static void
test_script (gconstpointer data)
{
  const Script *row = data;
  g_autofree char *program = ember_test_cli_path (), *example = ember_test_example_path ("train-base.json.gz");
  g_autofree char *folder = ember_test_path (""), *script = g_strconcat (preamble, row->script, NULL);
  const char *words[] = { "/bin/sh", "-c", script, program, example, NULL };
  g_auto (EmberRunResult) run = { 0 };

  g_assert_true (
      g_spawn_sync (folder, (char **) words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &run.out, &run.err, &run.status, NULL));
  g_assert_cmpstr (run.out, ==, row->out);
}

static guint
count_files (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  guint count = 0;

  while (g_dir_read_name (listing))
    count++;
  return count;
}

static void
write_much (EmberOutput *output)
{
  g_string_append_printf (output->text, "%100000s", "");
  ember_output_drain (output);
}

/* Returns: how a process ends that gets signal @number amid writing @path */
static int
interrupt_writing (const char *path, int number, void (*inherited) (int))
{
  pid_t child = fork ();
  int status = 0;

  if (child == 0)
    {
      signal (number, inherited);
      ember_output_handle_signals ();

      EmberOutput *output = ember_output_new_for_file (path, NULL);
      write_much (output);
      raise (number);
      write_much (output);
      _exit (ember_output_finish (output, NULL) ? 0 : 1);
    }
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  return status;
}

static void
test_signals (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  g_autofree char *folder = ember_test_path (""), *old = ember_test_write ("old", "earlier");
  g_autofree char *fresh = ember_test_path ("new.gz");

  for (guint i = 0; i < 2 * G_N_ELEMENTS (numbers); i++)
    {
      int status = interrupt_writing (i % 2 ? fresh : old, numbers[i / 2], SIG_DFL);
      g_autofree char *kept = NULL;

      g_assert_true (WIFSIGNALED (status));
      g_assert_cmpint (WTERMSIG (status), ==, numbers[i / 2]);
      g_assert_true (g_file_get_contents (old, &kept, NULL, NULL));
      g_assert_cmpstr (kept, ==, "earlier");
      g_assert_cmpuint (count_files (folder), ==, 1);
    }

  /* As under nohup. */
  g_assert_cmpint (interrupt_writing (fresh, SIGHUP, SIG_IGN), ==, 0);
  g_assert_cmpuint (count_files (folder), ==, 2);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/output/signal-leaves-no-draft", test_signals);
  for (guint i = 0; i < G_N_ELEMENTS (scripts); i++)
    g_test_add_data_func (scripts[i].name, &scripts[i], test_script);
  return g_test_run ();
}
