tracy_headers = include_directories('../include/tracy', is_system: true)
zonecast_tracy_dep = declare_dependency(dependencies: zonecast_dep, include_directories: tracy_headers)

# The first of each name also answers a dependency() that does not say which it wants.
foreach static : get_option('default_library') == 'static' ? [true, false] : [false, true]
  library = static ? zonecast_static_dep : zonecast_dep
  meson.override_dependency('zonecast', library, static: static)
  meson.override_dependency(
    'zonecast-tracy',
    declare_dependency(dependencies: library, include_directories: tracy_headers),
    static: static,
  )
endforeach

if meson.is_subproject()
  subdir_done()
endif

# Whatever has one of Tracy's names goes in a folder of its own, clear of a real Tracy.
tracy_dir = get_option('libdir') / 'zonecast/tracy'
install_subdir('../include/zonecast', install_dir: get_option('includedir'))
install_subdir('../include/tracy', install_dir: get_option('includedir') / 'zonecast-tracy')

pkgconfig = import('pkgconfig')
pkgconfig.generate(zonecast, description: 'A profiler client for Tracy\'s viewer')
pkgconfig.generate(
  name: 'zonecast-tracy',
  description: 'Tracy\'s headers, on zonecast',
  requires: 'zonecast = ' + meson.project_version(),
  subdirs: ['zonecast-tracy', 'zonecast-tracy/tracy'],
  variables: {'tracydir': '${prefix}' / tracy_dir},
)

subdir('cmake')
subdir('tracy')

documents = get_option('datadir') / 'doc/zonecast'
install_data('../LICENSE', '../README.md', install_dir: documents)
install_subdir('../docs', install_dir: documents)

if with_command and meson.can_run_host_binaries()
  subdir('manual')
endif
