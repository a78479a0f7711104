subdir('e2e')
subdir('unit')
