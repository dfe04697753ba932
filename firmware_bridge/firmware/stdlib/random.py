# mypy: ignore-errors
"""The Mersenne Twister, seeded as CPython seeds it, so that a seed gives the same walk."""

from array import array

import urandom

_N, _M, _WORD = 624, 397, 0xFFFFFFFF


class Random:
    def __init__(self, seed=None):
        self.seed(seed)

    def seed(self, seed=None):
        self._seed = urandom.getrandbits(30) if seed is None else abs(seed)
        self._state = None  # it takes 2.5 KB, so it is made when first needed

    def _start(self):
        key = [self._seed & _WORD]
        while self._seed >> 32 * len(key):
            key.append(self._seed >> 32 * len(key) & _WORD)
        state = self._state = array("I", range(_N))
        state[0] = 19650218
        for i in range(1, _N):
            state[i] = 1812433253 * (state[i - 1] ^ state[i - 1] >> 30) + i & _WORD
        i, mixes = 1, max(_N, len(key))
        for step in range(mixes + _N - 1):
            before, j = state[i - 1] ^ state[i - 1] >> 30, step % len(key)
            if step < mixes:
                state[i] = (state[i] ^ before * 1664525) + key[j] + j & _WORD
            else:
                state[i] = (state[i] ^ before * 1566083941) - i & _WORD
            i += 1
            if i == _N:
                state[0], i = state[_N - 1], 1
        state[0], self._next = 0x80000000, 0

    def _word(self):
        if self._state is None:
            self._start()
        state, i = self._state, self._next
        self._next = (i + 1) % _N
        y = state[i] & 0x80000000 | state[self._next] & 0x7FFFFFFF
        y = state[i] = state[(i + _M) % _N] ^ y >> 1 ^ (y & 1) * 0x9908B0DF
        y ^= y >> 11
        y ^= y << 7 & 0x9D2C5680
        y ^= y << 15 & 0xEFC60000
        return y ^ y >> 18

    def getrandbits(self, bits):
        if bits > 32:
            return self._word() | self.getrandbits(bits - 32) << 32
        return self._word() >> 32 - bits

    def random(self):
        return ((self._word() >> 5 << 26) + (self._word() >> 6)) / (1 << 53)

    def uniform(self, low, high):
        return low + (high - low) * self.random()

    def randrange(self, *bounds):
        return self.choice(range(*bounds))

    def randint(self, low, high):
        return self.randrange(low, high + 1)

    def choice(self, items):
        if not len(items):
            raise IndexError("cannot choose from an empty sequence")
        while True:
            place = self.getrandbits(len(bin(len(items))) - 2)
            if place < len(items):
                return items[place]

    def shuffle(self, items):
        for i in range(len(items) - 1, 0, -1):
            j = self.randrange(i + 1)
            items[i], items[j] = items[j], items[i]


_shared = Random()
seed, getrandbits, random = _shared.seed, _shared.getrandbits, _shared.random
uniform, randrange, randint = _shared.uniform, _shared.randrange, _shared.randint
choice, shuffle = _shared.choice, _shared.shuffle
