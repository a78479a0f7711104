client_sources += files(
  'events.c',
  'gpu.c',
  'locks.c',
  'memory.c',
)
