//! The events that a tick reports.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::{MoveId, PadId, Power, Reason, TriggerId};
use crate::space::MAX_RANGE;

/// The number of events that [`Events`] holds without allocating.
const INLINE_EVENTS: usize = 16;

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
    /// The capsule began to overlap a trigger.
    #[non_exhaustive]
    Entered {
        /// The trigger that was entered.
        trigger: TriggerId,
    },
    /// The capsule no longer overlaps a trigger that it entered.
    #[non_exhaustive]
    Exited {
        /// The trigger that was left.
        trigger: TriggerId,
    },
    /// A move started.
    #[non_exhaustive]
    MoveStarted {
        /// The move that is now active.
        #[serde(rename = "move")]
        id: MoveId,
    },
    /// A move's button was pressed, but the move could not start.
    #[non_exhaustive]
    MoveRefused {
        /// The move that was refused.
        #[serde(rename = "move")]
        id: MoveId,
        /// The reason why it was refused.
        reason: Reason,
    },
    /// A move ended.
    #[non_exhaustive]
    MoveEnded {
        /// The move that ended.
        #[serde(rename = "move")]
        id: MoveId,
        /// The reason why it ended.
        reason: Reason,
    },
    /// One of a game's own moves reported something.
    #[non_exhaustive]
    MoveSignal {
        /// The move that reported it.
        #[serde(rename = "move")]
        id: MoveId,
        /// What happened, in the move's own terms.
        code: u32,
        /// An amount that goes with it, such as a speed.
        value: f32,
    },
    /// A pad launched the character.
    #[non_exhaustive]
    Launched {
        /// The pad that was touched.
        pad: PadId,
        /// The speed of the launch in m/s, relative to the frame that carried the character.
        speed: f32,
    },
    /// The character touched a pad, from which no clear arc leads to its target.
    #[non_exhaustive]
    LaunchFailed {
        /// The pad that was touched.
        pad: PadId,
        /// The place at which the preferred arc is blocked, or `None` if no arc was found.
        obstacle: Option<Vec3>,
    },
    /// Mount was pressed, but the character could not get into a vehicle.
    #[non_exhaustive]
    MountRefused {
        /// The reason why it was refused.
        reason: Reason,
    },
    /// Mount was pressed, but the character could not get out of its vehicle.
    #[non_exhaustive]
    DismountRefused {
        /// The reason why it was refused.
        reason: Reason,
    },
    /// The character has gone farther than [`MAX_RANGE`] from the origin, where positions are too
    /// coarse for collision. It is still simulated, and the game should bring it back.
    OutOfRange,
}

/// The events of one tick, in order. The list dereferences to a slice, and
/// allocates only if it holds more than 16.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events(SmallVec<[Event; INLINE_EVENTS]>);

impl Events {
    /// Adds `event`, or merges it with an earlier [`Event::Squeezed`], which reports a state.
    pub(crate) fn push(&mut self, event: Event) {
        if event != Event::Squeezed || !self.0.contains(&event) {
            self.0.push(event);
        }
    }

    /// Adds [`Event::OutOfRange`] if a move from `start` to `end` has left the range. A character
    /// that has just been placed has no start.
    pub(super) fn report_range(&mut self, start: Option<Vec3>, end: Vec3) {
        let is_in_range = |position: Vec3| position.abs().max_element() <= MAX_RANGE;
        if !is_in_range(end) && start.is_none_or(is_in_range) {
            self.push(Event::OutOfRange);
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

impl Serialize for Events {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Events {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|events| Self(events.into()))
    }
}

impl std::ops::Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}
