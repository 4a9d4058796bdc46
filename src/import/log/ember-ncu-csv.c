/* `ncu --csv`. The details page has a row for each launch and metric, and the raw page a column for each metric. */
#include "import/log/ember-csv.h"
#include "import/log/ember-ncu.h"

typedef enum
{
  ID,
  PROCESS,
  PROGRAM,
  HOST,
  KERNEL,
  TIME,
  CONTEXT,
  STREAM,
  BLOCK,
  GRID,
  DEVICE,
  CAPABILITY,
  INVOCATIONS,
  SECTION, /* those before it tell launches apart */
  NAME,
  UNIT,
  VALUE,
  MINIMUM,
  MAXIMUM,
  AVERAGE,
  N_ROLES
} Role;

static const char *const titles[N_ROLES] = {
  "ID",          "Process ID",  "Process Name", "Host Name", "Kernel Name", "Kernel Time", "Context",
  "Stream",      "Block Size",  "Grid Size",    "Device",    "CC",          "Invocations", "Section Name",
  "Metric Name", "Metric Unit", "Metric Value", "Minimum",   "Maximum",     "Average",
};

typedef struct
{
  EmberLog *log;
  EmberNcu *ncu;
  EmberCsv *csv; /* NULL before a header */
  guint places[N_ROLES];
  guint n_needed;           /* the cells that a row must have */
  GPtrArray *names, *units; /* of the raw page, by column; a column with a role has an empty name */
  GString *launch, *key;    /* the cells that tell the current launch, and this row's, from others */
} Reader;

static gpointer
start (EmberLog *log)
{
  const Reader self = { log,
                        ember_ncu_new (log),
                        .names = g_ptr_array_new_with_free_func (g_free),
                        .units = g_ptr_array_new_with_free_func (g_free),
                        .launch = g_string_new (NULL),
                        .key = g_string_new (NULL) };

  return g_memdup2 (&self, sizeof self);
}

static const char *
get_cell (const Reader *self, Role role)
{
  return ember_csv_cell (self->csv, self->places[role]);
}

static gboolean
is_raw (const Reader *self)
{
  return self->places[NAME] == EMBER_NONE;
}

static Role
find_role (const char *title)
{
  char key[34], known[34];
  Role role = 0;

  ember_csv_title_key (title, strlen (title), key);
  for (; role < N_ROLES; role++)
    {
      ember_csv_title_key (titles[role], strlen (titles[role]), known);
      if (g_str_equal (key, known))
        break;
    }
  return role;
}

/* Raw names are in small letters, but for a few prefixes. One in capitals was changed by a spreadsheet. */
static char *
spell_metric (const char *title)
{
  return strstr (title, "__") && !strpbrk (title, "abcdefghijklmnopqrstuvwxyz") ? g_ascii_strdown (title, -1)
                                                                                : g_strdup (title);
}

static gboolean
read_header (Reader *self, const EmberLine *line)
{
  g_autoptr (EmberCsv) csv = ember_csv_new (self->log);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  guint count = ember_csv_split_header (csv, line), places[N_ROLES], n_needed = 0;

  memset (places, 0xff, sizeof places);
  for (guint i = 0; i < count; i++)
    {
      Role role = find_role (ember_csv_cell (csv, i));

      g_ptr_array_add (names, spell_metric (role < N_ROLES ? "" : ember_csv_cell (csv, i)));
      if (role < N_ROLES)
        places[role] = i;
      n_needed = role < N_ROLES ? i + 1 : n_needed;
    }
  if (places[KERNEL] == EMBER_NONE || places[PROGRAM] == EMBER_NONE || places[HOST] == EMBER_NONE)
    return FALSE;
  /* Without its names, each row of a details page would pass for a launch. */
  if (places[NAME] == EMBER_NONE && places[UNIT] != EMBER_NONE)
    {
      self->log->unread_table_line = line->number;
      return FALSE;
    }

  memcpy (self->places, places, sizeof places);
  self->n_needed = n_needed;
  g_clear_pointer (&self->csv, ember_csv_free);
  self->csv = g_steal_pointer (&csv);
  g_ptr_array_unref (self->names);
  self->names = g_steal_pointer (&names);
  g_ptr_array_set_size (self->units, 0);
  g_string_truncate (self->launch, 0);
  ember_ncu_set_resaved (self->ncu, (char) (strstr (line->text, "\",\"") ? 0 : strchr (line->text, ',') ? ',' : ';'));
  ember_log_claim (self->log, "ncu");
  return TRUE;
}

static void
follow_launch (Reader *self)
{
  g_string_truncate (self->key, 0);
  for (Role role = 0; role < SECTION; role++)
    g_string_append_c (g_string_append (self->key, get_cell (self, role)), '\n');
  if (!is_raw (self) && g_string_equal (self->key, self->launch))
    return;
  g_string_assign (self->launch, self->key->str);
  ember_ncu_begin_launch (self->ncu, &(EmberNcuLaunch){ get_cell (self, KERNEL), get_cell (self, ID),
                                                        get_cell (self, DEVICE), get_cell (self, CAPABILITY),
                                                        get_cell (self, CONTEXT), get_cell (self, INVOCATIONS),
                                                        get_cell (self, GRID), get_cell (self, BLOCK) });
}

static void
read_row (Reader *self)
{
  follow_launch (self);
  if (!is_raw (self))
    ember_ncu_add_figure (self->ncu,
                          &(EmberNcuFigure){ get_cell (self, SECTION), get_cell (self, NAME), get_cell (self, UNIT),
                                             get_cell (self, self->places[VALUE] != EMBER_NONE ? VALUE : AVERAGE),
                                             get_cell (self, MINIMUM), get_cell (self, MAXIMUM) });
  for (guint i = 0; is_raw (self) && i < self->names->len; i++)
    ember_ncu_add_figure (self->ncu, &(EmberNcuFigure){ "", self->names->pdata[i],
                                                        i < self->units->len ? self->units->pdata[i] : "",
                                                        ember_csv_cell (self->csv, i) });
}

static gboolean
is_cut (const Reader *self, const EmberLine *line, guint count)
{
  return line->is_unterminated && (ember_csv_has_lone_quote (line) || (is_raw (self) && count < self->names->len));
}

/* The raw page gives them above its first launch, in a row that names no kernel. */
static gboolean
holds_units (const Reader *self, guint count)
{
  return is_raw (self) && self->launch->len == 0 && count >= self->n_needed && !*get_cell (self, KERNEL)
         && ember_csv_count_filled (self->csv) > 0;
}

static void
read_units (Reader *self, guint count)
{
  g_ptr_array_set_size (self->units, 0);
  for (guint i = 0; i < count; i++)
    g_ptr_array_add (self->units, g_strdup (ember_csv_cell (self->csv, i)));
}

static gboolean
may_be_header (const EmberLine *line)
{
  /* The titles of metrics, which come later, may hold numbers. */
  return ember_line_find_number (line) > strlen ("ID,Process ID,Process Name") && strcasestr (line->text, "kernel")
         && strcasestr (line->text, "host") && strcasestr (line->text, "process");
}

static gboolean
take (gpointer data, const EmberLine *line)
{
  Reader *self = data;

  if (may_be_header (line) && read_header (self, line))
    return TRUE;
  if (!self->csv)
    return FALSE;

  guint count = ember_csv_split (self->csv, line);
  gboolean is_row = g_ascii_isdigit (*get_cell (self, self->places[ID] != EMBER_NONE ? ID : PROCESS));
  if (!is_row && holds_units (self, count))
    read_units (self, count);
  /* The program's own output may go on between the rows. */
  else if (!is_row || (count < 3 && *line->text != '"'))
    return FALSE;
  else if (count < self->n_needed || is_cut (self, line, count))
    ember_note_bad_line (self->log->builder, line);
  else
    read_row (self);
  return TRUE;
}

static void
finish (gpointer data)
{
  Reader *self = data;

  ember_ncu_free (self->ncu);
  g_clear_pointer (&self->csv, ember_csv_free);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->units);
  g_string_free (self->launch, TRUE);
  g_string_free (self->key, TRUE);
  g_free (self);
}

const EmberLogReader ember_ncu_csv_reader = { start, take, finish };
