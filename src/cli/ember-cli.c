#include "cli/ember-cli.h"

#include "base/ember-error.h"
#include "base/ember-escape.h"
#include "base/ember-room.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

void
ember_cli_say (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *visible = ember_visible_text (text, 0);
  fprintf (stderr, "emberline-cli: %s\n", visible);
}

void
ember_cli_say_if_unused (gboolean is_given, const char *flag)
{
  if (is_given)
    ember_cli_say (_ ("%s has no effect here"), flag);
}

void
ember_cli_check_range (const EmberCli *self, const EmberProfile *profile)
{
  gboolean lacks_clock = profile->span == EMBER_ABSENT;

  for (guint i = 0; i < profile->n_totals; i++)
    lacks_clock |= !(profile->totals[i].flags & EMBER_FLAG_UNTIMED);
  if (lacks_clock && !ember_range_is_all (self->filter.range))
    ember_cli_say ("%s", _ ("What has no clock lies in no range, so --from and --to leave it out"));
}

/* The budget rests on estimates. Where one falls short under a ulimit, GLib would abort with no word of the cause. */
static void
refuse_if_out_of_memory (const char *domain, GLogLevelFlags level, const char *message, gpointer lack)
{
  if (strstr (message, "failed to allocate") || (strstr (message, "creating thread") && ember_room_has_ulimit ()))
    {
      fprintf (stderr, "emberline-cli: %s\n", (const char *) lack);
      _exit (EMBER_EXIT_UNUSABLE);
    }
  g_log_default_handler (domain, level, message, NULL);
}

void
ember_cli_watch_memory (void)
{
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, refuse_if_out_of_memory,
                     (gpointer) ember_room_describe_lack ());
}

static gboolean
parse_group_by (const char *text, EmberQuery *query, GError **error)
{
  g_auto (GStrv) names = g_strsplit (*text ? text : " ", ",", -1);

  query->n_group_by = g_strv_length (names);
  if (query->n_group_by > EMBER_MAX_GROUP_FIELDS)
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("--group-by takes at most %d fields"), EMBER_MAX_GROUP_FIELDS);
  for (guint i = 0; i < query->n_group_by; i++)
    {
      query->group_by[i] = ember_field_parse (g_strstrip (names[i]), EMBER_FIELDS_OF_EVENTS, error);
      if (!query->group_by[i])
        return FALSE;
    }
  return TRUE;
}

gboolean
ember_cli_apply_to_query (const EmberCli *self, EmberQuery *query, GError **error)
{
  query->filter = ember_filter_copy (&self->filter);
  return !self->group_by || parse_group_by (self->group_by, query, error);
}

gboolean
ember_cli_show_named_fields (const EmberCli *self, EmberQuery *query, gboolean are_all_fields, GError **error)
{
  const char *const lists[] = { self->columns, self->sort_by };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      g_auto (GStrv) names = g_strsplit (lists[i] ? lists[i] : "", ",", -1);

      for (char **name = names; *name; name++)
        {
          const EmberField *field =
              ember_field_parse (g_strstrip (*name), EMBER_FIELDS_OF_ROWS, are_all_fields ? error : NULL);

          if (!field && are_all_fields)
            return FALSE;
          if (field && !ember_query_show (query, field))
            return ember_fail (error, EMBER_ERROR_USAGE, _ ("--columns takes at most %d fields"),
                               EMBER_MAX_SHOWN_FIELDS - 2);
        }
    }
  return TRUE;
}

gboolean
ember_cli_is_for_people (const EmberCli *self)
{
  return self->write.style == EMBER_STYLE_TEXT || self->write.style == EMBER_STYLE_MARKDOWN;
}

void
ember_cli_add_member (GString *preamble, const char *name, const EmberTable *table)
{
  g_string_append_printf (preamble, "\"%s\": ", name);
  ember_table_append_json (table, preamble);
  g_string_append (preamble, ", ");
}

gboolean
ember_cli_arrange (const EmberCli *self, EmberTable *table, GError **error)
{
  guint column = 0;

  if (self->sort_by && !ember_table_find_column (table, self->sort_by, &column, error))
    return FALSE;
  if (self->sort_by)
    ember_table_sort (table, column, self->reverse);
  else if (self->reverse)
    ember_table_reverse (table);
  ember_table_limit (table, self->limit);
  return !self->columns || ember_table_choose_columns (table, self->columns, error);
}

EmberExit
ember_cli_print (EmberCli *self, EmberTable *table, GError **error)
{
  if (!ember_cli_arrange (self, table, error))
    return EMBER_EXIT_UNUSABLE;
  ember_table_write (table, &self->write, self->output);
  return EMBER_EXIT_OK;
}

gboolean
ember_cli_open_output (EmberCli *self, const char *path, char *const *inputs, GError **error)
{
  GStatBuf target, input;

  g_clear_pointer (&self->output, ember_output_free);
  for (char *const *name = inputs; path && *name && g_stat (path, &target) == 0; name++)
    if ((g_str_equal (*name, "-") ? fstat (STDIN_FILENO, &input) : g_stat (*name, &input)) == 0
        && S_ISREG (input.st_mode) && input.st_dev == target.st_dev && input.st_ino == target.st_ino)
      return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s: This is the profile being read; choose another name"), path);
  self->output =
      path && !g_str_equal (path, "-") ? ember_output_new_for_file (path, error) : ember_output_new_for_stdout ();
  return self->output != NULL;
}
