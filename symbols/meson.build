# Only its headers are needed here: symbols/libdw.c loads it on first use.
libdw = dependency('libdw', required: get_option('libdw'))
libdw_headers = libdw.partial_dependency(compile_args: true, includes: true)

symbols_sources = files('absent.c')
if libdw.found()
  symbols_sources = files('debug_file.c', 'demangle.c', 'image.c', 'libdw.c', 'symtab.c', 'units.c')
endif

symbols_library = static_library(
  'symbols',
  'load.c',
  'ranges.c',
  'tree.c',
  symbols_sources,
  include_directories: internal_headers,
  dependencies: [libdw_headers, threads, xxhash],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
