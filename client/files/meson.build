client_sources += files(
  '../vigil.c',
  'excerpt.c',
  'file.c',
  'flight.c',
  'lookout.c',
  'recording.c',
  'requests.c',
  'scribe.c',
  'target.c',
)
