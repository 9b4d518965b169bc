//! The queries of a level that the tests for faults share.

use glam::Vec3;

use super::Check;
use crate::Level;
use crate::collision::{Capsule, Collision, Ray};
use crate::field::{Batch, Query, Sample};

/// A level, at the time and on the channel of one check.
pub(super) struct Checker<'a> {
    pub(super) level: &'a Level,
    pub(super) check: &'a Check,
}

impl Checker<'_> {
    pub(super) fn query(&self, point: Vec3) -> Query<'_> {
        Query::new(point, self.check.time).channel(self.check.channel.as_deref())
    }

    pub(super) fn sample(&self, point: Vec3) -> Sample {
        self.level.field.sample(self.query(point))
    }

    pub(super) fn batch_gravity(&self, points: &[Vec3]) -> Vec<Vec3> {
        Batch::at(self.check.time)
            .channel(self.check.channel.as_deref())
            .gravity(&self.level.field, points)
    }

    /// Returns whether a sphere is clear of every solid.
    pub(super) fn has_room(&self, center: Vec3, radius: f32) -> bool {
        self.has_room_at_time(center, radius, self.check.time)
    }

    /// Returns whether a sphere is clear of every solid at `time`, which need not be the check's.
    pub(super) fn has_room_at_time(&self, center: Vec3, radius: f32, time: f64) -> bool {
        let sphere = Capsule {
            a: center,
            b: center,
            radius,
        };
        self.level.is_clear(&sphere, time)
    }

    /// Shape casts a sphere from `start` along `displacement`, and returns whether it hits a solid.
    pub(super) fn is_blocked(&self, start: Vec3, displacement: Vec3, radius: f32) -> bool {
        let ray = Ray::new(start, displacement, displacement.length()).radius(radius);
        self.level.world.cast(&ray, self.check.time).is_some()
    }

    /// Returns the words by which a message names the source that contributes most at `point`.
    pub(super) fn leading_source_label(&self, point: Vec3) -> String {
        let sample = self.sample(point);
        match sample.source.and_then(|id| self.level.field.source(id)) {
            Some(source) => format!("`{}`", source.name),
            None if sample.gravity == Vec3::ZERO => "nothing".into(),
            None => "the ambient".into(),
        }
    }

    /// Returns the words by which a message names the solid at `index`.
    pub(super) fn solid_label(&self, index: usize) -> String {
        let name = &self.level.scene.solids[index].name;
        if name.is_empty() {
            format!("solid {index}")
        } else {
            format!("`{name}`")
        }
    }
}
