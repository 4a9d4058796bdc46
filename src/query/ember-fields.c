#include "query/ember-fields.h"

#include "base/ember-error.h"
#include "import/ember-schemas.h"

#include <glib/gi18n.h>

static const EmberSchema *const schemas[] = EMBER_SCHEMAS;

/* In the order of the window's menus. */
static const EmberField *const common_fields[] = { &ember_field_kind,
                                                   &ember_field_name,
                                                   &ember_field_stem,
                                                   &ember_field_short_name,
                                                   &ember_field_operator,
                                                   &ember_field_shape,
                                                   &ember_field_dtype,
                                                   &ember_field_module,
                                                   &ember_field_module_type,
                                                   &ember_field_source,
                                                   &ember_field_range,
                                                   &ember_field_phase,
                                                   &ember_field_step,
                                                   &ember_field_category,
                                                   &ember_field_device,
                                                   &ember_field_stream,
                                                   &ember_field_thread,
                                                   &ember_field_thread_id,
                                                   &ember_field_track,
                                                   &ember_field_process,
                                                   &ember_field_rank,
                                                   &ember_field_host,
                                                   &ember_field_run,
                                                   &ember_field_file,
                                                   &ember_field_grid,
                                                   &ember_field_block,
                                                   &ember_field_registers,
                                                   &ember_field_static_smem,
                                                   &ember_field_dynamic_smem,
                                                   &ember_field_bytes,
                                                   &ember_field_throughput,
                                                   &ember_field_src_memory,
                                                   &ember_field_dst_memory,
                                                   &ember_field_context,
                                                   &ember_field_correlation,
                                                   &ember_field_start,
                                                   &ember_field_duration,
                                                   &ember_field_share,
                                                   &ember_field_total,
                                                   &ember_field_self,
                                                   &ember_field_calls,
                                                   &ember_field_mean,
                                                   &ember_field_min,
                                                   &ember_field_median,
                                                   &ember_field_p95,
                                                   &ember_field_max,
                                                   &ember_field_cpu,
                                                   &ember_field_bound,
                                                   &ember_field_samples,
                                                   &ember_field_self_samples,
                                                   &ember_field_memory_share,
                                                   &ember_field_gpu,
                                                   NULL };

static void
list_some (GPtrArray *list, const EmberField *const *fields, const EmberProfile *profile, EmberFieldSet set)
{
  for (const EmberField *const *field = fields; *field; field++)
    if ((set == EMBER_FIELDS_OF_ROWS || (*field)->scope != EMBER_SCOPE_ROW)
        && (!profile || ember_field_applies (*field, profile)))
      g_ptr_array_add (list, (gpointer) *field);
}

GPtrArray *
ember_fields_list (const EmberProfile *profile, EmberFieldSet set)
{
  GPtrArray *list = g_ptr_array_new ();

  list_some (list, common_fields, profile, set);
  for (guint i = 0; i < G_N_ELEMENTS (schemas); i++)
    list_some (list, schemas[i]->fields, profile, set);
  return list;
}

const EmberField *
ember_field_parse (const char *name, EmberFieldSet set, GError **error)
{
  g_autoptr (GPtrArray) fields = ember_fields_list (NULL, set);
  g_autoptr (GString) valid = g_string_new (NULL);
  gsize prefix = strlen (EMBER_ARGUMENT_PREFIX);

  if (g_ascii_strncasecmp (name, EMBER_ARGUMENT_PREFIX, prefix) == 0)
    {
      g_autofree char *path = g_strstrip (g_utf8_make_valid (name + prefix, -1));

      if (*path)
        return ember_field_for_argument (path);
    }
  for (guint i = 0; i < fields->len; i++)
    {
      const EmberField *field = fields->pdata[i];

      if (ember_field_name_matches (field->info.id, name))
        return field;
      g_string_append_printf (valid, "%s, ", field->info.id);
    }
  g_string_append (valid, EMBER_ARGUMENT_PREFIX "PATH");
  ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown field “%s”; the valid ones are: %s"), name, valid->str);
  return NULL;
}

const EmberSchema *
ember_field_get_schema (const EmberField *field)
{
  for (guint i = 0; i < G_N_ELEMENTS (schemas); i++)
    for (const EmberField *const *own = schemas[i]->fields; *own; own++)
      if (*own == field)
        return schemas[i];
  return NULL;
}

const char *
ember_explain_placeholder (const char *name)
{
  const char *explanation = NULL;

  for (guint i = 0; !explanation && i < G_N_ELEMENTS (schemas); i++)
    explanation = schemas[i]->explain_placeholder (name);
  return explanation;
}

static void
append_value (GString *text, const EmberField *field, EmberValue value)
{
  g_string_append (text, text->len ? " › " : "");
  if (value.type == EMBER_VALUE_TEXT)
    g_string_append (text, value.text);
  else if (value.type == EMBER_VALUE_TRIPLE)
    g_string_append_printf (text, "%s %u×%u×%u", _ (field->info.id), value.triple[0], value.triple[1], value.triple[2]);
  else if (value.type == EMBER_VALUE_FLAG)
    g_string_append_printf (text, "%s %s", _ (field->info.id), value.integer ? "true" : "false");
  else if (value.type == EMBER_VALUE_INTEGER && field->info.unit == EMBER_UNIT_NONE)
    g_string_append_printf (text, "%s %" G_GINT64_FORMAT, _ (field->info.id), value.integer);
  else
    g_string_append_printf (text, "%s %s", _ (field->info.id),
                            ember_format (ember_value_to_double (value), field->info.unit).text);
}

char *
ember_fields_describe (const EmberField *const *fields, const EmberValue *values, guint count)
{
  GString *text = g_string_new (NULL);
  const EmberField *lacking = NULL;

  for (guint i = 0; i < count; i++)
    if (values[i].type == EMBER_VALUE_ABSENT)
      lacking = lacking ? lacking : fields[i];
    else if (fields[i] != &ember_field_kind || count == 1)
      append_value (text, fields[i], values[i]);
  if (text->len == 0 && lacking)
    /* Translators: the row of what has no value for a field, such as "(no operator)". */
    g_string_printf (text, _ ("(no %s)"), _ (lacking->info.id));
  return g_string_free (text, FALSE);
}
