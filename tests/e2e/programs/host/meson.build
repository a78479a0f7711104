# The same library, with the points of client/race.h.
racing_library = static_library(
  'zonecast-racing',
  client_sources,
  include_directories: internal_headers,
  dependencies: client_dependencies,
  link_with: client_libraries,
  c_args: '-DZC_RACE_POINTS',
)

e2e_programs += [
  executable('puppet-racing', puppet_sources, include_directories: public_headers,
             link_with: racing_library, dependencies: threads),
  executable('lifetime', 'lifetime.c', dependencies: zonecast_dep),
  executable('lifetime-static', 'lifetime.c', dependencies: zonecast_static_dep),
  executable('plug-in-host', 'plug_in_host.c', dependencies: dependency('dl')),
]
foreach name : ['first', 'other']
  e2e_programs += shared_module(name, 'plug_in.c', c_args: '-DNAME="@0@"'.format(name),
                                name_prefix: '', dependencies: zonecast_dep)
endforeach
