formats_sources += files('cpuprofile.c', 'outline.c')
