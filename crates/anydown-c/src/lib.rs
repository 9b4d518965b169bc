//! anydown for C, and so for Unreal, Unity and Godot. `include/anydown.h` is generated from this, and is its reference.
//!
//! Pointers are taken as `Option<&T>` and `Option<Box<T>>`, which C sees as pointers that may be
//! null. So the only things that are taken on trust are strings and the lengths of arrays.
#![allow(
    unsafe_code,
    reason = "a C function needs a fixed name, and C's strings and arrays carry no proof of their length"
)]
#![allow(
    clippy::missing_safety_doc,
    reason = "the header gives the rules, which are the same for every function"
)]

mod character;
mod crew;
mod route;
mod scene;
mod space;
mod status;
mod thread;

pub use character::*;
pub use route::*;
pub use scene::*;
pub use space::*;
pub use status::*;
