//! Detects that a character is stuck, or has lost its route.

use glam::Vec3;

use super::avoid::Outcome;
use super::pilot::across;
use super::view::{Leg, View};
use super::{Follower, WRIGGLE_SECONDS};
use crate::nav::route::Manner;
use crate::shape::triangle::along_segment;

/// The following lengths are in radii. A character has lost its route if it is this far from it.
const ASTRAY_RADII: f32 = 10.0;
/// It makes progress if it gets this much nearer than it has been.
const PROGRESS_RADII: f32 = 0.7;
/// It keeps this far from a place where it has failed, and this much farther for each repeat.
const FAILURE_RADII: f32 = 2.3;
/// The seconds without progress after which it is stuck: while it steers, and in a leap.
const PATIENCE: f32 = 1.5;
const LEAP_PATIENCE: f32 = 10.0;
/// The seconds for which it waits for a character that stands in its way, before it looks for another way.
const STRANGER_PATIENCE: f32 = 4.0;
/// A character has left its line if it is this many radii from it.
const OFF_LINE_RADII: f32 = 2.0;
/// It has failed if it loses its route this many times in a row, each within this many radii of the last.
const MAX_STRAYS: u32 = 4;
const STRAY_RADII: f32 = 20.0;
/// The number of places where it has failed that it remembers.
const MAX_FAILURES: usize = 8;

/// A place where a follower has been stuck, or has missed a link.
#[derive(Clone, Copy, Debug)]
pub(super) struct Failure {
    pub(super) place: Vec3,
    pub(super) radius: f32,
}

impl Follower {
    /// Returns false if the character is stuck. Asks for a new route if it is far from this one.
    pub(super) fn check_progress(
        &mut self,
        view: &View<'_>,
        leg: &Leg,
        outcome: Option<Outcome>,
    ) -> bool {
        let settings = &view.agent.settings;
        let manner = self.pilot.manner(&leg.to);
        let center = view.center();
        // On foot, a hill between the step's ends is no detour.
        let axis = if manner == Manner::Straight {
            leg.to.axis
        } else {
            Vec3::ZERO
        };
        let distance = across(leg.to.center() - center, axis).length();
        self.pilot.is_off_line |= outcome.is_some_and(|outcome| outcome.is_deflected);
        if distance < self.least_distance - settings.radius * PROGRESS_RADII
            || outcome.is_some_and(|outcome| outcome.is_held_up())
        {
            self.least_distance = distance;
            self.seconds_without_progress = 0.0;
        } else {
            self.seconds_without_progress += view.around.dt as f32;
        }
        // It takes a while to turn round at speed.
        let speed = view.velocity_toward(&leg.to).length();
        let turning_seconds = speed / view.agent.thrust().max(1.0);
        let is_resting = view.character.powers.energy() < 1.0
            && view.character.powers.active().is_none()
            && settings.power_recharge > 0.0;
        let patience = match manner {
            Manner::Straight | Manner::Hinge { .. } if is_resting => f32::INFINITY,
            Manner::Straight | Manner::Hinge { .. } => {
                PATIENCE + settings.radius * 2.0 / settings.walk_speed
            }
            Manner::Steered { .. } => PATIENCE + turning_seconds * 3.0,
            Manner::Leap { .. } | Manner::Scramble | Manner::Fall => LEAP_PATIENCE,
            Manner::Ride { period } if !self.pilot.has_left => LEAP_PATIENCE + period,
            Manner::Ride { .. } => PATIENCE,
            Manner::Custom => f32::INFINITY,
        };
        let is_on_other_storey = manner == Manner::Straight
            && distance < settings.radius
            && view.character.ground.is_some()
            && leg.to.center().distance(center) > settings.height;
        if self.seconds_without_progress > patience
            || self.memory.blocked_seconds > STRANGER_PATIENCE
            || self.memory.strays >= MAX_STRAYS
            || is_on_other_storey
        {
            self.fail(
                view,
                center.move_towards(leg.to.center(), settings.radius * 2.0),
                WRIGGLE_SECONDS,
            );
            return false;
        }
        if matches!(manner, Manner::Straight | Manner::Steered { .. })
            && leg.from.carrier.is_some() == leg.to.carrier.is_some()
        {
            let [from, to] = [leg.from.center(), leg.to.center()];
            let offset = center - from.lerp(to, along_segment(center, from, to));
            let aside = across(offset, axis).length();
            // On the mesh, a raycast tells whether the way is still clear.
            if manner == Manner::Straight
                && aside > settings.radius * OFF_LINE_RADII
                && view.is_upright_on(&leg.to)
                && view.vicinity().is_some()
            {
                self.pilot.is_off_line = true;
                return true;
            }
            let swing = if manner == Manner::Straight {
                0.0
            } else {
                turning_seconds * speed
            };
            if aside > settings.radius * ASTRAY_RADII + swing {
                self.stray(view);
            }
        }
        true
    }

    /// Asks for a new route, in place of one that the character is too far from.
    pub(super) fn stray(&mut self, view: &View<'_>) {
        if self.planned.is_none() || self.search.is_some() {
            return;
        }
        let place = view.center();
        if place.distance(self.stray_place) > view.agent.settings.radius * STRAY_RADII {
            self.memory.strays = 0;
        }
        self.stray_place = place;
        self.memory.strays += 1;
        self.planned = None;
    }

    pub(super) fn fail(&mut self, view: &View<'_>, place: Vec3, pause: f32) {
        let radius = view.agent.settings.radius;
        let repeats = self
            .failures
            .iter()
            .filter(|old| old.place.distance(place) < old.radius + radius * ASTRAY_RADII)
            .count();
        if self.failures.len() == MAX_FAILURES {
            self.failures.remove(0);
        }
        self.failures.push(Failure {
            place,
            radius: radius * FAILURE_RADII * (1 + repeats) as f32,
        });
        self.forget_route();
        self.pause = pause;
        self.memory.blocked_seconds = 0.0;
        self.memory.strays = 0;
    }
}
