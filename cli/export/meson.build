command_sources += files('destination.c')
