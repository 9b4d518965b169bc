//! The boss, the Warden. It stays in its hall, and fights the nearest player who is in there.
//!
//! It alternates between a volley of bolts and a special attack that turns gravity against the crew.
//! It starts with one special attack, and gains another in each phase as its health falls.

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Surroundings, Walker};
use rand::RngExt;
use rand_pcg::Pcg64;
use serde::Serialize;

use super::{AiState, AttackState, Enemy, Telegraph, Trajectory};
use crate::PlayerId;
use crate::heist::{AxisDirection, ChamberGravity, ExplosionKind, Heist, HeistEvent, random};
use crate::tuning::{self, DT, enemy_settings, enemy_stats, ticks};

/// The shots that each phase adds to a volley.
const SHOTS_PER_PHASE: u8 = 2;
/// Metres by which the boss may be off its preferred distance before it walks.
const DISTANCE_TOLERANCE: f32 = 2.0;
/// Metres by which the boss may stray outside its hall before it is put back, which allows for rounding.
const CONFINEMENT_TOLERANCE: f32 = 0.01;
/// Metres above the boss's feet at which its well is centred.
const WELL_HEIGHT: f32 = 5.5;

/// Metres above a player's landing at which a slam is aimed.
const SLAM_AIM_HEIGHT: f32 = 0.1;
/// Metres a second at which the boss jumps as a slam begins.
const SLAM_JUMP_SPEED: f32 = 4.0;
/// Seconds before which a slam cannot end, so that it gets off the ground.
const MIN_SLAM_TIME: f32 = 0.5;
/// Seconds after which a slam that has hit nothing ends.
const MAX_SLAM_TIME: f32 = 3.0;
/// Metres from a player at which a slam ends.
const SLAM_HIT_DISTANCE: f32 = 3.0;
/// Metres a second below which a slam that is on the ground has landed.
const SLAM_LANDED_SPEED: f32 = 5.0;

/// The state that the boss has besides that of an [`Enemy`].
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Boss {
    /// The special attacks, in the order in which the phases unlock them.
    special_attacks: [Telegraph; 3],
    /// The place in the cycle of attacks. Odd numbers are volleys.
    attack_count: usize,
    well_explosion_tick: Option<u64>,
    slam_start_tick: Option<u64>,
}

impl Boss {
    /// Returns a boss whose special attacks are in a random order.
    pub(crate) fn new(rng: &mut Pcg64) -> Self {
        let mut special_attacks = [Telegraph::Heave, Telegraph::Well, Telegraph::Slam];
        // Rotating picks the first attack, and swapping picks the second from the other two.
        let count = special_attacks.len() as u32;
        special_attacks.rotate_left(rng.random_range(0..count) as usize);
        special_attacks.swap(1, rng.random_range(1..count) as usize);
        Self {
            special_attacks,
            attack_count: 0,
            well_explosion_tick: None,
            slam_start_tick: None,
        }
    }

    fn next_attack(&mut self, phase: u8) -> Telegraph {
        self.attack_count += 1;
        if self.attack_count % 2 == 1 {
            return Telegraph::Attack;
        }
        let unlocked_count = usize::from(phase) + 1;
        self.special_attacks[self.attack_count / 2 % unlocked_count]
    }

    /// Makes the attack that `phase` unlocks the next, so that a quick crew sees it too.
    fn skip_to_new_attack(&mut self, phase: u8) {
        self.attack_count = usize::from(phase) * 2 - 1;
    }

    fn is_in_special_attack(&self) -> bool {
        self.well_explosion_tick.is_some() || self.slam_start_tick.is_some()
    }
}

fn well_position(enemy: &Enemy) -> Vec3 {
    enemy.character.position + enemy.character.up * WELL_HEIGHT
}

/// Returns the input with which the boss faces `target`, and keeps the room that a slam needs.
fn approach_input(enemy: &Enemy, boss: &Boss, target: &Trajectory) -> Input {
    let center = enemy.center();
    let excess = target.position.distance(center) - enemy_stats(enemy.kind).preferred_distance;
    let forward = (excess / DISTANCE_TOLERANCE).trunc().clamp(-1.0, 1.0);
    let can_walk = !enemy.attack.is_attacking() && boss.well_explosion_tick.is_none();
    Input::default()
        .heading(target.position - center)
        .moving([0.0, forward * f32::from(can_walk)])
}

impl Heist {
    /// Runs the boss's tick. It does nothing until its task has begun.
    pub(super) fn update_boss(&mut self, level: &Level, enemy: &mut Enemy) {
        let Some(mut boss) = self.boss else { return };
        let player = self.nearest_player_in_chamber(enemy.center());
        let target = player.map(|player| self.crew[player].trajectory);
        enemy.is_asleep = false;
        enemy.state = match player.zip(target) {
            Some((player, target)) => AiState::hunt(player, target.position, self.tick),
            None => AiState::INITIAL,
        };
        self.update_boss_phase(enemy, &mut boss);

        let mut input = match &target {
            Some(target) => approach_input(enemy, &boss, target),
            None => Input::default(),
        };
        self.update_boss_attack(level, enemy, &mut boss, target, &mut input);
        self.finish_special_attacks(level, enemy, &mut boss, &mut input);
        self.move_boss(level, enemy, &input);
        self.boss = Some(boss);
    }

    fn nearest_player_in_chamber(&self, point: Vec3) -> Option<PlayerId> {
        self.crew
            .active()
            .filter(|(_, member)| self.layout.chamber.contains(member.center()))
            .map(|(player, member)| (player, member.center().distance(point)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(player, _)| player)
    }

    fn update_boss_phase(&mut self, enemy: &Enemy, boss: &mut Boss) {
        let thresholds_passed = tuning::BOSS_PHASES
            .iter()
            .filter(|&&fraction| enemy.health < enemy.max_health * fraction);
        let phase = thresholds_passed.count() as u8;
        if phase > self.status.boss_phase {
            self.events.push(HeistEvent::BossPhase(phase));
            boss.skip_to_new_attack(phase);
            self.threat.queue_wave();
        }
        self.status.boss_phase = phase;
    }

    fn update_boss_attack(
        &mut self,
        level: &Level,
        enemy: &mut Enemy,
        boss: &mut Boss,
        target: Option<Trajectory>,
        input: &mut Input,
    ) {
        match enemy.attack {
            AttackState::Cooldown { end_tick } => {
                if self.tick >= end_tick && target.is_some() && !boss.is_in_special_attack() {
                    let attack = boss.next_attack(self.status.boss_phase);
                    self.telegraph_boss_attack(enemy, attack);
                }
            }
            AttackState::Telegraphing { attack, end_tick } => {
                if self.tick >= end_tick {
                    self.start_boss_attack(enemy, boss, attack, target, input);
                }
            }
            AttackState::Firing { .. } => match target {
                Some(target) => self.continue_burst(level, enemy, &target),
                None => self.start_cooldown(enemy),
            },
            AttackState::Lunging { .. } => {}
        }
    }

    /// Starts a telegraph. A change of gravity is scheduled now, so that clients can predict it.
    fn telegraph_boss_attack(&mut self, enemy: &mut Enemy, attack: Telegraph) {
        let end_tick = self.tick + ticks(enemy_stats(enemy.kind).telegraph_time);
        enemy.attack = AttackState::Telegraphing { attack, end_tick };

        // This is drawn for every attack. Drawing it only for a heave would change recorded games.
        let directions = AxisDirection::all().filter(|&direction| direction != AxisDirection::DOWN);
        let direction = random::choose(&mut self.rng, directions).unwrap_or(AxisDirection::DOWN);
        let (gravity, seconds) = match attack {
            Telegraph::Heave => (ChamberGravity::Heave(direction), tuning::HEAVE_TIME),
            Telegraph::Well => (
                ChamberGravity::Well(well_position(enemy)),
                tuning::WELL_TIME,
            ),
            Telegraph::Attack | Telegraph::Slam => return,
        };
        let active_ticks = end_tick..end_tick + ticks(seconds);
        self.status
            .mechanisms
            .schedule_gravity(gravity, active_ticks, self.tick);
    }

    fn start_boss_attack(
        &mut self,
        enemy: &mut Enemy,
        boss: &mut Boss,
        attack: Telegraph,
        target: Option<Trajectory>,
        input: &mut Input,
    ) {
        match attack {
            Telegraph::Attack => {
                enemy.attack = AttackState::Firing {
                    shots_left: enemy_stats(enemy.kind).shots
                        + self.status.boss_phase * SHOTS_PER_PHASE,
                    next_shot_tick: self.tick,
                };
                return;
            }
            Telegraph::Heave => self.cancel_powers_in_chamber(),
            Telegraph::Well => {
                self.cancel_powers_in_chamber();
                boss.well_explosion_tick = Some(self.tick + ticks(tuning::WELL_TIME));
            }
            Telegraph::Slam => {
                if let Some(target) = target {
                    let aim_point = match target.landing {
                        Some(landing) => landing.above(SLAM_AIM_HEIGHT),
                        None => target.position,
                    };
                    let aim = aim_point - enemy.character.position;
                    *input = input.aiming(aim).press(Button::Directional);
                    enemy.character.velocity = enemy.character.up * SLAM_JUMP_SPEED;
                    boss.slam_start_tick = Some(self.tick);
                }
            }
        }
        self.start_cooldown(enemy);
    }

    /// Switches off the power of each player in the hall. Using one again escapes the boss's gravity.
    fn cancel_powers_in_chamber(&mut self) {
        for member in self.crew.members_mut() {
            if member.is_active() && self.layout.chamber.contains(member.center()) {
                member.character.powers.reset();
            }
        }
    }

    /// Ends a slam or a well with a shockwave, if it is time.
    fn finish_special_attacks(
        &mut self,
        level: &Level,
        enemy: &Enemy,
        boss: &mut Boss,
        input: &mut Input,
    ) {
        if let Some(start_tick) = boss.slam_start_tick
            && self.is_slam_over(enemy, start_tick)
        {
            boss.slam_start_tick = None;
            *input = input.press(Button::ResetGravity);
            self.release_shockwave(level, enemy.center());
        }
        if let Some(explosion_tick) = boss.well_explosion_tick
            && self.tick >= explosion_tick
        {
            boss.well_explosion_tick = None;
            self.release_shockwave(level, well_position(enemy));
        }
    }

    fn is_slam_over(&self, enemy: &Enemy, start_tick: u64) -> bool {
        if self.tick <= start_tick + ticks(MIN_SLAM_TIME) {
            return false;
        }
        let character = &enemy.character;
        let has_landed =
            character.ground.is_some() && character.velocity.length() < SLAM_LANDED_SPEED;
        let has_hit_player = self
            .crew
            .active_centers()
            .any(|center| center.distance(enemy.center()) < SLAM_HIT_DISTANCE);
        has_landed || has_hit_player || self.tick > start_tick + ticks(MAX_SLAM_TIME)
    }

    fn release_shockwave(&mut self, level: &Level, position: Vec3) {
        self.explode_on_crew(
            level,
            ExplosionKind::Shockwave,
            position,
            tuning::SHOCKWAVE_DAMAGE,
        );
    }

    /// Steps the boss's controller, and keeps it inside its hall.
    fn move_boss(&self, level: &Level, enemy: &mut Enemy, input: &Input) {
        let chamber = &self.layout.chamber;
        // The boss has a constant gravity of its own, so that its heave and its well do not move it.
        let gravity = chamber.pose.rotation * Vec3::NEG_Y * tuning::player().power_strength;
        let surroundings = Surroundings::new(&gravity, &level.world, self.time() - DT, DT);
        let settings = enemy_settings(enemy.kind);
        let walker = Walker::new(settings).unwrap_or_default();
        walker.step(&mut enemy.character, input, &surroundings);

        let center = enemy.center();
        let correction = chamber.clamp_inside(center, settings.radius) - center;
        if correction.length() > CONFINEMENT_TOLERANCE {
            enemy.character.position += correction;
        }
    }
}
