render_sources = files(
  'ember-canvas.c',
  'ember-flame.c',
  'ember-histogram-paint.c',
  'ember-image.c',
  'ember-layout.c',
  'ember-ruler.c',
  'ember-theme.c',
  'ember-timeline-bands.c',
  'ember-timeline-paint.c',
  'ember-timeline.c',
  'ember-viewport.c',
)
