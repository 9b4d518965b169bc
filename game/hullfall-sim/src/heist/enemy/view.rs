//! What clients are sent of an enemy.

use anydown::glam::{Quat, Vec3};
use anydown::motion::Stance;
use serde::{Deserialize, Serialize};

use super::{AiState, Enemy, EnemyKind, Telegraph};
use crate::PlayerId;
use crate::geometry::Segment;

/// The state of an enemy's AI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EnemyState {
    /// The enemy knows of no player.
    Patrol,
    /// The enemy has heard or glimpsed something.
    Search,
    /// The enemy is chasing this player.
    Hunt(PlayerId),
    /// The enemy is dead.
    Dead,
}

/// An enemy, as clients see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EnemyView {
    /// The kind of enemy.
    pub kind: EnemyKind,
    /// A wrapping serial number, which tells the enemy from the last one in its slot.
    pub generation: u8,
    /// Whether a task asks for the enemy's death.
    pub is_marked: bool,
    /// Whether the enemy cannot be hurt, because that task has not begun.
    pub is_shielded: bool,
    /// Whether the enemy is using a gravity power.
    pub is_shifted: bool,
    /// What the enemy's body is doing.
    pub stance: Stance,
    /// The state of the enemy's AI.
    pub state: EnemyState,
    /// The attack that the enemy is about to make.
    pub telegraph: Option<Telegraph>,
    /// The fraction of its health that the enemy has left.
    pub health: f32,
    /// The position of the enemy's feet.
    pub position: Vec3,
    /// The rotation that takes Y to the enemy's up, and −Z to its facing.
    pub rotation: Quat,
    /// The velocity in metres a second.
    pub velocity: Vec3,
    /// The gravity that acts on the enemy, in metres a second squared.
    pub gravity: Vec3,
}

impl EnemyView {
    /// Returns the axis of the enemy's capsule, from the foot end to the head end.
    pub fn capsule_axis(&self) -> Segment {
        self.kind
            .capsule_axis(self.position, self.rotation * Vec3::Y)
    }

    /// Returns the centre of the enemy's capsule.
    pub fn center(&self) -> Vec3 {
        self.capsule_axis().midpoint()
    }
}

impl Enemy {
    pub(crate) fn view(&self) -> EnemyView {
        let character = &self.character;
        let mut view = EnemyView {
            kind: self.kind,
            generation: self.generation,
            is_marked: self.marked_for.is_some(),
            is_shielded: self.is_shielded,
            is_shifted: character.powers.active().is_some(),
            stance: character.stance,
            state: match self.state {
                AiState::Patrol { .. } => EnemyState::Patrol,
                AiState::Search { .. } => EnemyState::Search,
                AiState::Hunt { target, .. } => EnemyState::Hunt(target),
                AiState::Dead { .. } => EnemyState::Dead,
            },
            telegraph: self.attack.telegraph(),
            health: (self.health / self.max_health).max(0.0),
            position: character.position,
            rotation: character.rotation(),
            velocity: character.velocity,
            gravity: character.gravity,
        };
        // A sleeping enemy's character is frozen in mid-stride, which clients must not extrapolate.
        if self.is_asleep {
            view.stance = Stance::Grounded;
            view.velocity = Vec3::ZERO;
        }
        view
    }
}
