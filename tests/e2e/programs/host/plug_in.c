/* Built twice, with names of one length, so that the two have the same layout. */
#include <tracy/client/TracyAbi.h>
#include <zonecast/zonecast.h>

void run_plug_in(void)
{
    static const struct ___tracy_source_location_data location = {NAME " abi", NAME "_run",
                                                                  NAME ".c", 1, 0};
    ZC_ZONE(NAME " macro");
    zc_plot(NAME " plot", 1);
    TracyCZoneCtx zone = ___tracy_emit_zone_begin(&location, 1);
    ___tracy_emit_messageL(NAME " literal", 0);
    ___tracy_emit_plot(NAME " abi plot", 1);
    ___tracy_emit_frame_mark(NAME " frame");
    ___tracy_emit_zone_end(zone);
}
