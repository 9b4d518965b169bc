//! Chooses the effects, sparks and screen shake for shots, hits, explosions, deaths and shifts.

use std::collections::BTreeMap;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use anydown::motion::Event;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{
    CombatEvent, EnemyView, ExplosionKind, HitResult, Segment, Weapon, WeaponEvent, body_center,
    eye_position,
};
use hullfall_sim::tuning::{enemy_stats, weapon_stats};
use hullfall_sim::{GameEvent, PlayerId, ReferenceFrame};

use super::effects::{Effect, Effects};
use super::weapons::HeldWeapons;
use crate::base::palette;
use crate::camera::View;
use crate::session::{Session, has_gravity_swung};
use crate::world::sparks::{Burst, Sparks};

/// The trauma of a shot, for each second between the weapon's shots.
const SHOT_TRAUMA_PER_INTERVAL: f32 = 0.4;
/// The damage that causes the strongest screen shake.
const FULL_TRAUMA_DAMAGE: f32 = 25.0;
/// The distance within which an explosion causes the strongest screen shake, as a multiple of its radius.
const FULL_TRAUMA_RADII: f32 = 1.5;
const HARD_LANDING_TRAUMA: f32 = 1.0;

/// The lifetime of a muzzle flash, in seconds.
const MUZZLE_FLASH_TIME: f32 = 0.06;
/// The lifetime of the flash at a projectile's launch, in seconds.
const LAUNCH_FLASH_TIME: f32 = 0.1;
/// The lifetime of the ripple of a melee attack, and of the tracer of a shove in the sandbox, in seconds.
const STRIKE_TIME: f32 = 0.2;
/// The lifetime of the flash at an enemy's death, in seconds.
const DEATH_FLASH_TIME: f32 = 0.25;
/// The lifetime of the ripple of a shift, in seconds.
const SHIFT_RIPPLE_TIME: f32 = 0.35;
/// The lifetime of an explosion, in seconds.
const EXPLOSION_TIME: f32 = 0.4;

struct TracerStyle {
    color: Color,
    /// The tracer's half-width, in metres.
    width: f32,
    /// The tracer's lifetime, in seconds.
    lifetime: f32,
}

impl TracerStyle {
    fn of(weapon: Weapon) -> Self {
        match weapon {
            Weapon::Lance => Self {
                color: palette::VIOLET,
                width: 0.09,
                lifetime: 0.45,
            },
            Weapon::Scattergun => Self {
                color: palette::GOLD,
                width: 0.015,
                lifetime: 0.12,
            },
            Weapon::Carbine | Weapon::Lobber => Self {
                color: palette::SKY,
                width: 0.02,
                lifetime: 0.1,
            },
        }
    }
}

/// Returns the fraction of `path` that a pellet travels before it hits a living enemy, or 1 if it hits none.
fn fraction_before_enemy(path: Segment, session: &Session) -> f32 {
    let hit = |enemy: &EnemyView| {
        path.hit_capsule(enemy.capsule_axis(), enemy_stats(enemy.kind).hit_radius)
    };
    session.enemies.living().filter_map(hit).fold(1.0, f32::min)
}

#[derive(SystemParam)]
pub(super) struct Feedback<'w> {
    session: Res<'w, Session>,
    effects: ResMut<'w, Effects>,
    sparks: ResMut<'w, Sparks>,
    held_weapons: ResMut<'w, HeldWeapons>,
    view: ResMut<'w, View>,
}

impl Feedback<'_> {
    /// Shows a muzzle flash, and a tracer for each pellet. The pellets are traced again here, for their look only.
    fn shot(&mut self, player: PlayerId, weapon: Weapon, aim: glam::Vec3, tick: u64) {
        let session = &self.session;
        let Some(shooter) = session.character_of(player) else {
            return;
        };
        let held = self.held_weapons.of(player);
        held.weapon = weapon;
        let muzzle = held.muzzle.unwrap_or(body_center(&shooter).to_bevy());
        let velocity = shooter.velocity.to_bevy();
        let stats = weapon_stats(weapon);
        let TracerStyle {
            color,
            width,
            lifetime,
        } = TracerStyle::of(weapon);
        self.effects
            .spawn(Effect::flash(muzzle, 0.22, color, MUZZLE_FLASH_TIME).moving(velocity));
        let eyes = eye_position(&shooter);
        for direction in weapon.pellet_directions(aim, player, tick) {
            let ray = Ray::new(eyes, direction, stats.range);
            let hit = session.level().world.cast(&ray, session.time());
            let path = Segment::new(eyes, ray.at(hit.map_or(ray.length, |hit| hit.distance)));
            let fraction = if stats.pierces {
                1.0
            } else {
                fraction_before_enemy(path, session)
            };
            let end = path.start.lerp(path.end, fraction).to_bevy();
            self.effects
                .spawn(Effect::tracer(muzzle, end, width, color, lifetime).moving(velocity));
            if fraction == 1.0
                && let Some(hit) = hit
            {
                let position = (hit.point + hit.normal * 0.1).to_bevy();
                self.sparks.emit(Burst {
                    count: 4,
                    speed: 4.0,
                    ..Burst::new(position, color)
                });
            }
        }
    }

    fn melee(&mut self, player: PlayerId) {
        let Some(attacker) = self.session.character_of(player) else {
            return;
        };
        let fist = body_center(&attacker) + attacker.facing * 1.3 + attacker.up * 0.3;
        let ripple = Effect::ripple(
            fist.to_bevy(),
            attacker.facing.to_bevy() * 0.5,
            palette::PAPER,
            STRIKE_TIME,
        );
        self.effects
            .spawn(ripple.moving(attacker.velocity.to_bevy()));
    }

    /// Shows the sandbox's shot, which shoves whatever it hits.
    fn shove(&mut self, player: PlayerId, frame: ReferenceFrame, local_end: glam::Vec3) {
        let frame = frame.motion(self.session.level(), self.session.time(), |_| None);
        let frame = frame.unwrap_or_default();
        let end = frame.pose.to_world(local_end).to_bevy();
        let Some(shooter) = self.session.character_of(player) else {
            return;
        };
        let color = palette::of_player(player);
        let velocity = frame.velocity_at(shooter.position).to_bevy();
        let tracer = Effect::tracer(
            body_center(&shooter).to_bevy(),
            end,
            0.08,
            color,
            STRIKE_TIME,
        );
        self.effects.spawn(tracer.carried(velocity));
        self.sparks.emit(Burst {
            inherited_velocity: velocity,
            ..Burst::new(end, color)
        });
    }

    fn explosion(&mut self, kind: ExplosionKind, center: Vec3) {
        let radius = kind.radius();
        let color = if kind == ExplosionKind::Shockwave {
            palette::VIOLET
        } else {
            palette::AMBER
        };
        let travel = self.view.transform.up() * radius * 0.4;
        self.effects
            .spawn(Effect::flash(center, radius, color, EXPLOSION_TIME));
        self.effects
            .spawn(Effect::ripple(center, travel, color, EXPLOSION_TIME));
        self.sparks.emit(Burst {
            count: 36,
            speed: radius * 4.0,
            ..Burst::new(center, color)
        });
        let closeness = radius * FULL_TRAUMA_RADII / center.distance(self.view.position());
        self.view.shake.add_trauma(closeness.min(1.0).powi(2));
    }

    fn enemy_hit(&mut self, slot: u16, result: HitResult) {
        let Some(enemy) = self.session.enemies.get(slot) else {
            return;
        };
        let color = if result == HitResult::Shielded {
            palette::SKY
        } else {
            palette::PAPER
        };
        self.sparks.emit(Burst {
            count: 5,
            inherited_velocity: enemy.velocity.to_bevy(),
            ..Burst::new(enemy.center().to_bevy(), color)
        });
    }

    fn enemy_death(&mut self, enemy: &EnemyView) {
        let center = enemy.center().to_bevy();
        let velocity = enemy.velocity.to_bevy();
        let radius = enemy_stats(enemy.kind).hit_radius * 2.0;
        self.effects.spawn(
            Effect::flash(center, radius, palette::AMBER, DEATH_FLASH_TIME).moving(velocity),
        );
        self.sparks.emit(Burst {
            count: 24,
            speed: 9.0,
            inherited_velocity: velocity,
            ..Burst::new(center, palette::AMBER)
        });
    }

    /// Shows a ripple that moves along a character's new gravity.
    fn shift(
        &mut self,
        center: glam::Vec3,
        gravity: glam::Vec3,
        velocity: glam::Vec3,
        color: Color,
    ) {
        let ripple = Effect::ripple(
            center.to_bevy(),
            gravity.normalize_or_zero().to_bevy(),
            color,
            SHIFT_RIPPLE_TIME,
        );
        self.effects.spawn(ripple.moving(velocity.to_bevy()));
    }

    fn combat_event(&mut self, event: CombatEvent) {
        match event {
            CombatEvent::Fired {
                player,
                weapon,
                aim,
            } => self.shot(player, weapon, aim, self.session.tick() as u64),
            CombatEvent::Melee { player } => self.melee(player),
            CombatEvent::Launched { projectile, .. } => {
                let position = projectile.position.to_bevy();
                self.effects.spawn(Effect::flash(
                    position,
                    0.6,
                    palette::AMBER,
                    LAUNCH_FLASH_TIME,
                ));
            }
            CombatEvent::Explosion { kind, position } => self.explosion(kind, position.to_bevy()),
            CombatEvent::EnemyHit { slot, result, .. } => self.enemy_hit(slot, result),
            CombatEvent::PlayerHurt { damage, .. } => self
                .view
                .shake
                .add_trauma(f32::from(damage) / FULL_TRAUMA_DAMAGE),
        }
    }
}

pub(super) fn react_to_events(session: Res<Session>, mut feedback: Feedback) {
    let events = &session.events;
    for weapon_use in &events.weapon {
        match weapon_use.event {
            WeaponEvent::Fired(weapon) => {
                feedback.shot(session.local_id(), weapon, weapon_use.aim, weapon_use.tick);
                feedback
                    .view
                    .shake
                    .add_trauma(weapon_stats(weapon).interval * SHOT_TRAUMA_PER_INTERVAL);
            }
            WeaponEvent::Melee => feedback.melee(session.local_id()),
            _ => {}
        }
    }
    for &event in &events.combat {
        feedback.combat_event(event);
    }
    if events
        .movement
        .iter()
        .any(|event| matches!(event, Event::HardLanding { .. }))
    {
        feedback.view.shake.add_trauma(HARD_LANDING_TRAUMA);
    }
    for event in &events.game {
        if let GameEvent::Shot {
            player, frame, end, ..
        } = *event
        {
            feedback.shove(player, frame, end);
        }
    }
}

/// Shows shifts and enemies' deaths. No event reports those, so they are found by comparing two frames.
pub(super) fn react_to_state_changes(
    session: Res<Session>,
    mut feedback: Feedback,
    mut last_gravities: Local<BTreeMap<PlayerId, glam::Vec3>>,
) {
    for player in session.players() {
        let character = player.character();
        let power = player.latest.power;
        let last_gravity = last_gravities.insert(player.id(), character.gravity);
        if power.is_some()
            && last_gravity.is_some_and(|last| has_gravity_swung(last, character.gravity))
        {
            feedback.shift(
                body_center(&character),
                character.gravity,
                character.velocity,
                palette::of_power(power),
            );
        }
    }
    for tracked in session.enemies.tracked() {
        let enemy = &tracked.current;
        if tracked.has_just_died() {
            feedback.enemy_death(enemy);
        } else if tracked.has_just_shifted() {
            feedback.shift(
                enemy.center(),
                enemy.gravity,
                enemy.velocity,
                palette::DANGER,
            );
        }
    }
}
