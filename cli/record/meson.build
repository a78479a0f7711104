command_sources += files(
  'collector.c',
  'launch.c',
  'record.c',
  'recorder.c',
  'recording.c',
)
