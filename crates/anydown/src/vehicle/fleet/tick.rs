//! One tick of a fleet, in which vehicles collide with one another.
//!
//! The vehicles move one at a time, largest first. Each meets the solids of those that have moved,
//! on their exact paths, so none can pass through another. That alone would let a large vehicle
//! push with infinite mass, so a tick in which two have touched is run again:
//!
//! 1. After the first pass, each pair that touched exchanges the impulse of its collision, and
//!    the heavier of the two is moved first, so that it can go on pushing.
//! 2. A vehicle that was squeezed by another is moved before it, so that it stops that one.

use super::Fleet;
use crate::Level;
use crate::collision::SurfaceId;
use crate::motion::Surroundings;
use crate::vehicle::outcome::{Outcome, Touch};
use crate::vehicle::rigid_body::RigidBody;
use crate::vehicle::{Controls, VehicleState};

/// The most times that one tick is run.
const MAX_PASSES: u32 = 4;
/// A vehicle is squeezed if it overlaps something by more than this many thicknesses of its hull.
const MIN_SQUEEZE: f32 = 0.05;
/// It is also squeezed between two surfaces whose normals have less than this cosine (120°).
const MAX_OPPOSING_COSINE: f32 = -0.5;
/// Two vehicles that close more slowly than this many thicknesses a second are at rest together.
const MIN_CLOSING_SPEED: f32 = 0.02;

/// The working memory of one vehicle.
#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    /// The vehicle's place in the order of moving.
    rank: usize,
    /// The controls for the next tick.
    pub(super) controls: Option<Controls>,
    /// The state before the tick.
    previous: VehicleState,
    /// That state, after the impulses from other vehicles.
    start: VehicleState,
    /// The speed of the hardest collision with another vehicle, in m/s.
    impact: f32,
    /// Whether the vehicle has squeezed another in this tick, and now moves after it.
    has_yielded: bool,
    outcome: Outcome,
}

impl Fleet {
    /// Runs the tick that begins at `time` and lasts `dt` seconds, and moves each vehicle's frame
    /// through it. Call it before you step anything else through that tick.
    pub fn step(&mut self, level: &mut Level, time: f64, dt: f64) {
        if !level.surroundings(time, dt).has_valid_time() {
            return;
        }
        self.place_frames(level, time);
        for (slot, state) in self.slots.iter_mut().zip(&self.states) {
            slot.previous = *state;
            slot.start = *state;
            slot.impact = 0.0;
            slot.has_yielded = false;
        }
        let vehicles = &self.vehicles;
        self.order.sort_unstable_by(|&a, &b| {
            let by_size = vehicles[b].radius().total_cmp(&vehicles[a].radius());
            by_size.then_with(|| vehicles[a].name().cmp(vehicles[b].name()))
        });
        self.move_each(level, time, dt);
        for pass in 1..MAX_PASSES {
            let mut has_changed = false;
            if pass == 1 {
                has_changed |= self.exchange_impulses(level);
                has_changed |= self.promote_heavier(level);
            }
            if !has_changed && !self.promote_squeezed(level) {
                break;
            }
            for (slot, state) in self.slots.iter().zip(&mut self.states) {
                *state = slot.previous;
            }
            self.place_frames(level, time);
            self.move_each(level, time, dt);
        }
        for (slot, state) in self.slots.iter_mut().zip(&mut self.states) {
            slot.controls = None;
            state.impact = state.impact.max(slot.impact);
        }
    }

    /// Returns the index of the vehicle that `surface` rides on.
    fn owner_of(&self, level: &Level, surface: SurfaceId) -> Option<usize> {
        let placement = &level.solid(surface)?.placement;
        placement.parent.as_ref()?;
        (self.vehicles.iter()).position(|vehicle| placement.rides(vehicle.frame()))
    }

    fn move_each(&mut self, level: &mut Level, time: f64, dt: f64) {
        for (rank, &index) in self.order.iter().enumerate() {
            self.slots[index].rank = rank;
        }
        for rank in 0..self.order.len() {
            let index = self.order[rank];
            let mut state = self.slots[index].start;
            self.slots[index].outcome = self.advance(index, &mut state, level, time, dt);
            self.states[index] = state;
            let frame = self.vehicles[index].frame();
            level
                .move_frame(frame, state.moving(), time..time + dt)
                .ok();
        }
    }

    /// Steps one vehicle among the level's ground and the vehicles that have moved.
    fn advance(
        &self,
        index: usize,
        state: &mut VehicleState,
        level: &Level,
        time: f64,
        dt: f64,
    ) -> Outcome {
        let slot = &self.slots[index];
        let has_moved = |other: usize| self.slots[other].rank < slot.rank;
        let collision =
            (level.world).filtered(|surface| self.owner_of(level, surface).is_none_or(has_moved));
        let surroundings = Surroundings {
            collision: &collision,
            ..level.surroundings(time, dt)
        };
        self.vehicles[index].advance(state, slot.controls.as_ref(), &surroundings)
    }

    /// Returns the vehicle that the one at `index` has collided with, if `touch` is such a collision.
    /// A ship is immovable to a car that it has inside.
    fn partner_of(&self, index: usize, touch: &Touch, level: &Level) -> Option<usize> {
        let other = self.owner_of(level, touch.surface)?;
        let center = self.body_at_start(index).center();
        let local = self.slots[other].start.pose.to_local(center);
        let is_inside = self.vehicles[other].settings.hull.bounds().distance(local) == 0.0;
        (!is_inside).then_some(other)
    }

    fn body_at_start(&self, index: usize) -> RigidBody {
        RigidBody::new(&self.vehicles[index], &self.slots[index].start.moving())
    }

    /// Applies the impulse of each collision to the starts of its two vehicles. Returns whether
    /// there was any.
    fn exchange_impulses(&mut self, level: &Level) -> bool {
        let mut has_exchanged = false;
        for rank in 0..self.order.len() {
            let index = self.order[rank];
            for touch in self.slots[index].outcome.touches.clone() {
                if let Some(other) = self.partner_of(index, &touch, level) {
                    has_exchanged |= self.exchange_impulse(index, other, &touch);
                }
            }
        }
        has_exchanged
    }

    fn exchange_impulse(&mut self, index: usize, other: usize, touch: &Touch) -> bool {
        let mut body = self.body_at_start(index);
        let mut other_body = self.body_at_start(other);
        let settings = &self.vehicles[index].settings;
        let other_settings = &self.vehicles[other].settings;
        let normal = body.rotation * touch.normal;
        let lever = body.rotation * touch.lever;
        let other_lever = body.center() + lever - other_body.center();
        let closing = (other_body.velocity_at(other_lever) - body.velocity_at(lever)).dot(normal);
        if closing <= settings.hull.thickness() * MIN_CLOSING_SPEED {
            return false;
        }

        let inverse_mass = body.inverse_effective_mass(normal, lever) / settings.mass
            + other_body.inverse_effective_mass(normal, other_lever) / other_settings.mass;
        let bounce = settings.bounce.max(other_settings.bounce);
        let impulse = normal * (closing * (1.0 + bounce) / inverse_mass);
        body.apply_impulse(impulse / settings.mass, lever);
        other_body.apply_impulse(-impulse / other_settings.mass, other_lever);
        for (index, body) in [(index, body), (other, other_body)] {
            let slot = &mut self.slots[index];
            slot.start.velocity = body.frame().velocity;
            slot.start.spin = body.spin;
            slot.impact = slot.impact.max(closing);
        }
        true
    }

    /// Moves each vehicle that has touched a lighter one to just before that one in the order.
    /// Returns whether there was any.
    fn promote_heavier(&mut self, level: &Level) -> bool {
        let mut has_promoted = false;
        for rank in 0..self.order.len() {
            let index = self.order[rank];
            let is_lighter_partner = |&other: &usize| {
                let mut touches = self.slots[index].outcome.touches.iter();
                self.vehicles[other].settings.mass < self.vehicles[index].settings.mass
                    && touches.any(|touch| self.partner_of(index, touch, level) == Some(other))
            };
            if let Some(first) = self.order[..rank].iter().position(is_lighter_partner) {
                self.order[first..=rank].rotate_right(1);
                has_promoted = true;
            }
        }
        has_promoted
    }

    /// Returns whether the vehicle at `index` could not get out of the way of `touch`.
    fn is_squeezed_at(&self, index: usize, touch: &Touch) -> bool {
        let outcome = &self.slots[index].outcome;
        let max_overlap = self.vehicles[index].settings.hull.thickness() * MIN_SQUEEZE;
        let opposes = |other: &Touch| other.normal.dot(touch.normal) < MAX_OPPOSING_COSINE;
        outcome.squeeze > max_overlap || outcome.touches.iter().any(opposes)
    }

    /// Moves each vehicle that another has squeezed to just before that one in the order. Returns
    /// whether there was any.
    fn promote_squeezed(&mut self, level: &Level) -> bool {
        let mut has_promoted = false;
        for rank in 0..self.order.len() {
            let index = self.order[rank];
            if self.slots[index].has_yielded {
                continue;
            }
            let is_squeezer = |&other: &usize| {
                self.slots[index].outcome.touches.iter().any(|touch| {
                    self.is_squeezed_at(index, touch)
                        && self.partner_of(index, touch, level) == Some(other)
                })
            };
            if let Some(first) = self.order[..rank].iter().position(is_squeezer) {
                self.slots[self.order[first]].has_yielded = true;
                self.order[first..=rank].rotate_right(1);
                has_promoted = true;
            }
        }
        has_promoted
    }
}
