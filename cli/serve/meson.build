command_sources += files('player.c', 'serve.c', 'survey.c', 'symbols.c')
