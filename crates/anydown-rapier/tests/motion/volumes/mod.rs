//! Characters among water, rails, triggers and launch pads.

mod pads;
mod rails;
mod triggers;
mod water;
