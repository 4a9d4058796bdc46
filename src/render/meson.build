render_sources = files(
)
