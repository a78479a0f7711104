dropin_tests = []
dropin_on = ['-DTRACY_ENABLE']

# Each build's flags, dependencies and options.
dropin_builds = {
  'on': [dropin_on, zonecast_dep, []],
  'newer': [dropin_on + '-DNEWER', zonecast_dep, []],
  'off': [['-DNEWER'], declare_dependency(include_directories: public_headers), []],
}
if get_option('stock_prefix') != ''
  dropin_stock = declare_dependency(
    dependencies: cc.find_library('TracyClient', dirs: stock_libraries),
    # NDEBUG changes the layout of its classes, and the library was built with it.
    compile_args: ['-DTRACY_IMPORTS', '-DNDEBUG', '-isystem', get_option('stock_prefix') / 'include/tracy'],
    link_args: '-Wl,-rpath,' + stock_libraries,
  )
  dropin_builds += {'stock': [dropin_on, dropin_stock, ['b_sanitize=none', 'warning_level=0']]}
endif

dropin_sources = {'c': ['macros.c', []], 'cpp': ['macros.cpp', []]}
dropin_gl = [dependency('egl', required: false), dependency('opengl', required: false)]
if dropin_gl[0].found() and dropin_gl[1].found()
  dropin_mesa = static_library('dropin-mesa', '../packaging/mesa_driver.c', dependencies: dropin_gl,
                               include_directories: public_headers, override_options: ['b_sanitize=none'])
  dropin_sources += {'gl': ['opengl.cpp', declare_dependency(link_with: dropin_mesa, dependencies: dropin_gl)]}
endif

foreach kind, source : dropin_sources
  foreach name, build : dropin_builds
    if kind != 'gl' or name != 'newer'
      dropin_tests += executable('dropin-@0@-@1@'.format(kind, name), source[0], c_args: build[0],
                                 cpp_args: build[0], dependencies: [build[1], source[1], threads],
                                 override_options: build[2])
    endif
  endforeach
endforeach

foreach name, flags : {
  'plain': [],
  'on-demand': ['-DTRACY_ON_DEMAND'],
  'manual': ['-DTRACY_MANUAL_LIFETIME', '-DTRACY_DELAYED_INIT'],
  'stacks': ['-DTRACY_CALLSTACK=3'],
  'bare': ['-DTRACY_CALLSTACK=3', '-DTRACY_NO_CALLSTACK', '-DTRACY_NO_FRAME_IMAGE'],
  'quiet': ['-DTRACY_PORT=9123', '-DTRACY_NO_BROADCAST'],
  'private': ['-DTRACY_NO_CODE_TRANSFER'],
}
  dropin_tests += executable('dropin-' + name, 'switched.c', c_args: dropin_on + flags,
                             dependencies: zonecast_dep)
endforeach

# The switch is set for TracyClient.cpp alone, and the linker drops whatever nothing refers to.
dropin_tests += executable(
  'dropin-no-exit',
  'switched.c',
  '../../../include/tracy/TracyClient.cpp',
  c_args: dropin_on,
  cpp_args: dropin_on + '-DTRACY_NO_EXIT',
  link_args: '-Wl,--gc-sections',
  dependencies: zonecast_static_dep,
)

foreach name : ['headers', 'macros', 'switches']
  test('dropin_' + name, python, args: files('test_@0@.py'.format(name)), suite: 'e2e', timeout: 300,
       env: e2e_env + {'ZONECAST_STOCK': get_option('stock_prefix')}, depends: dropin_tests)
endforeach
