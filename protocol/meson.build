protocol_sources = files(
  'block.c',
  'buffer.c',
  'checkpoint.c',
  'composer.c',
  'decoder.c',
  'describe.c',
  'descriptor.c',
  'dialect.c',
  'discovery.c',
  'frame.c',
  'log.c',
  'lookups.c',
  'map.c',
  'marks.c',
  'names.c',
  'native.c',
  'packing.c',
  'repair.c',
  'resolved.c',
  'session.c',
  'stack.c',
  'state.c',
  'text.c',
)
subdir('rules')
subdir('tracy')

protocol_library = static_library(
  'protocol',
  protocol_sources,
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

# Only the command reads the stream of Tracy's own client.
subdir('stock')
