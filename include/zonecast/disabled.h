/* What the API becomes under ZONECAST_DISABLE. Include <zonecast/zonecast.h>, not this. */
#ifndef ZONECAST_DISABLED_H
#define ZONECAST_DISABLED_H

#define ZC_DEFINE_NONE_(type)                  \
    static inline zc_##type zc_no_##type(void) \
    {                                          \
        zc_##type none = {0};                  \
        return none;                           \
    }

ZC_DEFINE_NONE_(zone)
ZC_DEFINE_NONE_(callstack)
ZC_DEFINE_NONE_(gpu)
ZC_DEFINE_NONE_(gpu_zone)
ZC_DEFINE_NONE_(section)

static inline int zc_zero(void)
{
    return 0;
}

static inline void zc_zone_end(zc_zone zone)
{
    (void)zone;
}

static inline void zc_no_stats(struct zc_stats *stats)
{
    __builtin_memset(&stats->events, 0, stats->size - sizeof stats->size);
}

/* Checks the types of a call and counts its arguments as used, but never makes it. */
#define ZC_SKIP_(call) ((void)(0 && ((void)(call), 0)))

#define ZC_SCOPED_(zone, begin) const zc_zone zone __attribute__((unused)) = begin
#define ZC_BEGIN_(name, color) (ZC_SKIP_("" name), ZC_SKIP_(color), zc_no_zone())
#define ZC_BEGIN_DYNAMIC_(name, size) (ZC_SKIP_(name), ZC_SKIP_(size), zc_no_zone())
#define ZC_BEGIN_CALLSTACK_(name, depth) ZC_BEGIN_(name, depth)
#define ZC_GPU_BEGIN_(gpu, query, name) \
    (ZC_SKIP_(gpu), ZC_SKIP_(query), ZC_SKIP_("" name), zc_no_gpu_zone())

#define zc_zone_begin_with(...) (ZC_SKIP_(zc_zone_begin_with(__VA_ARGS__)), zc_no_zone())
#define zc_callstack_capture(...) (ZC_SKIP_(zc_callstack_capture(__VA_ARGS__)), zc_no_callstack())
#define zc_callstack_of(...) (ZC_SKIP_(zc_callstack_of(__VA_ARGS__)), zc_no_callstack())
#define zc_gpu_new(...) (ZC_SKIP_(zc_gpu_new(__VA_ARGS__)), zc_no_gpu())
#define zc_gpu_zone_begin_with(...) \
    (ZC_SKIP_(zc_gpu_zone_begin_with(__VA_ARGS__)), zc_no_gpu_zone())
#define zc_section_begin(...) (ZC_SKIP_(zc_section_begin(__VA_ARGS__)), zc_no_section())
#define zc_parameter(...) (ZC_SKIP_(zc_parameter(__VA_ARGS__)), zc_zero())
#define zc_track_begin(...) (ZC_SKIP_(zc_track_begin(__VA_ARGS__)), zc_no_zone())
#define zc_zone_begin_at(...) (ZC_SKIP_(zc_zone_begin_at(__VA_ARGS__)), zc_no_zone())
#define zc_start(...) (ZC_SKIP_(zc_start(__VA_ARGS__)), zc_zero())
#define zc_save(...) (ZC_SKIP_(zc_save(__VA_ARGS__)), zc_zero())
#define zc_save_on_slow_frame(...) (ZC_SKIP_(zc_save_on_slow_frame(__VA_ARGS__)), zc_zero())
#define zc_save_on_slow_zone(...) (ZC_SKIP_(zc_save_on_slow_zone(__VA_ARGS__)), zc_zero())
#define zc_is_connected() zc_zero()
#define zc_port() zc_zero()
#define zc_get_stats zc_no_stats

#define zc_zone_text(...) ZC_SKIP_(zc_zone_text(__VA_ARGS__))
#define zc_zone_textf(...) ZC_SKIP_(zc_zone_textf(__VA_ARGS__))
#define zc_zone_value(...) ZC_SKIP_(zc_zone_value(__VA_ARGS__))
#define zc_zone_color(...) ZC_SKIP_(zc_zone_color(__VA_ARGS__))
#define zc_zone_name(...) ZC_SKIP_(zc_zone_name(__VA_ARGS__))
#define zc_message(...) ZC_SKIP_(zc_message(__VA_ARGS__))
#define zc_messagef(...) ZC_SKIP_(zc_messagef(__VA_ARGS__))
#define zc_log(...) ZC_SKIP_(zc_log(__VA_ARGS__))
#define zc_logf(...) ZC_SKIP_(zc_logf(__VA_ARGS__))
#define zc_app_info(...) ZC_SKIP_(zc_app_info(__VA_ARGS__))
#define zc_plot(...) ZC_SKIP_(zc_plot(__VA_ARGS__))
#define zc_plot_float(...) ZC_SKIP_(zc_plot_float(__VA_ARGS__))
#define zc_plot_int(...) ZC_SKIP_(zc_plot_int(__VA_ARGS__))
#define zc_plot_config(...) ZC_SKIP_(zc_plot_config(__VA_ARGS__))
#define zc_frame_mark_named(...) ZC_SKIP_(zc_frame_mark_named(__VA_ARGS__))
#define zc_frame_start(...) ZC_SKIP_(zc_frame_start(__VA_ARGS__))
#define zc_frame_end(...) ZC_SKIP_(zc_frame_end(__VA_ARGS__))
#define zc_thread_name(...) ZC_SKIP_(zc_thread_name(__VA_ARGS__))
#define zc_fiber_enter(...) ZC_SKIP_(zc_fiber_enter(__VA_ARGS__))
#define zc_log_with(...) ZC_SKIP_(zc_log_with(__VA_ARGS__))
#define zc_memory_alloc(...) ZC_SKIP_(zc_memory_alloc(__VA_ARGS__))
#define zc_memory_free(...) ZC_SKIP_(zc_memory_free(__VA_ARGS__))
#define zc_memory_alloc_in(...) ZC_SKIP_(zc_memory_alloc_in(__VA_ARGS__))
#define zc_memory_free_in(...) ZC_SKIP_(zc_memory_free_in(__VA_ARGS__))
#define zc_memory_discard(...) ZC_SKIP_(zc_memory_discard(__VA_ARGS__))
#define zc_lock_wait(...) ZC_SKIP_(zc_lock_wait(__VA_ARGS__))
#define zc_lock_obtain(...) ZC_SKIP_(zc_lock_obtain(__VA_ARGS__))
#define zc_lock_release(...) ZC_SKIP_(zc_lock_release(__VA_ARGS__))
#define zc_lock_wait_shared(...) ZC_SKIP_(zc_lock_wait_shared(__VA_ARGS__))
#define zc_lock_obtain_shared(...) ZC_SKIP_(zc_lock_obtain_shared(__VA_ARGS__))
#define zc_lock_release_shared(...) ZC_SKIP_(zc_lock_release_shared(__VA_ARGS__))
#define zc_lock_name(...) ZC_SKIP_(zc_lock_name(__VA_ARGS__))
#define zc_lock_mark(...) ZC_SKIP_(zc_lock_mark(__VA_ARGS__))
#define zc_lock_destroy(...) ZC_SKIP_(zc_lock_destroy(__VA_ARGS__))
#define zc_gpu_zone_end(...) ZC_SKIP_(zc_gpu_zone_end(__VA_ARGS__))
#define zc_gpu_time(...) ZC_SKIP_(zc_gpu_time(__VA_ARGS__))
#define zc_gpu_calibrate(...) ZC_SKIP_(zc_gpu_calibrate(__VA_ARGS__))
#define zc_gpu_sync(...) ZC_SKIP_(zc_gpu_sync(__VA_ARGS__))
#define zc_frame_image(...) ZC_SKIP_(zc_frame_image(__VA_ARGS__))
#define zc_section_end(...) ZC_SKIP_(zc_section_end(__VA_ARGS__))
#define zc_section_category(...) ZC_SKIP_(zc_section_category(__VA_ARGS__))
#define zc_track_end(...) ZC_SKIP_(zc_track_end(__VA_ARGS__))
#define zc_frame_mark() ((void)0)
#define zc_fiber_leave() ((void)0)
#define zc_flush() ((void)0)
#define zc_stop() ((void)0)
#define zc_pause() ((void)0)
#define zc_resume() ((void)0)

#endif
