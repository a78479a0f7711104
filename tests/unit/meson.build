criterion = dependency('criterion')

# It brings its own protocol/memory.h functions, which can fail. fuzz/meson.build has the same list.
test_support = static_library(
  'test_support',
  '../../client/diagnose.c',
  '../../client/parse.c',
  '../../client/settings.c',
  '../../net/address.c',
  '../../net/credentials.c',
  'support/capture.c',
  'support/containers.c',
  'support/edges.c',
  'support/inquiry.c',
  'support/memory.c',
  'support/peer.c',
  'support/program.c',
  'support/resolver.c',
  'support/resource_program.c',
  'support/resource_rules.c',
  'support/rules.c',
  'support/scenario.c',
  'support/trace.c',
  'support/viewer/extras.c',
  'support/viewer/fields.c',
  'support/viewer/gpus.c',
  'support/viewer/locks.c',
  'support/viewer/memory.c',
  'support/viewer/names.c',
  'support/viewer/series.c',
  'support/viewer/stacks.c',
  'support/viewer/tracks.c',
  'support/viewer/viewer.c',
  include_directories: internal_headers,
  dependencies: lz4,
  link_with: protocol_library,
)

unit_tests = executable(
  'unit_tests',
  'test_block.c',
  'test_checkpoint.c',
  'test_decoder.c',
  'test_fit.c',
  'test_log.c',
  'test_map.c',
  'test_names.c',
  'test_properties.c',
  'test_remote.c',
  'test_repair.c',
  'test_resources.c',
  'test_session.c',
  'test_settings.c',
  'test_symbols.c',
  'test_text.c',
  'test_texts.c',
  'test_tracy.c',
  'test_viewer.c',
  include_directories: internal_headers,
  dependencies: [criterion, lz4],
  link_with: test_support,
)

# Criterion's runner crashes under ThreadSanitizer before any test starts. No test here has threads.
if get_option('b_sanitize') != 'thread'
  test('unit', unit_tests, suite: 'unit', timeout: 300)
endif

foreach name : ['decoder', 'discovery', 'edges', 'events', 'session', 'settings', 'symbols']
  replay = executable(
    'replay_' + name,
    '../../fuzz/replay.c',
    '../../fuzz/@0@.c'.format(name),
    include_directories: internal_headers,
    link_with: test_support,
  )
  corpus = meson.project_source_root() / 'fuzz' / 'corpus' / name
  test('corpus of ' + name, replay, args: corpus, suite: 'unit', timeout: 300)
endforeach

replay = executable(
  'replay_api',
  '../../fuzz/replay.c',
  '../../fuzz/api.c',
  '../../fuzz/calls.c',
  include_directories: internal_headers,
  link_with: test_support,
  dependencies: zonecast_static_dep,
)
test('corpus of api', replay, args: meson.project_source_root() / 'fuzz/corpus/api', suite: 'unit')
