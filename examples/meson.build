game = executable(
  'game',
  'game.c',
  dependencies: [zonecast_dep, threads, cc.find_library('m')],
)

hello = executable('hello', 'hello.c', dependencies: zonecast_dep)
