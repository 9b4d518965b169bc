//! The events that a tick reports.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::{Power, Reason};

/// The capacity of [`Events`]. No tick has this many different events.
const MAX_EVENTS: usize = 20;

/// Something that happened to a character during a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The character jumped.
    Jumped,
    /// The character landed on ground.
    #[non_exhaustive]
    Landed {
        /// The speed that was lost into the surface, in m/s.
        speed: f32,
    },
    /// The character is caught between solids that leave no room for it.
    Squeezed,
    /// The character landed too fast, and was hurt and knocked down.
    #[non_exhaustive]
    HardLanding {
        /// The speed that was lost into the surface, in m/s.
        speed: f32,
        /// The health that the character lost.
        damage: f32,
    },
    /// The character dodged in time, and rolled out of a landing.
    #[non_exhaustive]
    Rolled {
        /// The speed that was lost into the surface, in m/s.
        speed: f32,
    },
    /// Dodge was pressed during the lockout from the previous press.
    DodgeLocked,
    /// A loose body hit the character hard enough to knock it down.
    #[non_exhaustive]
    Struck {
        /// The change in the character's velocity, in m/s.
        speed: f32,
        /// The health that the character lost.
        damage: f32,
    },
    /// The character got up after a knockdown.
    GotUp,
    /// A power replaced the character's gravity.
    #[non_exhaustive]
    PowerUsed {
        /// The power that is now active.
        power: Power,
    },
    /// A power's button was pressed, but the power could not be used.
    #[non_exhaustive]
    PowerRefused {
        /// The power that was refused.
        power: Power,
        /// The reason why it was refused.
        reason: Reason,
    },
    /// The active power ended, and the field's gravity applies again.
    #[non_exhaustive]
    PowerEnded {
        /// The power that ended.
        power: Power,
        /// The reason why it ended.
        reason: Reason,
    },
    /// A skater left a vert lip.
    EnteredVert,
    /// A skater's vert air became free flight.
    LeftVert,
    /// A skater began to cross a spine.
    Transferred,
    /// The character bounced off a surface.
    #[non_exhaustive]
    Bounced {
        /// The speed at which it met the surface, in m/s.
        speed: f32,
    },
}

/// The events of one tick, in order. The list dereferences to a slice, and does not allocate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Events(ArrayVec<Event, MAX_EVENTS>);

impl Events {
    /// Adds `event`, unless the list already holds an equal one.
    pub(crate) fn push(&mut self, event: Event) {
        if !self.0.contains(&event) && !self.0.is_full() {
            self.0.push(event);
        }
    }
}

/// Collects the events of several physics steps within one tick.
impl<'a> Extend<&'a Event> for Events {
    fn extend<I: IntoIterator<Item = &'a Event>>(&mut self, events: I) {
        for &event in events {
            self.push(event);
        }
    }
}

impl std::ops::Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}
