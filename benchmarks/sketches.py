"""How fast sketches run, and whether the two emulators agree: `python -m benchmarks.sketches`."""

import argparse
import os
import tempfile
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import tremaux
from tremaux.config.fill import load
from tremaux.programs.kinds import open_program
from tremaux.robot.description import RobotDescription
from tremaux.runtime.referee import Referee
from tremaux.sim.physics.model import Model

KIT = Path(str(files("tremaux.configs") / "starter" / "sketch"))

# The other usual kind: it never waits, but spins on millis(), polls I2C and counts edges.
POLLING = """
#include <Wire.h>
volatile long edges;
unsigned long last;
float heading;
void IRAM_ATTR count() { edges++; }

int16_t gyro() {
  Wire.beginTransmission(0x68); Wire.write(0x47); Wire.endTransmission(false);
  Wire.requestFrom(0x68, 2);
  int high = Wire.read();
  return high << 8 | Wire.read();
}

void setup() {
  Serial.begin(115200);
  Wire.begin();
  Wire.beginTransmission(0x68); Wire.write(0x6B); Wire.write(0); Wire.endTransmission();
  attachInterrupt(%(encoder)s, count, CHANGE);
  for (int pin : {%(high)s}) pinMode(pin, OUTPUT), digitalWrite(pin, HIGH);
}

void loop() {
  if (millis() - last < 10) return;
  last = millis();
  heading += gyro() / 131.0 * 0.01;
  analogWrite(%(left)s, 60), analogWrite(%(right)s, 60);
  if (last %% 100 == 0) Serial.println(String(heading) + " " + edges);
}
"""


def cpu_s() -> float:
    """Of this process and of its children that have ended."""
    return sum(os.times()[:4])


def run(
    sketch: Path, robot: str, emulator: str, seed: int, seconds: float
) -> tuple[list, float, float]:
    """The path, and the simulated and the CPU seconds. The build is not counted."""
    maze = tremaux.generate_maze("contest", size=6, seed=seed)
    model = Model(maze, load(RobotDescription, robot, "the benchmark"), seed)
    with closing(open_program(sketch, model, emulator)) as board:
        began_s = cpu_s()
        result = Referee(model, board, seconds=seconds).run()
    return list(result.path), model.seconds, cpu_s() - began_s


def speed(runs: list[tuple[list, float, float]]) -> str:
    return f"{sum(run[1] for run in runs) / sum(run[2] for run in runs):.1f} x real time"


def polling_sketch(folder: Path) -> Path:
    d = load(RobotDescription, "tof-gyro", "the benchmark")
    left, right = d.motors.left, d.motors.right
    high = ", ".join(filter(None, (left.forward, right.back, d.motors.standby)))
    pins = {"encoder": d.encoders.left.a, "high": high, "left": left.pwm, "right": right.pwm}
    (folder / "polling.ino").write_text("#include <initializer_list>" + POLLING % pins)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10, help="mazes of 6 x 6")
    parser.add_argument("--seconds", type=float, default=30)
    arguments = parser.parse_args()
    seeds, seconds = range(arguments.count), arguments.seconds

    follower = KIT / "wall_follower", str(KIT / "robot.yaml")
    native, avr = (
        [run(*follower, name, seed, seconds) for seed in seeds] for name in ("native", "avr")
    )
    print(f"The starter's wall follower: native {speed(native)}, simavr {speed(avr)}")
    paths = [(ours[0], chips[0]) for ours, chips in zip(native, avr, strict=True)]
    # The time may run out just as one of them enters a cell.
    same = sum(a == b or a[:-1] == b or a == b[:-1] for a, b in paths)
    cells = sum(len(path) for path, _ in paths)
    print(f"The same path in {same} of {len(paths)} mazes, {cells} cells in all")

    with tempfile.TemporaryDirectory() as folder:
        spun = run(polling_sketch(Path(folder)), "tof-gyro", "native", 0, seconds)
    print(f"An ESP32 sketch that spins on millis(): native {speed([spun])}")


if __name__ == "__main__":
    main()
