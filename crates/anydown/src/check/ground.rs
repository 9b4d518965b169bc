//! What it is like to stand, walk and jump at each spot.

use glam::Vec3;
use rayon::prelude::*;

use super::spots::{Spot, Spread};
use super::{Note, Site, WEIGHTLESS};
use crate::scene::Fault;
use crate::space::turn;

/// Seconds within which a jump must come down, and that a step of its flight takes.
const FLIGHT: (f32, f32) = (30.0, 0.05);
/// Degrees that gravity may turn within a centimetre; the part of its strength that it may lose, and the m/s².
const STEP: (f32, f32, f32) = (30.0, 0.25, 1.0);
/// Degrees by which other sources must have turned a source's own pull, for a slope to be their doing.
const SKEW: f32 = 10.0;

/// How far the turn between two pulls, and the change in strength, are toward being steps; one is there.
fn abruptness([a, b]: [Vec3; 2]) -> [f32; 2] {
    let (weaker, stronger) = (a.length().min(b.length()), a.length().max(b.length()));
    let turn = if weaker > WEIGHTLESS {
        turn::angle(a, b).to_degrees() / STEP.0
    } else {
        0.0
    };
    [turn, (stronger - weaker) / (stronger * STEP.1).max(STEP.2)]
}

impl Site<'_> {
    pub(super) fn ground_notes(&self, ground: &Spread<Spot>) -> Vec<Note> {
        let (solids, reach) = (&self.level.scene.solids, (ground.spacing * 4.0).max(2.0));
        let is_floor = |spot: &Spot| {
            spot.slope()
                .is_some_and(|slope| slope <= self.check.settings.max_slope)
        };
        let mut has_floor = vec![false; solids.len()];
        ground
            .all
            .iter()
            .for_each(|spot| has_floor[spot.solid] |= is_floor(spot));
        let has_any_floor = has_floor.contains(&true);
        let at_spot = |spot: &Spot| {
            let note = |kind: Fault, severity: f32, message: String| Note {
                kind,
                position: spot.point,
                severity,
                reach,
                message,
            };
            let name = || self.solid(spot.solid);
            match spot.slope() {
                None if self.is_behind_shell(spot) => Vec::new(),
                None => vec![note(
                    Fault::NoGravity,
                    0.0,
                    format!("nothing holds a character to {}", name()),
                )],
                Some(_) if is_floor(spot) => {
                    let lost = self.lost_jump(spot).map(|metres| {
                        note(
                            Fault::LostJump,
                            metres,
                            format!(
                                "a jump from {} is {metres:.0} m away after {} s, and has not come down",
                                name(),
                                FLIGHT.0
                            ),
                        )
                    });
                    lost.into_iter().chain(self.steps(spot, reach)).collect()
                }
                Some(slope)
                    if self.is_meant_for_standing(spot, has_floor[spot.solid], has_any_floor) =>
                {
                    vec![note(
                        Fault::Slanted,
                        slope,
                        format!(
                            "gravity, mostly from {}, leans {slope:.0}° from the ground of {}",
                            self.leader(spot.foot),
                            name()
                        ),
                    )]
                }
                Some(_) => Vec::new(),
            }
        };
        ground.all.par_iter().flat_map_iter(at_spot).collect()
    }

    /// The outside of a hollow world is not meant to be stood on.
    fn is_behind_shell(&self, spot: &Spot) -> bool {
        let solid = &self.level.scene.solids[spot.solid];
        solid.shell.is_some()
            && solid
                .shape
                .measure(
                    solid
                        .placement
                        .at_time(self.check.time)
                        .pose
                        .to_local(spot.foot),
                )
                .distance
                > 0.0
    }

    /// Walls are steep on purpose. A source's own ground is not, nor what a spawn is on, nor all that there is.
    fn is_meant_for_standing(&self, spot: &Spot, has_floor: bool, has_any_floor: bool) -> bool {
        let (field, scene) = (&self.level.field, &self.level.scene);
        let own = field
            .find(&scene.solids[spot.solid].name)
            .and_then(|id| field.source(id))
            .filter(|own| own.enabled && own.strength > 0.0);
        match own {
            _ if self.is_behind_shell(spot) => false,
            Some(own) if own.direction.is_none() => {
                let pose = own.placement.at_time(self.check.time).pose;
                let out = pose.rotation * own.shape.measure(pose.to_local(spot.foot)).normal;
                own.smoothing == 0.0
                    && turn::angle(if own.inside { out } else { -out }, spot.gravity).to_degrees()
                        > SKEW
                    || spot.gravity.dot(spot.normal) > 0.0
                        && self.leader(spot.foot) != self.solid(spot.solid)
            }
            _ => {
                !has_floor
                    && (own.is_some()
                        || !has_any_floor
                        || scene
                            .spawns
                            .iter()
                            .any(|spawn| spawn.position.distance(spot.point) < 0.5))
            }
        }
    }

    /// If a standing jump from there does not come down: the metres to where it has got.
    fn lost_jump(&self, spot: &Spot) -> Option<f32> {
        let settings = &self.check.settings;
        let (mut position, mut velocity) =
            (spot.foot, -spot.gravity.normalize() * settings.jump_speed);
        for _ in 0..(FLIGHT.0 / FLIGHT.1) as u32 {
            let sample = self.level.field.sample(self.query(position));
            let next = (velocity + sample.gravity * FLIGHT.1)
                * libm::expf(-(sample.drag + settings.air_drag) * FLIGHT.1);
            let way = (velocity + next) * 0.5 * FLIGHT.1;
            if self.is_blocked(position, way, settings.radius) {
                return None;
            }
            (position, velocity) = (
                position + way,
                next.clamp_length_max(settings.max_fall_speed),
            );
        }
        Some(position.distance(spot.point))
    }

    /// Looks along the ground each way, and up to the middle of the body.
    fn steps(&self, spot: &Spot, reach: f32) -> impl Iterator<Item = Note> {
        let (u, v) = spot.normal.any_orthonormal_pair();
        let rise =
            spot.normal * (self.check.settings.height * 0.5 - self.check.settings.radius).max(0.0);
        let ways = [u * spot.spacing, v * spot.spacing, rise]
            .into_iter()
            .flat_map(|way| [(way, 0), (way, 1)]);
        ways.filter_map(move |(way, which)| {
            let (ends, pulls) = self
                .close_in([spot.foot, spot.foot + way], which)
                .filter(|_| !self.is_blocked(spot.foot, way, self.check.settings.radius))?;
            let [from, to] = ends.map(|end| self.leader(end));
            let place = if from == to {
                format!("within the pull of {from}")
            } else {
                format!("where {from} gives way to {to}")
            };
            let (kind, change) = match which {
                0 => (
                    Fault::DirectionStep,
                    format!("turns {:.0}°", turn::angle(pulls[0], pulls[1]).to_degrees()),
                ),
                _ => (
                    Fault::StrengthStep,
                    format!(
                        "goes from {:.1} to {:.1} m/s²",
                        pulls[0].length(),
                        pulls[1].length()
                    ),
                ),
            };
            Some(Note {
                kind,
                position: ends[0],
                severity: abruptness(pulls)[which],
                reach,
                message: format!("gravity {change} at once, {place}"),
            })
        })
    }

    /// Halves the way between `ends` for as long as a step of this kind is in it. Returns its sides, and their pulls.
    fn close_in(&self, mut ends: [Vec3; 2], which: usize) -> Option<([Vec3; 2], [Vec3; 2])> {
        let gravity = |point: Vec3| self.level.field.sample(self.query(point)).gravity;
        let mut pulls = ends.map(gravity);
        for _ in 0..24 {
            if abruptness(pulls)[which] < 1.0 {
                return None;
            }
            if ends[0].distance(ends[1]) < 0.01 {
                break;
            }
            let middle = ends[0].midpoint(ends[1]);
            let pull = gravity(middle);
            let calmer = usize::from(
                abruptness([pulls[0], pull])[which] > abruptness([pull, pulls[1]])[which],
            );
            (ends[calmer], pulls[calmer]) = (middle, pull);
        }
        Some((ends, pulls))
    }
}
