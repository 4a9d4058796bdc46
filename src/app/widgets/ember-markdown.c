#include "app/widgets/ember-markdown.h"

typedef struct
{
  GtkBox *box;
  const char *folder;
  GCallback follow;
  gpointer owner;
  GRegex *spans, *item;
} Reading;

enum
{
  CODE = 1,
  STRONG,
  EMPHASIS,
  LINK_TEXT,
  LINK_TARGET
};

static gboolean
can_follow (const Reading *self, const char *link)
{
  g_autofree char *path = g_strdup_printf ("%s%.*s", self->folder, (int) strcspn (link, "#"), link);

  return *link == '#' || g_str_has_prefix (link, "https://") || g_resources_get_info (path, 0, NULL, NULL, NULL);
}

/* The text was escaped before, so only these tags are markup. */
static gboolean
mark_up_span (const GMatchInfo *match, GString *out, gpointer data)
{
  static const char *const tags[] = { [CODE] = "tt", [STRONG] = "b", [EMPHASIS] = "i" };
  int group = MIN (g_match_info_get_match_count (match) - 1, LINK_TEXT);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *raw = g_match_info_fetch (match, group), *link = g_match_info_fetch (match, LINK_TARGET);

  g_string_replace (g_string_assign (text, raw), "`", "", 0);
  if (group != LINK_TEXT)
    g_string_append_printf (out, "<%s>%s</%s>", tags[group], text->str, tags[group]);
  else if (can_follow (data, link))
    g_string_append_printf (out, "<a href=\"%s\">%s</a>", link, text->str);
  else
    g_string_append (out, text->str);
  return FALSE;
}

static GtkWidget *
make_label (const Reading *self, const char *text, const char *css_class)
{
  g_autofree char *escaped = g_markup_escape_text (text, -1);
  g_autofree char *markup = g_regex_replace_eval (self->spans, escaped, -1, 0, 0, mark_up_span, (gpointer) self, NULL);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "use-markup", TRUE, "label", g_strstrip (markup), "wrap", TRUE, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, "natural-wrap-mode", GTK_NATURAL_WRAP_NONE, "xalign", 0.0,
                    "yalign", 0.0, "css-classes", (const char *[]){ css_class, NULL }, NULL);

  g_signal_connect_swapped (label, "activate-link", self->follow, self->owner);
  return label;
}

/* Each of these returns the line after what it has read. */
static char **
add_heading (const Reading *self, char **line)
{
  gsize level = strspn (*line, "#");
  GtkWidget *label = make_label (self, *line + level, level == 1 ? "title-1" : level == 2 ? "title-2" : "title-4");
  g_autoptr (GString) anchor = g_string_new ("#");

  for (const char *c = gtk_label_get_text (GTK_LABEL (label)); *c; c++)
    if (g_ascii_isalnum (*c) || strchr (" -_", *c))
      g_string_append_c (anchor, *c == ' ' ? '-' : g_ascii_tolower (*c));
  gtk_widget_set_name (label, anchor->str);
  gtk_widget_set_margin_top (label, 14);
  gtk_box_append (self->box, label);
  return line + 1;
}

static gboolean
is_fence (const char *line)
{
  return g_str_has_prefix (line + strspn (line, " "), "```");
}

static char **
add_code (const Reading *self, char **line)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (line++; *line && !is_fence (*line); line++)
    g_string_append_printf (text, "%s%s", text->len ? "\n" : "", *line);
  gtk_box_append (self->box, g_object_new (GTK_TYPE_LABEL, "label", text->str, "wrap", TRUE, "wrap-mode",
                                           PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "xalign", 0.0, "css-classes",
                                           (const char *[]){ "monospace", "ember-code", NULL }, NULL));
  return line + (*line != NULL);
}

/* Rows are boxes of equal columns: a grid is slow to wrap this many labels. */
static char **
add_table (const Reading *self, char **line)
{
  GtkWidget *table = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (guint number = 0; *line && **line == '|'; line++, number++)
    {
      if (number == 1)
        continue;

      g_auto (GStrv) cells = g_regex_split_simple ("(?<!\\\\)\\|", *line + 1, 0, 0);
      GtkWidget *row = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 12, "css-classes",
                                     (const char *[]){ "ember-manual-row", NULL }, NULL);
      for (char **cell = cells; cell[0] && cell[1]; cell++)
        {
          g_autoptr (GString) text = g_string_new (*cell);

          g_string_replace (text, "\\|", "|", 0);
          gtk_box_append (GTK_BOX (row), make_label (self, text->str, number == 0 ? "heading" : NULL));
        }
      gtk_box_append (GTK_BOX (table), row);
    }
  gtk_box_append (self->box, table);
  return line;
}

static char **
add_paragraph (const Reading *self, char **line)
{
  gboolean is_item = g_regex_match (self->item, *line, 0, NULL);
  const char *start = *line + strspn (*line, " ");
  g_autofree char *bullet = !is_item ? NULL : *start == '-' ? g_strdup ("•") : g_strndup (start, strcspn (start, " "));
  g_autoptr (GString) text = g_string_new (is_item ? strchr (start, ' ') : start);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);

  for (line++; *line && **line && !is_fence (*line) && !g_regex_match (self->item, *line, 0, NULL); line++)
    g_string_append_printf (text, " %s", *line + strspn (*line, " "));
  if (bullet)
    gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", bullet, "yalign", 0.0, NULL));
  gtk_box_append (GTK_BOX (row), make_label (self, text->str, NULL));
  gtk_box_append (self->box, row);
  return line;
}

GtkWidget *
ember_markdown_new (const char *text, const char *folder, GCallback follow, gpointer owner)
{
  g_autoptr (GRegex) spans =
      g_regex_new ("`([^`]+)`|\\*\\*([^*]+)\\*\\*|\\*([^* ][^*]*)\\*|\\[([^]]+)\\]\\(([^) ]+)\\)", 0, 0, NULL);
  g_autoptr (GRegex) item = g_regex_new ("^ *(-|[0-9]+\\.) ", 0, 0, NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  const Reading self = { g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 10,
                                       "css-classes", (const char *[]){ "ember-manual", NULL }, NULL),
                         folder,
                         follow,
                         owner,
                         spans,
                         item };

  for (char **line = lines; *line;)
    if (!**line || g_str_has_prefix (*line, "!["))
      line++;
    else
      line = (**line == '#'      ? add_heading
              : **line == '|'    ? add_table
              : is_fence (*line) ? add_code
                                 : add_paragraph) (&self, line);
  return GTK_WIDGET (self.box);
}
