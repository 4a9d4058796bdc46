/* The formats that have fields of their own. A rules file names them before any profile is read. */
#pragma once

#include "model/ember-field.h"

extern const EmberSchema ember_schema_katana;

#define EMBER_SCHEMAS                                                                                                  \
  {                                                                                                                    \
    &ember_schema_katana                                                                                               \
  }
