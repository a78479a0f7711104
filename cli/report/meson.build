command_sources += files(
  'gpu_zones.c',
  'histogram.c',
  'json.c',
  'locks.c',
  'pools.c',
  'profile.c',
  'report.c',
  'resources.c',
  'text.c',
  'zones.c',
)
