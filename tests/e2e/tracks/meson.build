tracks_program = executable('tracks-program', 'program.c', dependencies: [zonecast_dep, threads])

# A warning from the header, in any language that it promises, fails the build.
tracks_headers = []
foreach standard : ['c99', 'c++11']
  language = standard.startswith('c++') ? 'cpp' : 'c'
  strict = ['@0@_std=@1@'.format(language, standard), 'warning_level=3', 'werror=true']
  tracks_headers += [
    executable('tracks-header-' + standard, 'header.' + language, dependencies: zonecast_dep,
               override_options: strict),
    executable('tracks-header-disabled-' + standard, 'header.' + language,
               c_args: '-DZONECAST_DISABLE', cpp_args: '-DZONECAST_DISABLE',
               include_directories: public_headers, override_options: strict),
  ]
endforeach

foreach name : ['recorded', 'viewed']
  test('tracks_' + name, python, args: files('test_@0@.py'.format(name)), env: e2e_env,
       suite: 'e2e', timeout: 300, depends: [tracks_program, tracks_headers, zonecast_command])
endforeach
