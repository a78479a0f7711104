# The name that bindings load; the soname of Tracy's own library; and ours, which a program that
# links with the first will look for.
soname = 'libzonecast.so.' + soversion
tracy_aliases = []
foreach name : ['libTracyClient.so', 'libTracyClient.so.0.13.1', soname]
  install_symlink(name, pointing_to: '../..' / soname, install_dir: tracy_dir)
  tracy_aliases += custom_target(
    input: zonecast.get_shared_lib(),
    output: name,
    command: ['ln', '-sfr', '@INPUT@', '@OUTPUT@'],
    build_by_default: true,
  )
endforeach

install_data('TracyConfig.cmake', install_dir: tracy_dir)
install_data('subdirectory.cmake', rename: 'CMakeLists.txt', install_dir: tracy_dir)

pkgconfig.generate(
  name: 'tracy',
  description: 'zonecast, in place of Tracy\'s client',
  version: '0.13.1',
  requires: 'zonecast-tracy',
  extra_cflags: '-DTRACY_ENABLE',
  install_dir: tracy_dir,
)
