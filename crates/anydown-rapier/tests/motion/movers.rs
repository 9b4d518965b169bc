//! Moving solids that push and squeeze a character.
