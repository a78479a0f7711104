subdir('e2e')
