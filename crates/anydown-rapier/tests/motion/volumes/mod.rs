//! Characters among water, rails and triggers.

mod rails;
mod triggers;
mod water;
