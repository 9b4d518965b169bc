//! anydown for C, and so for Unreal, Unity and Godot.
//!
//! `include/anydown.h` is the reference. cbindgen generates it from this crate, and copies the doc
//! comments of the exported items into it.
//!
//! Handles are taken as `Option<&T>` and `Option<Box<T>>`, which C sees as pointers that may be
//! null. Raw pointers are needed only for strings, arrays and output parameters.
#![allow(
    unsafe_code,
    reason = "a C function needs a fixed name, and C's strings and arrays carry no proof of their length"
)]
#![allow(
    clippy::missing_safety_doc,
    reason = "the header gives the rules, which are the same for every function"
)]

mod ffi;
mod pool;
mod thread;

// The header declares functions in the order of these modules.
mod character;
mod crowd;
mod details;
mod input;
mod route;
mod route_failure;
mod scene;
mod solid;
mod source;
mod state;

mod gravity;
mod space;
mod status;

pub use character::*;
pub use crowd::*;
pub use details::*;
pub use gravity::*;
pub use input::*;
pub use route::*;
pub use route_failure::*;
pub use scene::*;
pub use solid::*;
pub use source::*;
pub use space::*;
pub use state::*;
pub use status::*;
