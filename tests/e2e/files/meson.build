foreach name : ['file', 'flight', 'hang', 'size', 'top']
  test('files_' + name, python, args: files('test_@0@.py'.format(name)), suite: 'e2e',
       env: e2e_env + {'ZONECAST_HAS_TLS': openssl.found().to_string()},
       timeout: 300, depends: [e2e_programs, compose, zonecast_command])
endforeach
