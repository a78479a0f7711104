"""Samples and context switches in each of Tracy's protocols, live and from recordings."""

import random
import struct

import harness
import profiled
import recording
import sampled
from recording import Recording
from sampled import paths, within
from viewer import PROTOCOLS

PROCESS_NAME, SAMPLING = 67, 68
SAMPLE, SAMPLES_LOST, SWITCH, WAKEUP, WAIT_STACK, HARDWARE_SAMPLE = range(81, 87)
PREEMPTED, BLOCKED, UNINTERRUPTIBLE = range(3)
VERSIONS = "0.11.1", "0.12.2", "0.13.1", "0.14.0"


def switch(events, time, cpu, going, coming, state=PREEMPTED):
    events.event(SWITCH, time, id=cpu, aux=state, value=going | coming << 32)


def stack(events, *addresses):
    return events.string(struct.pack(f"<{len(addresses)}Q", *addresses))


def disorder(seed):
    """Events that follow no rule, and how many are samples that a viewer can have."""
    choose = random.Random(seed).choice
    events, samples = Recording(), 0
    events.event(SAMPLING, value=10**6)
    for i in range(3000):
        time = 1 + choose([i * 1000, i * 1000, 5 * 10**9 + i, choose(range(10**6))])
        cpu, thread, other = choose([0, 1, 2, 255, 256]), choose(range(6)), choose(range(6))
        kind = choose([SAMPLE, SWITCH, SWITCH, SWITCH, WAKEUP, WAIT_STACK, HARDWARE_SAMPLE])
        if kind in (SAMPLE, WAIT_STACK):
            events.event(kind, time, id=thread, aux=choose([0, 9999, stack(events, 4096 + i % 7)]))
            samples += kind == SAMPLE and thread != 0
        else:
            events.event(kind, time, id=cpu, aux=choose(range(9)), value=thread | other << 32)
    return events, samples


class Live(sampled.Test):
    def test_states_in_every_protocol(self):
        for self.protocol in PROTOCOLS:
            scheduling = self.watch("nap=20", "compete=40").scheduling
            slices = scheduling.slices[self.pid]
            states = [each.state for each in slices]
            self.assertGreaterEqual(states.count("S"), 15)
            self.assertIn("R", states)
            self.assertGreater(sum(each.end - each.begin for each in slices), 55 * 10**6)
            for sample in scheduling.samples[self.pid]:
                self.assertTrue(any(each.begin <= sample.time <= each.end for each in slices))
            self.assertEqual(set(scheduling.pids.values()), {self.pid})
            self.assertEqual(scheduling.thread_names[self.pid], "Main thread")
            self.assertEqual(scheduling.process_names[self.pid], "sampling_program")

    def test_tracys_own_tools(self):
        for version in VERSIONS:
            tool = harness.installed(f"tracy-capture-{version}")
            process = self.launch(
                "sampling=1", "nap=20", "marked_thread=40", "compete=40", TRACY_NO_EXIT=1
            )
            self.assertNotIn(
                "failure", self.output_of(tool, "-a", "127.0.0.1", "-f", "-o", "out.tracy")
            )
            process.finish()
            export = harness.installed(f"tracy-csvexport-{version}")
            self.assertIn("whole life", self.output_of(export, "out.tracy"))

    def test_a_recording_that_is_served(self):
        self.launch("sampling=1", "heavy=50", "nap=5", ZONECAST_FILE="in.zcast").finish()
        self.start(recording.zonecast(), "serve", "in.zcast").checked = True
        capture = self.attach().finish()
        self.assertEqual(capture.welcome.sampling_period, 10**6)
        self.assert_about(within(paths(capture), "heavy"), 50)
        self.assertTrue(capture.scheduling.slices)


class Serving(profiled.Test):
    def serve(self, events):
        (self.directory / "in.zcast").write_bytes(events.finish(9 * 10**9))
        server = self.start(recording.zonecast(), "serve", "in.zcast")
        server.checked = True
        return server

    def served(self, events, protocol):
        server = self.serve(events)
        capture = self.attach(protocol=protocol).finish()
        server.kill()
        return capture

    def test_events_in_order_arrive_as_they_are(self):
        events = Recording()
        events.event(PROCESS_NAME, id=500, aux=events.string("other"))
        events.event(recording.THREAD, id=501)
        events.event(recording.THREAD_NAME, name="stranger", aux=500)
        switch(events, 100, 3, 0, 1)
        times = [150, 70_000, 70_001, 5 * 10**9]
        for time in times:
            events.event(SAMPLE, time, id=1, aux=stack(events, 0x1000, 0x2000))
        switch(events, 6 * 10**9, 3, 1, 501, UNINTERRUPTIBLE)
        events.event(WAKEUP, 7 * 10**9, id=3, value=1)
        switch(events, 8 * 10**9, 3, 501, 1, BLOCKED)
        events.event(SAMPLE, 50, id=2, aux=stack(events, 0x3000))
        events.event(SAMPLES_LOST, 8 * 10**9, value=5)
        events.event(SAMPLES_LOST, 8 * 10**9 + 1, value=2)

        for protocol in PROTOCOLS:
            capture = self.served(events, protocol)
            found = capture.scheduling
            self.assertEqual(
                [(s.time, s.stack.addresses) for s in found.samples[1]],
                [(time, [0x1000, 0x2000]) for time in times],
            )
            self.assertEqual([sample.time for sample in found.samples[2]], [50])
            first, second = found.slices[1]
            self.assertEqual(
                (first.cpu, first.begin, first.end, first.state), (3, 100, 6 * 10**9, "D")
            )
            self.assertEqual((second.woken, second.begin), (7 * 10**9, 8 * 10**9))
            self.assertEqual([each.state for each in found.slices[501]], ["S"])
            self.assertEqual(found.pids, {1: 77, 501: 500})
            self.assertEqual(
                (found.process_names[501], found.thread_names[501]), ("other", "stranger")
            )
            self.assertEqual(profiled.notices(capture)[-1], "zonecast: 7 samples lost so far.")

    def test_samples_outlast_the_viewers_room_for_switches(self):
        events = Recording()
        for thread in range(2, 66_000):
            switch(events, thread, 0, thread - 1, thread)
        events.event(SAMPLE, 70_000, id=70_000, aux=stack(events, 0x1000))
        scheduling = self.served(events, 82).scheduling
        self.assertEqual((len(scheduling.slices), list(scheduling.samples)), (65_000, [70_000]))

    def test_any_order_is_made_valid(self):
        for protocol in PROTOCOLS:
            events, samples = disorder(protocol)
            scheduling = self.served(events, protocol).scheduling
            self.assertEqual(len(scheduling.all_samples()), samples)
            self.assertEqual(set(scheduling.slices), {1, 2, 3, 4, 5})

    def test_any_order_passes_the_assertions_of_tracys_tools(self):
        for seed, version in enumerate(VERSIONS):
            tool = harness.installed(f"tracy-capture-{version}")
            server = self.serve(disorder(seed)[0])
            self.assertNotIn(
                "failure", self.output_of(tool, "-a", "127.0.0.1", "-f", "-o", "out.tracy")
            )
            self.output_of(harness.installed(f"tracy-csvexport-{version}"), "out.tracy")
            server.kill()


if __name__ == "__main__":
    harness.main()
