#include "report/ember-report.h"

extern const EmberReport ember_report_events, ember_report_operators, ember_report_kernels, ember_report_metrics,
    ember_report_memory;

const EmberReport *const ember_reports[] = { &ember_report_events,  &ember_report_operators, &ember_report_kernels,
                                             &ember_report_metrics, &ember_report_memory,    NULL };
