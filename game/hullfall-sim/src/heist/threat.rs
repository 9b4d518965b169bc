//! The threat, which only rises, and the enemies that it brings: guards at their posts, and waves.

use anydown::Level;
use anydown::collision::{Capsule, Collision, Ray};
use anydown::field::Gravity;
use anydown::glam::Vec3;
use rand::RngExt;

use super::foe::is_clear;
use super::layout::site;
use super::{FoeKind, Heist, Job, Notice, Purpose, dice};
use crate::tuning::{self, DT, Pressure, ticks};

/// Metres over a place's roof at which its drones patrol.
const AIR_COVER: f32 = 12.0;
/// Metres within which one that cannot leave the ground is worth sending.
const WALKING_DISTANCE: f32 = 70.0;
/// Ticks from one of a wave to the next.
const FILING: u64 = 9;
/// A wave comes out at one of this many nearest posts.
const NEAREST: usize = 10;

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(super) struct Threat {
    pub(super) level: f32,
    pub(super) pressure: Pressure,
    /// How near the next wave is, from 0 to 1, and how many of the last are still to come.
    gathering: f32,
    owed: f32,
}

impl Heist {
    pub(super) fn begin_threat(&mut self) {
        let level = tuning::THREAT.2 * self.board.depth as f32;
        self.threat = Threat {
            level,
            pressure: tuning::pressure(level, self.crew.len()),
            ..Threat::default()
        };
    }

    pub(super) fn post_guards(&mut self, level: &Level) {
        let layout = self.layout.clone();
        for place in layout
            .places
            .iter()
            .filter(|_| self.contract.purpose != Purpose::Lesson)
            .collect::<Vec<_>>()
        {
            for socket in place.sockets.iter().filter(|socket| socket.tag == "enemy") {
                let (point, up) = site(socket);
                let is_warded = level
                    .field
                    .refuses_powers(anydown::Query::new(point + up, 0.0));
                let ceiling = level
                    .world
                    .cast(&Ray::new(point + up, up, 7.0), 0.0)
                    .filter(|hit| hit.normal.dot(up) < -0.99);
                let (kind, post) = match (&*socket.text, ceiling) {
                    ("lookout", _) => (FoeKind::Heavy, (point, up)),
                    ("lurker", _) => (FoeKind::Crawler, (point, up)),
                    (_, Some(hit)) if !is_warded && self.dice.random_bool(0.45) => {
                        (FoeKind::Crawler, (hit.point - up * 0.02, -up))
                    }
                    _ => (FoeKind::Trooper, (point, up)),
                };
                self.add_foe(kind, post);
            }
            let drones = if place.is_key {
                3
            } else {
                usize::from(["vault", "relay", "tower"].contains(&&*place.kind))
            };
            for _ in 0..drones {
                let over = place.rooms.center().with_y(place.rooms.max.y + AIR_COVER);
                let point = place
                    .pose
                    .to_world(over + dice::in_ball(&mut self.dice) * AIR_COVER * 0.7);
                let mut is_free = level.world.way_out(point, 0.0).is_none();
                level.world.contacts(
                    &Capsule {
                        a: point,
                        b: point,
                        radius: 0.5,
                    },
                    1.0,
                    0.0,
                    &mut |_| is_free = false,
                );
                if is_free {
                    self.add_foe(FoeKind::Drone, (point, place.pose.rotation * Vec3::Y));
                }
            }
        }
    }

    /// Sends a wave now, whatever else is coming.
    pub(super) fn call_wave(&mut self) {
        self.threat.owed += self.threat.pressure.wave;
    }

    pub(super) fn raise_threat(&mut self, level: &Level) {
        let (hunters, dt) = (
            self.foes
                .iter()
                .flatten()
                .filter(|foe| foe.is_roused())
                .count() as f32,
            DT as f32,
        );
        let (by_time, by_alarm, _) = tuning::THREAT;
        let (threat, before) = (&mut self.threat, self.board.threat / 10);
        if self.contract.purpose != Purpose::Lesson {
            threat.level += (by_time + by_alarm * self.board.alarms.len() as f32) * dt / 60.0;
            threat.gathering += dt / threat.pressure.interval;
        }
        threat.pressure = tuning::pressure(
            threat.level,
            self.crew.values().filter(|one| one.is_alive()).count(),
        );
        self.board.threat = (threat.level * 10.0) as u8;
        self.notices.extend(
            (self.board.threat / 10 > before).then_some(Notice::Threat(self.board.threat / 10)),
        );
        if threat.gathering >= 1.0 && hunters < threat.pressure.most_hunters {
            threat.gathering = 0.0;
            self.call_wave();
        }
        let wanted = match self.contract.purpose {
            Purpose::Drill(count) => count,
            Purpose::Lesson => self
                .board
                .tasks
                .iter()
                .find(|task| task.job == Job::Cull)
                .map_or(0, |task| task.of - task.done),
            Purpose::Heist => 0,
        };
        let is_short = hunters < f32::from(wanted);
        if (is_short || (self.threat.owed >= 1.0 && self.tick.is_multiple_of(FILING)))
            && self.reinforce(level).is_some()
        {
            self.threat.owed = (self.threat.owed - 1.0).max(0.0);
        }
    }

    /// An enemy, or a pack, comes out of a room that nobody can see into, and sets off for a player.
    fn reinforce(&mut self, level: &Level) -> Option<()> {
        let crew = Vec::from_iter(
            self.at_large()
                .map(|(_, member)| super::eyes(&member.character)),
        );
        let prey = *dice::pick(&mut self.dice, &crew)?;
        let (near, far) = tuning::WAVE_DISTANCE;
        let sockets = self.layout.places.iter().flat_map(|place| &place.sockets);
        let mut posts = Vec::from_iter(sockets.filter(|socket| socket.text == "guard").map(site));
        posts.retain(|(point, _)| crew.iter().all(|eyes| eyes.distance(*point) > near));
        posts.sort_by(|a, b| {
            a.0.distance_squared(prey)
                .total_cmp(&b.0.distance_squared(prey))
        });
        let within = posts
            .iter()
            .take_while(|(point, _)| point.distance(prey) < far)
            .count();
        let (point, up) = *dice::pick(&mut self.dice, posts.iter().take(within.clamp(3, NEAREST)))?;
        let time = self.time();
        crew.iter()
            .all(|&eyes| {
                [0.3, 1.8]
                    .iter()
                    .all(|&high| !is_clear(level, eyes, point + up * high, time))
            })
            .then_some(())?;

        let is_near = point.distance(prey) < WALKING_DISTANCE;
        let kinds = [
            (FoeKind::Drone, true),
            (FoeKind::Trooper, self.contract.purpose != Purpose::Lesson),
            (
                FoeKind::Crawler,
                is_near && self.contract.purpose != Purpose::Lesson,
            ),
            (
                FoeKind::Heavy,
                is_near && self.threat.level >= tuning::HEAVY_THREAT && self.dice.random(),
            ),
        ];
        let (kind, _) = dice::pick(&mut self.dice, kinds.into_iter().filter(|(_, fits)| *fits))?;
        let lift = if kind == FoeKind::Drone { 1.2 } else { 0.0 };
        for place in 0..tuning::breed(kind).pack {
            let aside = up.any_orthonormal_vector() * [0.0, 0.3, -0.3][usize::from(place % 3)];
            let slot = self.add_foe(kind, (point + up * lift + aside, up))?;
            let foe = self.foes[usize::from(slot)].as_mut()?;
            foe.is_passing = true;
            foe.hear(prey, self.tick);
            foe.attack_from(self.tick + ticks(1.0));
        }
        Some(())
    }
}
