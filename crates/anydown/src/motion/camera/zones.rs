//! Blends the camera's settings with the zones that the subject is in.
//!
//! 1. Lay the zones over the settings in order of priority, each by its weight at the subject.
//! 2. Ease the numbers toward that result. The rig remembers no zone, so zones can come and go.

use arrayvec::ArrayVec;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::CameraSettings;
use super::arm::FRAMING_SLOPE;
use super::smoothing::Spring;
use crate::camera_shot::CameraShot;
use crate::motion::{CameraZoneSample, Surroundings};
use crate::space::turn::across;

/// Only this many of the zones at one point count: those of the highest priority.
const MAX_ZONES: usize = 8;
/// A zone turns the view where its weight is at least this.
const MIN_DIRECTING_WEIGHT: f32 = 0.5;

/// The numbers that zones blend. The units are those of [`CameraSettings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Framing<T> {
    pub(super) distance: T,
    pub(super) rise: T,
    pub(super) shoulder: T,
    pub(super) lag: T,
    pub(super) vertical_lag: T,
    pub(super) look_ahead: T,
    /// The share of the field of view that zones set, from 0 to 1. The game sets the rest.
    pub(super) lens_share: T,
    /// The degrees of the field of view that come from that share.
    pub(super) lens_degrees: T,
    /// The share of the offsets that is a pan, from 0 to 1. It is 1 in a side-on view.
    pub(super) pan_share: T,
}

impl Framing<f32> {
    /// Returns the greatest offset from the line of sight that keeps the eyes framed, in metres.
    pub(super) fn max_offset(&self) -> f32 {
        self.distance * FRAMING_SLOPE
    }

    fn overlay(&mut self, shot: &CameraShot, weight: f32) {
        let blend = |value: &mut f32, wanted: Option<f32>| {
            if let Some(wanted) = wanted {
                *value += (wanted - *value) * weight;
            }
        };
        blend(&mut self.distance, shot.distance);
        blend(&mut self.rise, shot.rise);
        blend(&mut self.shoulder, shot.shoulder);
        blend(&mut self.lag, shot.lag);
        blend(&mut self.vertical_lag, shot.lag);
        blend(&mut self.look_ahead, shot.look_ahead);
        blend(&mut self.lens_share, shot.field_of_view.map(|_| 1.0));
        blend(&mut self.lens_degrees, shot.field_of_view);
    }
}

impl Framing<Spring> {
    pub(super) fn values(&self) -> Framing<f32> {
        Framing {
            distance: self.distance.value.max(0.0),
            rise: self.rise.value,
            shoulder: self.shoulder.value,
            lag: self.lag.value.max(0.0),
            vertical_lag: self.vertical_lag.value.max(0.0),
            look_ahead: self.look_ahead.value,
            lens_share: self.lens_share.value,
            lens_degrees: self.lens_degrees.value,
            pan_share: self.pan_share.value.clamp(0.0, 1.0),
        }
    }

    pub(super) fn step(&mut self, goal: &Framing<f32>, blend_time: f32, dt: f32) {
        self.distance.step(goal.distance, blend_time, dt);
        self.rise.step(goal.rise, blend_time, dt);
        self.shoulder.step(goal.shoulder, blend_time, dt);
        self.lag.step(goal.lag, blend_time, dt);
        self.vertical_lag.step(goal.vertical_lag, blend_time, dt);
        self.look_ahead.step(goal.look_ahead, blend_time, dt);
        self.lens_share.step(goal.lens_share, blend_time, dt);
        self.lens_degrees.step(goal.lens_degrees, blend_time, dt);
        self.pan_share.step(goal.pan_share, blend_time, dt);
    }
}

/// What decides the direction of the view. Vectors are in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Mode {
    /// The player turns the view.
    #[default]
    Orbit,
    /// The player turns the view, and it comes back to this direction.
    Heading(Vec3),
    /// The view faces a plane. Both vectors have unit length.
    SideOn {
        normal: Vec3,
        screen_up: Option<Vec3>,
    },
    /// The view looks from this point.
    Viewpoint(Vec3),
}

impl Mode {
    fn of(shot: &CameraShot) -> Option<Self> {
        if let Some(normal) = shot.side_on.and_then(Vec3::try_normalize) {
            let screen_up = shot.screen_up.map(|up| across(up, normal));
            return Some(Self::SideOn { normal, screen_up });
        }
        let heading = shot.heading.map(Self::Heading);
        shot.viewpoint.map(Self::Viewpoint).or(heading)
    }

    /// Returns whether the player cannot turn the view.
    pub(super) fn is_locked(self) -> bool {
        matches!(self, Self::SideOn { .. } | Self::Viewpoint(_))
    }
}

/// What the settings and the zones ask for in one frame.
pub(super) struct Goal {
    pub(super) framing: Framing<f32>,
    pub(super) mode: Mode,
    /// The pitch that a zone or a side-on view asks for, in degrees.
    pub(super) pitch: Option<f32>,
    /// The blend time of the zone of the highest priority, if there is a zone.
    pub(super) zone_blend_time: Option<f32>,
}

impl Goal {
    /// Returns the goal for a subject at `point`, who may be held to a plane with the normal `plane`.
    pub(super) fn at(
        point: Vec3,
        plane: Option<Vec3>,
        settings: &CameraSettings,
        surroundings: &Surroundings<'_>,
    ) -> Self {
        let mut goal = Self {
            framing: Framing::default(),
            mode: Mode::Orbit,
            pitch: None,
            zone_blend_time: None,
        };
        let follows_plane = settings.follow_plane_lock && !settings.is_first_person();
        goal.overlay(&settings.shot(plane.filter(|_| follows_plane)), 1.0);
        goal.framing.vertical_lag = settings.vertical_lag.unwrap_or(settings.lag);
        // The pitch of an orbit is only where it starts and recentres.
        goal.pitch = goal.pitch.filter(|_| goal.mode.is_locked());
        if !settings.is_first_person() {
            for zone in zones_at(point, surroundings) {
                goal.overlay(&zone.shot, zone.weight);
                goal.zone_blend_time = Some(zone.blend_time);
            }
        }
        goal
    }

    /// Returns the numbers to ease toward, for these `eyes`.
    pub(super) fn framing_from(&self, eyes: Vec3) -> Framing<f32> {
        let Mode::Viewpoint(viewpoint) = self.mode else {
            return self.framing;
        };
        Framing {
            distance: viewpoint.distance(eyes),
            lens_share: self.framing.lens_share,
            lens_degrees: self.framing.lens_degrees,
            ..Framing::default()
        }
    }

    fn overlay(&mut self, shot: &CameraShot, weight: f32) {
        self.framing.overlay(shot, weight);
        if weight < MIN_DIRECTING_WEIGHT {
            return;
        }
        if let Some(mode) = Mode::of(shot) {
            self.mode = mode;
            self.framing.pan_share = f32::from(matches!(mode, Mode::SideOn { .. }));
            self.pitch = mode.is_locked().then_some(0.0);
        }
        self.pitch = shot.pitch.or(self.pitch);
    }
}

/// Returns the zones at `point`, by rising priority. Of equals, the later comes last.
fn zones_at(point: Vec3, surroundings: &Surroundings<'_>) -> ArrayVec<CameraZoneSample, MAX_ZONES> {
    let mut zones = ArrayVec::<CameraZoneSample, MAX_ZONES>::new();
    let Some(volumes) = surroundings.volumes else {
        return zones;
    };
    volumes.camera_zones(point, surroundings.time, &mut |zone| {
        if zones.is_full() && zone.priority >= zones[0].priority {
            zones.remove(0);
        }
        if !zones.is_full() {
            let index = zones.partition_point(|other| other.priority <= zone.priority);
            zones.insert(index, zone);
        }
    });
    zones
}
