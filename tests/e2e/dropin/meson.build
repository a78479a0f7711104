dropin_tests = []
dropin_on = ['-DTRACY_ENABLE']

foreach language : ['c', 'cpp']
  foreach name, flags : {'on': dropin_on, 'newer': dropin_on + '-DNEWER', 'off': ['-DNEWER']}
    dropin_tests += executable(
      'dropin-@0@-@1@'.format(language, name),
      'macros.' + language,
      c_args: flags,
      cpp_args: flags,
      include_directories: public_headers,
      dependencies: name == 'off' ? threads : zonecast_dep,
    )
  endforeach

  if get_option('stock_prefix') != ''
    # NDEBUG changes the layout of its classes, and the library was built with it.
    dropin_stock = dropin_on + ['-DTRACY_IMPORTS', '-DNDEBUG']
    dropin_stock += ['-isystem', get_option('stock_prefix') / 'include/tracy']
    dropin_tests += executable(
      'dropin-@0@-stock'.format(language),
      'macros.' + language,
      c_args: dropin_stock,
      cpp_args: dropin_stock,
      dependencies: [cc.find_library('TracyClient', dirs: stock_libraries), threads],
      build_rpath: stock_libraries,
      override_options: ['b_sanitize=none', 'warning_level=0'],
    )
  endif
endforeach

foreach name, flags : {
  'plain': [],
  'on-demand': ['-DTRACY_ON_DEMAND'],
  'manual': ['-DTRACY_MANUAL_LIFETIME', '-DTRACY_DELAYED_INIT'],
  'stacks': ['-DTRACY_CALLSTACK=3'],
  'bare': ['-DTRACY_CALLSTACK=3', '-DTRACY_NO_CALLSTACK', '-DTRACY_NO_FRAME_IMAGE'],
  'quiet': ['-DTRACY_PORT=9123', '-DTRACY_NO_BROADCAST', '-DTRACY_NO_CODE_TRANSFER'],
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
