// Linked on both sides of the sketch. Maze code often reads or writes a little outside an array, as
// in maze[-1][y], and must find spare memory there, not the emulator's.
__attribute__((used, retain)) static char among_zeroed[1 << 14];
__attribute__((used, retain)) static char among_initialised[1 << 14] = {[1 << 13] = 1};
