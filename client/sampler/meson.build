client_sources += files(
  'events.c',
  'feed.c',
  'naming.c',
  'notices.c',
  'perf.c',
  'profile.c',
  'sampler.c',
  'sandbox.c',
  'timers.c',
  'unwind.c',
)
