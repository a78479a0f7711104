# Only its headers are needed here: net/tls/openssl.c loads it on first use.
openssl = dependency('openssl', version: ['>= 3', '< 4'], required: get_option('openssl'))

tls_sources = files('tls/absent.c')
if openssl.found()
  tls_sources = files('tls/cipher.c', 'tls/context.c', 'tls/explain.c', 'tls/openssl.c')
endif

net_library = static_library(
  'net',
  'acceptor.c',
  'address.c',
  'announce.c',
  'connection.c',
  'credentials.c',
  'descriptor.c',
  'dial.c',
  'listen.c',
  'peer.c',
  'peer_table.c',
  'server.c',
  'stream.c',
  tls_sources,
  include_directories: internal_headers,
  dependencies: [libev, lz4, openssl.partial_dependency(compile_args: true, includes: true)],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

net_dep = declare_dependency(link_with: net_library, dependencies: [protocol_dep, libev])
