/*
 * Named points at which a test can hold a thread, or interrupt it, to force a race. They exist only
 * in the library that is built for those tests.
 */
#ifndef ZC_CLIENT_RACE_H
#define ZC_CLIENT_RACE_H

#ifdef ZC_RACE_POINTS
void zc_race_point(const char *name);
#else
#define zc_race_point(name) ((void)0)
#endif

#endif
