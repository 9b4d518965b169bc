use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

/// Something that happened to a character during a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// It took off.
    Jumped,
    /// It came to stand on ground.
    #[non_exhaustive]
    Landed {
        /// Metres a second that it lost along gravity.
        speed: f32,
    },
    /// It is caught between solids with no room for it.
    Squeezed,
}

/// The events of one tick, in order. It reads as a slice, and allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Events(ArrayVec<Event, 12>);

impl Events {
    /// No tick has enough kinds of event to fill the list, and repeats are left out.
    pub(super) fn push(&mut self, event: Event) {
        if !self.0.contains(&event) && !self.0.is_full() {
            self.0.push(event);
        }
    }
}

impl std::ops::Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}
