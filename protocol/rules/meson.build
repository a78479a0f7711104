protocol_sources += files(
  'blobs.c',
  'gpus.c',
  'lasting.c',
  'locks.c',
  'memory.c',
  'sections.c',
  'spans.c',
)
