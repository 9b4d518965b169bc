//! Characters that block, push and ride one another, with no physics engine and with one.

mod group;
mod pushing;
mod riding;
mod throngs;
