client_sources += files('adopt.c')
