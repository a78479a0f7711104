command_sources += files(
  'collector.c',
  'family.c',
  'guests.c',
  'launch.c',
  'listeners.c',
  'record.c',
  'recorder.c',
  'recording.c',
  'stranded.c',
  'supervisor.c',
)
command_dependencies += declare_dependency(link_with: stock_reader)
