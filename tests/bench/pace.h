/* Counts frames in the same way for our window and for the empty one. */
#pragma once

#include <adwaita.h>
#include <stdio.h>

enum
{
  FULL_WIDTH = 1920,
  FULL_HEIGHT = 1080,
  PACED_FRAMES = 120
};

static inline void
count_frame (guint *count)
{
  ++*count;
}

static inline void
await_frame (GtkWidget *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);
  guint count = 0;
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (count_frame), &count);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (count == 0)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, handler);
}

/* Calls @change before each frame, with a progress from 0 to 1. Prints the mean seconds of a frame. */
static inline void
print_pace (GtkWidget *window, void (*change) (gpointer data, double progress), gpointer data)
{
  await_frame (window);

  g_autoptr (GTimer) timer = g_timer_new ();
  for (guint i = 0; i < PACED_FRAMES; i++)
    {
      change (data, (double) i / PACED_FRAMES);
      await_frame (window);
    }
  gdk_display_sync (gtk_widget_get_display (window));
  printf ("frame %f\n", g_timer_elapsed (timer, NULL) / PACED_FRAMES);
}
