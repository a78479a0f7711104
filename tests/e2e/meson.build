subdir('programs')

python = find_program('python3')

e2e_env = {'ZONECAST_BUILD_DIR': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}

# Each name stands for a file test_NAME.py.
e2e_tests = ['abi', 'access', 'api', 'build', 'history', 'life', 'model', 'repair', 'tracy_tools']
e2e_tests += ['extras', 'gpu', 'late', 'locks', 'memory', 'stress']

foreach name : e2e_tests
  test(name, python, args: files('test_@0@.py'.format(name)), env: e2e_env, suite: 'e2e', timeout: 300,
       depends: e2e_programs)
endforeach

compose = executable('compose', 'compose.c', dependencies: protocol_dep)
foreach name : ['cli_read', 'cli_record', 'cli_resources']
  test(name, python, args: files('test_@0@.py'.format(name)), env: e2e_env, suite: 'e2e', timeout: 300,
       depends: [zonecast_command, compose, game, hello])
endforeach
