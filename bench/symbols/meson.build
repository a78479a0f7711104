add_languages('cpp', native: false)

symbol_units = []
foreach unit : range(10)
  symbol_units += static_library(
    'unit-@0@'.format(unit),
    'unit.cpp',
    cpp_args: '-DUNIT=@0@'.format(unit),
    override_options: bench_options + ['debug=true'],
  )
endforeach

foreach name, parts : bench_programs
  if parts[0] == 'abi'
    executable(
      name,
      'main.c',
      include_directories: '..',
      link_whole: symbol_units,
      dependencies: parts[1],
      override_options: bench_options + ['debug=true'],
    )
  endif
endforeach
