# As programs are shipped, whatever the build type.
sampling_options = ['optimization=2', 'debug=true']
sampling_args = host_machine.cpu_family() == 'x86_64' ? ['-fomit-frame-pointer'] : []
sampling_sources = files('host.c', 'main.c', 'profiles.c', 'stacks.c')

sampling_programs = [
  executable('sampling_program', sampling_sources, c_args: sampling_args,
             dependencies: zonecast_dep, override_options: sampling_options),
  executable('sampling_disabled', sampling_sources, c_args: '-DZONECAST_DISABLE',
             include_directories: public_headers, dependencies: threads),
]
foreach name, frame_size : {'first': 200, 'other': 3000}
  sampling_programs += shared_module(
    'sampling_' + name,
    'plug_in.c',
    name_prefix: '',
    c_args: sampling_args + ['-DNAME=in_' + name, '-DFRAME_SIZE=@0@'.format(frame_size)],
    include_directories: public_headers,
    override_options: sampling_options,
  )
endforeach
sampling_programs += shared_module('sampling_self', 'self_profiling.c', name_prefix: '',
                                   dependencies: zonecast_dep, override_options: sampling_options)

foreach name : ['accuracy', 'defaults', 'host', 'profile', 'stacks', 'viewers']
  test('sampling_' + name, python, args: files('test_@0@.py'.format(name)), env: e2e_env,
       suite: 'e2e', timeout: 300,
       depends: [sampling_programs, e2e_programs, zonecast_command, compose])
endforeach
