//! An enemy in a snapshot, quantized to about 25 bytes.

use anydown::glam::{Quat, Vec3, Vec4};
use anydown::motion::Stance;
use hullfall_sim::heist::{EnemyKind, EnemyState, EnemyView, Telegraph};
use serde::{Deserialize, Serialize};

/// The resolution of a position, in metres.
const POSITION_STEP: f32 = 0.02;
/// The resolution of a velocity, in metres a second.
const VELOCITY_STEP: f32 = 0.5;
/// The resolution of gravity, in metres a second squared.
const GRAVITY_STEP: f32 = 0.3;
/// The value that stands for 1 in a component of a rotation.
const ROTATION_SCALE: f32 = i8::MAX as f32;
/// The value that stands for full health.
const HEALTH_SCALE: f32 = u8::MAX as f32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct QuantizedEnemy {
    /// Three little-endian `i16`s, as bytes so that their encoded length never changes.
    position: [[u8; 2]; 3],
    rotation: [i8; 4],
    velocity: [i8; 3],
    gravity: [i8; 3],
    kind: EnemyKind,
    generation: u8,
    is_marked: bool,
    is_shielded: bool,
    is_shifted: bool,
    stance: Stance,
    health: u8,
    state: EnemyState,
    telegraph: Option<Telegraph>,
}

fn quantize(vector: Vec3, step: f32) -> [i8; 3] {
    vector.to_array().map(|value| (value / step).round() as i8)
}

fn dequantize(steps: [i8; 3], step: f32) -> Vec3 {
    Vec3::from_array(steps.map(f32::from)) * step
}

impl From<EnemyView> for QuantizedEnemy {
    fn from(enemy: EnemyView) -> Self {
        let position = enemy.position.to_array();
        let rotation = enemy.rotation.to_array();
        Self {
            position: position.map(|value| ((value / POSITION_STEP).round() as i16).to_le_bytes()),
            rotation: rotation.map(|value| (value * ROTATION_SCALE).round() as i8),
            velocity: quantize(enemy.velocity, VELOCITY_STEP),
            gravity: quantize(enemy.gravity, GRAVITY_STEP),
            kind: enemy.kind,
            generation: enemy.generation,
            is_marked: enemy.is_marked,
            is_shielded: enemy.is_shielded,
            is_shifted: enemy.is_shifted,
            stance: enemy.stance,
            health: (enemy.health * HEALTH_SCALE).ceil() as u8,
            state: enemy.state,
            telegraph: enemy.telegraph,
        }
    }
}

impl From<QuantizedEnemy> for EnemyView {
    fn from(enemy: QuantizedEnemy) -> Self {
        let position = enemy.position.map(|bytes| i16::from_le_bytes(bytes).into());
        let rotation = Vec4::from_array(enemy.rotation.map(f32::from));
        Self {
            position: Vec3::from_array(position) * POSITION_STEP,
            rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)),
            velocity: dequantize(enemy.velocity, VELOCITY_STEP),
            gravity: dequantize(enemy.gravity, GRAVITY_STEP),
            kind: enemy.kind,
            generation: enemy.generation,
            is_marked: enemy.is_marked,
            is_shielded: enemy.is_shielded,
            is_shifted: enemy.is_shifted,
            stance: enemy.stance,
            health: f32::from(enemy.health) / HEALTH_SCALE,
            state: enemy.state,
            telegraph: enemy.telegraph,
        }
    }
}
