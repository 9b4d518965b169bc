//! An enemy in a snapshot, in about 25 bytes.

use anydown::glam::{Quat, Vec3, Vec4};
use anydown::motion::Stance;
use hullfall_sim::heist::{FoeKind, Mood, Sighting, Tell};
use serde::{Deserialize, Serialize};

/// Metres for each unit of a position, metres a second for each of a velocity, and the same for gravity.
const UNITS: (f32, f32, f32) = (0.02, 0.5, 0.3);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sighted {
    position: [[u8; 2]; 3],
    rotation: [i8; 4],
    velocity: [i8; 3],
    gravity: [i8; 3],
    kind: FoeKind,
    life: u8,
    /// Marked, shielded, and shifted.
    flags: [bool; 3],
    stance: Stance,
    health: u8,
    mood: Mood,
    tell: Option<Tell>,
}

impl From<Sighting> for Sighted {
    fn from(foe: Sighting) -> Self {
        let bytes =
            |vector: Vec3, unit: f32| vector.to_array().map(|part| (part / unit).round() as i8);
        Self {
            position: foe
                .position
                .to_array()
                .map(|part| ((part / UNITS.0).round() as i16).to_le_bytes()),
            rotation: foe
                .rotation
                .to_array()
                .map(|part| (part * 127.0).round() as i8),
            velocity: bytes(foe.velocity, UNITS.1),
            gravity: bytes(foe.gravity, UNITS.2),
            kind: foe.kind,
            life: foe.life,
            flags: [foe.is_marked, foe.is_shielded, foe.is_shifted],
            stance: foe.stance,
            health: (foe.health * 255.0).ceil() as u8,
            mood: foe.mood,
            tell: foe.tell,
        }
    }
}

impl From<Sighted> for Sighting {
    fn from(foe: Sighted) -> Self {
        let (vector, [is_marked, is_shielded, is_shifted]) = (
            |bytes: [i8; 3], unit: f32| Vec3::from_array(bytes.map(f32::from)) * unit,
            foe.flags,
        );
        Self {
            kind: foe.kind,
            life: foe.life,
            is_marked,
            is_shielded,
            is_shifted,
            stance: foe.stance,
            mood: foe.mood,
            tell: foe.tell,
            health: f32::from(foe.health) / 255.0,
            position: Vec3::from_array(foe.position.map(|part| i16::from_le_bytes(part).into()))
                * UNITS.0,
            rotation: Quat::from_vec4(
                Vec4::from_array(foe.rotation.map(f32::from)).normalize_or(Vec4::W),
            ),
            velocity: vector(foe.velocity, UNITS.1),
            gravity: vector(foe.gravity, UNITS.2),
        }
    }
}
