//! Enemy perception: sight and hearing, and the state machine that they drive.
//!
//! 1. **Patrol.** A noise, an alarm or a glimpse of a player starts a search.
//! 2. **Search.** The enemy goes to look. Keeping a player in sight fills its suspicion and starts a
//!    hunt. If it finds nobody, it gives up and patrols again.
//! 3. **Hunt.** The enemy chases and attacks. If its target stays out of sight, it searches where it
//!    last saw them.

use anydown::Level;
use anydown::glam::Vec3;

use super::{AiState, Enemies, Enemy, EnemyKind, THINK_INTERVAL};
use crate::PlayerId;
use crate::geometry::has_line_of_sight;
use crate::heist::crew::Member;
use crate::heist::{GameMode, Heist};
use crate::tuning::{self, DT, enemy_settings, enemy_stats, ticks};

/// Ticks for which the flash of a gravity shift can be seen.
const SHIFT_FLASH_TICKS: u64 = 20;
/// Metres within which an enemy notices a player on any side.
const PROXIMITY_RADIUS: f32 = 4.0;
/// The factor on the sight range of an enemy that is hunting.
const HUNTING_SIGHT_SCALE: f32 = 1.6;
/// How much narrower an enemy's upward view cone is than its forward one, as a difference of cosines.
const UPWARD_CONE_PENALTY: f32 = 0.3;
/// The factor on the distance to its current target as an enemy picks one, so that it seldom switches.
const CURRENT_TARGET_BIAS: f32 = 0.5;
/// The most line-of-sight raycasts that an enemy makes each time it thinks.
const MAX_SIGHT_RAYCASTS: usize = 2;
/// How fast suspicion drains, as a fraction of how fast it fills.
const SUSPICION_DRAIN_RATE: f32 = 0.3;
/// The most suspicion that an enemy builds up, in seconds.
const MAX_SUSPICION: f32 = 2.0;
/// The most seconds that a search allows for getting there.
const MAX_SEARCH_TRAVEL_TIME: f32 = 45.0;
/// Metres within which a new noise counts as the one that an enemy is investigating already.
const SAME_NOISE_DISTANCE: f32 = 4.0;

impl Member {
    fn is_shift_flashing(&self, tick: u64) -> bool {
        self.last_shift_tick
            .is_some_and(|shift_tick| tick < shift_tick + SHIFT_FLASH_TICKS)
    }
}

impl Enemy {
    /// Sends the enemy to investigate a noise, unless it is hunting or never leaves its post.
    pub(crate) fn hear(&mut self, position: Vec3, tick: u64) {
        let is_deaf = matches!(self.kind, EnemyKind::Warden | EnemyKind::Emitter);
        if !is_deaf && matches!(self.state, AiState::Patrol { .. } | AiState::Search { .. }) {
            self.start_search(position, tick);
        }
    }

    fn start_search(&mut self, position: Vec3, tick: u64) {
        let is_same_noise = matches!(
            self.state,
            AiState::Search { position: old, .. } if old.distance(position) < SAME_NOISE_DISTANCE
        );
        if !is_same_noise {
            self.steering.expire_destination();
        }
        let distance = position.distance(self.character.position);
        let travel_time =
            (distance / enemy_settings(self.kind).walk_speed).min(MAX_SEARCH_TRAVEL_TIME);
        self.state = AiState::Search {
            position,
            end_tick: tick + ticks(travel_time + tuning::SEARCH_TIME),
        };
        self.is_asleep = false;
    }

    /// Returns whether the enemy would see a player if no wall were in the way.
    fn is_in_view(&self, member: &Member, tick: u64) -> bool {
        let (direction, distance) = (member.center() - self.eye_position()).normalize_and_length();
        let sees_flash = member.is_shift_flashing(tick) && distance < tuning::SHIFT_FLASH_RANGE;
        if distance < PROXIMITY_RADIUS || sees_flash {
            return true;
        }
        let sight_range = enemy_stats(self.kind).sight_range;
        match self.state {
            AiState::Hunt { .. } => distance < sight_range * HUNTING_SIGHT_SCALE,
            AiState::Patrol { .. } => {
                // Players come from the air, so a patrol looks up as well as ahead.
                let forward_cos = direction.dot(self.character.facing);
                let upward_cos = direction.dot(self.character.up) - UPWARD_CONE_PENALTY;
                forward_cos.max(upward_cos) > tuning::VIEW_CONE_COS && distance < sight_range
            }
            AiState::Search { .. } | AiState::Dead { .. } => distance < sight_range,
        }
    }

    fn update_suspicion(&mut self) {
        let elapsed = (THINK_INTERVAL as f64 * DT) as f32;
        if self.sees_target {
            self.suspicion += elapsed;
        } else {
            self.suspicion -= elapsed * SUSPICION_DRAIN_RATE;
        }
        self.suspicion = self.suspicion.clamp(0.0, MAX_SUSPICION);
    }
}

impl Enemies {
    /// Makes every enemy within `radius` metres hear a noise. Walls do not block it.
    pub(crate) fn hear_noise(&mut self, position: Vec3, radius: f32, tick: u64) {
        for enemy in self.iter_mut() {
            if enemy.character.position.distance(position) < radius {
                enemy.hear(position, tick);
            }
        }
    }
}

impl Heist {
    /// Makes the noise and the flash of a player's gravity shift. Their hunters react to it at once.
    pub(crate) fn reveal_shift(&mut self, player: PlayerId) {
        let Some(member) = self.crew.get_mut(player) else {
            return;
        };
        if !member.is_active() || member.is_shift_flashing(self.tick) {
            return;
        }
        member.last_shift_tick = Some(self.tick);
        self.enemies
            .hear_noise(member.center(), tuning::SHIFT_NOISE_RADIUS, self.tick);
        for enemy in self.enemies.iter_mut() {
            if enemy.target() == Some(player) {
                enemy.steering.expire_destination();
            }
        }
    }

    /// Looks for players, and changes the enemy's state by what it sees.
    pub(super) fn update_perception(&mut self, level: &Level, enemy: &mut Enemy) {
        let visible_player = self.find_visible_player(level, enemy);
        enemy.sees_target = visible_player.is_some();
        enemy.update_suspicion();
        match visible_player {
            Some(player) => self.react_to_sighting(enemy, player),
            None => self.time_out_alert(enemy),
        }
    }

    /// Returns the nearest player whom the enemy can see, with a bias toward its current target.
    fn find_visible_player(&self, level: &Level, enemy: &Enemy) -> Option<PlayerId> {
        let eyes = enemy.eye_position();
        let mut candidates = Vec::new();
        for (player, member) in self.crew.active() {
            if enemy.is_in_view(member, self.tick) {
                let mut distance = member.center().distance(eyes);
                if enemy.target() == Some(player) {
                    distance *= CURRENT_TARGET_BIAS;
                }
                candidates.push((player, distance));
            }
        }
        candidates.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        candidates
            .into_iter()
            .take(MAX_SIGHT_RAYCASTS)
            .map(|(player, _)| player)
            .find(|&player| has_line_of_sight(level, eyes, self.crew[player].center(), self.time()))
    }

    fn react_to_sighting(&mut self, enemy: &mut Enemy, player: PlayerId) {
        let position = self.crew[player].center();
        if enemy.target().is_some() {
            enemy.state = AiState::hunt(player, position, self.tick);
        } else if enemy.suspicion >= tuning::RECOGNITION_TIME {
            enemy.state = AiState::hunt(player, position, self.tick);
            enemy.steering.expire_destination();
            self.enemies
                .hear_noise(enemy.center(), tuning::SHOUT_RADIUS, self.tick);
        } else {
            enemy.start_search(position, self.tick);
        }
    }

    /// Ends the hunt or the search of an enemy that sees nobody, once it has gone on long enough.
    fn time_out_alert(&self, enemy: &mut Enemy) {
        match enemy.state {
            AiState::Hunt {
                last_seen_position,
                last_seen_tick,
                ..
            } if self.tick >= last_seen_tick + ticks(tuning::HUNT_TIMEOUT) => {
                enemy.start_search(last_seen_position, self.tick);
            }
            AiState::Search { end_tick, .. } if self.tick >= end_tick => self.end_search(enemy),
            _ => {}
        }
    }

    fn end_search(&self, enemy: &mut Enemy) {
        // The tutorial and a drill count on their enemies finding the player.
        let never_gives_up = enemy.is_transient && self.config.mode != GameMode::Heist;
        if never_gives_up && let Some(position) = self.crew.active_centers().next() {
            enemy.start_search(position, self.tick);
            return;
        }
        enemy.state = AiState::Patrol {
            next_move_tick: self.tick + ticks(tuning::SEARCH_TIME),
        };
        enemy.steering.set_destination(enemy.post.position);
    }
}
