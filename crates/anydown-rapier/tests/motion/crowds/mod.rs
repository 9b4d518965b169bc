//! Characters that block, push and ride one another, with no physics engine and with rapier.

mod group;
mod pushing;
mod riding;
mod throngs;
