export_probes = executable('export-probes', 'probes.c', dependencies: [zonecast_dep, threads])

foreach name : ['anything', 'merge', 'modules', 'records', 'resources', 'slices']
  test('export_' + name, python, args: files('test_@0@.py'.format(name)), env: e2e_env,
       suite: 'e2e', timeout: 300, depends: [zonecast_command, compose, export_probes])
endforeach

test('export_writers', executable('export-writers', 'writers.c',
                                  dependencies: [formats_dep, protocol_dep]), suite: 'unit')
