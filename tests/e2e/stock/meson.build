foreach name : ['clients', 'scripted']
  test('stock_' + name, python, args: files('test_@0@.py'.format(name)), env: e2e_env, suite: 'e2e',
       timeout: 300, depends: [e2e_programs, zonecast_command, game, hello])
endforeach
