//! Where an enemy wants to be.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use rand::RngExt;

use super::{Foe, FoeKind, Mind, Reading};
use crate::heist::{Heist, dice};
use crate::tuning::{breed, ticks};

/// Metres from its post within which an enemy patrols, and from a noise within which it searches.
const BEAT: (f32, f32) = (14.0, 10.0);
/// Seconds between strolls, between a searcher's changes of mind, and between a hunter's.
const DWELL: (f32, f32, f32) = (7.0, 4.0, 1.5);
/// Seconds ahead at which one that can fly means to meet a player who will not land soon.
const INTERCEPT: f32 = 1.5;
/// Metres from its post beyond which a marked enemy does not follow.
const LEASH: f32 = 40.0;

/// As far from `from` along `offset` as there is room.
fn in_the_clear(level: &Level, from: Vec3, offset: Vec3, time: f64) -> Vec3 {
    let ray = Ray::new(from, offset, offset.length());
    ray.at(level
        .world
        .cast(&ray, time)
        .map_or(ray.length, |hit| (hit.distance - 1.2).max(0.0)))
}

/// A point of the surface that `ground` is on, about `offset` along it.
fn along_surface(level: &Level, (ground, normal): (Vec3, Vec3), offset: Vec3, time: f64) -> Vec3 {
    let under = |part: f32| {
        let over = in_the_clear(
            level,
            ground + normal * 1.2,
            offset.reject_from(normal) * part,
            time,
        );
        level
            .world
            .cast(&Ray::new(over, -normal, 4.0), time)
            .map(|hit| hit.point + hit.normal * 0.05)
    };
    under(1.0).or_else(|| under(0.4)).unwrap_or(ground)
}

impl Heist {
    pub(super) fn decide(&mut self, level: &Level, foe: &mut Foe) {
        let (tick, time, is_drone) = (self.tick, self.time(), foe.kind == FoeKind::Drone);
        let whim = dice::in_ball(&mut self.dice);
        let (goal, dwell) = match foe.mind {
            Mind::Patrol { until } if tick >= until => {
                foe.mind = Mind::Patrol {
                    until: tick + ticks(DWELL.0 * self.dice.random_range(0.6..1.6)),
                };
                let near = |up: Vec3| along_surface(level, (foe.post, up), whim * BEAT.0, time);
                (
                    if is_drone {
                        in_the_clear(level, foe.post, whim * BEAT.0 * 2.0, time)
                    } else {
                        near(foe.post_up)
                    },
                    0.0,
                )
            }
            _ if !foe.travel.is_free_to_choose(tick) => return,
            Mind::Search { at, .. } if at.distance(foe.character.position) < BEAT.1 => {
                (in_the_clear(level, at, whim * BEAT.1, time), DWELL.1)
            }
            Mind::Search { at, .. } => (at, DWELL.1),
            Mind::Hunt { player, at, .. } => match self.crew.get(&player).filter(|_| foe.sees_prey)
            {
                Some(member) => (foe.station(&member.reading, whim, level, time), DWELL.2),
                None => (at, DWELL.2),
            },
            _ => return,
        };
        let is_leashed = foe.job.is_some() && goal.distance(foe.post) > LEASH;
        foe.travel.choose(
            if is_leashed { foe.post } else { goal },
            tick + ticks(dwell),
        );
    }
}

impl Foe {
    /// Where to be against a player who reads like this. `whim` is any point of the unit ball.
    pub(super) fn station(&self, prey: &Reading, whim: Vec3, level: &Level, time: f64) -> Vec3 {
        let (here, distance) = (self.character.position, breed(self.kind).distance);
        let ahead = || {
            in_the_clear(
                level,
                prey.position,
                prey.after(INTERCEPT) - prey.position,
                time,
            )
        };
        let toward = (here - prey.position)
            .reject_from(prey.up)
            .normalize_or(prey.up.any_orthonormal_vector());
        let flank = toward.cross(prey.up)
            * if self.life.is_multiple_of(2) {
                1.0
            } else {
                -1.0
            };
        match (self.kind, prey.landing) {
            // Over their head, whichever way that is.
            (FoeKind::Drone, _) => in_the_clear(
                level,
                ahead(),
                (prey.up + toward + whim * 0.5).normalize_or(prey.up) * distance,
                time,
            ),
            (FoeKind::Heavy, _)
                if here.distance(prey.position) < distance * 3.0 || !prey.is_grounded =>
            {
                here
            }
            (FoeKind::Heavy | FoeKind::Crawler, Some((ground, normal))) => ground + normal * 0.05,
            // On their surface, and round to one side.
            (_, Some(ground)) if prey.is_grounded => along_surface(
                level,
                ground,
                (flank + toward * 0.5 + whim * 0.3) * distance * 0.9,
                time,
            ),
            (_, Some(ground)) => along_surface(level, ground, flank * distance * 0.4, time),
            (FoeKind::Trooper, None) => in_the_clear(level, ahead(), flank * distance, time),
            (_, None) => here,
        }
    }
}
