//! Target selection and aiming, with a human's reaction time and inaccuracy.
//!
//! 1. Every few ticks, the enemies in range are scored by distance, with a bias toward the current
//!    target.
//! 2. The best-scoring enemy that a raycast can reach becomes the target.
//! 3. The bot fires once its reaction time has passed.
//! 4. Its aim has a random error, which grows with the speed at which the target crosses its view.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use hullfall_sim::heist::{EnemyKind, EnemyState, EnemyView, eye_position};
use hullfall_sim::tuning;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::situation::Situation;

/// The number of ticks from one choice of target to the next.
const RETARGET_INTERVAL: u64 = 6;
/// The most enemies that are tested for a line of sight in one choice.
const MAX_SIGHT_TESTS: usize = 8;
/// The seconds from seeing an enemy to firing at it.
const REACTION_TIME: f32 = 0.45;
/// The range in metres for an enemy that is hunting someone, or that a task has marked.
const PRIORITY_TARGET_RANGE: f32 = 60.0;
/// The range in metres for any other enemy.
const IDLE_TARGET_RANGE: f32 = 18.0;
/// The current target's distance is multiplied by this, so that the bot does not keep switching.
const CURRENT_TARGET_BIAS: f32 = 0.5;
/// These metres are added to the distance of a marked enemy, so that others nearby are dealt with
/// first.
const MARKED_TARGET_PENALTY: f32 = 15.0;
/// The aim's error at a target that is not moving, in degrees.
const BASE_AIM_ERROR: f32 = 2.2;
/// The degrees of error that are added for each radian a second at which the target crosses the
/// view.
const TRACKING_AIM_ERROR: f32 = 4.0;
/// A target's angular speed is worked out as if it were at least this many metres away.
const MIN_TRACKING_DISTANCE: f32 = 2.0;
/// Each component of the error is up to this fraction of the whole.
const MAX_ERROR_COMPONENT: f32 = 0.8;

#[derive(Clone, Copy, Debug)]
struct Target {
    slot: u16,
    /// The first tick at which the bot may attack the target.
    reaction_tick: u64,
}

/// Where to aim, and what to press.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub(crate) direction: Vec3,
    pub(crate) should_fire: bool,
    pub(crate) should_melee: bool,
}

#[derive(Debug)]
pub(crate) struct Targeting {
    rng: Pcg64,
    target: Option<Target>,
}

impl Targeting {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            rng: Pcg64::seed_from_u64(seed),
            target: None,
        }
    }

    /// Returns the aim for this tick, if there is a target.
    pub(crate) fn update(&mut self, situation: &Situation<'_>) -> Option<Aim> {
        if situation.tick.is_multiple_of(RETARGET_INTERVAL) {
            self.retarget(situation);
        }
        let target = self.target?;
        let enemy = situation.enemy(target.slot)?;
        let character = &situation.character;
        let (direction, distance) =
            (enemy.center() - eye_position(character)).normalize_and_length();
        let crossing_velocity =
            (enemy.velocity - character.velocity).reject_from_normalized(direction);
        let angular_speed = crossing_velocity.length() / distance.max(MIN_TRACKING_DISTANCE);
        let error_degrees = BASE_AIM_ERROR + TRACKING_AIM_ERROR * angular_speed;
        let error = self.random_error() * error_degrees.to_radians();
        let has_reacted = situation.tick >= target.reaction_tick;
        Some(Aim {
            direction: (direction + error).normalize_or(direction),
            should_fire: has_reacted,
            should_melee: has_reacted && distance < tuning::MELEE_REACH,
        })
    }

    fn random_error(&mut self) -> Vec3 {
        let range = -MAX_ERROR_COMPONENT..MAX_ERROR_COMPONENT;
        Vec3::from_array(std::array::from_fn(|_| {
            self.rng.random_range(range.clone())
        }))
    }

    fn is_target(&self, slot: u16) -> bool {
        self.target.is_some_and(|target| target.slot == slot)
    }

    fn retarget(&mut self, situation: &Situation<'_>) {
        match self.best_visible_enemy(situation) {
            None => self.target = None,
            Some(slot) if self.is_target(slot) => {}
            Some(slot) => {
                self.target = Some(Target {
                    slot,
                    reaction_tick: situation.tick_after(REACTION_TIME),
                });
            }
        }
    }

    fn best_visible_enemy(&self, situation: &Situation<'_>) -> Option<u16> {
        let mut candidates = Vec::new();
        for (slot, enemy) in &situation.heist.enemies {
            if let Some(score) = self.score(*slot, enemy, situation) {
                candidates.push((score, *slot, enemy));
            }
        }
        candidates.sort_by(|(a, ..), (b, ..)| a.total_cmp(b));
        candidates
            .into_iter()
            .take(MAX_SIGHT_TESTS)
            .find(|(_, _, enemy)| has_line_of_sight(situation, enemy.center()))
            .map(|(_, slot, _)| slot)
    }

    /// Returns the enemy's score as a target, where lower is better, or `None` if it is not worth
    /// attacking.
    fn score(&self, slot: u16, enemy: &EnemyView, situation: &Situation<'_>) -> Option<f32> {
        let eyes = eye_position(&situation.character);
        let distance = enemy.center().distance(eyes);
        let range = if matches!(enemy.state, EnemyState::Hunt(_)) || enemy.is_marked {
            PRIORITY_TARGET_RANGE
        } else {
            IDLE_TARGET_RANGE
        };
        let is_walled_off =
            enemy.kind == EnemyKind::Warden && !situation.layout.chamber.contains(eyes);
        if enemy.state == EnemyState::Dead
            || enemy.is_shielded
            || is_walled_off
            || distance >= range
        {
            return None;
        }
        let mut score = distance;
        if self.is_target(slot) {
            score *= CURRENT_TARGET_BIAS;
        }
        if enemy.is_marked {
            score += MARKED_TARGET_PENALTY;
        }
        Some(score)
    }
}

fn has_line_of_sight(situation: &Situation<'_>, point: Vec3) -> bool {
    let eyes = eye_position(&situation.character);
    let ray = Ray::new(eyes, point - eyes, point.distance(eyes));
    situation.level.world.cast(&ray, situation.time()).is_none()
}
