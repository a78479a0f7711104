# Meson's own module for these would make CMake a requirement of the build.
foreach name : ['zonecastConfig.cmake', 'zonecastConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'soversion': soversion,
      'libdir': get_option('prefix') / get_option('libdir'),
      'includedir': get_option('prefix') / get_option('includedir'),
    },
    install_dir: get_option('libdir') / 'cmake/zonecast',
  )
endforeach
