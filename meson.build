project(
  'zonecast',
  'c',
  version: '0.1.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DZC_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  language: 'c',
)

lz4 = dependency('liblz4')
threads = dependency('threads')
# Only its header is used, inlined.
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
libev = cc.find_library('ev', has_headers: ['ev.h'])

public_headers = include_directories('include')
internal_headers = include_directories('.', 'include')

subdir('protocol')
subdir('net')
subdir('symbols')
subdir('formats')
subdir('client')
subdir('cli')
subdir('packaging')

if not meson.is_subproject()
  subdir('examples')
endif
foreach part : ['tests', 'bench', 'fuzz']
  if get_option(part)
    subdir(part)
  endif
endforeach
