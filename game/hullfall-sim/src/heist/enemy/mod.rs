//! Enemies: their state, their spawning and their AI.
//!
//! | module | job |
//! | --- | --- |
//! | `pool` | the slots that hold a sphere's enemies |
//! | `spawning` | enemy spawning: guards, waves and the targets of objectives |
//! | `update` | the tick, which calls the modules below |
//! | `perception` | sight and hearing, which drive the state machine |
//! | `prediction` | where a falling player will be, and where they will land |
//! | `tactics` | the choice of a destination |
//! | `movement` | steering and pathfinding to that destination |
//! | `attack` | telegraphed attacks |
//! | `boss` | the Warden, which has an AI of its own |
//! | `lag_compensation` | hit tests against enemies as a client saw them |
//! | `view` | what clients are sent |

mod attack;
mod boss;
mod lag_compensation;
mod movement;
mod perception;
mod pool;
mod prediction;
mod spawning;
mod tactics;
mod update;
mod view;

use anydown::glam::Vec3;
use anydown::motion::Character;
use serde::{Deserialize, Serialize};

pub use self::attack::Telegraph;
pub(super) use self::boss::Boss;
pub(super) use self::pool::Enemies;
pub(super) use self::prediction::Trajectory;
pub use self::view::{EnemyState, EnemyView};

use self::attack::AttackState;
use self::lag_compensation::PoseHistory;
use self::movement::Steering;
use super::combat::Impact;
use super::{Segment, Site, TaskKind};
use crate::PlayerId;
use crate::tuning::{self, enemy_settings, ticks};

/// Ticks from one update of an enemy's perception and tactics to the next.
const THINK_INTERVAL: u64 = 10;
/// Metres a second that a hit gives to an enemy that it knocks down.
const KNOCKBACK_SPEED: f32 = 6.0;
/// Seconds for which a killed enemy is made a ragdoll. It outlasts the corpse, which must not get up.
const DEATH_KNOCKDOWN_TIME: f32 = tuning::CORPSE_TIME * 2.0;

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EnemyKind {
    /// A crawler runs over walls and ceilings, and bites.
    Crawler,
    /// A drone flies, and stays above its target's head.
    Drone,
    /// A trooper shifts gravity to chase and to flank.
    Trooper,
    /// A heavy is slow and tough, and its shells explode in the air.
    Heavy,
    /// The Warden is the boss.
    Warden,
    /// An emitter is a lock on the key objective. It does nothing but wait to be shot.
    Emitter,
}

impl EnemyKind {
    /// Returns the axis of the capsule of an enemy of this kind, from the foot end to the head end.
    pub fn capsule_axis(self, feet: Vec3, up: Vec3) -> Segment {
        let settings = enemy_settings(self);
        Segment::new(
            feet + up * settings.radius,
            feet + up * (settings.height - settings.radius),
        )
    }

    fn can_be_staggered(self) -> bool {
        matches!(self, Self::Crawler | Self::Drone | Self::Trooper)
    }
}

/// The state of an enemy's state machine. Clients see it as an [`EnemyState`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum AiState {
    /// The enemy wanders near its post, and picks a new destination at `next_move_tick`.
    Patrol { next_move_tick: u64 },
    /// The enemy investigates `position`, and gives up at `end_tick`.
    Search { position: Vec3, end_tick: u64 },
    /// The enemy chases and attacks `target`.
    Hunt {
        target: PlayerId,
        last_seen_position: Vec3,
        last_seen_tick: u64,
    },
    /// The enemy is a corpse until `despawn_tick`.
    Dead { despawn_tick: u64 },
}

impl AiState {
    const INITIAL: Self = Self::Patrol { next_move_tick: 0 };

    fn hunt(target: PlayerId, last_seen_position: Vec3, last_seen_tick: u64) -> Self {
        Self::Hunt {
            target,
            last_seen_position,
            last_seen_tick,
        }
    }
}

/// One enemy, as the host simulates it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Enemy {
    pub(super) kind: EnemyKind,
    pub(super) character: Character,
    pub(super) health: f32,
    /// Where the enemy spawned, and where it returns to.
    pub(super) post: Site,
    /// The task that asks for the enemy's death.
    pub(super) marked_for: Option<TaskKind>,
    /// Whether the enemy cannot be hurt, because its task has not begun.
    pub(super) is_shielded: bool,
    /// Whether the enemy despawns once it has lost the crew and nobody is near, as a wave's enemies do.
    pub(super) is_transient: bool,
    /// A wrapping serial number, which tells the enemy from the last one in its slot.
    generation: u8,
    max_health: f32,
    state: AiState,
    /// Seconds for which the enemy has had a player in sight. It drains while nobody is.
    suspicion: f32,
    /// Whether a player was in sight when the enemy last looked.
    sees_target: bool,
    /// Whether the enemy is too far from the crew to be simulated.
    pub(super) is_asleep: bool,
    attack: AttackState,
    steering: Steering,
    history: PoseHistory,
}

impl Enemy {
    fn new(kind: EnemyKind, post: Site, health: f32, generation: u8) -> Self {
        Self {
            kind,
            character: Character::leaning(post.position, post.up),
            health,
            post,
            marked_for: None,
            is_shielded: false,
            is_transient: false,
            generation,
            max_health: health,
            state: AiState::INITIAL,
            suspicion: 0.0,
            sees_target: false,
            is_asleep: true,
            attack: AttackState::READY,
            steering: Steering::default(),
            history: PoseHistory::new(post),
        }
    }

    pub(super) fn is_alive(&self) -> bool {
        !matches!(self.state, AiState::Dead { .. })
    }

    /// Returns whether the enemy is searching or hunting.
    pub(super) fn is_alerted(&self) -> bool {
        matches!(self.state, AiState::Search { .. } | AiState::Hunt { .. })
    }

    /// Returns the player whom the enemy is hunting.
    fn target(&self) -> Option<PlayerId> {
        match self.state {
            AiState::Hunt { target, .. } => Some(target),
            _ => None,
        }
    }

    fn capsule_axis(&self) -> Segment {
        self.kind
            .capsule_axis(self.character.position, self.character.up)
    }

    pub(super) fn center(&self) -> Vec3 {
        self.capsule_axis().midpoint()
    }

    fn eye_position(&self) -> Vec3 {
        self.capsule_axis().end
    }

    /// Applies a hit. An enemy that survives it hunts the attacker.
    pub(super) fn take_hit(
        &mut self,
        impact: Impact,
        attacker: PlayerId,
        attacker_position: Vec3,
        tick: u64,
    ) {
        self.health -= impact.damage;
        if self.health <= 0.0 {
            self.state = AiState::Dead {
                despawn_tick: tick + ticks(tuning::CORPSE_TIME),
            };
            self.knock_down(impact.direction, DEATH_KNOCKDOWN_TIME);
        } else if self.kind != EnemyKind::Emitter {
            self.state = AiState::hunt(attacker, attacker_position, tick);
            self.is_asleep = false;
            if self.kind.can_be_staggered() && impact.damage >= tuning::STAGGER_DAMAGE {
                self.knock_down(impact.direction, tuning::STAGGER_TIME);
            }
        }
    }

    /// Makes the enemy a ragdoll for `seconds`. Any gravity power that it is using stays on.
    fn knock_down(&mut self, direction: Vec3, seconds: f32) {
        self.is_asleep = false;
        self.attack = AttackState::READY;
        self.character.timers.invulnerable = 0.0;
        self.character.hit(0.0, seconds);
        self.character.velocity += direction * KNOCKBACK_SPEED;
    }
}
