//! The players' attacks: hitscan shots with lag compensation, grenades, melee and throws.

use std::collections::BTreeMap;

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;

use super::{Impact, Projectile, Weapon};
use crate::PlayerId;
use crate::geometry::{Segment, eye_position, has_line_of_sight};
use crate::heist::{CombatEvent, Heist, WeaponEvent};
use crate::tuning::{self, enemy_stats, weapon_stats};

/// Metres within which a melee attack hits whichever way the player aims.
const POINT_BLANK_DISTANCE: f32 = 1.0;

impl Heist {
    /// Steps every player's weapons, and carries out the attacks of those who are inside the sphere.
    pub(crate) fn update_weapons(&mut self, level: &Level) {
        for player in self.crew.players() {
            let member = &mut self.crew[player];
            let hands = member.inventory.hands(&member.character);
            let event = member.inventory.weapons.step(&member.input, hands);
            if !member.is_active() {
                continue;
            }
            let aim = member.input.aim.unwrap_or(member.character.facing);
            match event {
                Some(WeaponEvent::Fired(weapon)) => self.fire(level, player, weapon, aim),
                Some(WeaponEvent::Melee) => self.melee(level, player, aim),
                Some(WeaponEvent::Threw) => self.release_relic(player, aim * tuning::THROW_SPEED),
                Some(WeaponEvent::ReloadStarted | WeaponEvent::Swapped) | None => {}
            }
        }
    }

    fn fire(&mut self, level: &Level, player: PlayerId, weapon: Weapon, aim: Vec3) {
        let stats = weapon_stats(weapon);
        let member = &self.crew[player];
        let origin = eye_position(&member.character);
        let ticks_ago = usize::from(member.input.ticks_ago);
        self.enemies
            .hear_noise(origin, stats.noise_radius, self.tick);
        if stats.pellets == 0 {
            let grenade = Projectile::grenade(origin, aim, member.character.velocity);
            self.launch(grenade, stats.damage, Some(player));
            return;
        }
        self.combat_events.push(CombatEvent::Fired {
            player,
            weapon,
            aim,
        });

        // Pellets are added up first, so that together they can stagger an enemy.
        let mut damage_by_slot = BTreeMap::<u16, f32>::new();
        for direction in weapon.pellet_directions(aim, player, self.tick) {
            let ray = Ray::new(origin, direction, stats.range);
            let wall = level.world.cast(&ray, self.time());
            let end = ray.at(wall.map_or(stats.range, |hit| hit.distance));
            let mut slots = self
                .enemies
                .rewound_hitscan(Segment::new(origin, end), ticks_ago);
            if !stats.pierces {
                slots.truncate(1);
            }
            for slot in slots {
                *damage_by_slot.entry(slot).or_default() += stats.damage;
            }
        }
        for (slot, damage) in damage_by_slot {
            let impact = Impact {
                damage,
                direction: aim,
            };
            self.damage_enemy(slot, player, impact);
        }
    }

    /// Hits every enemy that is close in front, and harder the faster the player is moving toward it.
    fn melee(&mut self, level: &Level, player: PlayerId, aim: Vec3) {
        self.combat_events.push(CombatEvent::Melee { player });
        let member = &self.crew[player];
        let mut hits = Vec::new();
        for (slot, enemy) in self.enemies.living() {
            let (direction, distance) = (enemy.center() - member.center()).normalize_and_length();
            let is_in_reach = distance < tuning::MELEE_REACH + enemy_stats(enemy.kind).hit_radius;
            let is_in_front =
                direction.dot(aim) > tuning::MELEE_CONE_COS || distance < POINT_BLANK_DISTANCE;
            if is_in_reach
                && is_in_front
                && has_line_of_sight(level, member.center(), enemy.center(), self.time())
            {
                let closing_speed = member.character.velocity.dot(direction).max(0.0);
                let damage = tuning::MELEE_DAMAGE + tuning::MELEE_DAMAGE_PER_SPEED * closing_speed;
                hits.push((slot, Impact { damage, direction }));
            }
        }
        for (slot, impact) in hits {
            self.damage_enemy(slot, player, impact);
        }
    }
}
