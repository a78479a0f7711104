"""What a scripted client sends about each subject. The fuzzer's corpus began as these, too."""

import struct

KERNEL = 0xFFFFFFFF81000010
LATER = 5 * 10**9  # Past the two short forms of a time.


def payload(client, name):
    client.SourceLocationPayload(data=struct.pack("<II", 0xFF, 9) + b"run\0demo.lua\0" + name)


def zones(c):
    c.ThreadContext(thread=1)
    c.ZoneValidation(token=0)
    c.ZoneBegin(100, srcloc=("outer", 1))
    c.SingleStringData(data="é" * 200)
    c.ZoneText()
    c.ZoneColor(color=0x010203)
    c.ZoneValue(value=2**40)
    c.stack(0x1010, 0x2020)
    c.Callstack()
    c.ThreadContext(thread=2)
    c.ZoneBegin(50, srcloc=("other", 2))
    c.ZoneEnd(60)
    c.ThreadContext(thread=1)
    c.ZoneBeginCallstack(200, srcloc=("inner", 3))
    c.ZoneEnd(100_000)
    c.stack(0x1010)
    c.CallstackAllocPayload(data=b"\1" + struct.pack("<IH3sH5s", 4, 3, b"lua", 5, b"a.lua"))
    c.CallstackAlloc()
    payload(c, b"script")
    c.ZoneBeginAllocSrcLocCallstack(100_100)
    c.SingleStringData(data="renamed")
    c.ZoneName()
    c.ZoneEnd(100_200)
    c.ZoneEnd(LATER)


def messages(c):
    c.ThreadContext(thread=1)
    c.MessageLiteral(10, text="literal", meta=0x40)
    c.SingleStringData(data="copied")
    c.MessageColor(20, color=0x102030)
    c.stack(0x1010)
    c.Callstack()
    c.MessageLiteralColorCallstack(30, text="literal", color=0x405060)
    c.SingleStringData(data="version 1")
    c.MessageAppInfo(0)
    c.ParamSetup(index=4, name="speed", kind=1, value=-1)
    c.stack(0x2020)
    c.Callstack()
    c.CrashReport(40, text="SIGSEGV")
    c.Crash()


def fibers(c):
    """Two of one name, whose zones overlap."""
    c.ThreadContext(thread=1)
    for step, fiber in enumerate([("job", 1), ("job", 2)] * 2):
        c.FiberEnter(10 * step + 10, fiber=fiber, thread=1, group=-2)
        if step < 2:
            c.ZoneBegin(10 * step + 11, srcloc=(f"in {step}", 1))
        else:
            c.ZoneEnd(10 * step + 11)
    c.FiberLeave(50, thread=1)


def plots(c):
    """Each thread's points come in a run, and two handles have one text."""
    c.PlotConfig(name="level", format=2, step=1, fill=0, color=0x0000FF)
    for thread, name in (1, "level"), (2, ("level", 2)):
        c.ThreadContext(thread=thread)
        c.PlotDataInt(10 + thread, name=name, value=-thread)
        c.PlotDataFloat(20 + thread, name=name, value=thread + 0.5)
        c.PlotDataDouble(30 + thread, name=name, value=thread + 0.1)


def frames(c):
    """One image is ahead of its frame, and one is 300 frames behind."""
    for frame in 2, 1:
        c.FrameImageData(data=b"\1\2\3\4" + bytes([0b00011011] * 4))
        c.FrameImage(frame=frame, width=4, height=4, flip=frame & 1)
        for i in range(301 if frame == 2 else 0):
            c.FrameMarkMsg(10 + i)
    c.FrameMarkMsgStart(400, name="audio")
    c.FrameMarkMsgEnd(410, name="audio")
    c.FrameMarkMsg(420, name="physics")
    c.FrameVsync(430, display=7)


def memory(c):
    """Two pools of one name have one address."""
    c.MemAlloc(10, thread=1, address=0x10, size=2**33 + 1)
    for step in 1, 2:
        c.stack(0x1010)
        c.CallstackSerial()
        c.MemNamePayload(pool=("arena", step))
        c.MemAllocCallstackNamed(10 + step, thread=2, address=0x10, size=step)
    c.MemNamePayload(pool=("arena", 1))
    c.MemFreeNamed(20, thread=1, address=0x10)
    if c.protocol > 69:
        c.MemDiscard(25, thread=1, pool=("arena", 2))
    c.MemFree(30, thread=1, address=0x10)


def locks(c):
    """The first thread's release is reported after the second's obtain."""
    c.LockAnnounce(5, lock=0, srcloc=("mutex", 1), kind=1)
    c.SingleStringData(data="queue")
    c.LockName(lock=0)
    for thread in 1, 2:
        c.LockWait(10 * thread, thread=thread, lock=0)
        c.LockObtain(10 * thread + 1, thread=thread, lock=0)
    c.LockMark(thread=2, lock=0, srcloc=("here", 8))
    c.LockRelease(22, lock=0)
    c.LockRelease(30, lock=0)
    c.LockSharedWait(40, thread=1, lock=0)
    c.LockSharedObtain(41, thread=1, lock=0)
    c.LockSharedRelease(42, thread=1, lock=0)
    c.LockTerminate(50, lock=0)


def gpus(c):
    c.ThreadContext(thread=1)
    c.GpuNewContext(5, gpu_time=1000, thread=1, period=1, gpu=0, api=1)
    c.GpuNewContext(6, gpu_time=2000, period=2, gpu=1, flags=1, api=2)
    c.SingleStringData(data="discrete")
    c.GpuContextName(gpu=1)
    c.GpuZoneBegin(10, query=0, gpu=0, srcloc=("draw", 1))
    c.stack(0x1010)
    c.CallstackSerial()
    payload(c, b"compute")
    c.GpuZoneBeginAllocSrcLocCallstackSerial(11, thread=2, query=0, gpu=1)
    c.GpuZoneEnd(20, query=1, gpu=0)
    c.GpuZoneEndSerial(21, thread=2, query=1, gpu=1)
    for gpu, query, ticks in (1, 0, 2100), (0, 0, 1100), (0, 1, 1200), (1, 1, 2200):
        c.GpuTime(gpu_time=ticks, query=query, gpu=gpu)
    c.GpuCalibration(1006, gpu_time=2500, elapsed_ns=1000, gpu=1)
    c.GpuTimeSync(1007, gpu_time=2002, gpu=0)
    if c.protocol >= 76:
        c.SingleStringData(data="waves")
        c.GpuAnnotationName(note=3, gpu=1)
        c.GpuZoneAnnotation(note=3, value=64, thread=2, query=0, gpu=1)


def system(c):
    c.CpuTopology(package=1, die=2, core=3, cpu=4)
    c.SysTimeReport(5, percent=12.5)
    for time in 1000, 3000:
        c.SysPowerReport(time, microjoules=10, name="package")
    c.ContextSwitch(10, out_thread=0, in_thread=901, cpu=4, out_reason=100, out_state=103)
    c.ThreadWakeup(20, thread=1, cpu=4)
    c.ContextSwitch(30, out_thread=901, in_thread=1, cpu=4, out_reason=100, out_state=101)
    for time in 40, 100_000, LATER:
        c.stack(KERNEL, 0x1010)
        c.CallstackSample(time, thread=1)
    c.stack(0x2020)
    c.CallstackSampleContextSwitch(50, thread=2)
    c.HwSampleCacheMiss(60, address=0x1010)


def sections(c):
    """The second is left on another thread, whose queue is sent first."""
    if c.protocol < 82:
        return
    c.SingleStringData(data="levels")
    c.SectionSetup(category=3)
    c.SectionLeave(40, section=2)
    for number in 1, 2:
        c.SingleStringData(data=f"level {number}")
        c.SectionEnter(10 * number, section=number, category=3)
    c.SectionLeave(30, section=1)


ALL = zones, messages, fibers, plots, frames, memory, locks, gpus, system, sections
