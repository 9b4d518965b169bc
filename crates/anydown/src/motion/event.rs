use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::{Power, Reason};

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
    /// It landed too fast, and was hurt and knocked down.
    #[non_exhaustive]
    HardLanding {
        /// Metres a second that it lost along gravity.
        speed: f32,
        /// What that cost.
        damage: f32,
    },
    /// It dodged in time, and rolled out of a landing.
    #[non_exhaustive]
    Rolled {
        /// Metres a second that it lost along gravity.
        speed: f32,
    },
    /// Dodge was pressed too soon after the last press.
    DodgeLocked,
    /// A loose body hit it hard enough to knock it down.
    #[non_exhaustive]
    Struck {
        /// Metres a second by which its velocity changed.
        speed: f32,
        /// What that cost.
        damage: f32,
    },
    /// It is on its feet again.
    GotUp,
    /// A power replaced its gravity.
    #[non_exhaustive]
    PowerUsed {
        /// Which.
        power: Power,
    },
    /// A power was pressed, and nothing changed.
    #[non_exhaustive]
    PowerRefused {
        /// Which.
        power: Power,
        /// Why.
        reason: Reason,
    },
    /// The field has it back.
    #[non_exhaustive]
    PowerEnded {
        /// Which.
        power: Power,
        /// Why.
        reason: Reason,
    },
    /// A skater left a vert lip.
    EnteredVert,
    /// A skater's vert air became free flight.
    LeftVert,
    /// A skater began to cross a spine.
    Transferred,
}

/// The events of one tick, in order. It reads as a slice, and allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Events(ArrayVec<Event, 20>);

impl Events {
    /// No tick has enough kinds of event to fill the list, and repeats are left out.
    pub(super) fn push(&mut self, event: Event) {
        if !self.0.contains(&event) && !self.0.is_full() {
            self.0.push(event);
        }
    }
}

/// Gathers the events of several steps of one tick.
impl<'a> Extend<&'a Event> for Events {
    fn extend<I: IntoIterator<Item = &'a Event>>(&mut self, events: I) {
        events.into_iter().for_each(|&event| self.push(event));
    }
}

impl std::ops::Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}
