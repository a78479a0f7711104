protocol_library = static_library(
  'protocol',
  'block.c',
  'buffer.c',
  'checkpoint.c',
  'decoder.c',
  'describe.c',
  'dialect.c',
  'frame.c',
  'log.c',
  'map.c',
  'names.c',
  'native.c',
  'repair.c',
  'session.c',
  'state.c',
  'text.c',
  'tracy/answers.c',
  'tracy/edges.c',
  'tracy/fit.c',
  'tracy/symbols.c',
  'tracy/welcome.c',
  'tracy/wire.c',
  include_directories: internal_headers,
  dependencies: [lz4, xxhash],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

memory_libc = files('memory_libc.c')

# For everything but the client, which has memory functions of its own.
protocol_dep = declare_dependency(
  sources: memory_libc,
  link_with: protocol_library,
  include_directories: internal_headers,
  dependencies: lz4,
)
