#pragma once

#include <gio/gio.h>

/* Returns: (transfer none) */
GSettings *ember_settings (void);
