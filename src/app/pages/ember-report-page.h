/* The plain page of a report: its switches, a filter and its table. */
#pragma once

#include "report/ember-report.h"

/* @report has a title. Returns: a type of EmberPage */
GType ember_report_page_get_type_for (const EmberReport *report);
