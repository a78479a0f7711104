net_library = static_library(
  'net',
  'address.c',
  'dial.c',
  'connection.c',
  'descriptor.c',
  'listen.c',
  'peer.c',
  'peer_table.c',
  'server.c',
  include_directories: internal_headers,
  dependencies: [libev, lz4],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

net_dep = declare_dependency(link_with: net_library, dependencies: [protocol_dep, libev])
