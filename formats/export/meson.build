if not with_command
  subdir_done()
endif

trace_schema = custom_target(
  input: 'trace.proto',
  output: ['trace.pb-c.c', 'trace.pb-c.h'],
  command: [protoc_c, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)

converter_sources += [
  files('chrome.c', 'fxt.c', 'mend.c', 'perfetto.c', 'perfetto_direct.c', 'perfetto_kernel.c'),
  trace_schema,
]
converter_dependencies += protobuf_c
