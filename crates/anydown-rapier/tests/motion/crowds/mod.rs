//! Characters that block, push and ride one another, with no physics engine and with one.

mod crushers;
mod frames;
mod group;
mod overhead;
mod pushing;
mod riding;
mod speeds;
mod throngs;
