formats_sources += files('cpuprofile.c', 'outline.c', 'visible.c')
if not with_command
  subdir_done()
endif

converter_sources += files('document.c', 'flame.c', 'importer.c')
converter_dependencies += jansson
