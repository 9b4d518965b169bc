//! Characters that collide with one another.
