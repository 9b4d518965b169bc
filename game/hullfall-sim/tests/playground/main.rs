//! A player does what each sign of the playground says, and gets that station's star.
//!
//! The player runs at 6 m/s, and jumps 2.34 m high in the scene's 12 m/s².

mod far_end;
mod moves;
mod surfaces;
mod visitor;
