command_sources = files(
  'access.c',
  'capture.c',
  'command.c',
  'dump.c',
  'dump_fields.c',
  'dump_tracks.c',
  'import.c',
  'labels.c',
  'link.c',
  'list.c',
  'main.c',
  'modules.c',
  'output.c',
  'page.c',
  'relay.c',
  'show.c',
  'signals.c',
  'source.c',
  'table.c',
  'token.c',
  'tunnel.c',
)
command_dependencies = [formats_dep, protocol_dep, net_dep, cc.find_library('m')]

# Each adds to those two lists.
foreach part : ['export', 'record', 'report', 'serve', 'top']
  subdir(part)
endforeach

zonecast_command = executable(
  'zonecast',
  command_sources,
  dependencies: command_dependencies,
  install: not meson.is_subproject(),
)
