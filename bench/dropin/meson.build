add_languages('cpp', native: false)
foreach name, source : {'scoped': 'macro.cpp', 'facade': 'facade.c'}
  executable(
    'workload-' + name,
    '../interfaces' / source,
    cpp_args: ['-DTRACY_ENABLE', '-DNDEBUG'],
    include_directories: '..',
    link_whole: bench_driver,
    dependencies: [zonecast_dep, threads],
    override_options: bench_options,
  )
endforeach
