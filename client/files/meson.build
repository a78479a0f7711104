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
if not import('fs').read('../meson.build').contains('vigil.c')
  client_sources += files('../vigil.c')
endif
