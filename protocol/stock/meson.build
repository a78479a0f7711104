stock_sources = files(
  'held.c',
  'names.c',
  'plots.c',
  'records.c',
  'resources.c',
  'series.c',
  'stock.c',
  'symbols.c',
  'system.c',
  'tracks.c',
)

stock_reader = static_library(
  'stock_reader',
  stock_sources,
  include_directories: [internal_headers, public_headers],
  dependencies: [lz4, xxhash],
  link_with: protocol_library,
)
