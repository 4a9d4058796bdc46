/* The columns that `nsys stats` prints by default. A rule of dashes under the titles shows where each one is. */
#include "import/log/ember-sheet.h"

gboolean
ember_sheet_is_rule (const EmberLine *line)
{
  const char *text = ember_skip_blanks (line->text);

  return *text == '-' && !text[strspn (text, "- ")] && strchr (text, ' ');
}

void
ember_sheet_take_rule (EmberSheet *self, const EmberLine *line)
{
  const char *at = ember_skip_blanks (line->text);
  guint count = 0;

  for (; *at && count < self->n_columns; at = ember_skip_blanks (at))
    {
      at += strspn (at, "-");
      self->columns[count++].end = (gsize) (at - line->text);
    }
  self->is_ruled = !*at && count == self->n_columns;
}

/* The first column is a number, which ends where its dashes do. */
static gboolean
is_aligned (const EmberSheet *self, const EmberLine *line)
{
  for (guint i = 0; i + 1 < self->n_columns; i++)
    if (self->columns[i].end >= line->length || line->text[self->columns[i].end] != ' ')
      return FALSE;
  return g_ascii_isdigit (line->text[self->columns[0].end - 1]);
}

gboolean
ember_sheet_split_by_rule (EmberSheet *self, const EmberLine *line)
{
  char *cell = self->row->str;

  if (!self->is_ruled || !is_aligned (self, line))
    return FALSE;
  for (guint i = 0; i < self->n_columns; i++)
    {
      char *end = self->row->str + (i + 1 < self->n_columns ? self->columns[i].end : line->length);

      *end = '\0';
      self->columns[i].cell = g_strstrip (cell);
      cell = end + 1;
    }
  return TRUE;
}
