command_sources += files(
  'controls.c',
  'model.c',
  'panes.c',
  'screen.c',
  'series.c',
  'terminal.c',
  'top.c',
  'view.c',
)
command_dependencies += ncurses
