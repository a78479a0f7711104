client_sources = files(
  'api.c',
  'bell.c',
  'callstack.c',
  'clock.c',
  'crash.c',
  'diagnose.c',
  'dial_out.c',
  'door.c',
  'drain.c',
  'emit.c',
  'errands.c',
  'gate.c',
  'gpu.c',
  'image.c',
  'intern.c',
  'life.c',
  'linux/cpus.c',
  'linux/host.c',
  'linux/loaded.c',
  'linux/memory.c',
  'linux/signals.c',
  'linux/spill.c',
  'linux/threads.c',
  'locks.c',
  'loop.c',
  'memory.c',
  'modules.c',
  'parameters.c',
  'parse.c',
  'pool.c',
  'queue.c',
  'search.c',
  'settings.c',
  'unwind_rules.c',
  'walk.c',
  'worker.c',
)
foreach part : ['files', 'gl', 'sampler', 'tracks', 'tracy']
  subdir(part)
endforeach

# Only its header is used, inlined.
stb = dependency('stb', required: get_option('images'), include_type: 'system')
if stb.found()
  stb = declare_dependency(
    dependencies: stb.partial_dependency(compile_args: true, includes: true),
    compile_args: '-DZC_HAVE_STB',
  )
endif

# Only its headers are needed here. Linked, it would replace the host's unwinder and backtrace().
libunwind = dependency(
  'libunwind-generic',
  required: get_option('libunwind').disable_auto_if(host_machine.cpu_family() != 'x86_64'),
)
if libunwind.found()
  libunwind = declare_dependency(
    dependencies: libunwind.partial_dependency(compile_args: true, includes: true),
    compile_args: '-DZC_HAVE_LIBUNWIND',
  )
endif

client_dependencies = [stb, libunwind, lz4, xxhash, libev, threads]
client_libraries = [protocol_library, net_library, symbols_library, formats_library]

zonecast = both_libraries(
  'zonecast',
  client_sources,
  include_directories: internal_headers,
  dependencies: client_dependencies,
  link_whole: client_libraries,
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
