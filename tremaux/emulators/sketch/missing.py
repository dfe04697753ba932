"""Says what to do about a header that cannot be found, or a platform that is not simulated."""

import re
from collections.abc import Iterable
from pathlib import Path

from tremaux.emulators.sketch.platformio import INI, Environment

_PORT = (
    "Write the few functions that reach the hardware again with tremaux.h, and give the program "
    "a main(): see docs/reference/sketches.md."
)
_PLATFORMS = {
    "the ESP-IDF": r"(driver|soc|hal|rom|esp32|esp_adc|freertos)/.*|esp_\w+\.h|nvs\w*\.h|app_main"
    r"|gpio_(config|config_t|set_direction|reset_pin|install_isr_service)",
    "the Pico SDK": r"(pico|hardware)/.*|.*\.pio\.h|stdio_init_all|gpio_(init|put|set_function)",
    "a Raspberry Pi": r"(wiringPi\w*|softPwm|pigpio\w*|lgpio|bcm2835|gpiod)\.h(pp)?|linux/i2c.*",
    "STM32duino's timer driver": r"HardwareTimer(\.h)?",
    "Mbed OS": r"mbed\.h",
    "Zephyr": r"zephyr/.*",
    "an ESP8266": r"ESP8266\w+\.h",
}
"""By the headers and the functions that give them away."""
_RADIO = re.compile(r"(WiFi|WebServer|ESPAsync|Async[TU]|(Nim)?BLE|Bluetooth|ArduinoOTA|ESPmDNS).*")
_LIBRARIES = {
    "Adafruit_GFX.h": "Adafruit GFX Library",
    "Adafruit_I2CDevice.h": "Adafruit BusIO",
    "Adafruit_MPU6050.h": "Adafruit MPU6050",
    "Adafruit_SSD1306.h": "Adafruit SSD1306",
    "Adafruit_Sensor.h": "Adafruit Unified Sensor",
    "Adafruit_VL53L0X.h": "Adafruit_VL53L0X",
    "Adafruit_VL6180X.h": "Adafruit_VL6180X",
    "AFMotor.h": "Adafruit Motor Shield library",
    "ArduinoJson.h": "ArduinoJson",
    "LiquidCrystal_I2C.h": "LiquidCrystal I2C",
    "MPU6050.h": "MPU6050",
    "MPU6050_light.h": "MPU6050_light",
    "NewPing.h": "NewPing",
    "PID_v1.h": "PID",
    "QTRSensors.h": "QTRSensors",
    "U8g2lib.h": "U8g2",
    "VL53L0X.h": "VL53L0X",
    "VL53L1X.h": "VL53L1X",
    "VL6180X.h": "VL6180X",
}
"""The usual ones, as the Arduino Library Manager names them."""


def platform_of(name: str) -> str | None:
    """The platform that a header or a function belongs to, if it is one that is not simulated."""
    return next((each for each, names in _PLATFORMS.items() if re.fullmatch(names, name)), None)


def not_simulated(name: str, is_arduino: bool = False) -> str:
    hide = "Use the Arduino core's calls, or put what needs it inside #ifndef TREMAUX_NATIVE."
    advice = hide if is_arduino else _PORT
    return f"{name} belongs to {platform_of(name)}, which is not simulated. {advice}"


def how_to_get(header: str, unfound: Iterable[str], environment: Environment | None) -> str:
    """`unfound` are all the headers that no file or library supplies, so one message names all."""
    if _RADIO.fullmatch(header):
        return (
            f"{header} is for a radio. Only the native emulator's ESP32, ESP32-S3 and Pico have "
            "one, with the usual libraries. Check the description's board, or put what needs it "
            "inside #ifndef TREMAUX_NATIVE."
        )
    if header.startswith("."):
        return f"The project lacks its own {header}. If that is in a git submodule, fetch it."
    otherwise = "or give the folder that holds it with --libraries."
    if environment and environment.lib_deps and not environment.library_folders[-1].is_dir():
        return (
            f"The lib_deps of {INI} are not installed: {', '.join(environment.lib_deps)}. "
            f"If {header} is in one, run `pio pkg install` in the project's folder, {otherwise}"
        )
    if environment:
        return (
            f"If {header} is a library's, add it to lib_deps and run `pio pkg install`, {otherwise}"
        )
    if header in _LIBRARIES:
        names = (_LIBRARIES[each] for each in (header, *sorted(unfound)) if each in _LIBRARIES)
        quoted = " ".join(f'"{name}"' for name in dict.fromkeys(names))
        return (
            f"{header} is in a library that is not installed. Use the Arduino IDE's Library "
            f"Manager or `arduino-cli lib install {quoted}`, {otherwise}"
        )
    return (
        f"If {header} is your own, put it beside the sketch. If it is a library's, install that "
        f"with the Arduino IDE's Library Manager (search for {Path(header).stem}), {otherwise}"
    )
