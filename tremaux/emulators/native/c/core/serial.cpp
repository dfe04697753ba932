// Serial ports. Bytes take their time at the baud rate, and buffers fill as on the board.
//
// What the host sends reaches every open port. The host hears `Serial`, or the other ports if the
// sketch never opens `Serial`.
#include <SoftwareSerial.h>

#include "machine.h"

using namespace tremaux;

HardwareSerial Serial, Serial1, Serial2, Serial3;

namespace {

constexpr int BUFFER = SERIAL_RX_BUFFER_SIZE - 1, MAX_PORTS = 8;
constexpr Nanos BYTE_INTERRUPT_TIME = 6400;
HardwareSerial *open_ports[MAX_PORTS];
Nanos received_until;

}  // namespace

struct tremaux::Uart {
  static void take_pins(HardwareSerial &port, bool taken) {
    HardwareSerial *numbered[] = {&Serial, &Serial1, &Serial2, &Serial3};
    for (int number = 0; number < 4; number++) {
      if (&port != numbered[number]) continue;
      if (port.tx_ < 0) port.tx_ = wiring_board.serial[number].tx;
      if (port.rx_ < 0) port.rx_ = wiring_board.serial[number].rx;
      port.lost_tx_ = port.lost_rx_ = false;
      wiring_serial_pin(port.tx_, true, taken, now), wiring_serial_pin(port.rx_, false, taken, now);
    }
  }

  static void lose_pin(HardwareSerial &port, int pin) {
    if (pin != port.tx_ && pin != port.rx_) return;
    bool is_tx = pin == port.tx_;
    (is_tx ? port.lost_tx_ : port.lost_rx_) = true;
    wiring_serial_pin(pin, is_tx, false, now);
    wiring_pin_fault(pin, is_tx ? "is taken from the serial port, so what is printed is lost."
                                : "is taken from the serial port, which then hears nothing.");
  }

  static void transmit(HardwareSerial &port, Nanos until) {
    for (; port.sending_.size() && port.next_sent_ <= until; port.next_sent_ += port.byte_time_) {
      uint8_t byte = port.sending_.pop();
      interrupt_time += BYTE_INTERRUPT_TIME;
      if (!port.lost_tx_ && (&port == &Serial || !Serial.byte_time_)) wiring_send(byte);
    }
  }

  static void receive() {
    HardwareSerial *first = Serial.byte_time_ ? &Serial : open_ports[0];
    Nanos byte_time = first ? first->byte_time_ : 0;
    for (; received_until + byte_time <= now; received_until += byte_time) {
      int byte = wiring_receive();
      if (byte < 0) {
        received_until = now;
        return;
      }
      for (HardwareSerial *port : open_ports) {
        if (port && !port->lost_rx_ && port->received_.size() < BUFFER) port->received_.push(byte);
      }
    }
  }
};

void tremaux::serial_catch_up() {
  Uart::receive();
  for (HardwareSerial *port : open_ports) {
    if (port) Uart::transmit(*port, now);
  }
}

void tremaux::serial_lose_pin(int pin) {
  for (HardwareSerial *port : open_ports) {
    if (port) Uart::lose_pin(*port, pin);
  }
}

void tremaux::serial_drain() {
  for (HardwareSerial *port : open_ports) {
    if (port) Uart::transmit(*port, NEVER - SECOND);
  }
}

void HardwareSerial::begin(uint32_t baud, uint32_t, int rx, int tx, bool, uint32_t, uint32_t,
                           Here) {
  spend();
#ifdef ARDUINO_ARCH_RP2040
  if (this == &Serial) baud = 2000000;  // USB, whatever the sketch asks for
#endif
  end();
  if (rx >= 0 || tx >= 0) setRx(rx), setTx(tx);
  byte_time_ = 10 * SECOND / constrain(baud, 300u, 2000000u);
  Uart::take_pins(*this, true);
  for (HardwareSerial *&port : open_ports) {
    if (port) continue;
    port = this;
    break;
  }
}

void HardwareSerial::end() {
  if (!byte_time_) return;
  flush();
  byte_time_ = 0;
  Uart::take_pins(*this, false);
  for (HardwareSerial *&port : open_ports) {
    if (port == this) port = nullptr;
  }
}

int HardwareSerial::available() {
  spend(IS_AVR ? CALL_TIME / 2 : CALL_TIME);
  Uart::receive();
  return received_.size();
}

int HardwareSerial::peek() { return available() ? received_.front() : -1; }
int HardwareSerial::read() { return available() ? received_.pop() : -1; }

int HardwareSerial::availableForWrite() {
  spend();
  Uart::transmit(*this, now);
  return max(0, BUFFER - sending_.size());
}

void HardwareSerial::flush() {
  spend();
  if (sending_.size()) wait_until(next_sent_ + (sending_.size() - 1) * byte_time_);
  Uart::transmit(*this, now);
}

size_t HardwareSerial::write(uint8_t byte) {
  spend(2 * CALL_TIME);
  if (!byte_time_) {
    warn("the sketch prints to a serial port before its begin(), so that text is lost.");
    return 1;
  }
  for (Uart::transmit(*this, now); sending_.size() >= BUFFER; Uart::transmit(*this, now)) {
    wait_until(next_sent_);
  }
  if (!sending_.size()) next_sent_ = now + byte_time_;
  sending_.push(byte);
  return 1;
}

// It times each bit in a loop, with interrupts off.
size_t SoftwareSerial::write(uint8_t byte) {
  int enabled = tremaux_interrupts_enabled();
  noInterrupts();
  HardwareSerial::write(byte);
  flush();
  tremaux_interrupts(enabled);
  return 1;
}

// Where printf goes on a 32-bit chip, whether or not the sketch has opened the port.
void tremaux::console_write(uint8_t byte) {
  if (!Serial.opened()) Serial.begin(115200);
  Serial.write(byte);
}
