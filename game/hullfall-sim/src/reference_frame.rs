//! Reference frames: the moving ground, planet or ship that something is with.
//!
//! A position that is a moment old is wrong by metres on a planet that orbits, but is still right
//! relative to that planet. So whatever outlives a tick is kept relative to a frame: a teammate who is
//! drawn in the past, a hitbox that is rewound, and the place where a player left the game.

use anydown::collision::{Capsule, Collision, SurfaceId};
use anydown::field::SourceId;
use anydown::glam::Vec3;
use anydown::motion::Character;
use anydown::space::{Moving, Transfer};
use anydown::{Level, Placement, Pose, Query};
use anydown_rapier::Physics;
use serde::{Deserialize, Serialize};

/// An airborne character is with any moving ground within this many metres.
const MOVING_GROUND_RANGE: f32 = 3.0;
/// The radius, in metres, of the sphere at a character's feet that looks for moving ground.
const GROUND_PROBE_RADIUS: f32 = 0.1;

/// Names something that moves, in a way that is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReferenceFrame {
    /// The zone itself, which is still.
    #[default]
    World,
    /// A moving solid.
    Solid(SurfaceId),
    /// The scene's loose body with this index.
    Body(u32),
    /// A moving source, which carries what is in its pull.
    Source(SourceId),
    /// The scene's vehicle with this index.
    Vehicle(u8),
}

impl ReferenceFrame {
    /// Returns `self`, which has this `placement`, or the vehicle that it rides on. Returns `None` if
    /// it never moves.
    fn if_moving(self, placement: &Placement, level: &Level) -> Option<Self> {
        let mut vehicles = (0..=u8::MAX).zip(&level.scene.vehicles);
        match vehicles.find(|(_, vehicle)| placement.rides(vehicle.frame())) {
            Some((index, _)) => Some(Self::Vehicle(index)),
            None => (!placement.is_still()).then_some(self),
        }
    }

    /// Returns the frame of the leading source at `point`.
    pub fn at(level: &Level, point: Vec3, time: f64) -> Self {
        let leader = || {
            let id = level.field.sample(Query::new(point, time)).source?;
            Self::Source(id).if_moving(&level.field.source(id)?.placement, level)
        };
        leader().unwrap_or_default()
    }

    /// Returns the vehicle that `character` drives, the ground that it stands on, moving ground that
    /// is near, or else the frame of its gravity.
    pub fn of(character: &Character, level: &Level, physics: &Physics, time: f64) -> Self {
        let seat = character.vehicle();
        if let Some(index) = seat.and_then(|frame| physics.fleet().index_of(frame)) {
            return u8::try_from(index).map_or(Self::World, Self::Vehicle);
        }
        let moving_solid = |surface: SurfaceId| {
            Self::Solid(surface).if_moving(&level.solid(surface)?.placement, level)
        };
        let mut frame = None;
        if let Some(ground) = character.ground {
            if level.solid(ground.surface).is_some() {
                return moving_solid(ground.surface).unwrap_or_default();
            }
            let body = physics.body_of_surface(ground.surface);
            frame = body.map(|body| Self::Body(body.index() as u32));
        } else {
            let probe = Capsule {
                a: character.position,
                b: character.position,
                radius: GROUND_PROBE_RADIUS,
            };
            (level.world).contacts(&probe, MOVING_GROUND_RANGE, time, &mut |hit| {
                frame = frame.or_else(|| moving_solid(hit.surface));
            });
        }
        frame.unwrap_or_else(|| Self::at(level, crate::geometry::body_center(character), time))
    }

    /// Returns the frame's pose and velocity at `time`, if it exists. `body_motion` gives those of a
    /// loose body. A level knows where a vehicle is only during the last tick.
    pub fn motion(
        self,
        level: &Level,
        time: f64,
        body_motion: impl FnOnce(usize) -> Option<Moving>,
    ) -> Option<Moving> {
        match self {
            Self::World => Some(Moving::default()),
            Self::Solid(surface) => level.world.frame(surface, time),
            Self::Body(index) => body_motion(index as usize),
            Self::Source(id) => Some(level.field.source(id)?.placement.at_time(time)),
            Self::Vehicle(index) => {
                let vehicle = level.scene.vehicles.get(usize::from(index))?;
                level.frame_at(vehicle.frame(), time)
            }
        }
    }

    /// Returns the index of the vehicle, if this is one.
    pub fn vehicle(self) -> Option<usize> {
        match self {
            Self::Vehicle(index) => Some(index.into()),
            _ => None,
        }
    }
}

/// A pose and velocities that are relative to a frame other than a loose body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relative {
    /// The frame.
    pub frame: ReferenceFrame,
    /// The pose and velocities in that frame.
    pub local: Moving,
}

impl Relative {
    /// Converts a state in the world at `time` to `frame`.
    pub fn new(world: &Moving, frame: ReferenceFrame, level: &Level, time: f64) -> Self {
        let motion = frame.motion(level, time, |_| None);
        let Some(motion) = motion.filter(|_| frame != ReferenceFrame::World) else {
            return Self {
                frame: ReferenceFrame::World,
                local: *world,
            };
        };
        let to_local = motion.pose.rotation.conjugate();
        let local = Moving {
            pose: Pose {
                position: motion.pose.to_local(world.pose.position),
                rotation: (to_local * world.pose.rotation).normalize(),
            },
            velocity: to_local * (world.velocity - motion.velocity_at(world.pose.position)),
            spin: to_local * (world.spin - motion.spin),
        };
        Self { frame, local }
    }

    /// Returns each of the scene's loose bodies in the frame of its gravity, or `None` if it has been
    /// removed.
    pub fn of_bodies(
        level: &Level,
        physics: &Physics,
        time: f64,
    ) -> impl Iterator<Item = Option<Self>> {
        let mut sources = level.field.sources();
        let is_field_still = level.scene.vehicles.is_empty()
            && sources.all(|(_, source)| source.placement.is_still());
        (0..level.scene.bodies.len()).map(move |index| {
            let body = physics.body(index)?;
            let frame = if is_field_still {
                ReferenceFrame::World
            } else {
                ReferenceFrame::at(level, body.pose.position, time)
            };
            Some(Self::new(&body, frame, level, time))
        })
    }

    /// Returns the state in the world, with the frame where it is at `time`.
    pub fn in_world(&self, level: &Level, time: f64) -> Moving {
        let motion = self.frame.motion(level, time, |_| None);
        let Some(motion) = motion.filter(|_| self.frame != ReferenceFrame::World) else {
            return self.local;
        };
        let pose = motion.pose.then(&self.local.pose);
        Moving {
            pose,
            velocity: motion.velocity_at(pose.position)
                + motion.pose.rotation * self.local.velocity,
            spin: motion.spin + motion.pose.rotation * self.local.spin,
        }
    }
}

/// A character at some past tick, with the frame that it was in.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct PastCharacter {
    pub(crate) character: Character,
    frame: ReferenceFrame,
    /// The frame's pose and velocity at that tick.
    motion: Moving,
}

impl PastCharacter {
    pub(crate) fn new(character: Character, level: &Level, physics: &Physics, time: f64) -> Self {
        let frame = ReferenceFrame::of(&character, level, physics, time);
        let motion = frame.motion(level, time, |index| physics.body(index));
        Self {
            character,
            frame,
            motion: motion.unwrap_or_default(),
        }
    }

    /// Forgets the frame, which means nothing in another level.
    pub(crate) fn detach(&mut self) {
        *self = self.character.into();
    }

    /// Returns the character as it was, carried to where its frame is at `time`.
    pub(crate) fn carried(&self, level: &Level, physics: &Physics, time: f64) -> Character {
        let mut character = self.character;
        if let Some(motion) = self.frame.motion(level, time, |index| physics.body(index)) {
            character.transfer(&Transfer::new(self.motion, motion));
        }
        character
    }
}

impl From<Character> for PastCharacter {
    fn from(character: Character) -> Self {
        Self {
            character,
            frame: ReferenceFrame::World,
            motion: Moving::default(),
        }
    }
}
