/* What ends the name of a series whose frames are not simply those that an application rendered. */
#pragma once

/* Frame times as the screen showed them: with generated frames, and without dropped ones. */
#define EMBER_SERIES_DISPLAYED " (displayed)"
/* The log bears the signs of frame generation, and does not say which frames are generated. */
#define EMBER_SERIES_UNMARKED " (may include generated frames)"
