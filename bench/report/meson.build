executable('report-usage', 'usage.c')
