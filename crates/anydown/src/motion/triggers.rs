//! Entering and leaving triggers.
//!
//! A character remembers its capsule at the last update, and the triggers that it was in. An update
//! takes these steps:
//!
//! 1. Report an exit from each remembered trigger that the capsule no longer overlaps.
//! 2. Sweep from the remembered capsule to the new one, and report an entry to each other trigger
//!    on the way, in the order in which they are met. One that was passed through is exited too.
//!
//! The remembered list is short, so that a character stays plain data. When it overflows, the rest
//! are found again by testing the remembered capsule at the remembered time.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::tick::Tick;
use super::{Event, Events, Surroundings, TriggerId, Volumes};
use crate::collision::Capsule;

/// The number of triggers that a character lists as being inside.
const LISTED_TRIGGERS: usize = 6;
/// The number of triggers that can be entered on one tick without allocating.
const INLINE_ENTRIES: usize = 16;
/// A character has left a trigger when it is this many radii clear of it, so that standing at the
/// boundary gives no stream of events.
const EXIT_MARGIN_RADII: f32 = 0.02;
/// An update sweeps from the last one only if that was at most this many ticks ago.
const MAX_SWEEP_TICKS: f64 = 2.5;

/// A character's capsule at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Footprint {
    lower: Vec3,
    upper: Vec3,
    radius: f32,
    time: f64,
}

impl Footprint {
    fn capsule(&self) -> Capsule {
        Capsule {
            a: self.lower,
            b: self.upper,
            radius: self.radius,
        }
    }

    fn overlaps(&self, trigger: TriggerId, volumes: &dyn Volumes) -> bool {
        volumes.overlaps_trigger(trigger, &self.capsule(), self.time)
    }
}

/// What a character remembers of the triggers that it is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TriggerMemory {
    /// The capsule at the last update, if a physics engine moves it or `inside` has overflowed.
    last: Option<Footprint>,
    /// Triggers that have been entered and not exited.
    inside: [Option<TriggerId>; LISTED_TRIGGERS],
    /// Whether the character is in more triggers than `inside` lists.
    has_overflowed: bool,
    /// Whether the character has been teleported since the last update.
    has_teleported: bool,
}

impl TriggerMemory {
    /// Keeps the next update from sweeping along the jump of a teleport.
    pub(super) fn teleport(&mut self) {
        self.has_teleported = self.last.is_some();
    }

    /// Moves the memory to a level whose positions have `offset` added, and whose ids differ.
    pub(super) fn rebase(&mut self, offset: Vec3) {
        if let Some(last) = &mut self.last {
            last.lower += offset;
            last.upper += offset;
        }
        if self.last.is_some() || self.inside[0].is_some() {
            self.inside = [None; LISTED_TRIGGERS];
            self.has_overflowed = true;
        }
    }

    /// Replaces each remembered point by what `map` returns for it and its time.
    pub(super) fn map_points(&mut self, map: impl Fn(Vec3, f64) -> Vec3) {
        if let Some(last) = &mut self.last {
            last.lower = map(last.lower, last.time);
            last.upper = map(last.upper, last.time);
        }
    }

    /// Returns the exits and entries of a capsule that a vehicle has carried through a tick.
    pub(super) fn carry(
        &mut self,
        from: &Capsule,
        to: &Capsule,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let mut events = Events::default();
        let Some(volumes) = surroundings.volumes else {
            self.exit_all(&mut events);
            return events;
        };
        let footprint = |capsule: &Capsule, time: f64| Footprint {
            lower: capsule.a,
            upper: capsule.b,
            radius: capsule.radius,
            time,
        };
        let start = footprint(from, surroundings.time);
        let end = footprint(to, surroundings.end_time());
        self.advance(&start, &end, volumes, &mut events);
        if !self.has_overflowed {
            self.last = None;
        }
        events
    }

    fn exit_all(&mut self, events: &mut Events) {
        for trigger in std::mem::take(self).inside.into_iter().flatten() {
            events.push(Event::Exited { trigger });
        }
    }

    fn remember(&mut self, trigger: TriggerId) {
        match self.inside.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = Some(trigger),
            None => self.has_overflowed = true,
        }
    }

    /// Moves the capsule from `from` to `to`, and reports the exits and entries.
    fn advance(
        &mut self,
        from: &Footprint,
        to: &Footprint,
        volumes: &dyn Volumes,
        events: &mut Events,
    ) {
        let before = std::mem::take(self);
        self.last = Some(*to);
        let unlisted_at = before.last.filter(|_| before.has_overflowed);
        let is_listed = |trigger| before.inside.contains(&Some(trigger));

        let widened = Footprint {
            radius: to.radius * (1.0 + EXIT_MARGIN_RADII),
            ..*to
        };
        let mut keep_or_exit = |trigger, footprint: &Footprint| {
            if footprint.overlaps(trigger, volumes) {
                self.remember(trigger);
            } else {
                events.push(Event::Exited { trigger });
            }
        };
        for &trigger in before.inside.iter().flatten() {
            keep_or_exit(trigger, &widened);
        }
        if let Some(last) = unlisted_at {
            let capsule = last.capsule();
            let instant = last.time..last.time;
            volumes.triggers_along(&capsule, &capsule, instant, &mut |trigger, _| {
                if !is_listed(trigger) {
                    keep_or_exit(trigger, to);
                }
            });
        }

        let mut entries = SmallVec::<[(f32, TriggerId); INLINE_ENTRIES]>::new();
        let mut note_entry = |trigger, fraction| {
            let was_inside = is_listed(trigger)
                || unlisted_at.is_some_and(|last| last.overlaps(trigger, volumes));
            if !was_inside {
                entries.push((fraction, trigger));
            }
        };
        let time = from.time..to.time;
        volumes.triggers_along(&from.capsule(), &to.capsule(), time, &mut note_entry);
        entries.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (_, trigger) in entries {
            events.push(Event::Entered { trigger });
            if to.overlaps(trigger, volumes) {
                self.remember(trigger);
            } else {
                events.push(Event::Exited { trigger });
            }
        }
    }
}

impl Tick<'_> {
    /// Reports the triggers that the body has entered and left since the last call.
    pub(super) fn update_triggers(&mut self) {
        let memory = &mut self.character.triggers;
        let Some(volumes) = self.surroundings.volumes else {
            memory.exit_all(&mut self.events);
            return;
        };
        let body = &self.body;
        let footprint = |lower: Vec3, up: Vec3, time: f64| Footprint {
            lower,
            upper: lower + up * body.segment_length,
            radius: body.radius,
            time,
        };
        let end = footprint(body.center, body.up, body.time);

        let recent = end.time - self.surroundings.dt * MAX_SWEEP_TICKS..=end.time;
        let start = match memory.last {
            Some(last) if !memory.has_teleported && recent.contains(&last.time) => last,
            _ => {
                let arrival =
                    footprint(self.start_center, self.character.up, self.surroundings.time);
                if memory.has_overflowed {
                    memory.last.get_or_insert(arrival);
                }
                memory.advance(&arrival, &arrival, volumes, &mut self.events);
                arrival
            }
        };
        memory.advance(&start, &end, volumes, &mut self.events);

        // A kinematic character begins its next tick where this one ends. Forgetting that here keeps
        // the bytes that netcode sends from changing on every tick.
        let is_moved_by_engine = self.character.hull.is_some() || self.character.is_knocked_down();
        if !is_moved_by_engine && !self.character.triggers.has_overflowed {
            self.character.triggers.last = None;
        }
    }
}
