/* The fields of Katana's ops. A node of the scene graph makes ops, and each op has a type, as each node has. */
#include "import/ember-schemas.h"

#include <glib/gi18n.h>

enum
{
  OP_ID,
  OP_NAME,
  OP_TYPE,
  NODE_NAME,
  NODE_TYPE,
  CPU_TIME,
  MEMORY_USED
};

static gint64
get_key (const EmberReader *reader, const EmberItem *item)
{
  if (!ember_item_is_record (item))
    return EMBER_ABSENT;

  const EmberTotal *op = item->total;
  const gint64 keys[] = {
    [OP_ID] = op->record,      [OP_NAME] = op->name,     [OP_TYPE] = op->type,
    [NODE_NAME] = op->owner,   [NODE_TYPE] = op->family, [CPU_TIME] = ember_key_of_real (op->seconds),
    [MEMORY_USED] = op->memory
  };
  return keys[reader->field->variant];
}

static gboolean
applies (const EmberField *field, const EmberProfile *profile)
{
  return profile->schema == &ember_schema_katana;
}

#define OF_OPS(which) EMBER_SCOPE_NAME, get_key, .applies = applies, .variant = (which)

static const EmberField op_id = { { "opId", N_ ("Op id"), EMBER_UNIT_NONE, EMBER_SENSE_ID }, OF_OPS (OP_ID) };
static const EmberField op_name = { { "opName", N_ ("Op name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, OF_OPS (OP_NAME) };
static const EmberField op_type = { { "opType", N_ ("Op type"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, OF_OPS (OP_TYPE) };
static const EmberField node_name = { { "nodeName", N_ ("Node name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
                                      OF_OPS (NODE_NAME) };
static const EmberField node_type = { { "nodeType", N_ ("Node type"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
                                      OF_OPS (NODE_TYPE) };
static const EmberField cpu_time = { { "cpuTime", N_ ("CPU time"), EMBER_UNIT_SECONDS },
                                     OF_OPS (CPU_TIME),
                                     .get_value = ember_key_to_real,
                                     .aggregate = EMBER_AGGREGATE_SECONDS };
static const EmberField memory_used = { { "memoryUsed", N_ ("Memory"), EMBER_UNIT_BYTES },
                                        OF_OPS (MEMORY_USED),
                                        .aggregate = EMBER_AGGREGATE_MEMORY };

static const EmberField *const fields[] = { &op_id,     &op_name,  &op_type,     &node_name,
                                            &node_type, &cpu_time, &memory_used, NULL };

static const EmberPreset presets[] = {
  { N_ ("Op Types by CPU"), EMBER_KINDS_DEFAULT, { &op_type }, &cpu_time },
  { N_ ("Nodes by CPU"), EMBER_KINDS_DEFAULT, { &node_name }, &cpu_time },
  { N_ ("Node Types by Memory"), EMBER_KINDS_DEFAULT, { &node_type }, &memory_used },
  { NULL },
};

static const char *
explain_placeholder (const char *name)
{
  return g_strcmp0 (name, "_NoName_") == 0 || g_strcmp0 (name, "_NoType_") == 0 ? N_ ("implicit ops") : NULL;
}

const EmberSchema ember_schema_katana = { fields,     &op_id,    &op_name,     &op_type, &node_name,
                                          &node_type, &cpu_time, &memory_used, presets,  explain_placeholder };
