manual_files = {
  'man': ['zonecast.1', get_option('mandir') / 'man1'],
  'bash': ['zonecast', get_option('datadir') / 'bash-completion/completions'],
  'zsh': ['_zonecast', get_option('datadir') / 'zsh/site-functions'],
  'fish': ['zonecast.fish', get_option('datadir') / 'fish/vendor_completions.d'],
}

manual = []
foreach kind, place : manual_files
  manual += custom_target(
    output: place[0],
    command: [find_program('python3', native: true), '-B', files('generate.py'), kind,
              get_option('prefix') / documents, zonecast_command],
    depend_files: files('helptext.py', 'man.py', 'shells.py'),
    capture: true,
    install: true,
    install_dir: place[1],
  )
endforeach
