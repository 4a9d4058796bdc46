/* From the words of a command line to an EmberCli. */
#include "base/ember-error.h"
#include "cli/ember-cli.h"
#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

typedef struct
{
  char *limit, *text, *kinds, *devices, *from, *to, *frame, *source;
  GStrv conditions;
  gboolean is_regex, all;
} Words;

static void
clear_words (Words *words)
{
  char *owned[] = { words->limit, words->text, words->kinds, words->devices,
                    words->from,  words->to,   words->frame, words->source };

  for (guint i = 0; i < G_N_ELEMENTS (owned); i++)
    g_free (owned[i]);
  g_strfreev (words->conditions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Words, clear_words)

static void
add_shared_flags (GOptionContext *context, const EmberCommand *command, EmberCli *cli, Words *words)
{
  /* Taken as file names, which GLib leaves as they are, so that UTF-8 text works in the C locale of a CI job too. */
  const GOptionArg text = G_OPTION_ARG_FILENAME, toggle = G_OPTION_ARG_NONE;
  const struct
  {
    EmberFlagSets set;
    GOptionEntry entry;
  } flags[] = {
    { EMBER_FLAGS_OUTPUT, { "output", 'o', 0, text, &cli->output_path, N_ ("The file to write"), "OUT" } },
    { EMBER_FLAGS_FORMAT, { "format", 0, 0, text, &cli->format, N_ ("table, csv, json or markdown"), "FORMAT" } },
    { EMBER_FLAGS_FORMAT,
      { "human-readable", 'h', 0, toggle, &cli->write.human_sizes, N_ ("Show sizes in KiB, MiB and GiB"), NULL } },
    { EMBER_FLAGS_GROUP,
      { "group-by", 0, 0, text, &cli->group_by, N_ ("Add up the rows that agree in these fields"), "FIELD,…" } },
    { EMBER_FLAGS_ROWS,
      { "sort-by", 0, 0, text, &cli->sort_by, N_ ("Sort by this field: costs fall, names rise"), "FIELD" } },
    { EMBER_FLAGS_ROWS, { "reverse", 'r', 0, toggle, &cli->reverse, N_ ("Reverse the order"), NULL } },
    { EMBER_FLAGS_ROWS, { "limit", 'l', 0, text, &words->limit, N_ ("Show the first N rows"), "N" } },
    { EMBER_FLAGS_ROWS, { "columns", 0, 0, text, &cli->columns, N_ ("Show these columns"), "FIELD,…" } },
    { EMBER_FLAGS_NAMES, { "filter", 0, 0, text, &words->text, N_ ("Keep names that hold this text"), "TEXT" } },
    { EMBER_FLAGS_NAMES,
      { "regex", 0, 0, toggle, &words->is_regex, N_ ("Take the filter as a regular expression"), NULL } },
    { EMBER_FLAGS_NAMES,
      { "where", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->conditions,
        N_ ("Keep the events for which this holds, such as 'duration>1ms'; may be repeated"), "CONDITION" } },
    { EMBER_FLAGS_NAMES,
      { "kind", 0, 0, text, &words->kinds, N_ ("Keep these kinds, such as kernel,memcpy"), "KIND,…" } },
    { EMBER_FLAGS_NAMES, { "devices", 0, 0, text, &words->devices, N_ ("Keep the work of these GPUs"), "ID,…" } },
    { EMBER_FLAGS_RANGE, { "from", 0, 0, text, &words->from, N_ ("Start at this time, such as 1.5ms"), "TIME" } },
    { EMBER_FLAGS_RANGE, { "to", 0, 0, text, &words->to, N_ ("End at this time"), "TIME" } },
    { EMBER_FLAGS_NAMES,
      { "all", 0, 0, toggle, &words->all, N_ ("Include slices that span or repeat other work"), NULL } },
    { EMBER_FLAGS_NAMES, { "no-demangle", 0, 0, toggle, &cli->filter.mangled, N_ ("Leave C++ names mangled"), NULL } },
    { EMBER_FLAGS_FRAMES,
      { "frame", 0, 0, text, &words->frame, N_ ("Take frames from this repeating slice"), "NAME" } },
    { EMBER_FLAGS_FRAMES, { "source", 0, 0, text, &words->source, N_ ("Keep the series with this name"), "GLOB" } },
    { 0, { "encoding", 0, 0, text, &cli->encoding, N_ ("The character set of a text file"), "NAME" } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (flags); i++)
    {
      GOptionEntry entries[] = { flags[i].entry, { NULL } };

      if (flags[i].set & command->unused_sets)
        entries->flags |= G_OPTION_FLAG_HIDDEN;
      if (!flags[i].set || (flags[i].set & (command->flag_sets | command->unused_sets)))
        g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
    }
}

static gboolean
parse_count (const char *flag, const char *text, guint64 *count, GError **error)
{
  return g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT, count, NULL)
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("%s takes a whole number, not “%s”"), flag, text);
}

gboolean
ember_cli_parse_devices (const char *text, EmberFilter *filter, GError **error)
{
  g_auto (GStrv) ids = g_strsplit (*text ? text : " ", ",", -1);

  filter->devices = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (char **id = ids; *id; id++)
    {
      guint64 device = 0;

      if (!parse_count ("--devices", g_strstrip (*id), &device, error))
        return FALSE;
      g_array_append_val (filter->devices, device);
    }
  return TRUE;
}

static gboolean
parse_instant (const char *flag, const char *text, gint64 *time, GError **error)
{
  return !text || ember_parse_time (text, 0, time)
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("%s takes a time such as 1.5ms (ns, us, ms or s), not “%s”"), flag,
                        text);
}

static gboolean
parse_conditions (GStrv conditions, EmberFilter *filter, GError **error)
{
  for (char **condition = conditions; condition && *condition; condition++)
    if (!ember_filter_add_condition (filter, *condition, error))
      return FALSE;
  return TRUE;
}

static gboolean
parse_filter (const Words *words, EmberFilter *filter, GError **error)
{
  g_autofree char *text = g_utf8_make_valid (words->text ? words->text : "", -1);

  if (words->all)
    filter->kinds |= EMBER_KINDS (EMBER_KIND_OVERVIEW);
  return ember_filter_set_text (filter, text, words->is_regex, error)
         && (!words->kinds || ember_parse_kinds (words->kinds, &filter->kinds, error))
         && parse_conditions (words->conditions, filter, error)
         && (!words->devices || ember_cli_parse_devices (words->devices, filter, error))
         && parse_instant ("--from", words->from, &filter->range.start, error)
         && parse_instant ("--to", words->to, &filter->range.end, error)
         && (filter->range.start <= filter->range.end
             || ember_fail (error, EMBER_ERROR_USAGE, _ ("--from is later than --to")));
}

static gboolean
parse_format (EmberCli *self, const EmberCommand *command, GError **error)
{
  static const char *const names[] = { [EMBER_STYLE_TEXT] = "table",
                                       [EMBER_STYLE_CSV] = "csv",
                                       [EMBER_STYLE_JSON] = "json",
                                       [EMBER_STYLE_MARKDOWN] = "markdown" };
  const char *extra = command->extra_format;
  struct winsize terminal;
  guint style = 0;

  if (!self->format)
    self->format = g_strdup (names[EMBER_STYLE_TEXT]);
  for (char *letter = self->format; *letter; letter++)
    *letter = g_ascii_tolower (*letter);
  while (style < G_N_ELEMENTS (names) && !g_str_equal (names[style], self->format))
    style++;
  if (style == G_N_ELEMENTS (names) && g_strcmp0 (self->format, extra) != 0)
    {
      g_autofree char *valid = g_strjoin (", ", names[0], names[1], names[2], names[3], extra, NULL);

      return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown format “%s”; the valid ones are: %s"), self->format,
                         valid);
    }
  self->write.style = style % G_N_ELEMENTS (names);
  /* What programs read is the same in every locale. */
  if (style != EMBER_STYLE_TEXT && style != EMBER_STYLE_MARKDOWN)
    setlocale (LC_MESSAGES, "C");
  if (ioctl (STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0)
    self->write.width = terminal.ws_col;
  return TRUE;
}

static gboolean
take_files (EmberCli *self, const EmberCommand *command, char **rest, GError **error)
{
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();

  for (char **word = rest + 1; *word; word++)
    if (!g_str_equal (*word, "--"))
      g_strv_builder_add (files, *word);
  self->files = g_strv_builder_end (files);
  self->n_files = g_strv_length (self->files);
  if (self->n_files < command->min_files || self->n_files > command->max_files
      || ((command->flag_sets & EMBER_FLAGS_OUTPUT) && !self->output_path))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("Usage: emberline-cli %s %s"), command->name, command->operands);
  return TRUE;
}

gboolean
ember_cli_parse (EmberCli *self, const EmberCommand *command, char **arguments, GError **error)
{
  g_autofree char *usage = g_strdup_printf ("emberline-cli %s", command->name);
  g_autoptr (GOptionContext) context = g_option_context_new (command->operands);
  g_auto (GStrv) rest = g_strdupv (arguments);
  g_auto (Words) words = { NULL };
  guint64 limit = G_MAXUINT;

  *self = (EmberCli){ .filter = EMBER_FILTER_INIT };
  g_set_prgname (usage);
  g_option_context_set_summary (context, _ (command->summary));
  g_option_context_set_ignore_unknown_options (context, command->takes_any_flag);
  if (command->flags)
    g_option_context_add_main_entries (context, command->flags, GETTEXT_PACKAGE);
  add_shared_flags (context, command, self, &words);

  if (!g_option_context_parse_strv (context, &rest, error) || !take_files (self, command, rest, error)
      || !parse_filter (&words, &self->filter, error)
      || (words.limit && !parse_count ("--limit", words.limit, &limit, error)) || !parse_format (self, command, error))
    return FALSE;
  self->limit = (guint) limit;
  self->frame = words.frame ? g_utf8_make_valid (words.frame, -1) : NULL;
  self->source = words.source ? g_utf8_make_valid (words.source, -1) : NULL;
  return ember_cli_open_output (self, self->output_path, self->files, error);
}

void
ember_cli_clear (EmberCli *self)
{
  char *owned[] = { self->encoding, self->format,      self->sort_by, self->group_by,
                    self->columns,  self->output_path, self->frame,   self->source };

  for (guint i = 0; i < G_N_ELEMENTS (owned); i++)
    g_free (owned[i]);
  g_strfreev (self->files);
  ember_filter_clear (&self->filter);
  g_clear_pointer (&self->output, ember_output_free);
}
