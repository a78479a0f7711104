project(
  'zonecast',
  'c',
  version: '0.1.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 1.0',
  default_options: [
    'c_std=c11',
    'cpp_std=c++17',
    'warning_level=2',
    'buildtype=debugoptimized',
    # On a Debian without dpkg-dev, Meson would choose lib64, where nothing looks.
    'libdir=lib',
  ],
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

if get_option('b_sanitize') != 'none'
  add_project_arguments('-DZC_SANITIZED', language: 'c')
endif

lz4 = dependency('liblz4')
threads = dependency('threads')
# Only its header is used, inlined.
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
libev = cc.find_library('ev', has_headers: ['ev.h'])

# The library needs none of these.
command = get_option('command').disable_auto_if(meson.is_subproject())
jansson = dependency('jansson', required: command)
ncurses = dependency('ncursesw', required: command)
protobuf_c = dependency('libprotobuf-c', required: command)
protoc_c = find_program('protoc-c', required: command, native: true)
with_command = jansson.found() and ncurses.found() and protobuf_c.found() and protoc_c.found()

public_headers = include_directories('include')
internal_headers = include_directories('.', 'include')

subdir('protocol')
subdir('net')
subdir('symbols')
subdir('formats')
subdir('client')
if with_command
  subdir('cli')
endif
subdir('packaging')

if not meson.is_subproject()
  subdir('examples')
endif
foreach part : ['fuzz', 'tests', 'bench']
  if get_option(part) or (part == 'fuzz' and get_option('tests'))
    assert(with_command, '-D@0@=true needs the command, and so its libraries'.format(part))
    subdir(part)
  endif
endforeach

summary(
  {
    'The zonecast command': with_command,
    'TLS': openssl.found(),
    'Names in call stacks': libdw.found(),
    'Faster call stacks': libunwind.found(),
    'Frame images': stb.found(),
  },
  bool_yn: true,
)
if command.auto() and not with_command
  warning('The zonecast command is left out: it needs Jansson, ncurses, protobuf-c and protoc-c.')
endif
