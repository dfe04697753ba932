"""The exported MicroPython folder under the real interpreter, in lockstep with the model."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from tremaux.firmware_bridge.emulator.board import EmulatedBoard
from tremaux.firmware_bridge.firmware.export import write_firmware

MICROPYTHON = shutil.which("micropython")


class InterpreterBoard(EmulatedBoard):
    """`order` is "run", or "hang" or "crash" to have the next sensor reading do that."""

    def __init__(self, hardware, folder, config=""):
        write_firmware("micropython", folder)
        with (folder / "config.py").open("a") as file:
            file.write(config)
        self.hardware, self.folder, self.order = hardware, folder, "run"
        self.process = None
        self.reset()

    def reset(self):
        self.close()
        (its_in, our_out), (our_in, its_out) = os.pipe(), os.pipe()
        script = Path(__file__).with_name("fake_machine.py")
        button = "pressed" if self.hardware.button else "up"
        # The heap is what a Pico has free.
        command = [MICROPYTHON, "-X", "heapsize=220K", script]
        self.process = subprocess.Popen(
            [*command, f"/dev/fd/{its_in}", f"/dev/fd/{its_out}", button],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=(its_in, its_out),
            bufsize=0,
        )
        os.close(its_in)
        os.close(its_out)
        os.set_blocking(self.process.stdout.fileno(), False)
        self._to, self._from = os.fdopen(our_out, "wb", 0), os.fdopen(our_in)
        self._zero = self.hardware.counts()
        self._read_pins()

    def step(self, data=b""):
        world = self.hardware
        world.step(0.005)
        world.step(0.005)
        self.seconds += 0.01
        counts = (now - zero for now, zero in zip(world.counts(), self._zero, strict=True))
        pins = *counts, *world.light(), world.battery_mv(), world.ambient, int(world.button)
        with suppress(BrokenPipeError):
            self.process.stdin.write(data)
            self._to.write(" ".join(map(str, (*pins, self.order))).encode() + b"\n")
        self._read_pins()
        return self.process.stdout.read(4096) or b""

    def hang(self):
        self.order = "hang"

    def close(self):
        if self.process:
            self.process.kill()
            for file in self._to, self._from:
                file.close()
            with self.process:
                self.process = None

    def _read_pins(self):
        """Once the firmware has ended, its pins stay as it left them."""
        if words := self._from.readline().split():
            self.hardware.drive(int(words[0]) / 1000, int(words[1]) / 1000)
            self.interrupt_byte = int(words[2])
