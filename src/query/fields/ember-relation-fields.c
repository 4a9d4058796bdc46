/* What an item belongs to; relations/ defines each. */
#include "model/ember-kept.h"
#include "query/ember-fields.h"
#include "query/relations/ember-category.h"
#include "query/relations/ember-phase.h"
#include "query/relations/ember-relations.h"
#include "query/relations/ember-steps.h"

#include <glib/gi18n.h>

#define MODULE_PREFIX "nn.Module: "

static gconstpointer
prepare_relation (const EmberField *field, const EmberProfile *profile)
{
  return ember_get_relation (profile, field->variant);
}

static gboolean
has_relation (const EmberField *field, const EmberProfile *profile)
{
  return ember_profile_has_relation (profile, field->variant);
}

static gint64
find_name (const EmberProfile *profile, const guint32 *related, const EmberItem *item)
{
  return related && item->slice && related[item->id] != EMBER_NONE
             ? (gint64) profile->demangled[ember_profile_slice (profile, related[item->id])->name]
             : EMBER_ABSENT;
}

static gint64
get_name (const EmberReader *reader, const EmberItem *item)
{
  return find_name (reader->profile, reader->data, item);
}

static gboolean
has_operators (const EmberField *field, const EmberProfile *profile)
{
  for (guint i = 0; i < profile->n_details; i++)
    if (profile->details[i].operator_name)
      return TRUE;
  return has_relation (field, profile);
}

static gint64
get_operator (const EmberReader *reader, const EmberItem *item)
{
  guint32 stated = item->slice ? reader->profile->details[item->slice->detail].operator_name : 0;
  gint64 name = stated ? stated : get_name (reader, item);

  return name == EMBER_ABSENT ? name : ember_profile_get_stem (reader->profile, (guint32) name);
}

static gint64
get_step (const EmberReader *reader, const EmberItem *item)
{
  gint64 name = get_name (reader, item);
  if (name == EMBER_ABSENT)
    return name;

  const EmberProfile *profile = reader->profile;
  guint32 stated =
      profile->details[ember_profile_slice (profile, ((const guint32 *) reader->data)[item->id])->detail].count;
  return stated != EMBER_NONE ? stated : ember_step_name_get_number (ember_profile_string (profile, (guint32) name));
}

static const char *
name_module (const EmberProfile *profile, gint64 name)
{
  const char *text = ember_profile_string (profile, (guint32) name);

  return g_str_has_prefix (text, MODULE_PREFIX) ? text + strlen (MODULE_PREFIX) : text;
}

static EmberValue
show_module (const EmberReader *reader, gint64 name)
{
  return ember_text (name_module (reader->profile, name));
}

typedef struct
{
  const guint32 *modules;
  EmberStrings *types;
  guint32 *of_names;
} ModuleTypes;

/* "Linear_25" is the 26th instance of Linear. */
static guint32
intern_type (EmberStrings *types, const char *module)
{
  const char *mark = strrchr (module, '_');
  gboolean is_numbered = mark && mark > module && mark[1] && !mark[1 + strspn (mark + 1, "0123456789")];

  return ember_strings_intern (types, module, is_numbered ? (gsize) (mark - module) : strlen (module));
}

static gpointer
find_module_types (const EmberProfile *profile, gconstpointer unused)
{
  ModuleTypes self = { ember_get_relation (profile, EMBER_RELATION_MODULE), ember_strings_new (),
                       g_new0 (guint32, ember_strings_count (profile->strings)) };

  for (guint32 id = 0; self.modules && id < profile->n_slices; id++)
    if (self.modules[id] == id)
      {
        guint32 name = profile->demangled[ember_profile_slice (profile, id)->name];

        self.of_names[name] = intern_type (self.types, name_module (profile, name));
      }
  return g_memdup2 (&self, sizeof self);
}

static void
free_module_types (gpointer data)
{
  ModuleTypes *self = data;

  ember_strings_free (self->types);
  g_free (self->of_names);
  g_free (self);
}

static gconstpointer
prepare_module_types (const EmberField *field, const EmberProfile *profile)
{
  static const EmberKeptType type = { find_module_types, free_module_types };

  return ember_profile_keep (profile, &type, NULL);
}

static gint64
get_module_type (const EmberReader *reader, const EmberItem *item)
{
  const ModuleTypes *self = reader->data;
  gint64 name = find_name (reader->profile, self->modules, item);

  return name == EMBER_ABSENT ? name : self->of_names[name];
}

static EmberValue
show_module_type (const EmberReader *reader, gint64 key)
{
  return ember_text (ember_strings_get (((const ModuleTypes *) reader->data)->types, (guint32) key));
}

static gconstpointer
prepare_phases (const EmberField *field, const EmberProfile *profile)
{
  return ember_get_phases (profile);
}

static gint64
get_phase (const EmberReader *reader, const EmberItem *item)
{
  const guint8 *phases = reader->data;

  return phases && item->slice && phases[item->id] != EMBER_PHASE_UNKNOWN ? phases[item->id] : EMBER_ABSENT;
}

static gconstpointer
prepare_categories (const EmberField *field, const EmberProfile *profile)
{
  return ember_get_categories (profile);
}

static gint64
get_category (const EmberReader *reader, const EmberItem *item)
{
  EmberCategory category = ember_categories_find (reader->data, item);

  return category == EMBER_CATEGORY_NONE ? EMBER_ABSENT : (gint64) category;
}

static gboolean
has_categories (const EmberField *field, const EmberProfile *profile)
{
  return (profile->kinds & EMBER_KINDS_GPU_WORK) || ember_profile_has_relation (profile, EMBER_RELATION_OPERATOR);
}

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT
#define RELATION(name) .prepare = prepare_relation, .applies = has_relation, .variant = EMBER_RELATION_##name

const EmberField ember_field_operator = {
  { N_ ("operator"), N_ ("Operator"), TEXT }, EMBER_SCOPE_EVENT, get_operator, NULL, prepare_relation, has_operators,
  .variant = EMBER_RELATION_OPERATOR
};
const EmberField ember_field_module = {
  { N_ ("module"), N_ ("Module"), TEXT }, EMBER_SCOPE_EVENT, get_name, show_module, RELATION (MODULE)
};
const EmberField ember_field_module_type = { { "module_type", N_ ("Module type"), TEXT },
                                             EMBER_SCOPE_EVENT,
                                             get_module_type,
                                             show_module_type,
                                             prepare_module_types,
                                             has_relation,
                                             .variant = EMBER_RELATION_MODULE };
const EmberField ember_field_source = {
  { N_ ("source"), N_ ("Source"), TEXT }, EMBER_SCOPE_EVENT, get_name, RELATION (SOURCE)
};
const EmberField ember_field_range = {
  { N_ ("range"), N_ ("Range"), TEXT }, EMBER_SCOPE_EVENT, get_name, RELATION (RANGE)
};
const EmberField ember_field_step = {
  { N_ ("step"), N_ ("Step"), EMBER_UNIT_NONE, EMBER_SENSE_ID }, EMBER_SCOPE_EVENT, get_step, RELATION (STEP)
};
const EmberField ember_field_phase = {
  { N_ ("phase"), N_ ("Phase"), TEXT }, EMBER_SCOPE_EVENT,         get_phase, NULL, prepare_phases, has_relation,
  .variant = EMBER_RELATION_OPERATOR,   .words = ember_phase_names
};
const EmberField ember_field_category = {
  { "category", N_ ("Category"), TEXT }, EMBER_SCOPE_EVENT, get_category, NULL, prepare_categories, has_categories,
  .words = ember_category_names
};
