command_sources += files(
  'collector.c',
  'launch.c',
  'record.c',
  'recorder.c',
  'recording.c',
)
command_dependencies += declare_dependency(link_with: stock_reader)
