/* Every macro of the facade. It is built in each language, switched on and off. */
#include <stdio.h>
#include <zonecast/profiler.h>

static int evaluated;

static void count(void)
{
    evaluated++;
}

#define COUNTED(argument) (count(), argument)

static struct {
    zc_profile_zone zone;
} job;

static void begin_job(void)
{
    PROFILE_FIBER_ENTER(COUNTED("fiber"));
    PROFILE_ZONE(zone, "job");
    job.zone = zone;
    PROFILE_FIBER_LEAVE;
}

static void end_job(void)
{
    PROFILE_FIBER_ENTER("fiber");
    PROFILE_ZONE_END(job.zone);
    PROFILE_FIBER_LEAVE;
}

static int with_stages(int used_only_by_macros)
{
    TRACE_GPU_STAGE(NULL, COUNTED("stage"), COUNTED(used_only_by_macros));
    TRACE_GPU_SCOPE("scope", 0x00ff00);
    return 0;
}

int main(void)
{
    static const char name[] = "outer";
    int open = 0;
    PROFILE_THREAD_NAME(COUNTED("renderer"));
    PROFILE_ZONE(outer, name);
    PROFILE_ZONE_TEXT(outer, COUNTED("text, cut"), COUNTED(4));
    {
        PROFILE_ZONE_I(inactive, "inactive");
        PROFILE_ZONE_TEXT(inactive, "unseen", 6);
#if ZC_PROFILING
        open = (outer.id != 0) + 2 * (inactive.id != 0);
#endif
        PROFILE_ZONE_END(inactive);
    }
    with_stages(0xff0000);
    begin_job();
    PROFILE_MESSAGE(COUNTED("copied, cut"), COUNTED(6));
    PROFILE_MESSAGE_L(COUNTED("literal"));
    PROFILE_MESSAGE_C(COUNTED("colored"), COUNTED(7), COUNTED(0x123456));
    end_job();
    PROFILE_ZONE_END(outer);
    if (evaluated)
        PROFILE_FRAME_MARK;
    else
        return 1;

    printf("evaluated=%d open=%d\n", evaluated, open);
    fflush(stdout);
    return getchar() != EOF;
}
