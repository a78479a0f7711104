protocol_sources += files(
  'gpus.c',
  'lasting.c',
  'locks.c',
  'memory.c',
  'sections.c',
)
