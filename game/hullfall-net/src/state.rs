//! What a snapshot says of each kind of entity.

use anydown::collision::{Capsule, Collision, SurfaceId};
use anydown::glam::{Quat, Vec3, Vec4};
use anydown::motion::{Button, Character, ControllerKind, Power, Settings, Stance};
use anydown::space::Moving;
use anydown::{Level, Pose};
use anydown_rapier::{Actor, Physics};
use hullfall_sim::heist::Pack;
use hullfall_sim::{Game, PlayerId};
use serde::{Deserialize, Serialize};

/// A player in the air rides any moving ground within this many metres.
const RIDING_REACH: f32 = 3.0;

/// The receiver's own player, to the bit. What varies in length comes last, which keeps patches small.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Own {
    pub(crate) settings: Settings,
    pub(crate) controller: ControllerKind,
    pub(crate) life: u8,
    pub(crate) zone: u16,
    pub(crate) pack: Option<Pack>,
    pub(crate) character: Character,
    pub(crate) pelvis: Option<Pose>,
}

/// What a teammate's pose is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ride {
    World,
    Solid(u32),
    Body(u32),
}

/// A vector in hundredths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Coarse([[u8; 2]; 3]);

/// A rotation to about a hundredth of a degree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turn([[u8; 2]; 4]);

/// A teammate, as far as drawing needs. Vectors are in the frame of `ride`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Teammate {
    pub(crate) life: u8,
    pub(crate) zone: u16,
    pub(crate) controller: ControllerKind,
    pub(crate) stance: Stance,
    pub(crate) health: u8,
    /// Hundredths of a second of a roll that are left.
    pub(crate) roll: u8,
    pub(crate) is_pushing: bool,
    pub(crate) is_sprinting: bool,
    /// Of the feet, or of a ragdoll's pelvis.
    pub(crate) position: Vec3,
    pub(crate) rotation: Turn,
    pub(crate) velocity: Coarse,
    pub(crate) gravity: Coarse,
    pub(crate) ride: Ride,
    pub(crate) power: Option<Power>,
    /// Where the tether is fixed, in their zone's frame.
    pub(crate) anchor: Option<Vec3>,
}

/// A loose body, to the bit, so that a client can stand on it and push it as the host does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Loose {
    pub(crate) is_asleep: bool,
    pub(crate) pose: Pose,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
}

impl Coarse {
    fn new(vector: Vec3) -> Self {
        Self(
            vector
                .to_array()
                .map(|part| ((part * 100.0).round() as i16).to_le_bytes()),
        )
    }

    pub(crate) fn get(self) -> Vec3 {
        Vec3::from_array(
            self.0
                .map(|part| f32::from(i16::from_le_bytes(part)) / 100.0),
        )
    }
}

impl Turn {
    fn new(rotation: Quat) -> Self {
        Self(
            rotation
                .to_array()
                .map(|part| ((part * 32767.0).round() as i16).to_le_bytes()),
        )
    }

    pub(crate) fn get(self) -> Quat {
        Quat::from_vec4(
            Vec4::from_array(self.0.map(|part| i16::from_le_bytes(part).into()))
                .normalize_or(Vec4::W),
        )
    }
}

impl Ride {
    fn of(level: &Level, physics: &Physics, character: &Character, time: f64) -> Self {
        let solids = &level.scene.solids;
        let mover = |surface: SurfaceId| {
            solids
                .get(surface.0 as usize)
                .filter(|solid| !solid.placement.is_still())
                .map(|_| Self::Solid(surface.0 as u32))
        };
        if let Some(ground) = character.ground {
            let body = || {
                physics
                    .body_at(ground.surface)
                    .map(|index| Self::Body(index as u32))
            };
            return mover(ground.surface).or_else(body).unwrap_or(Self::World);
        }
        let (mut ride, here) = (None, character.position);
        let ball = Capsule {
            a: here,
            b: here,
            radius: 0.1,
        };
        level.world.contacts(&ball, RIDING_REACH, time, &mut |hit| {
            ride = ride.or(mover(hit.surface))
        });
        ride.unwrap_or(Self::World)
    }

    /// Its frame at `time`, with loose bodies as `body` says.
    pub(crate) fn frame(
        self,
        level: &Level,
        time: f64,
        body: impl FnOnce(usize) -> Option<Moving>,
    ) -> Moving {
        let found = match self {
            Self::World => None,
            Self::Solid(index) => level.world.frame(SurfaceId(index.into()), time),
            Self::Body(index) => body(index as usize),
        };
        found.unwrap_or_default()
    }
}

impl Own {
    pub(crate) fn of(game: &Game, id: PlayerId, actor: &Actor) -> Self {
        let (settings, controller) = (*actor.settings(), actor.controller());
        let (life, zone) = (game.life(id), game.around(id).0.zone() as u16);
        let pack = game.heist().and_then(|heist| heist.pack(id)).copied();
        Self {
            settings,
            controller,
            life,
            zone,
            pack,
            character: actor.character,
            pelvis: actor.pelvis(),
        }
    }
}

impl Teammate {
    pub(crate) fn of(game: &Game, id: PlayerId, actor: &Actor) -> Self {
        let ((arena, physics), character) = (game.around(id), &actor.character);
        let ride = Ride::of(arena.level(), physics, character, game.time());
        let frame = ride.frame(arena.level(), game.time(), |index| {
            physics.bodies().nth(index)
        });
        let root = actor.pelvis().unwrap_or(Pose {
            position: character.position,
            rotation: character.rotation(),
        });
        let inward = frame.pose.rotation.conjugate();
        Self {
            life: game.life(id),
            zone: arena.zone() as u16,
            controller: actor.controller(),
            stance: character.stance,
            health: character.health as u8,
            roll: (character.timers.roll * 100.0) as u8,
            is_pushing: actor.input.movement.y > 0.3,
            is_sprinting: actor.input.held.contains(Button::Sprint),
            position: frame.pose.to_local(root.position),
            rotation: Turn::new(inward * root.rotation),
            velocity: Coarse::new(inward * (character.velocity - frame.velocity_at(root.position))),
            gravity: Coarse::new(inward * character.gravity),
            ride,
            power: character.powers.active(),
            anchor: character
                .powers
                .anchor(&physics.collision(arena.level()), game.time()),
        }
    }
}

impl Loose {
    pub(crate) fn all(physics: &Physics) -> impl Iterator<Item = Self> {
        let state = |(
            index,
            Moving {
                pose,
                velocity,
                spin,
            },
        )| Self {
            is_asleep: physics.is_asleep(index),
            pose,
            velocity,
            spin,
        };
        physics.bodies().enumerate().map(state)
    }

    pub(crate) fn moving(&self) -> Moving {
        Moving {
            pose: self.pose,
            velocity: self.velocity,
            spin: self.spin,
        }
    }
}
