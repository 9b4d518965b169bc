//! Projectiles: enemies' bolts and shells, and the lobber's grenades.
//!
//! A client is told only of the launch, and simulates its own copy of the flight.

use anydown::ballistics::{self, ArcPoints, Loft, Target, Throw};
use anydown::glam::Vec3;
use anydown::{Level, Query};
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
/// Metres off a surface at which a projectile ends, so that the surface does not block its explosion.
const STANDOFF: f32 = 0.2;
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
    /// Returns a bolt or a shell that is not fired yet: it is at rest in whatever frame carries `muzzle`.
    pub(crate) fn loaded(kind: ProjectileKind, muzzle: Vec3, level: &Level, time: f64) -> Self {
        Self {
            kind,
            position: muzzle,
            velocity: level.field.carry(Query::new(muzzle, time), DT).velocity,
            ticks_left: ticks(STRAIGHT_LIFETIME) as u16,
        }
    }

    /// Returns the direction in which to fire at `speed` so as to meet `target`, unless that is too
    /// far or too fast.
    pub(crate) fn lead(
        &self,
        target: &dyn Target,
        speed: f32,
        level: &Level,
        time: f64,
    ) -> Option<Vec3> {
        let throw = Throw::at_speed(speed, Loft::Low)
            .max_time(STRAIGHT_LIFETIME)
            .tolerance(PLAYER_HITBOX_RADIUS)
            .even_if_blocked();
        let solution = throw.solve(&self.body(), target, &level.surroundings(time, DT));
        solution.ok()?.velocity.try_normalize()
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
        let mut body = self.body();
        let impact = body.step(&level.surroundings(time, DT));
        self.position = body.position;
        match impact {
            Some(impact) => self.position += impact.hit.normal * STANDOFF,
            None => self.velocity = body.velocity,
        }
        impact.is_none()
    }

    /// Returns the next `seconds` of the flight that [`Self::step`] gives, with a point for each tick.
    pub fn arc<'a>(&self, level: &'a Level, time: f64, seconds: f32) -> ArcPoints<'a> {
        self.body().arc(&level.surroundings(time, DT), seconds)
    }

    fn body(&self) -> ballistics::Projectile {
        let body = ballistics::Projectile::new(self.position, self.velocity);
        match self.kind {
            ProjectileKind::Grenade => body,
            ProjectileKind::Bolt | ProjectileKind::Shell => body.gravity_scale(0.0),
        }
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

#[cfg(test)]
mod tests {
    use anydown::formats::{Syntax, parse};
    use rand::SeedableRng;

    use super::*;
    use crate::heist::random;

    const SHIP_VELOCITY: Vec3 = Vec3::new(0.0, 0.0, -30.0);

    /// Returns a cubic cabin, 8 m across, which starts at the origin.
    fn ship() -> Level {
        let text = r#"
            frame = [{ name = "ship", motion.velocity = [0, 0, -30] }]
            source = [{ name = "deck", parent = "ship", shape = "plane", position = [0, -4, 0], solid = false, area_only = true }]
            area = [{ parent = "ship", shape = { type = "box", size = [9, 9, 9] }, sources = ["deck"] }]
            solid = [{ parent = "ship", shape = { type = "box", size = [8, 8, 8] }, inside = true, thickness = 0.1 }]
        "#;
        Level::new(parse(text, Syntax::Toml).unwrap().scene).unwrap()
    }

    #[test]
    fn bolts_and_grenades_stay_in_a_moving_ship_and_follow_their_previews() {
        let level = ship();
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for _ in 0..100 {
            let aim = random::in_unit_ball(&mut rng).normalize();
            let mut bolt = Projectile::loaded(ProjectileKind::Bolt, Vec3::ZERO, &level, 0.0);
            bolt.velocity += aim * 20.0;
            for mut projectile in [bolt, Projectile::grenade(Vec3::ZERO, aim, SHIP_VELOCITY)] {
                let mut preview = projectile.arc(&level, 0.0, 1.0).skip(1);
                let mut tick = 0.0;
                while projectile.step(&level, tick * DT) {
                    assert_eq!(projectile.position, preview.next().unwrap().position);
                    tick += 1.0;
                }
                assert!(preview.next().unwrap().impact.is_some());
                let in_cabin = projectile.position - SHIP_VELOCITY * ((tick + 1.0) * DT) as f32;
                let from_wall = 4.0 - in_cabin.abs().max_element();
                assert!((0.0..STANDOFF + 0.01).contains(&from_wall), "{in_cabin}");
            }
        }
    }

    #[test]
    fn a_shot_across_a_moving_ship_is_aimed_straight_across() {
        let level = ship();
        let bolt = Projectile::loaded(ProjectileKind::Bolt, Vec3::ZERO, &level, 0.0);
        let passenger = |time: f64| Vec3::X * 3.0 + SHIP_VELOCITY * time as f32;
        let aim = bolt.lead(&passenger, 20.0, &level, 0.0).unwrap();
        assert!(aim.distance(Vec3::X) < 0.01);
    }
}
