//! Crouching, air jumps, wall jumps, mantling, climbing, facing, root motion and custom moves.
