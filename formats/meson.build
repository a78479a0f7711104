# What the client writes too, and so needs no further library.
formats_sources = files('character.c', 'json.c')

# The rest, which only the command has.
converter_sources = files('fxt/fields.c', 'fxt/reader.c', 'fxt/records.c', 'fxt/timeline.c', 'sorter.c')
converter_dependencies = [lz4, xxhash, cc.find_library('m')]

# Each adds to those three lists.
foreach part : ['export', 'profile']
  subdir(part)
endforeach

formats_library = static_library(
  'formats',
  formats_sources,
  include_directories: internal_headers,
  dependencies: xxhash,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

if not with_command
  subdir_done()
endif

converter_library = static_library(
  'converters',
  converter_sources,
  include_directories: internal_headers,
  dependencies: converter_dependencies,
  link_with: [formats_library, symbols_library, protocol_library],
)

formats_dep = declare_dependency(
  link_with: [converter_library, formats_library, symbols_library],
  include_directories: internal_headers,
  dependencies: converter_dependencies,
)
