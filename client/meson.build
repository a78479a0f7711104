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
  'names/index.c',
  'names/locations.c',
  'names/strings.c',
  'parameters.c',
  'parse.c',
  'pool.c',
  'queue.c',
  'search.c',
  'settings.c',
  'unwind_rules.c',
  'vigil.c',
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

client_links = [lz4, libev, threads, dependency('dl'), cc.find_library('m')]
client_dependencies = [stb, libunwind, xxhash, client_links]
client_libraries = [protocol_library, net_library, symbols_library, formats_library]

client_library = static_library(
  'client',
  client_sources,
  include_directories: internal_headers,
  dependencies: client_dependencies,
  # Tracy's functions call ours directly.
  c_args: '-fno-semantic-interposition',
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# With link_whole, pkg-config would have programs link what we only take headers from.
client_objects = []
foreach library : [client_library] + client_libraries
  client_objects += library.extract_all_objects(recursive: true)
endforeach

soversion = '0'

zonecast = both_libraries(
  'zonecast',
  objects: client_objects,
  include_directories: public_headers,
  dependencies: client_links,
  # Our thread outlives a dlclose().
  link_args: [
    '-Wl,-Bsymbolic-functions',
    '-Wl,-z,nodelete',
    '-Wl,--version-script=' + (meson.current_source_dir() / 'zonecast.map'),
  ],
  link_depends: 'zonecast.map',
  soversion: soversion,
  # An installed program cannot start without the shared library of its subproject.
  install: not meson.is_subproject() or get_option('default_library') != 'static',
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
