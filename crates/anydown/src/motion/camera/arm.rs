//! The shape of the spring arm: the path from the eyes out to the camera.
//!
//! The arm runs diagonally from its root to an elbow, and from there straight back along the line
//! of sight. A camera that is pulled in therefore keeps its aim as far as the elbow. Nearer than
//! that, it gives up its rise and its shoulder offset, so that the character stays in the picture.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::probe::Probe;
use crate::collision::Hit;
use crate::space::quat;

/// The tangent of the angle from the view's centre within which the arm keeps the eyes (18°).
pub(super) const FRAMING_SLOPE: f32 = 0.325;
/// An offset stops this many cast radii short of a wall, so that the arm does not graze that.
const ROOM_MARGIN: f32 = 0.25;
/// A smaller share of the offsets is not worth a cast.
const MIN_PAN_SHARE: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Arm {
    /// The start of the arm, as a world offset from the eyes.
    pub(super) root: Vec3,
    /// The rotation of the view for which the arm is laid out.
    pub(super) rotation: Quat,
    /// The end of the arm relative to its root, in that view's axes: right, up and back.
    pub(super) end: Vec3,
}

/// What stops an arm short.
pub(super) struct Obstacle {
    pub(super) hit: Hit,
    /// The fraction of the arm that is free.
    pub(super) reach: f32,
}

impl Arm {
    /// Interpolates from this arm to `other`.
    pub(super) fn toward(&self, other: &Self, fraction: f32) -> Self {
        Self {
            root: self.root.lerp(other.root, fraction),
            rotation: quat::slerp(self.rotation, other.rotation, fraction),
            end: self.end.lerp(other.end, fraction),
        }
    }

    /// Turns the whole arm about the eyes.
    pub(super) fn rotate(&mut self, rotation: Quat) {
        self.root = rotation * self.root;
        self.rotation = quat::compose(rotation, self.rotation);
    }

    /// Returns the arm with its offsets to the right and up multiplied by `room`.
    pub(super) fn narrowed(&self, room: Vec2) -> Self {
        Self {
            end: self.end * room.extend(1.0),
            ..*self
        }
    }

    /// Returns the camera's `offset` from the eyes, panned by `share` of this arm's offsets as far as
    /// there is room.
    ///
    /// Side-on, a slanting arm would meet each wall that the character stands beside. So the arm is
    /// [`narrowed`](Self::narrowed) to run straight back, and the camera pans from its end.
    pub(super) fn pan(&self, share: f32, offset: Vec3, eyes: Vec3, probe: &Probe<'_>) -> Vec3 {
        if share < MIN_PAN_SHARE || self.end.z <= 0.0 {
            return offset;
        }
        let extension = (offset.length() / self.end.z).min(1.0);
        let pan = self.rotation * self.end.with_z(0.0) * (share * extension);
        match probe.cast_past_thin(eyes + offset, pan) {
            Some(hit) => offset + pan.clamp_length_max(hit.distance),
            None => offset + pan,
        }
    }

    pub(super) fn length(&self) -> f32 {
        let elbow = self.elbow();
        elbow.length() + (self.end.z - elbow.z)
    }

    /// Returns the point at the fraction `extension` of the arm, as a world offset from the eyes.
    pub(super) fn at(&self, extension: f32) -> Vec3 {
        let [diagonal, tail] = self.segments(extension);
        self.root + diagonal + tail
    }

    /// Returns the first thing that is not thin, within the fraction `extension` of the arm.
    pub(super) fn obstacle(
        &self,
        extension: f32,
        eyes: Vec3,
        probe: &Probe<'_>,
    ) -> Option<Obstacle> {
        let mut start = eyes + self.root;
        let mut travelled = 0.0;
        for segment in self.segments(extension) {
            if let Some(hit) = probe.cast_past_thin(start, segment) {
                let reach = (travelled + hit.distance) / self.length();
                return Some(Obstacle { hit, reach });
            }
            start += segment;
            travelled += segment.length();
        }
        None
    }

    /// Returns the fraction of the arm that is free.
    pub(super) fn reach(&self, eyes: Vec3, probe: &Probe<'_>) -> f32 {
        let obstacle = self.obstacle(1.0, eyes, probe);
        obstacle.map_or(1.0, |obstacle| obstacle.reach)
    }

    /// Returns the fractions of the offsets to the right and up for which there is room at the
    /// elbow. Under a ceiling or beside a wall, the camera gives those up and keeps its distance.
    pub(super) fn room(&self, eyes: Vec3, probe: &Probe<'_>) -> Vec2 {
        let mut room = Vec2::ONE;
        if self.end.xy() == Vec2::ZERO {
            return room;
        }
        let margin = probe.radius * ROOM_MARGIN;
        let mut point = eyes + self.root;
        let mut advance = |local: Vec3| {
            let (direction, length) = (self.rotation * local).normalize_and_length();
            if length == 0.0 {
                return 1.0;
            }
            let hit = probe.cast_past_thin(point, direction * (length + margin));
            let free = hit.map_or(length, |hit| (hit.distance - margin).max(0.0));
            point += direction * free;
            free / length
        };
        advance(Vec3::Z * self.elbow().z);
        room.y = advance(Vec3::Y * self.end.y);
        room.x = advance(Vec3::X * self.end.x);
        room
    }

    fn elbow(&self) -> Vec3 {
        let depth = self.end.xy().length() / FRAMING_SLOPE;
        self.end.with_z(depth.min(self.end.z))
    }

    /// Returns the two straight parts of the fraction `extension` of the arm, as world vectors.
    fn segments(&self, extension: f32) -> [Vec3; 2] {
        let length = self.length() * extension.max(0.0);
        let elbow = self.elbow();
        let tail = Vec3::Z * (length - elbow.length()).max(0.0);
        [elbow.clamp_length_max(length), tail].map(|local| self.rotation * local)
    }
}
