//! Starts the real window on an X server of its own, and presses real keys.
#![cfg(target_os = "linux")]

mod harness;
mod heist;
mod hosting;
mod sandbox;
