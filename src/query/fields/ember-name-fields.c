/* What an item is, and is called. */
#include "model/ember-names.h"
#include "query/ember-fields.h"

#include <glib/gi18n.h>

static gint64
get_kind (const EmberReader *reader, const EmberItem *item)
{
  return item->kind;
}

static EmberValue
name_kind (const EmberReader *reader, gint64 kind)
{
  return ember_text (ember_kind_name (kind));
}

static gint64
get_name (const EmberReader *reader, const EmberItem *item)
{
  return reader->mangled ? item->name : reader->profile->demangled[item->name];
}

static gint64
get_short_name (const EmberReader *reader, const EmberItem *item)
{
  const EmberProfile *profile = reader->profile;

  return reader->mangled && profile->demangled[item->name] != item->name ? item->name : profile->shortened[item->name];
}

guint32
ember_profile_get_stem (const EmberProfile *profile, guint32 name)
{
  guint32 whole = profile->demangled[name], shortened = profile->shortened[name];

  return whole != shortened && ember_name_has_run_time_value (ember_profile_string (profile, whole)) ? shortened
                                                                                                     : whole;
}

/* A kernel's "lambda#2" or "<N=4>" is part of what it is. */
static gint64
get_stem (const EmberReader *reader, const EmberItem *item)
{
  return ember_kind_is_gpu_work (item->kind) ? get_name (reader, item)
                                             : ember_profile_get_stem (reader->profile, item->name);
}

static gboolean
has_own_names (const EmberField *field, const EmberProfile *profile)
{
  return !ember_profile_get_schema (profile);
}

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT

const EmberField ember_field_kind = {
  { "kind", N_ ("Kind"), TEXT }, EMBER_SCOPE_NAME, get_kind, name_kind, .applies = has_own_names
};
const EmberField ember_field_name = {
  { "name", N_ ("Name"), TEXT }, EMBER_SCOPE_NAME, get_name, .applies = has_own_names
};
const EmberField ember_field_short_name = {
  { "short_name", N_ ("Short name"), TEXT }, EMBER_SCOPE_NAME, get_short_name, .applies = has_own_names
};
const EmberField ember_field_stem = {
  { "stem", N_ ("Name without values"), TEXT }, EMBER_SCOPE_NAME, get_stem, .applies = has_own_names
};
