client_sources += files(
  'blobs.c',
  'counters.c',
  'events.c',
  'next.c',
  'probes.c',
  'totals.c',
)
