"""Turns LLVM IR that was compiled for the board's chip into IR for this computer."""
