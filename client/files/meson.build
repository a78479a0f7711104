client_sources += files(
  'excerpt.c',
  'file.c',
  'flight.c',
  'lookout.c',
  'recording.c',
  'requests.c',
  'scribe.c',
  'target.c',
)
