#include "wiring.h"

#include "place.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
__declspec(dllimport) unsigned __stdcall SetErrorMode(unsigned);
#define NOWHERE "NUL"
#else
#include <sys/resource.h>
#include <unistd.h>
#define NOWHERE "/dev/null"
#endif

// A message is the count of its records, the count of its bytes, the records and the bytes. A
// record takes the next `size` of the bytes. The kinds are the same as in records.py.
typedef struct {
  uint8_t kind, pin;
  uint16_t size;
  int32_t number;
  double value, at_s;
} Record;

// To the circuit: first those that wait in the queue, then those that end a message.
enum { WRITE, MODE, SERVO, SENT, READ, SAMPLED, STORE, WARN, RAM, DRIVE, I2C_POST };
enum { SLICE_ENDS = 11, EDGES, ANALOG, I2C_WRITE, I2C_READ, SENSE, WHEEL, RESTART, END, FAIL };
enum { PIN_FAULT = 40, PLACE = 50, TRACED = 70 };
enum { I2C_BATCH = 80, TONE, BITSTREAM, I2C_PINS, SPI_TRANSFER };
// From the circuit.
enum { EDGE, COUNT, LIGHT, RECEIVED, RUN, ANSWER, URGENT, ENCODER, EEPROM, HANG, MEASURE_RAM };
enum { BOARD = 40, CLOCKED, NOISE, RUN_AHEAD = 60, TRACE = 70, CONSTANTS };
// Either way.
enum { FLASH = 90, FLASH_PAGE = 256 };

enum { QUEUE = 4096, MAX_CHANGES = 32, MAX_TRANSFER = 256 };
enum { MAX_PLACE_GAP = 50000000 };  // in nanoseconds

typedef struct {
  uint8_t *bytes;
  size_t size, room;
} Buffer;

typedef struct {
  Nanos at;
  uint8_t pin, level;
} Edge;

typedef struct {
  int a, b, is_xor;  // whether the first pin carries A xor B
  int32_t count, from, to;
  Nanos due;
} Encoder;

typedef struct {
  int mode, urgent, clocked, read, port_read;
  double level;
  // While a serial port has the pin, what the program and the parts do with it is only kept.
  int is_taken, is_tx, own_mode, input, has_input;
  double own_level;
  // After MAX_CHANGES in one slice, only the mean level is passed on.
  int changes;
  Nanos busy_since, changed;
  double area;
  double dark, lit, mean_lit, deviation;
  uint64_t noise_state;
  int emitter;
  uint32_t light_slice, sampled_slice;
} Line;

uint8_t wiring_eeprom[EEPROM_BYTES];
double wiring_constants[32];  // for a build that serves many values: see native/sharing.py
const uint8_t *wiring_memory;
Board wiring_board;
double (*wiring_emitter_level)(int pin, double mean);

static FILE *from_circuit, *to_circuit;
static Buffer records, payload, inbox, sent, edges, traces, flash;
static size_t next_edge;
static Line lines[PIN_COUNT + 1];
static Encoder encoders[2];
static Nanos slice_start, slice_end;
static uint32_t slice = 1;
// A slice that begins before `ahead_until_s` needs no input. These are in seconds, so that the
// slices end exactly where the circuit's do.
static double slice_end_s, slice_s, ahead_until_s;
static int busy_lines, bus_hung;
static uint8_t received[QUEUE];
static unsigned received_head, received_tail;
static double answer;
static const uint8_t *answer_bytes;
static size_t answer_size;

// The last one-byte read. A status register that is polled is fetched only once in each slice.
static struct {
  int address, reads, held;
  uint8_t written[2], byte;
  size_t size;
  uint32_t slice;
} bus = {.address = -1};

// An address whose writes all get one answer, since a display is there, or nothing.
static struct {
  int address, status;
} settled = {-1, 0};

// The bits that a pin is sending as short pulses, as to a chain of LEDs.
enum { ONE_BIT_NS = 560, MAX_BIT_NS = 1300, LATCH_NS = 200000, BIT_NS = 1250 };
static struct {
  int pin;
  size_t bits;
  Nanos last;
  uint8_t bytes[QUEUE];
} stream;

static void *grow(Buffer *buffer, size_t by) {
  if (buffer->size + by >= buffer->room) {
    buffer->room = 2 * (buffer->size + by) + 256;
    buffer->bytes = realloc(buffer->bytes, buffer->room);
    if (!buffer->bytes) abort();
  }
  buffer->size += by;
  return buffer->bytes + buffer->size - by;
}

// The whole pages that hold those bytes then exist.
static uint8_t *in_flash(size_t address, size_t size) {
  while (flash.size <= address + size) memset(grow(&flash, FLASH_PAGE), 0xFF, FLASH_PAGE);
  return flash.bytes + address;
}

static Nanos nanos(double seconds) { return (Nanos)(seconds * 1e9 + 0.5); }

static void post_bytes(int kind, int pin, double value, Nanos at, const void *data, size_t size) {
  *(Record *)grow(&records, sizeof(Record)) = (Record){kind, pin, size, 0, value, at / 1e9};
  if (size) memcpy(grow(&payload, size), data, size);
}

static void post(int kind, int pin, double value, Nanos at) {
  post_bytes(kind, pin, value, at, NULL, 0);
}

// The record that was posted last, if it is of that kind and has not been sent.
static Record *last_posted(int kind) {
  Record *last = records.size ? (Record *)(records.bytes + records.size) - 1 : NULL;
  return last && last->kind == kind ? last : NULL;
}

static void post_sent(void) {
  if (sent.size) post_bytes(SENT, 0, 0, 0, sent.bytes, sent.size);
  sent.size = 0;
}

// Each TRACE gave an address as its number, and a size as its pin.
static void post_traced(void) {
  const Record *trace = (const Record *)traces.bytes;
  for (size_t i = 0; i < traces.size / sizeof *trace; i++) {
    post_bytes(TRACED, 0, i, 0, wiring_memory + trace[i].number, trace[i].pin);
  }
}

static void flush(void) {
  uint32_t head[2] = {records.size / sizeof(Record), payload.size};
  fwrite(head, sizeof head, 1, to_circuit);
  fwrite(records.bytes, 1, records.size, to_circuit);
  if (payload.size) fwrite(payload.bytes, 1, payload.size, to_circuit);
  if (fflush(to_circuit)) _Exit(0);
  records.size = payload.size = 0;
}

// It cancels the later edges of its pin, as when an RC sensor is charged again before it has
// drained.
static void add_edge(Edge edge) {
  size_t kept = next_edge;
  for (size_t i = next_edge; i < edges.size / sizeof edge; i++) {
    Edge queued = ((Edge *)edges.bytes)[i];
    if (queued.pin != edge.pin || queued.at <= edge.at) ((Edge *)edges.bytes)[kept++] = queued;
  }
  edges.size = kept * sizeof edge;
  grow(&edges, sizeof edge);
  Edge *queue = (Edge *)edges.bytes;
  size_t i = edges.size / sizeof edge - 1;
  for (; i > next_edge && queue[i - 1].at > edge.at; i--) queue[i] = queue[i - 1];
  queue[i] = edge;
}

// Edges are spread evenly over the slice.
static void plan_edge(Encoder *encoder) {
  int64_t all = llabs((int64_t)encoder->to - encoder->from);
  int64_t done = llabs((int64_t)encoder->count - encoder->from);
  encoder->due =
      done < all ? slice_start + (slice_end - slice_start) * (2 * done + 1) / (2 * all) : NEVER;
}

static void show_input(int pin, int level) {
  Line *line = &lines[pin];
  line->input = level, line->has_input = 1;
  processor_input(pin, level || (line->is_taken && line->is_tx));
}

// A and B follow a Gray code. The first pin changes last, as it is the one that interrupts.
static void show_encoder(const Encoder *encoder) {
  int phase = encoder->count & 3, a = phase >= 2, b = phase == 1 || phase == 2;
  if (encoder->b != NO_PIN) show_input(encoder->b, b);
  if (encoder->a != NO_PIN) show_input(encoder->a, encoder->is_xor ? a ^ b : a);
}

static void begin_slice(double end_s) {
  slice_start = slice_end, slice_end = nanos(slice_end_s = end_s);
  for (int wheel = 0; wheel < 2; wheel++) {
    encoders[wheel].from = encoders[wheel].count;
    plan_edge(&encoders[wheel]);
  }
}

static void take(const Record *record, const uint8_t *data) {
  Line *line = &lines[record->pin % (PIN_COUNT + 1)];
  Encoder *encoder = &encoders[record->pin & 1];
  switch (record->kind) {
    case EDGE: add_edge((Edge){nanos(record->at_s), record->pin, record->number}); break;
    case COUNT: encoder->to = record->number; break;
    case LIGHT:  // at_s carries what the emitter adds
      line->dark = record->value, line->lit = record->at_s, line->emitter = record->number;
      line->light_slice = slice, line->deviation = 0;
      break;
    case NOISE:
      line->mean_lit = line->lit - record->value, line->deviation = record->at_s;
      memcpy(&line->noise_state, &record->value, sizeof line->noise_state);  // so it is seeded
      break;
    case RECEIVED:  // bytes that do not fit are lost, as on a real line
      for (int i = 0; i < record->size && received_head - received_tail < QUEUE; i++) {
        received[received_head++ % QUEUE] = data[i];
      }
      break;
    case RUN: begin_slice(record->at_s), bus_hung = record->number; break;
    case RUN_AHEAD: slice_s = record->value, ahead_until_s = record->at_s; break;
    case ANSWER: answer = record->value, answer_bytes = data, answer_size = record->size; break;
    case URGENT: line->urgent = 1; break;
    case CLOCKED: line->clocked = 1; break;
    case ENCODER:
      *encoder = (Encoder){data[0], data[1], data[2], record->number, 0, record->number, NEVER};
      show_encoder(encoder);
      break;
    case EEPROM: memcpy(wiring_eeprom, data, record->size); break;
    case FLASH: memcpy(in_flash(record->value, record->size), data, record->size); break;
    case BOARD: memcpy(&wiring_board, data, sizeof wiring_board); break;
    case CONSTANTS: memcpy(wiring_constants, data, record->size); break;
    case TRACE: *(Record *)grow(&traces, sizeof *record) = *record; break;
    case HANG: processor_hang(); break;
    case MEASURE_RAM: processor_measure_ram(); break;
  }
}

// The process ends here when Python closes the pipe, or dies.
static void listen_to_circuit(void) {
  uint32_t head[2];
  if (fread(head, sizeof head, 1, from_circuit) != 1) _Exit(0);
  size_t size = head[0] * sizeof(Record) + head[1];
  inbox.size = 0, ahead_until_s = 0;
  if (fread(grow(&inbox, size), 1, size, from_circuit) != size) _Exit(0);
  const Record *record = (const Record *)inbox.bytes;
  const uint8_t *data = (const uint8_t *)(record + head[0]);
  for (uint32_t i = 0; i < head[0]; data += record[i++].size) take(record + i, data);
}

static double ask(int kind, int pin, double value, Nanos now, const void *data, size_t size) {
  post_bytes(kind, pin, value, now, data, size);
  flush();
  listen_to_circuit();
  return answer;
}

// The circuit must hear of the slices that were run ahead, to tell when the crash was.
static void on_crash(int number) {
  flush();
  signal(number, SIG_DFL);
  raise(number);
}

Nanos wiring_open(void) {
  // The program's own stdin and stdout lead nowhere, so that it cannot garble the messages.
  int in = dup(0), out = dup(1);
#ifdef _WIN32
  _setmode(in, _O_BINARY), _setmode(out, _O_BINARY);
  SetErrorMode(3);  // a crash opens no dialog
#else
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30});
#endif
  from_circuit = fdopen(in, "rb"), to_circuit = fdopen(out, "wb");
  if (!from_circuit || !to_circuit) _Exit(1);
  if (!freopen(NOWHERE, "r", stdin) || !freopen(NOWHERE, "w", stdout)) _Exit(1);
  setvbuf(to_circuit, NULL, _IOFBF, 1 << 16);
  signal(SIGFPE, on_crash), signal(SIGABRT, on_crash), signal(SIGILL, on_crash);
  for (int wheel = 0; wheel < 2; wheel++) encoders[wheel].a = encoders[wheel].b = NO_PIN;
  listen_to_circuit();
  return slice_start;
}

static Nanos edge_due(void) {
  return next_edge * sizeof(Edge) < edges.size ? ((Edge *)edges.bytes)[next_edge].at : NEVER;
}

Nanos wiring_due(void) {
  Nanos due = edge_due() < slice_end ? edge_due() : slice_end;
  for (int wheel = 0; wheel < 2; wheel++) {
    if (encoders[wheel].due < due) due = encoders[wheel].due;
  }
  return due;
}

// Samples come at uneven times, so that no loop stays in step with them.
static void sample_place(Nanos now, int is_last) {
  static uint8_t last[MAX_PLACE_BYTES];
  static size_t last_size;
  static Nanos due;
  if (now < due && !is_last) return;
  due = now + (slice * 2654435761u >> 24) * (MAX_PLACE_GAP / 256);
  uint8_t sample[MAX_PLACE_BYTES];
  size_t size = processor_sample_place(sample);
  if (!is_last && size == last_size && !memcmp(sample, last, size)) return;
  memcpy(last, sample, last_size = size);
  post_bytes(PLACE, 0, is_last, now, sample, size);
}

static void latch_stream(Nanos now) {
  if (stream.bits >= 24) post_bytes(BITSTREAM, stream.pin, 0, now, stream.bytes, stream.bits / 8);
  stream.bits = 0;
}

static void add_to_stream(int pin, int bit, Nanos now) {
  if (pin != stream.pin || now >= stream.last + LATCH_NS) latch_stream(now);
  stream.pin = pin, stream.last = now;
  if (stream.bits == 8 * sizeof stream.bytes) return;
  uint8_t *byte = &stream.bytes[stream.bits++ / 8];
  *byte = *byte << 1 | bit;
}

static void end_slice(Nanos now) {
  if (now >= stream.last + LATCH_NS) latch_stream(now);
  processor_slice_ends(now);
  sample_place(now, 0);
  for (int pin = 0; busy_lines && pin < PIN_COUNT; pin++) {
    Line *line = &lines[pin];
    if (line->changes > MAX_CHANGES && now > line->busy_since) {
      double area = line->area + line->level * (now - line->changed);
      post(WRITE, pin, area / (now - line->busy_since), line->busy_since);
    }
    if (line->changes > MAX_CHANGES) post(WRITE, pin, line->level, now);
    line->changes = 0;
  }
  busy_lines = 0;
  post_sent();
  post_traced();
  if (next_edge) {
    edges.size -= next_edge * sizeof(Edge);
    memmove(edges.bytes, edges.bytes + next_edge * sizeof(Edge), edges.size);
    next_edge = 0;
  }
  slice++;
  if (slice_end_s < ahead_until_s) {
    if (last_posted(SLICE_ENDS)) {
      last_posted(SLICE_ENDS)->value++;
    } else {
      post(SLICE_ENDS, 1, 0, now);
    }
    begin_slice(slice_end_s + slice_s);
  } else {
    ask(SLICE_ENDS, 0, 0, now, NULL, 0);
  }
}

void wiring_play(Nanos now) {
  for (Nanos due; (due = wiring_due()) <= now;) {
    Encoder *encoder = &encoders[encoders[1].due == due];
    if (encoder->due == due) {
      encoder->count += encoder->to > encoder->count ? 1 : -1;
      plan_edge(encoder);
      show_encoder(encoder);
    } else if (edge_due() == due) {
      Edge edge = ((Edge *)edges.bytes)[next_edge++];
      show_input(edge.pin, edge.level);
    } else {
      end_slice(now);
    }
  }
}

static void release_held_write(Nanos now) {
  if (!bus.held) return;
  post_bytes(I2C_POST, bus.address, 0, now, bus.written, bus.size);
  bus.held = bus.reads = 0;
}

// An echo starts when a trigger falls, a pull-up ends a pin's floating, and an XSHUT pin changes
// who is on the bus.
static void after_change(int pin, int is_new_mode, Nanos now) {
  if (!lines[pin].urgent) return;
  release_held_write(now);
  bus.address = -1;
  ahead_until_s = 0;  // a part may answer this change
  // No answer is due while the pin is driven high, nor for a write to an input.
  int is_output = lines[pin].mode == MODE_OUTPUT;
  if (is_output ? lines[pin].level == 0 : is_new_mode) ask(EDGES, 0, 0, now, NULL, 0);
}

static void set_mode(int pin, int mode, Nanos now) {
  if (lines[pin].mode == mode) return;
  lines[pin].mode = mode;
  if (lines[pin].urgent) lines[pin].read = 0;  // it may float now
  post(MODE, pin, mode, now);
  after_change(pin, 1, now);
}

static void set_level(int pin, double level, Nanos now) {
  Line *line = &lines[pin];
  if (line->level == level) return;
  Nanos high = now - line->changed;
  if (line->level == 1 && high < MAX_BIT_NS) add_to_stream(pin, high >= ONE_BIT_NS, now);
  busy_lines = 1;
  if (wiring_needs_edges(pin) || ++line->changes <= MAX_CHANGES) {
    post(WRITE, pin, level, now);
    line->busy_since = now, line->area = 0;
  } else {
    line->area += line->level * (now - line->changed);
  }
  line->level = level, line->changed = now;
  after_change(pin, 0, now);
}

void wiring_mode(int pin, int mode, Nanos now) {
  lines[pin].own_mode = mode;
  if (!lines[pin].is_taken) set_mode(pin, mode, now);
}

void wiring_write(int pin, double level, Nanos now) {
  lines[pin].own_level = level;
  if (!lines[pin].is_taken) set_level(pin, level, now);
}

// Both lines of a serial port idle high: the chip drives TX, and the USB adapter RX.
void wiring_serial_pin(int pin, int is_tx, int is_taken, Nanos now) {
  if (pin >= PIN_COUNT || lines[pin].is_taken == is_taken) return;
  Line *line = &lines[pin];
  line->is_taken = is_taken, line->is_tx = is_tx;
  if (is_taken) {
    wiring_pin_fault(pin, is_tx ? "is the serial port's TX, which begin() takes and holds high."
                                : "is the serial port's RX, which begin() takes as an input.");
  }
  set_level(pin, is_taken ? 1 : line->own_level, now);
  set_mode(pin, is_taken ? MODE_OUTPUT : line->own_mode, now);
  if (line->has_input) show_input(pin, line->input);
}

void wiring_servo(int pin, double pulse_us, Nanos now) { post(SERVO, pin, pulse_us, now); }

void wiring_tone(int pin, double hz, Nanos now) { post(TONE, pin, hz, now); }

void wiring_bitstream(int pin, const uint8_t *data, size_t size, Nanos now) {
  for (size_t n = 0; n < 8 * size; n++)
    add_to_stream(pin, data[n / 8] >> (7 - n % 8) & 1, now + n * BIT_NS);
}

void wiring_note_read(int pin) {
  if (lines[pin].read) return;
  lines[pin].read = 1;
  const char *place = processor_place();
  post_bytes(READ, pin, 0, 0, place, strlen(place));
}

void wiring_note_port_read(int pin) {
  if (!lines[pin].port_read) post(READ, pin, 1, 0);
  lines[pin].port_read = 1;
}

// The circuit draws a slice's first reading of a reflection. Each further one has its own noise.
static double take_reflection(Line *line) {
  double lit = line->lit;
  if (!line->deviation) return lit;
  double sum = 0;  // of three uniform draws from -1 to 1, whose variance is 1
  for (int draw = 0; draw < 3; draw++) {
    line->noise_state = line->noise_state * 6364136223846793005u + 1442695040888963407u;
    sum += (line->noise_state >> 32) / 2147483648.0 - 1;
  }
  double next = line->mean_lit + sum * line->deviation;
  line->lit = next < 0 ? 0 : next;
  return lit;
}

double wiring_analog(int pin, Nanos now) {
  Line *line = &lines[pin];
  if (line->sampled_slice != slice) post(SAMPLED, pin, 0, now);  // the next slice brings it along
  line->sampled_slice = slice;
  if (line->light_slice != slice) ask(ANALOG, pin, 0, now, NULL, 0);
  double share = line->dark;
  if (line->emitter == NO_PIN) {
    share += take_reflection(line);
  } else if (lines[line->emitter].mode == MODE_OUTPUT) {
    double mean = lines[line->emitter].level;
    double level = wiring_emitter_level ? wiring_emitter_level(line->emitter, mean) : mean;
    if (level) share += level * take_reflection(line);
  }
  return share < 0 ? 0 : share > 1 ? 1 : share;
}

int wiring_needs_edges(int pin) { return lines[pin].urgent || lines[pin].clocked; }

void wiring_i2c_use(int sda, int scl, Nanos now) {
  static int last_sda = -1, last_scl;
  if (sda == last_sda && scl == last_scl) return;
  last_sda = sda, last_scl = scl;
  release_held_write(now);
  bus.address = settled.address = -1;
  post(I2C_PINS, sda, scl, now);
}

// Writes that follow each other share a record. Each has its size before it, in two bytes.
static void add_to_batch(int address, const uint8_t *data, size_t size, Nanos now) {
  Record *last = last_posted(I2C_BATCH);
  if (!last || last->size > QUEUE) post(I2C_BATCH, address, 0, now);
  last_posted(I2C_BATCH)->size += 2 + size;
  uint8_t *bytes = grow(&payload, 2 + size);
  bytes[0] = size, bytes[1] = size >> 8;
  if (size) memcpy(bytes + 2, data, size);
}

int wiring_i2c_write(int address, const uint8_t *data, size_t size, Nanos now) {
  if (address == settled.address && !bus_hung) {
    if (settled.status == I2C_ACK) add_to_batch(address, data, size, now);
    return settled.status;
  }
  settled.address = -1;
  release_held_write(now);
  int just_answered = !bus_hung && address == bus.address && bus.reads, status = I2C_ACK;
  if (just_answered && bus.reads == 1 && bus.slice == slice && size && size == bus.size &&
      !memcmp(data, bus.written, size)) {
    bus.held = 1;
    return I2C_ACK;
  }
  if (just_answered) {
    post_bytes(I2C_POST, address, 0, now, data, size);
  } else {
    status = ask(I2C_WRITE, address, 0, now, data, size);
    if (answer_size) settled.address = address, settled.status = status;
  }
  bus.address = address, bus.reads = 0, bus.size = size <= sizeof bus.written ? size : 0;
  if (bus.size) memcpy(bus.written, data, size);
  return status;
}

int wiring_i2c_read(int address, uint8_t *data, size_t size, Nanos now) {
  if (!bus_hung && bus.held && address == bus.address && size == 1) {
    bus.held = 0;
    *data = bus.byte;
    return I2C_ACK;
  }
  release_held_write(now);
  int status = ask(I2C_READ, address, size, now, NULL, 0);
  if (status != I2C_ACK || address != bus.address) bus.address = -1;
  if (status != I2C_ACK || !size) return status;
  memcpy(data, answer_bytes, size);
  bus.reads += size, bus.byte = *data, bus.slice = slice;
  return status;
}

void wiring_spi(const SpiMaster *master, const uint8_t *out, uint8_t *in, size_t size, Nanos now) {
  enum { HEAD = offsetof(SpiMaster, lsb_first) + 1 };
  static int has_asked, has_parts = 1;
  size_t done = 0;
  for (size_t count; has_parts && done < size; done += count) {
    uint8_t message[HEAD + MAX_TRANSFER];
    count = size - done < MAX_TRANSFER ? size - done : MAX_TRANSFER;
    memcpy(message, master, HEAD), memcpy(message + HEAD, out + done, count);
    if (has_asked && !in) {
      post_bytes(SPI_TRANSFER, 0, master->hz, now, message, HEAD + count);
      continue;
    }
    has_asked = 1, has_parts = ask(SPI_TRANSFER, 1, master->hz, now, message, HEAD + count);
    if (in) memcpy(in + done, answer_bytes, count);
  }
  if (in) memset(in + done, 0, size - done);
}

void wiring_store(int address, uint8_t value) {
  if (wiring_eeprom[address] != value) post(STORE, value, address, 0);
  wiring_eeprom[address] = value;
}

void wiring_read_flash(size_t address, void *bytes, size_t size) {
  memcpy(bytes, in_flash(address, size), size);
}

void wiring_write_flash(size_t address, const void *bytes, size_t size) {
  if (!memcmp(in_flash(address, size), bytes, size)) return;
  memcpy(flash.bytes + address, bytes, size);
  for (size_t page = address - address % FLASH_PAGE; page < address + size; page += FLASH_PAGE) {
    post_bytes(FLASH, 0, page, 0, flash.bytes + page, FLASH_PAGE);
  }
}

void wiring_send(uint8_t byte) {
  *(uint8_t *)grow(&sent, 1) = byte;
  if (sent.size == QUEUE) post_sent();
}

int wiring_receive(void) {
  return received_head == received_tail ? -1 : received[received_tail++ % QUEUE];
}

void wiring_drive(double left, double right, Nanos now) {
  static int has_driven;
  if (!has_driven) has_driven = 1, ahead_until_s = 0;  // the slices get shorter
  post(DRIVE, 0, left, now);
  post(DRIVE, 1, right, now);
}

double wiring_sense(const char *name, Nanos now) {
  return ask(SENSE, 0, 0, now, name, strnlen(name, MAX_TRANSFER));
}

int32_t wiring_count(int wheel, Nanos now) { return ask(WHEEL, wheel, 0, now, NULL, 0); }

void wiring_report_ram(int bytes) { post(RAM, 0, bytes, 0); }

void wiring_warn(const char *text) { post_bytes(WARN, 0, 0, 0, text, strnlen(text, QUEUE)); }
void wiring_withdraw(const char *text) { post_bytes(WARN, 0, 1, 0, text, strnlen(text, QUEUE)); }

void wiring_pin_fault(int pin, const char *text) {
  static const char *last[PIN_COUNT];  // a loop would repeat it without end
  if (last[pin] == text) return;
  last[pin] = text;
  char message[QUEUE];
  snprintf(message, sizeof message, "%s\n%s", processor_place(), text);
  post_bytes(PIN_FAULT, pin, 0, 0, message, strlen(message));
}

static __attribute__((noreturn)) void leave(int kind, Nanos now, const char *text) {
  if (kind != RESTART) sample_place(now, 1);
  post_sent();
  post_traced();
  post_bytes(kind, 0, 0, now, text, strnlen(text, QUEUE));
  flush();
  _Exit(0);
}

void wiring_restart(Nanos now) { leave(RESTART, now, ""); }
void wiring_end(void) { leave(END, 0, ""); }
void wiring_fail(const char *text) { leave(FAIL, 0, text); }
