# run.py finds these programs by name. All are optimised, whatever the build type.
bench_options = ['optimization=2']

executable(
  'peer',
  'peer/dial.c', 'peer/main.c', 'peer/tally.c',
  dependencies: lz4,
  override_options: bench_options,
)

bench_driver = static_library(
  'driver',
  'driver/crew.c', 'driver/main.c', 'driver/player.c', 'driver/script.c', 'interfaces/floor.c',
  override_options: bench_options,
)

# Each program's interface and library.
bench_programs = {
  'native': ['native', zonecast_dep],
  'abi': ['abi', zonecast_dep],
}

bench_stock_prefix = get_option('stock_prefix')
if bench_stock_prefix != ''
  bench_stock = declare_dependency(
    dependencies: cc.find_library('TracyClient', dirs: bench_stock_prefix / 'lib'),
    # RUNPATH yields to LD_LIBRARY_PATH, by which a build with fibers takes this one's place.
    link_args: ['-Wl,--enable-new-dtags', '-Wl,-rpath,' + bench_stock_prefix / 'lib'],
  )
  bench_programs += {'stock': ['abi', bench_stock]}
endif

# Each program's source, and what it is built with.
bench_workloads = {
  'facade': ['facade.c', zonecast_dep],
  'scoped': ['macro.cpp', [zonecast_dep, declare_dependency(compile_args: '-DTRACY_FIBERS')]],
}
foreach name, parts : bench_programs
  bench_workloads += {name: [parts[0] + '.c', parts[1]]}
endforeach

foreach name, prefix : {'macro': bench_stock_prefix, 'macro14': get_option('stock14_prefix')}
  if prefix != ''
    bench_workloads += {name: ['macro.cpp', declare_dependency(
      compile_args: ['-DTRACY_IMPORTS', '-isystem', prefix / 'include/tracy'],
      dependencies: cc.find_library('TracyClient', dirs: prefix / 'lib'),
      link_args: '-Wl,-rpath,' + prefix / 'lib',
    )]}
  endif
endforeach

bench_lttng = dependency('lttng-ust', version: '>= 2.13', required: false)
if bench_lttng.found()
  bench_workloads += {'lttng': ['lttng.c', bench_lttng]}
endif

add_languages('cpp', native: false)
foreach name, parts : bench_workloads
  executable(
    'workload-' + name,
    'interfaces' / parts[0],
    cpp_args: ['-DTRACY_ENABLE', '-DNDEBUG'],
    link_whole: bench_driver,
    dependencies: [parts[1], threads],
    override_options: bench_options,
  )
endforeach

foreach name, parts : bench_programs + {'floor': ['floor', []]}
  executable(
    'one-zone-' + name,
    'driver/one_zone.c',
    c_args: '-DINTERFACE="interfaces/@0@.h"'.format(parts[0]),
    dependencies: parts[1],
    override_options: bench_options,
  )
endforeach

subdir('symbols')

foreach name, library : {'native': zonecast_dep, 'floor': []}
  executable(
    'many-threads-' + name,
    'driver/many_threads.c',
    c_args: '-DINTERFACE="interfaces/@0@.h"'.format(name),
    dependencies: [library, threads],
    override_options: bench_options,
  )
endforeach

foreach part : ['export', 'files', 'report', 'sampling', 'stock', 'tracks']
  subdir(part)
endforeach
