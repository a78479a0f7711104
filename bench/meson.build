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

  add_languages('cpp', native: false)
  executable(
    'workload-macro',
    'interfaces/macro.cpp',
    cpp_args: ['-DTRACY_ENABLE', '-DTRACY_IMPORTS', '-DNDEBUG',
               '-isystem', bench_stock_prefix / 'include/tracy'],
    link_whole: bench_driver,
    dependencies: [bench_stock, threads],
    override_options: bench_options,
  )
endif

foreach name, parts : bench_programs
  executable(
    'workload-' + name,
    'interfaces' / parts[0] + '.c',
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

foreach part : ['dropin', 'export', 'files', 'report', 'sampling', 'stock', 'tracks']
  subdir(part)
endforeach
