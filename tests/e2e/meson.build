python = find_program('python3')

e2e_env = {'ZONECAST_BUILD_DIR': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}

# Each name stands for a file test_NAME.py.
e2e_tests = ['model']

foreach name : e2e_tests
  test(name, python, args: files('test_@0@.py'.format(name)), env: e2e_env, suite: 'e2e', timeout: 300)
endforeach
