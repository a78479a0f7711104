/* Mixes sound on a thread of its own. Shows a frame set with pauses between its frames. */
#include "game.h"

#include <math.h>
#include <stdatomic.h>

static atomic_bool playing = true;
static volatile float samples[512]; /* Stands in for a device. */
static pthread_t mixer;

static void play(void)
{
    int64_t tick = 0;
    for (int buffer = 0; playing; buffer++) {
        await_tick(&tick, 512 * 1000000000L / 48000);
        zc_frame_start("Audio buffer");
        zc_zone zone = ZC_ZONE_BEGIN_COLOR("mix", AMBER);
        for (int i = 0; i < 512; i++) {
            float sum = 0;
            for (int voice = 1; voice <= 256; voice++)
                sum += sinf((float)((buffer % 8 * 512 + i) * voice) / 400) / (float)voice;
            samples[i] = sum;
        }
        zc_zone_end(zone);
        zc_frame_end("Audio buffer");
    }
}

void sound_start(void)
{
    mixer = start_thread("audio", play);
}

void sound_stop(void)
{
    playing = false;
    pthread_join(mixer, NULL);
}
