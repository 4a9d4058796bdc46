/* A narrow tab shows only the start of its title, which the files of one job have in common. */
#pragma once

#include <adwaita.h>

/* Gives each EmberTab of @tabs the part of its title, or failing that of its path, that tells it from the others. */
void ember_tabs_label (AdwTabView *tabs);
