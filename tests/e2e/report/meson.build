foreach name : ['compare', 'cpuprofile', 'tables', 'trees']
  test('report_' + name, python, args: files('test_@0@.py'.format(name)), env: e2e_env,
       suite: 'e2e', timeout: 300, depends: [zonecast_command, compose])
endforeach
