#pragma once

#include "app/widgets/ember-ui.h"

/* What the colours of slices mean, for those of @kinds. */
GtkWidget *ember_legend_new (guint kinds);
