criterion = dependency('criterion')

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
  'test_sorter.c',
  'test_symbols.c',
  'test_text.c',
  'test_texts.c',
  'test_tracks.c',
  'test_tracy.c',
  'test_viewer.c',
  include_directories: internal_headers,
  dependencies: [criterion, formats_dep, lz4],
  link_with: test_support,
)

# Criterion's runner crashes under ThreadSanitizer before any test starts. No test here has threads.
if get_option('b_sanitize') != 'thread'
  test('unit', unit_tests, suite: 'unit', timeout: 300)
endif
