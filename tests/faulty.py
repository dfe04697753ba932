"""A bad cable in front of any Device."""

from random import Random

from tremaux.firmware_bridge.link.device import Device


class FaultyLine(Device):
    """Drops, flips or inserts `byte_faults` of the bytes each way, and repeats whole frames."""

    def __init__(self, device, byte_faults=0.02, repeats=0.1, seed=0):
        self.device = device
        self.byte_faults = byte_faults
        self.repeats = repeats
        self.faults = 0
        self._random = Random(seed)

    def exchange(self, data, wait_s):
        return self._spoil(self.device.exchange(self._spoil(data), wait_s))

    def _spoil(self, data):
        random, spoilt = self._random, bytearray()
        for line in data.splitlines(keepends=True):
            whole = line[:1] in b"<>" and line.endswith(b"\n")
            for byte in line * (2 if whole and random.random() < self.repeats else 1):
                if random.random() >= self.byte_faults:
                    spoilt.append(byte)
                    continue
                self.faults += 1
                flipped, inserted = [byte ^ 1 << random.randrange(8)], [random.randrange(256), byte]
                spoilt += bytes(random.choice([[], flipped, inserted]))
        return bytes(spoilt)

    def place(self):
        self.device.place()

    def reset(self):
        self.device.reset()

    def close(self):
        self.device.close()
