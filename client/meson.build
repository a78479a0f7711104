client_sources = files(
  'api.c',
  'callstack.c',
  'clock.c',
  'diagnose.c',
  'drain.c',
  'emit.c',
  'gate.c',
  'intern.c',
  'life.c',
  'linux/host.c',
  'linux/memory.c',
  'linux/spill.c',
  'linux/threads.c',
  'loop.c',
  'pool.c',
  'queue.c',
  'settings.c',
  'tracy_abi.c',
)

zonecast = both_libraries(
  'zonecast',
  client_sources,
  include_directories: internal_headers,
  dependencies: [lz4, xxhash, libev, threads],
  link_whole: [protocol_library, net_library],
  # Tracy's functions call ours directly, and our thread outlives a dlclose().
  c_args: '-fno-semantic-interposition',
  link_args: ['-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete'],
  gnu_symbol_visibility: 'hidden',
  soversion: 0,
  install: not meson.is_subproject(),
)

zonecast_dep = declare_dependency(
  link_with: zonecast.get_shared_lib(),
  include_directories: public_headers,
  dependencies: threads,
)
zonecast_static_dep = declare_dependency(
  link_with: zonecast.get_static_lib(),
  include_directories: public_headers,
  dependencies: threads,
)
meson.override_dependency('zonecast', zonecast_dep)

if not meson.is_subproject()
  install_subdir('../include/zonecast', install_dir: get_option('includedir'))
  import('pkgconfig').generate(zonecast, description: 'A profiler client for Tracy\'s viewer')
endif
