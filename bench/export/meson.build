executable('export-events', 'events.c', dependencies: protocol_dep, override_options: bench_options)
