# With frame pointers, which `perf record -g` needs.
executable(
  'sampling-workload',
  'workload.c',
  c_args: '-fno-omit-frame-pointer',
  dependencies: zonecast_dep,
  override_options: bench_options + ['debug=true'],
)
