protocol_library = static_library(
  'protocol',
  'block.c',
  'buffer.c',
  'checkpoint.c',
  'decoder.c',
  'describe.c',
  'frame.c',
  'log.c',
  'map.c',
  'names.c',
  'repair.c',
  'state.c',
  'text.c',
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
