// The map and the legs of a contest, kept in the EEPROM after the settings. Tremaux's
// robot/contest/record.py gives the format. A reading is saved only after a delay with no mismatch,
// so that what the robot misread on its way into a crash is never saved.
#pragma once

#include "console.h"
#include "mission.h"
#include "policy.h"
#include "robot.h"
#include "store.h"

namespace record {

using namespace tremaux::solver;
using policy::Leg;

const uint16_t MAP_AT = store::SIZE + sizeof MISSION, LEGS_AT = MAP_AT + sizeof(Maze::edges);
const uint16_t LAST_AT = store::EEPROM_BYTES - 1;
const uint16_t MOVES_END = LAST_AT - 8 * sizeof(Leg);  // leaves room for later legs' headers
const uint8_t COMMIT_DELAY = 12;                       // readings
const uint8_t WRITE_MS = 4;

Leg leg;
uint16_t leg_at = LEGS_AT;
uint8_t unsaved_moves = 0;

Maze::Cell pending[COMMIT_DELAY], cell_to_save;
uint8_t readings = 0, sides_to_save = 0, saved_ms = 0;

NOINLINE void put(uint16_t address, uint8_t value) {
  board::feedWatchdog();
  if (address <= LAST_AT && store::readByte(address) != value) store::writeByte(address, value);
}

NOINLINE void putAll(uint16_t address, const void *bytes, uint16_t count) {
  for (uint16_t at = 0; at < count; at++)
    put(address + at, static_cast<const uint8_t *>(bytes)[at]);
}

NOINLINE void getAll(uint16_t address, void *bytes, uint16_t count) {
  while (count--) static_cast<uint8_t *>(bytes)[count] = store::readByte(address + count);
}

NOINLINE void saveMap(const Maze &map) { putAll(MAP_AT, &map.edges, sizeof map.edges); }

// Drops the readings that are still pending.
void loadMap(Maze &map) {
  getAll(MAP_AT, &map.edges, sizeof map.edges);
  readings = sides_to_save = 0;
}

// This cell's walls have been read. Queue the cell of COMMIT_DELAY readings ago for saveSome(),
// unless recent readings have contradicted the map.
void noteReading(Maze::Cell cell, bool mismatched) {
  Maze::Cell &oldest = pending[readings % COMMIT_DELAY];
  cell_to_save = oldest;
  oldest = cell;
  sides_to_save = readings >= COMMIT_DELAY && !mismatched ? 4 : 0;
  if (++readings == 2 * COMMIT_DELAY) readings = COMMIT_DELAY;
}

// Save one side, if the EEPROM has finished its last write: the control loop must not block.
void saveSome(const Maze &map) {
  if (!sides_to_save || uint8_t(millis() - saved_ms) < WRITE_MS) return;
  saved_ms = millis();
  if (Maze::isOuter(cell_to_save, --sides_to_save)) return;
  const uint16_t place = Maze::place(cell_to_save, sides_to_save), address = MAP_AT + place / 4;
  const uint8_t mask = 3 << place % 4 * 2;
  put(address, (store::readByte(address) & ~mask) | (map.edges.bytes[place / 4] & mask));
}

NOINLINE uint16_t legEnd() { return leg_at + sizeof leg + (leg.moves + 3) / 4; }

void beginLeg(policy::Kind kind, uint8_t percent) {
  leg = Leg{kind, policy::RESET, percent, 0, 0, 0};
  if (legEnd() > LAST_AT) return;
  put(leg_at + 2, percent);
  put(leg_at, kind | policy::UNDER_WAY);
}

NOINLINE void noteMove(Heading heading) {
  const uint16_t address = leg_at + sizeof leg + leg.moves / 4;
  if (address >= MOVES_END) return;
  const uint8_t place = leg.moves++ % 4;
  unsaved_moves = (place ? unsaved_moves : 0) | heading << 2 * place;
  if (place == 3) put(address, unsaved_moves);
}

// The kind is written last, so that a loss of power leaves a valid list.
NOINLINE void endLeg() {
  const uint16_t end = legEnd();
  if (end > LAST_AT) return;
  if (leg.moves % 4) put(end - 1, unsaved_moves);
  put(end, policy::END);
  putAll(leg_at + 1, &leg.outcome, sizeof leg - 1);
  put(leg_at, leg.kind);
  leg_at = end;
}

// Read the next saved leg into `leg`. False if there are no more.
bool nextLeg() {
  if (leg_at + sizeof leg > LAST_AT) return false;
  getAll(leg_at, &leg, sizeof leg);
  if (leg.kind & policy::UNDER_WAY) {
    const uint8_t kind = leg.kind & 3;
    leg = Leg{kind, policy::RESET, leg.percent, kind != policy::RETURN, 0, 0};
    endLeg();
    return true;
  }
  if (leg.kind == policy::END || leg.kind >= policy::OVER || leg.moves > 4 * LAST_AT ||
      legEnd() > LAST_AT)
    return false;
  leg_at = legEnd();
  return true;
}

bool isOver() { return store::readByte(leg_at) == policy::OVER; }
void markOver() { put(leg_at, policy::OVER); }
NOINLINE void clearLegs() { put(leg_at = LEGS_AT, policy::END); }

// Make the leg that is under way the first.
void dropEarlierLegs() {
  const uint16_t end = legEnd();
  if (end >= MOVES_END) return;  // its moves have a gap
  for (uint16_t from = leg_at, to = LEGS_AT; from < end;) put(to++, store::readByte(from++));
  leg_at = LEGS_AT;
}

void clear(Maze &map) {
  put(store::SIZE, 0);
  map.clear();
  saveMap(map);
  clearLegs();
  for (uint8_t at = sizeof MISSION; at--;) put(store::SIZE + at, pgm_read_byte(MISSION + at));
}

// False if the EEPROM is new, or holds the record of another mission.
bool isOurs() {
  for (uint8_t at = 0; at < sizeof MISSION; at++) {
    if (store::readByte(store::SIZE + at) != pgm_read_byte(MISSION + at)) return false;
  }
  return true;
}

NOINLINE void printHex(uint8_t byte) {
  for (uint8_t digits = 2; digits--; byte <<= 4) {
    console::write(char((byte >> 4) + (byte < 0xA0 ? '0' : 'A' - 10)));
  }
}

void print() {
  uint16_t crc = 0xFFFF;
  console::write("\nrecord ");
  for (uint16_t address = store::SIZE; address <= leg_at; address++) {
    board::feedWatchdog();
    const uint8_t byte = store::readByte(address);
    crc = tremaux::crc16(crc, byte);
    printHex(byte);
  }
  console::write(' ');
  printHex(crc >> 8);
  printHex(crc);
  console::write('\n');
}

}  // namespace record
