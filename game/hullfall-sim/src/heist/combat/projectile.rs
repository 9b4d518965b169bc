//! Projectiles: enemies' bolts and shells, and the lobber's grenades.
//!
//! A client is told only of the launch, and simulates its own copy of the flight.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ExplosionKind;
use crate::PlayerId;
use crate::geometry::Segment;
use crate::heist::{CombatEvent, Heist};
use crate::tuning::{self, DT, ticks};

/// Seconds for which a bolt or a shell flies, at most.
const STRAIGHT_LIFETIME: f32 = 2.2;
/// Seconds for which a grenade flies, at most.
const GRENADE_LIFETIME: f32 = 6.0;
/// Metres off a surface at which a grenade explodes, so that the surface does not block the explosion.
const GRENADE_STANDOFF: f32 = 0.2;
/// The radius in metres of a player's capsule hitbox for bolts.
const PLAYER_HITBOX_RADIUS: f32 = 0.45;
/// Metres from a player's centre to each end of that capsule's axis.
const PLAYER_HITBOX_HALF_AXIS: f32 = 0.5;

/// A kind of projectile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProjectileKind {
    /// A bolt flies straight.
    Bolt,
    /// A shell flies straight, and explodes near a player.
    Shell,
    /// A grenade falls in the field, and explodes on whatever it hits.
    Grenade,
}

/// A projectile in flight, as both the host and the clients simulate it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    /// The kind of projectile.
    pub kind: ProjectileKind,
    /// The position in the current sphere.
    pub position: Vec3,
    /// The velocity in metres a second.
    pub velocity: Vec3,
    /// Ticks until the flight ends.
    pub ticks_left: u16,
}

impl Projectile {
    /// Returns a new projectile. One that flies straight does its only raycast now, to find when it stops.
    pub fn new(
        kind: ProjectileKind,
        position: Vec3,
        velocity: Vec3,
        level: &Level,
        time: f64,
    ) -> Self {
        let lifetime = if kind == ProjectileKind::Grenade {
            GRENADE_LIFETIME
        } else {
            let speed = velocity.length();
            let ray = Ray::new(position, velocity, speed * STRAIGHT_LIFETIME);
            let hit = level.world.cast(&ray, time);
            hit.map_or(STRAIGHT_LIFETIME, |hit| hit.distance / speed)
        };
        Self {
            kind,
            position,
            velocity,
            ticks_left: (lifetime / DT as f32) as u16,
        }
    }

    /// Returns a grenade fired from `origin` along `aim`, by a player who has `shooter_velocity`.
    pub fn grenade(origin: Vec3, aim: Vec3, shooter_velocity: Vec3) -> Self {
        Self {
            kind: ProjectileKind::Grenade,
            position: origin,
            velocity: shooter_velocity + aim * tuning::GRENADE_SPEED,
            ticks_left: ticks(GRENADE_LIFETIME) as u16,
        }
    }

    /// Moves the projectile through one tick, and returns whether it is still flying.
    pub fn step(&mut self, level: &Level, time: f64) -> bool {
        if self.ticks_left == 0 {
            return false;
        }
        self.ticks_left -= 1;
        let dt = DT as f32;
        if self.kind != ProjectileKind::Grenade {
            self.position += self.velocity * dt;
            return true;
        }
        let old_velocity = self.velocity;
        self.velocity += level.field.gravity(self.position, time) * dt;
        let displacement = old_velocity.midpoint(self.velocity) * dt;
        let ray = Ray::new(self.position, displacement, displacement.length());
        if let Some(hit) = level.world.cast(&ray, time) {
            self.position = hit.point + hit.normal * GRENADE_STANDOFF;
            return false;
        }
        self.position += displacement;
        true
    }
}

/// A projectile, with the state that only the host needs.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct LiveProjectile {
    pub(crate) projectile: Projectile,
    damage: f32,
    /// The player who fired it, or `None` for an enemy.
    shooter: Option<PlayerId>,
    origin: Vec3,
}

impl Heist {
    pub(crate) fn launch(
        &mut self,
        projectile: Projectile,
        damage: f32,
        shooter: Option<PlayerId>,
    ) {
        self.projectiles.push(LiveProjectile {
            projectile,
            damage,
            shooter,
            origin: projectile.position,
        });
        self.combat_events.push(CombatEvent::Launched {
            projectile,
            player: shooter,
        });
    }

    pub(crate) fn update_projectiles(&mut self, level: &Level) {
        for mut live in std::mem::take(&mut self.projectiles) {
            let start = live.projectile.position;
            let is_flying = live.projectile.step(level, self.time());
            let path = Segment::new(start, live.projectile.position);
            let kind = live.projectile.kind;

            if let Some(shooter) = live.shooter {
                if is_flying && self.enemies.rewound_hitscan(path, 0).is_empty() {
                    self.projectiles.push(live);
                } else {
                    self.explode_grenade(level, shooter, path.end, live.damage);
                }
                continue;
            }
            let victim = self.find_player_on_path(kind, path);
            if is_flying && victim.is_none() {
                self.projectiles.push(live);
            } else if kind == ProjectileKind::Shell {
                self.explode_on_crew(level, ExplosionKind::Flak, path.end, live.damage);
            } else if let Some(player) = victim {
                self.damage_player(player, live.damage, live.origin);
            }
        }
    }

    /// Returns the first player whom an enemy's projectile hits as it moves along `path` in this tick.
    fn find_player_on_path(&self, kind: ProjectileKind, path: Segment) -> Option<PlayerId> {
        let radius = match kind {
            ProjectileKind::Shell => tuning::FLAK_FUSE_RADIUS,
            _ => PLAYER_HITBOX_RADIUS,
        };
        for (player, member) in self.crew.active() {
            // The path is taken in the player's own frame, or a falling player would slip between ticks.
            let start = path.start + member.character.velocity * DT as f32;
            let half_axis = member.character.up * PLAYER_HITBOX_HALF_AXIS;
            let axis = Segment::new(member.center() - half_axis, member.center() + half_axis);
            if Segment::new(start, path.end)
                .hit_capsule(axis, radius)
                .is_some()
            {
                return Some(player);
            }
        }
        None
    }
}
