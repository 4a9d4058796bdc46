/* Folded stacks: "main;parse;read 12". The weights are samples, not times. */
#include "base/ember-units.h"
#include "import/ember-decimals.h"
#include "import/ember-lines.h"

enum
{
  DEEP_STACK = 100
};

typedef struct
{
  EmberBuilder *builder;
  EmberStrings *nodes; /* by parent and name, in the order of their totals */
  guint32 first_total;
  EmberDecimals decimals;
} Tree;

/* Returns: whether all of @text is a weight */
static gboolean
read_weight (const char *text, double *weight)
{
  gint64 whole;
  const char *end = g_ascii_isdigit (*text) ? ember_read_digits (text, &whole) : NULL;

  if (end && *end)
    {
      end = ember_parse_scaled (text, 0, &whole);
      *weight = g_ascii_strtod (text, NULL);
    }
  else if (end)
    *weight = (double) whole;
  return end && !*end;
}

/* Returns: the length of the stack, or 0 if @text is not a stack and a count */
static gsize
split_count (const char *text, double *count)
{
  const char *number = text + strlen (text), *stack_end;

  while (number > text && !g_ascii_isspace (number[-1]))
    number--;
  for (stack_end = number; stack_end > text && g_ascii_isspace (stack_end[-1]);)
    stack_end--;
  return read_weight (number, count) ? (gsize) (stack_end - text) : 0;
}

static gsize
count_semicolons (const char *text)
{
  gsize count = 0;

  for (; *text; text++)
    count += *text == ';';
  return count;
}

/* Many a log has lines that end in a number, and a wide table has as many semicolons as a deep stack. So a log's own
 * marks rule it out. */
static gboolean
sniff (const EmberInput *input)
{
  static const char *const marks[] = { "[PERF]",  "[FPS]",      "Profiling result", "PROF is profiling",
                                       "Time(%)", "Kernel Name" };
  g_autofree char *head = g_memdup2 (input->head, input->head_length + 1);
  guint n_lines = 0, n_stacks = 0, n_nested = 0;
  double count;

  head[ember_clean_text (head, input->head_length)] = '\0';
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    if (strstr (head, marks[i]))
      return FALSE;

  g_auto (GStrv) lines = g_strsplit_set (head, "\r\n", -1);
  if (!input->head_is_all && lines[0] && !lines[1])
    return count_semicolons (head) > DEEP_STACK;
  for (char **line = lines; *line && (line[1] || input->head_is_all); line++)
    {
      gsize length = split_count (g_strstrip (*line), &count);
      gboolean is_stack = length > 0 && !strchr (";,", (*line)[length - 1]);

      /* The header of a CSV file. */
      if (!is_stack && n_stacks == 0 && **line != '#' && count_semicolons (*line) > 1)
        return FALSE;
      n_lines += **line && **line != '#';
      n_stacks += is_stack && **line != '#';
      /* In a sentence, a space follows a semicolon. */
      n_nested += is_stack && strchr (*line, ';') && strchr (*line, ';')[1] != ' ';
    }
  return n_nested > 0 ? n_stacks * 2 >= n_lines : input->head_is_all && n_stacks > 0 && n_stacks == n_lines;
}

static guint32
add_frame (Tree *tree, guint32 parent, guint32 name)
{
  const guint32 key[] = { parent, name };
  guint32 n_nodes = ember_strings_count (tree->nodes), node = ember_strings_intern (tree->nodes, key, sizeof key);

  if (node == n_nodes)
    {
      guint32 index;
      EmberTotal *added = ember_builder_add_total (tree->builder, EMBER_KIND_OP, name, &index);

      added->parent = parent;
      tree->first_total = index + 1 - node;
    }
  return tree->first_total + node - 1;
}

static gboolean
take_line (const EmberLine *line, gpointer data, GError **error)
{
  Tree *tree = data;
  const char *text = ember_skip_blanks (line->text);
  double count = 0;
  const char *end = text + split_count (text, &count);
  guint32 node = EMBER_NONE;

  if (*text == '#' && !strchr (text, ';'))
    return TRUE;
  if (line->is_unterminated && ember_decimals_are_missing (&tree->decimals, ember_skip_blanks (end), 2))
    {
      ember_note_bad_line (tree->builder, line);
      return TRUE;
    }
  ember_decimals_learn (&tree->decimals, ember_skip_blanks (end));
  if (!ember_builder_check_room (tree->builder, count_semicolons (text) * sizeof (EmberTotal), error))
    return FALSE;
  /* A frame whose symbol was not found may have no name at all. */
  for (const char *frame = text; frame <= end && end > text;)
    {
      const char *semicolon = memchr (frame, ';', (gsize) (end - frame)), *frame_end = semicolon ? semicolon : end;

      guint32 name = frame_end > frame ? ember_builder_intern (tree->builder, frame, frame_end - frame)
                                       : ember_builder_intern (tree->builder, "[unnamed]", -1);

      node = add_frame (tree, node, name);
      frame = frame_end + 1;
    }
  /* py-spy writes a space and a count for the samples that found no Python frame. */
  if (end == text && text > line->text && read_weight (text, &count))
    node = add_frame (tree, node, ember_builder_intern (tree->builder, "[unnamed]", -1));
  if (node == EMBER_NONE)
    ember_note_bad_line (tree->builder, line);
  else
    ember_builder_add_samples (tree->builder, node, count);
  return TRUE;
}

static gboolean
read_folded (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (EmberStrings) nodes = ember_strings_new ();

  return ember_read_lines (input, builder, take_line, &(Tree){ builder, nodes }, error);
}

const EmberFormat ember_format_folded = { "folded", sniff, read_folded };
