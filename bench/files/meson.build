executable('without-zones', 'without_zones.c', dependencies: protocol_dep,
           override_options: bench_options)
