# The target NAME.c has a corpus in corpus/NAME/ and a dictionary NAME.dict. With -Dtests=true each
# corpus is replayed as a test. For -Dfuzz=true the whole build must be configured: with clang, and
#   -Db_sanitize=address,undefined -Db_lundef=false -Dc_args=-fsanitize=fuzzer-no-link
# For AFL++, CC=afl-clang-fast and -Db_lundef=false are enough.

# The unit tests share this. It brings its own protocol/memory.h functions, which can fail.
test_support = static_library(
  'test_support',
  '../client/diagnose.c',
  '../client/parse.c',
  '../client/settings.c',
  '../client/tracy/switches.c',
  '../net/address.c',
  '../net/credentials.c',
  '../tests/unit/support/capture.c',
  '../tests/unit/support/containers.c',
  '../tests/unit/support/edges.c',
  '../tests/unit/support/inquiry.c',
  '../tests/unit/support/memory.c',
  '../tests/unit/support/peer.c',
  '../tests/unit/support/program.c',
  '../tests/unit/support/resolver.c',
  '../tests/unit/support/resource_program.c',
  '../tests/unit/support/resource_rules.c',
  '../tests/unit/support/rules.c',
  '../tests/unit/support/scenario.c',
  '../tests/unit/support/trace.c',
  '../tests/unit/support/viewer/extras.c',
  '../tests/unit/support/viewer/fields.c',
  '../tests/unit/support/viewer/gpus.c',
  '../tests/unit/support/viewer/locks.c',
  '../tests/unit/support/viewer/memory.c',
  '../tests/unit/support/viewer/names.c',
  '../tests/unit/support/viewer/series.c',
  '../tests/unit/support/viewer/stacks.c',
  '../tests/unit/support/viewer/tracks.c',
  '../tests/unit/support/viewer/viewer.c',
  'importing.c',
  include_directories: internal_headers,
  dependencies: [formats_dep, lz4],
  link_with: protocol_library,
)

fuzz_targets = {'api': [['calls.c'], zonecast_static_dep]}
fuzz_targets += {'stock': [[], [formats_dep, lz4, declare_dependency(link_with: stock_reader)]]}
foreach name : ['cpuprofile', 'decoder', 'discovery', 'edges', 'events', 'fxt', 'packing', 'session', 'settings', 'symbols']
  fuzz_targets += {name: [[], formats_dep]}
endforeach

foreach name, parts : fuzz_targets
  target = {
    'sources': [name + '.c', parts[0]],
    'include_directories': internal_headers,
    'link_with': test_support,
    'dependencies': parts[1],
  }
  if get_option('fuzz')
    executable('fuzz_' + name, link_args: '-fsanitize=fuzzer', kwargs: target)
  else
    test('corpus of ' + name, executable('replay_' + name, 'replay.c', kwargs: target),
         args: meson.current_source_dir() / 'corpus' / name, suite: 'unit', timeout: 300)
  endif
endforeach
