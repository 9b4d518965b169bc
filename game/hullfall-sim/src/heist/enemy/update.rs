//! The enemies' tick.
//!
//! 1. Each player's trajectory is predicted, once for all enemies.
//! 2. Every [`THINK_INTERVAL`] ticks, staggered by slot, an enemy *thinks*: it falls asleep or wakes
//!    by its distance from the crew, looks for players, and chooses a destination.
//! 3. Every tick, an enemy that is awake advances its attack and moves. Pathfinding is time-sliced:
//!    the enemies that follow a path take turns to plan.

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::Input;

use super::{AiState, Enemy, EnemyKind, Steering, THINK_INTERVAL};
use crate::heist::Heist;
use crate::tuning;

/// The number of enemies that may plan a path in one tick.
const MAX_PLANNERS_PER_TICK: usize = 3;

/// What an enemy does in this tick, of the work that is spread over several.
#[derive(Clone, Copy)]
struct TimeSlice {
    thinks: bool,
    may_plan: bool,
}

impl Heist {
    pub(crate) fn update_enemies(&mut self, level: &Level) {
        self.predict_trajectories(level);
        let followers = self
            .enemies
            .iter()
            .filter(|enemy| enemy.steering.is_following_path());
        let planning_interval = followers.count().div_ceil(MAX_PLANNERS_PER_TICK).max(1) as u64;
        let mut planning_turn = self.tick;

        for slot in 0..self.enemies.slots.len() {
            let thinks = (self.tick + slot as u64).is_multiple_of(THINK_INTERVAL);
            // The enemy is out of the pool while it is updated, so that it can change the heist. That
            // also keeps it from hearing, avoiding or counting itself.
            let Some(mut enemy) =
                self.enemies.slots[slot].take_if(|enemy| thinks || !enemy.is_asleep)
            else {
                continue;
            };
            let mut may_plan = false;
            if enemy.steering.is_following_path() {
                planning_turn += 1;
                may_plan = planning_turn.is_multiple_of(planning_interval);
            }
            if self.update_enemy(level, &mut enemy, TimeSlice { thinks, may_plan }) {
                enemy.history.record(&enemy.character);
                self.enemies.slots[slot] = Some(enemy);
            }
        }
    }

    /// Runs one enemy's tick. Returns false if it despawns.
    fn update_enemy(&mut self, level: &Level, enemy: &mut Enemy, slice: TimeSlice) -> bool {
        if let AiState::Dead { despawn_tick } = enemy.state {
            enemy.step_controller(&Input::default(), level, self.time());
            return self.tick < despawn_tick;
        }
        match enemy.kind {
            EnemyKind::Emitter => true,
            EnemyKind::Warden => {
                self.update_boss(level, enemy);
                true
            }
            _ => self.update_ai(level, enemy, slice),
        }
    }

    /// Runs the AI of an ordinary living enemy. Returns false if it despawns.
    fn update_ai(&mut self, level: &Level, enemy: &mut Enemy, slice: TimeSlice) -> bool {
        if slice.thinks {
            let is_far = |center: Vec3| center.distance(enemy.center()) > tuning::WAKE_DISTANCE;
            let is_unneeded = !enemy.is_alerted() && self.crew.active_centers().all(is_far);
            if is_unneeded && enemy.is_transient {
                return false;
            }
            let can_freeze = enemy.is_asleep
                || enemy.character.ground.is_some()
                || enemy.kind == EnemyKind::Drone;
            enemy.is_asleep = is_unneeded && can_freeze;
            if enemy.is_asleep {
                enemy.steering = Steering::default();
                return true;
            }
            self.update_perception(level, enemy);
            self.choose_destination(level, enemy);
        }
        self.update_attack(level, enemy);
        self.move_enemy(level, enemy, slice.may_plan);
        true
    }
}
