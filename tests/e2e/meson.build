subdir('programs')

python = find_program('python3')

e2e_env = {
  'ZONECAST_BUILD_DIR': meson.project_build_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir(),
}

# Each name stands for a file test_NAME.py.
e2e_tests = ['abi', 'access', 'api', 'build', 'history', 'life', 'model', 'repair', 'tracy_tools']
e2e_tests += ['extras', 'gpu', 'late', 'locks', 'memory', 'stress']
e2e_tests += 'symbols'
e2e_tests += ['crash', 'host_process', 'host_shortage', 'host_signals', 'host_tools', 'races']

foreach name : e2e_tests
  test(name, python, args: files('test_@0@.py'.format(name)), env: e2e_env, suite: 'e2e', timeout: 300,
       depends: [e2e_programs, zonecast_command])
endforeach

compose = executable('compose', 'compose.c', dependencies: protocol_dep)
foreach name : ['cli_read', 'cli_record', 'cli_resources', 'format', 'fxt', 'manual', 'serve']
  test(name, python, args: files('test_@0@.py'.format(name)), env: e2e_env, suite: 'e2e', timeout: 300,
       depends: [zonecast_command, compose, game, hello, e2e_programs])
endforeach

foreach name : ['remote', 'remote_links', 'remote_tls']
  test(name, python, args: files('test_@0@.py'.format(name)), suite: 'e2e', timeout: 300,
       env: e2e_env + {'ZONECAST_HAS_TLS': openssl.found().to_string()},
       depends: [e2e_programs, zonecast_command])
endforeach

foreach toolchain : get_option('ocaml')
  label = import('fs').name(toolchain)
  # Dune knows what is stale.
  bindings = custom_target(
    output: 'ocaml-@0@.never-made'.format(label),
    command: [files('../../bindings/ocaml/in-tree'), meson.project_build_root(), toolchain, 'build'],
    depends: zonecast.get_shared_lib(),
    build_always_stale: true,
  )
  foreach name : ['extras', 'install', 'manual', 'sampling', 'stock', 'tracks']
    test('ocaml_@0@-@1@'.format(name, label), python, args: files('test_ocaml_@0@.py'.format(name)),
         env: e2e_env + {'ZONECAST_OCAML': toolchain}, suite: 'ocaml', timeout: 300,
         depends: [bindings, zonecast_command, zonecast.get_static_lib()])
  endforeach
endforeach

foreach part : ['dropin', 'export', 'files', 'packaging', 'report', 'sampling', 'stock', 'tracks']
  subdir(part)
endforeach
