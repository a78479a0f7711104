project('user', 'c')

executable('shared', 'hello.c', dependencies: dependency('zonecast'), install: true)
executable('static', 'hello.c', dependencies: dependency('zonecast', static: true))
executable('with_tracy', 'with_tracy.c', c_args: '-DTRACY_ENABLE',
           dependencies: dependency('zonecast-tracy'))
