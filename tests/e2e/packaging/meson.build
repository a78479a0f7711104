# How each build of the facade is switched, and what it links.
facade_modes = {
  'tracy': [['-DTRACY_ENABLE'], zonecast_dep],
  'stacks': [['-DTRACY_ENABLE', '-DTRACY_CALLSTACK=8'], zonecast_dep],
  'on': [['-DZONECAST_ENABLE'], zonecast_dep],
  'off': [[], []],
  'disabled': [['-DTRACY_ENABLE', '-DZONECAST_DISABLE'], []],
}

facade_programs = []
foreach mode, how : facade_modes
  foreach language, standard : {'c': 'c99', 'cpp': 'c++11'}
    facade_programs += executable(
      'facade-@0@-@1@'.format(mode, language),
      'facade.' + language,
      c_args: how[0],
      cpp_args: how[0],
      dependencies: how[1],
      include_directories: public_headers,
      override_options: ['@0@_std=@1@'.format(language, standard), 'warning_level=3', 'werror=true'],
    )
  endforeach
endforeach

foreach mode : ['on', 'off', 'disabled']
  facade_programs += executable(
    'stages-' + mode,
    'stages.c',
    'model_driver.c',
    c_args: facade_modes[mode][0],
    dependencies: [facade_modes[mode][1], threads],
    include_directories: public_headers,
  )
endforeach

egl = dependency('egl', required: false)
if egl.found() and cc.has_header('GL/glcorearb.h')
  facade_programs += executable('stages-mesa', 'stages.c', 'mesa_driver.c',
                                c_args: '-DZONECAST_ENABLE', dependencies: [zonecast_dep, egl, threads])
endif

foreach name : ['facade', 'gl']
  test(name, python, args: files('test_@0@.py'.format(name)), env: e2e_env, suite: 'e2e', timeout: 300,
       depends: [facade_programs, e2e_programs])
endforeach

if meson.can_run_host_binaries()
  test('manual', python, args: files('test_manual.py'), env: e2e_env, suite: 'e2e', timeout: 300,
       depends: manual)
endif
