//! The state that a snapshot holds for players and dummies.

use anydown::Pose;
use anydown::glam::{Quat, Vec3, Vec4};
use anydown::motion::{Button, Character, ControllerKind, MoveId, Power, Settings, Stance};
use anydown::space::Moving;
use anydown_rapier::Actor;
use hullfall_sim::heist::Inventory;
use hullfall_sim::{CharacterId, DASH, Game, PlayerId, ReferenceFrame, Relative};
use serde::{Deserialize, Serialize};

use super::neighbor::character_for_wire;

/// The forward input, from 0 to 1, above which a teammate is animated as pushing forward.
const MIN_PUSHING_INPUT: f32 = 0.3;
/// Vectors and timers are sent in hundredths of their unit.
const FIXED_POINT_SCALE: f32 = 100.0;
/// The value that stands for 1 in a component of a rotation.
const ROTATION_SCALE: f32 = i16::MAX as f32;

/// The exact state of the receiver's own player.
///
/// Fields whose encoded length varies come last, which keeps patches small.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct OwnState {
    pub(crate) settings: Settings,
    pub(crate) controller: ControllerKind,
    pub(crate) spawn_count: u8,
    pub(crate) zone: u16,
    pub(crate) inventory: Option<Inventory>,
    pub(crate) character: Character,
    /// The pelvis of a ragdoll.
    pub(crate) pelvis: Option<Relative>,
}

impl OwnState {
    pub(crate) fn capture(game: &Game, id: PlayerId, actor: &Actor) -> Self {
        let (arena, physics) = game.zone_of(id);
        let pelvis = actor.pelvis().map(|pose| {
            let frame = ReferenceFrame::of(&actor.character, arena.level(), physics, game.time());
            let world = Moving {
                velocity: actor.character.velocity,
                ..Moving::still(pose)
            };
            Relative::new(&world, frame, arena.level(), game.time())
        });
        Self {
            settings: *actor.settings(),
            controller: actor.controller(),
            spawn_count: game.spawn_count(id),
            zone: arena.zone() as u16,
            inventory: game.heist().and_then(|heist| heist.inventory(id)).copied(),
            character: character_for_wire(game, id.into(), actor),
            pelvis,
        }
    }
}

/// A vector in hundredths, as little-endian `i16`s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct QuantizedVec3([[u8; 2]; 3]);

impl QuantizedVec3 {
    fn new(vector: Vec3) -> Self {
        let quantize = |value: f32| ((value * FIXED_POINT_SCALE).round() as i16).to_le_bytes();
        Self(vector.to_array().map(quantize))
    }

    pub(crate) fn get(self) -> Vec3 {
        let dequantize = |bytes| f32::from(i16::from_le_bytes(bytes)) / FIXED_POINT_SCALE;
        Vec3::from_array(self.0.map(dequantize))
    }
}

/// A rotation to about a hundredth of a degree, as little-endian `i16`s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct QuantizedQuat([[u8; 2]; 4]);

impl QuantizedQuat {
    fn new(rotation: Quat) -> Self {
        let quantize = |value: f32| ((value * ROTATION_SCALE).round() as i16).to_le_bytes();
        Self(rotation.to_array().map(quantize))
    }

    pub(crate) fn get(self) -> Quat {
        let components = self.0.map(|bytes| i16::from_le_bytes(bytes).into());
        Quat::from_vec4(Vec4::from_array(components).normalize_or(Vec4::W))
    }
}

/// Returns the active move that shows in a character's pose although its stance does not tell of it.
pub(crate) fn posed_move(character: &Character) -> Option<MoveId> {
    [DASH, MoveId::WallSlide, MoveId::Crouch]
        .into_iter()
        .find(|&id| character.moves.is_active(id))
}

/// As much of another character's state as drawing needs. Vectors are relative to `reference_frame`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TeammateState {
    pub(crate) spawn_count: u8,
    pub(crate) zone: u16,
    pub(crate) controller: ControllerKind,
    pub(crate) stance: Stance,
    pub(crate) health: u8,
    /// The time that is left of a roll, in hundredths of a second.
    roll_centiseconds: u8,
    pub(crate) is_pushing: bool,
    pub(crate) is_sprinting: bool,
    /// The position of the feet, or of a ragdoll's pelvis.
    pub(crate) position: Vec3,
    pub(crate) rotation: QuantizedQuat,
    pub(crate) velocity: QuantizedVec3,
    pub(crate) gravity: QuantizedVec3,
    pub(crate) reference_frame: ReferenceFrame,
    pub(crate) power: Option<Power>,
    pub(crate) posed_move: Option<MoveId>,
    /// The point where the tether is attached.
    pub(crate) anchor: Option<Vec3>,
}

impl TeammateState {
    pub(crate) fn capture(game: &Game, id: CharacterId, actor: &Actor) -> Self {
        let (arena, physics) = game.zone_of(id);
        let level = arena.level();
        let time = game.time();
        let character = &actor.character;
        let reference_frame = ReferenceFrame::of(character, level, physics, time);
        let frame = reference_frame
            .motion(level, time, |index| physics.body(index))
            .unwrap_or_default();
        let root = actor.pelvis().unwrap_or(Pose {
            position: character.position,
            rotation: character.rotation(),
        });
        let to_local = frame.pose.rotation.conjugate();
        let anchor = character.powers.anchor(&physics.collision(level), time);
        let relative_velocity = character.velocity - frame.velocity_at(root.position);
        Self {
            spawn_count: game.spawn_count(id),
            zone: arena.zone() as u16,
            controller: actor.controller(),
            stance: character.stance,
            health: character.health as u8,
            roll_centiseconds: (character.timers.roll * FIXED_POINT_SCALE) as u8,
            is_pushing: actor.input.movement.y > MIN_PUSHING_INPUT,
            is_sprinting: actor.input.held.contains(Button::Sprint),
            position: frame.pose.to_local(root.position),
            rotation: QuantizedQuat::new(to_local * root.rotation),
            velocity: QuantizedVec3::new(to_local * relative_velocity),
            gravity: QuantizedVec3::new(to_local * character.gravity),
            reference_frame,
            power: character.powers.active(),
            posed_move: posed_move(character),
            anchor: anchor.map(|anchor| frame.pose.to_local(anchor)),
        }
    }

    pub(crate) fn is_ragdoll(&self) -> bool {
        self.stance == Stance::Ragdoll
    }

    /// Returns the time that is left of a roll.
    pub(crate) fn roll_seconds(&self) -> f32 {
        f32::from(self.roll_centiseconds) / FIXED_POINT_SCALE
    }
}
