game = executable(
  'game',
  'game/assets.c',
  'game/flock.c',
  'game/gpu.c',
  'game/jobs.c',
  'game/main.c',
  'game/render.c',
  'game/sound.c',
  'game/system.c',
  dependencies: [zonecast_dep, threads, cc.find_library('m')],
)

hello = executable('hello', 'hello.c', dependencies: zonecast_dep)
