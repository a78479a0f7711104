client_sources += files(
  'events.c',
  'extras.c',
  'gpu.c',
  'locks.c',
  'memory.c',
  'switches.c',
)
