puppet_sources = files(
  'api.c',
  'events.c',
  'extras.c',
  'gpu.c',
  'host/crashes.c',
  'host/process.c',
  'host/races.c',
  'host/signals.c',
  'host/threads.c',
  'life.c',
  'load.c',
  'locks.c',
  'memory.c',
  'mistakes.c',
  'mutexes.c',
  'puppet.c',
  'stress.c',
)

e2e_programs = [
  executable('puppet', puppet_sources, dependencies: [zonecast_dep, threads]),
  executable('puppet-static', puppet_sources, dependencies: [zonecast_static_dep, threads]),
  executable('at-once', 'at_once.c', dependencies: zonecast_dep),
  executable('abi-events', 'abi_events.c', dependencies: [zonecast_dep, threads]),
  executable('abi-fibers', 'abi_fibers.c', dependencies: [zonecast_dep, threads]),
  executable('abi-resources', 'abi_resources.c', dependencies: zonecast_dep),
  executable('abi-stacks', 'abi_stacks.c', dependencies: zonecast_dep),
]

subdir('host')

if openssl.found()
  e2e_programs += executable('openssl-host', 'openssl_host.c', dependencies: [zonecast_dep, openssl])
endif

# A sanitizer has a malloc of its own.
if get_option('b_sanitize') == 'none'
  e2e_programs += executable('own-malloc', 'own_malloc.c', dependencies: [zonecast_dep, threads])
endif

if get_option('stock_prefix') != ''
  stock_libraries = get_option('stock_prefix') / 'lib'
  # Tracy's client was not built for the sanitizers, and is not under test.
  foreach name : ['events', 'resources']
    e2e_programs += executable(
      'abi-@0@-stock'.format(name),
      'abi_@0@.c'.format(name),
      include_directories: public_headers,
      dependencies: [cc.find_library('TracyClient', dirs: stock_libraries), threads],
      build_rpath: stock_libraries,
      override_options: ['b_sanitize=none'],
    )
  endforeach
endif

subdir('stacks')

# A warning from the header, in any language that it promises, fails the build.
add_languages('cpp', native: false)
foreach standard : ['c99', 'c11', 'c++11', 'c++17']
  language = standard.startswith('c++') ? 'cpp' : 'c'
  strict = ['@0@_std=@1@'.format(language, standard), 'warning_level=3', 'werror=true']
  e2e_programs += [
    executable(
      'header-' + standard,
      'header.' + language,
      dependencies: zonecast_dep,
      override_options: strict,
    ),
    executable(
      'header-disabled-' + standard,
      'header.' + language,
      c_args: '-DZONECAST_DISABLE',
      cpp_args: '-DZONECAST_DISABLE',
      include_directories: public_headers,
      override_options: strict,
    ),
  ]
endforeach
