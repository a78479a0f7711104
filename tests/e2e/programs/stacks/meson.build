add_languages('cpp', native: false)

# As programs are shipped, whatever the build type.
stacks_options = ['optimization=2', 'debug=true']

e2e_programs += [
  executable('host', 'host.c', c_args: '-fomit-frame-pointer',
             dependencies: zonecast_dep, override_options: stacks_options),
  executable('host-c++', 'host.c', 'host.cpp', c_args: '-fomit-frame-pointer',
             dependencies: zonecast_dep, override_options: stacks_options),
  executable('host-static', 'host.c', c_args: '-fomit-frame-pointer',
             dependencies: zonecast_static_dep, override_options: stacks_options),
]

foreach name, frame_size : {'first': 200, 'other': 3000}
  e2e_programs += shared_module(
    name,
    'plug_in.cpp',
    name_prefix: '',
    cpp_args: ['-fomit-frame-pointer', '-DNAME=' + name, '-DFRAME_SIZE=@0@'.format(frame_size)],
    dependencies: zonecast_dep,
    override_options: stacks_options,
  )
  e2e_programs += shared_module(
    name + '-without-id',
    objects: e2e_programs[-1].extract_all_objects(recursive: false),
    name_prefix: '',
    link_args: '-Wl,--build-id=none',
    dependencies: zonecast_dep,
  )
endforeach

# A sanitizer has a malloc of its own.
if get_option('b_sanitize') == 'none'
  e2e_programs += executable('host-malloc', 'host.c', 'locked_malloc.c',
                             dependencies: zonecast_dep, override_options: stacks_options)
endif
