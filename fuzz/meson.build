# The whole build must be configured for this: with clang, and with
#   -Db_sanitize=address,undefined -Db_lundef=false -Dc_args=-fsanitize=fuzzer-no-link
# For AFL++, CC=afl-clang-fast and -Db_lundef=false are enough.
# The target NAME.c has a corpus in corpus/NAME/ and a dictionary NAME.dict. The tests replay each
# corpus: see tests/unit/meson.build, whose lists match these.

fuzz_support = static_library(
  'fuzz_support',
  '../client/diagnose.c',
  '../client/parse.c',
  '../client/settings.c',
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
  include_directories: internal_headers,
  dependencies: lz4,
  link_with: protocol_library,
)

foreach name : ['decoder', 'discovery', 'edges', 'events', 'session', 'settings', 'symbols']
  executable(
    'fuzz_' + name,
    name + '.c',
    include_directories: internal_headers,
    link_with: fuzz_support,
    link_args: '-fsanitize=fuzzer',
  )
endforeach

executable(
  'fuzz_api',
  'api.c',
  'calls.c',
  include_directories: internal_headers,
  link_with: fuzz_support,
  dependencies: zonecast_static_dep,
  link_args: '-fsanitize=fuzzer',
)
