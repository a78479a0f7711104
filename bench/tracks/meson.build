executable(
  'workload-tracks',
  'main.c',
  include_directories: '..',
  dependencies: zonecast_dep,
  override_options: bench_options,
)
