"""How much room zones take in a recording. The times are made up, so the sizes are exact."""

import random

import harness
import recording


class Size(recording.Test):
    def test_the_zones_of_a_loop_take_6_bytes_at_most_and_keep_their_times(self):
        for usual_length in 500, 20_000, 300_000:
            with self.subTest(usual_length):
                choose = random.Random(usual_length)
                made, time, expected = recording.Recording(), 0, []
                for _ in range(50):
                    for number in range(100):
                        begin = time + choose.randint(20, 3000)
                        time = begin + 1 + int(choose.expovariate(1 / usual_length))
                        made.zone(f"step {number % 10}", begin, time)
                        expected += begin, time
                    made.flush()
                data = made.finish(time)
                self.assertLessEqual(len(data), 6 * 5000)
                edges = [line["time"] for line in self.dump(data) if "depth" in line]
                self.assertEqual(edges, expected)


harness.main()
