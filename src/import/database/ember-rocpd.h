/* rocpd, the database that rocprofv3 writes. It also holds the run's environment, in a column that is never read. */
#pragma once

#include "import/database/ember-database.h"

gboolean ember_database_is_rocpd (EmberDatabase *database);
gboolean ember_read_rocpd (EmberDatabase *database, EmberBuilder *builder, GError **error);
