//! Teleporting a frame with everything that is aboard it.

use glam::Vec3;

use super::Level;
use super::frames::no_frame;
use crate::ballistics::Projectile;
use crate::collision::{Collision, Ray, SurfaceId};
use crate::field::Query;
use crate::invalid::Invalid;
use crate::motion::{Character, MoveSet, Settings, Stance};
use crate::space::{FrameId, FrameMove, MAX_RANGE, Moving, Placement, Transfer, check_range};

/// A frame that is about to be teleported. It tells what is aboard, and takes that along.
///
/// Something is aboard if the area or the source that leads there rides on the frame. It is also
/// aboard if it is on one of the frame's solids, or over one by less than that solid's size.
#[derive(Clone, Copy)]
pub struct Warp<'a> {
    level: &'a Level,
    /// The frame, and those of the vehicles that are aboard it.
    frames: &'a [FrameId],
    transfer: Transfer,
    time: f64,
    channel: Option<&'a str>,
    moves: Option<&'a MoveSet>,
}

impl Level {
    /// Teleports a frame at `time`, to a pose and velocities in world space. It keeps those
    /// velocities until it is moved again. Call this between ticks.
    ///
    /// The frame's solids, sources, areas and volumes go with it. `carry` gets a [`Warp`], to which
    /// you give your characters and projectiles. Those that are aboard keep their state relative to
    /// the frame. With vehicles, call [`Fleet::warp_frame`](crate::vehicle::Fleet::warp_frame) instead.
    ///
    /// # Errors
    /// Fails if there is no such frame, or `to` is invalid or out of range. Nothing is then changed.
    pub fn warp_frame(
        &mut self,
        frame: FrameId,
        to: Moving,
        time: f64,
        carry: impl FnOnce(&Warp<'_>),
    ) -> Result<(), Invalid> {
        let placement = &self.scene.find_frame(frame).ok_or_else(no_frame)?.placement;
        let local =
            (placement.parent.as_ref()).map_or(to, |outer| outer.at_time(time).to_local(&to));
        check_range(to.pose.position)?;
        for state in [to, local] {
            FrameMove::new(frame, state, state, time..time)?;
        }
        carry(&Warp {
            level: self,
            frames: &[frame],
            transfer: Transfer::new(placement.at_time(time), to),
            time,
            channel: None,
            moves: None,
        });
        self.place_frame(frame, local, time)
    }
}

impl<'a> Warp<'a> {
    /// Sets the channel on which the next things to be carried sample gravity.
    #[must_use]
    pub fn channel(self, channel: impl Into<Option<&'a str>>) -> Self {
        Self {
            channel: channel.into(),
            ..self
        }
    }

    /// Sets the game's own moves for the next character to be carried.
    #[must_use]
    pub fn moves(self, moves: impl Into<Option<&'a MoveSet>>) -> Self {
        Self {
            moves: moves.into(),
            ..self
        }
    }

    /// Returns the frame's jump, for a camera, a ragdoll or something of your own.
    pub fn transfer(&self) -> &Transfer {
        &self.transfer
    }

    /// Takes a character along if it is aboard, and returns whether it is. If so,
    /// [transfer](crate::motion::CameraRig::transfer) its camera too.
    pub fn carry_character(&self, character: &mut Character, settings: &Settings) -> bool {
        let holds_wall = matches!(character.stance, Stance::Climbing | Stance::Mantling);
        let wall = character.wall.filter(|_| holds_wall);
        let ground = character.ground.map(|ground| ground.surface);
        let support = wall.map(|wall| wall.surface).or(ground);
        let center = match character.vehicle() {
            Some(_) => character.position,
            None => character.capsule(settings).a,
        };
        let is_aboard = match character.vehicle() {
            Some(vehicle) => self.moves_frame(vehicle),
            None => {
                support.is_some_and(|surface| self.moves_surface(surface)) || self.contains(center)
            }
        };
        if is_aboard {
            character.transfer_about(&self.transfer, center, self.moves);
        }
        is_aboard
    }

    /// Takes a projectile along if it is aboard, and returns whether it is.
    pub fn carry_projectile(&self, projectile: &mut Projectile) -> bool {
        let stuck_to = projectile.stuck_to();
        let is_aboard = match stuck_to.filter(|&surface| self.level.solid(surface).is_some()) {
            Some(solid) => self.moves_surface(solid),
            None => self.contains(projectile.position),
        };
        if is_aboard {
            projectile.transfer(&self.transfer);
        }
        is_aboard
    }

    /// Returns whether something that is at `point` before the warp is aboard.
    pub fn contains(&self, point: impl Into<[f32; 3]>) -> bool {
        self.contains_outside(Vec3::from_array(point.into()), None)
    }

    /// Returns whether `frame` is the one that is teleported, or a vehicle that is aboard it.
    pub fn moves_frame(&self, frame: FrameId) -> bool {
        self.frames.contains(&frame)
    }

    /// Returns the same warp, with these frames aboard.
    pub(crate) fn of_frames(self, frames: &'a [FrameId]) -> Self {
        Self { frames, ..self }
    }

    /// Does as [`Self::contains`], without what rides on the frame `own`.
    pub(crate) fn contains_outside(&self, point: Vec3, own: Option<FrameId>) -> bool {
        let field = &self.level.field;
        let query = Query::new(point, self.time)
            .channel(self.channel)
            .outside(own);
        if field.is_led_by(query, |placement| self.moves_placement(placement)) {
            return true;
        }
        let Some(down) = field.sample(query).gravity.try_normalize() else {
            return false;
        };
        let ray = Ray::new(point, down, MAX_RANGE);
        let hit = match own {
            Some(own) => self.level.outside(own).cast(&ray, self.time),
            None => self.level.world.cast(&ray, self.time),
        };
        hit.is_some_and(|hit| {
            self.level.solid(hit.surface).is_some_and(|solid| {
                let size = solid.shape.bounds().size().max_element();
                hit.distance < size && self.moves_placement(&solid.placement)
            })
        })
    }

    pub(crate) fn moves_surface(&self, surface: SurfaceId) -> bool {
        (self.level.solid(surface)).is_some_and(|solid| self.moves_placement(&solid.placement))
    }

    fn moves_placement(&self, placement: &Placement) -> bool {
        self.frames.iter().any(|&frame| placement.rides(frame))
    }
}
