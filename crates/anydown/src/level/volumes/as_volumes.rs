//! Gives [`Volumes`] to any world that keeps its volumes in lists.

use std::ops::Range;

use glam::Vec3;

use super::SceneVolumes;
use crate::collision::Capsule;
use crate::level::Level;
use crate::motion::{
    CameraZoneSample, PadAim, PadId, RailId, RailTrack, TriggerId, Volumes, WaterSample,
};

/// A world that keeps its volumes in lists. Implementing this implements [`Volumes`].
pub trait AsVolumes {
    /// Returns the lists.
    fn as_volumes(&self) -> SceneVolumes<'_>;
}

impl AsVolumes for Level {
    fn as_volumes(&self) -> SceneVolumes<'_> {
        self.volumes()
    }
}

impl<T: AsVolumes> Volumes for T {
    fn water(&self, point: Vec3, reach: f32, time: f64) -> Option<WaterSample> {
        self.as_volumes().water(point, reach, time)
    }

    fn rails_near(&self, point: Vec3, reach: f32, time: f64, report: &mut dyn FnMut(RailId)) {
        self.as_volumes().rails_near(point, reach, time, report);
    }

    fn rail(&self, rail: RailId, time: f64) -> Option<RailTrack<'_>> {
        self.as_volumes().track(rail, time)
    }

    fn triggers_along(
        &self,
        from: &Capsule,
        to: &Capsule,
        time: Range<f64>,
        report: &mut dyn FnMut(TriggerId, f32),
    ) {
        self.as_volumes().triggers_along(from, to, time, report);
    }

    fn overlaps_trigger(&self, trigger: TriggerId, capsule: &Capsule, time: f64) -> bool {
        self.as_volumes().overlaps_trigger(trigger, capsule, time)
    }

    fn camera_zones(&self, point: Vec3, time: f64, report: &mut dyn FnMut(CameraZoneSample)) {
        self.as_volumes().camera_zones(point, time, report);
    }

    fn pads_along(
        &self,
        from: &Capsule,
        to: &Capsule,
        time: Range<f64>,
        report: &mut dyn FnMut(PadId, f32),
    ) {
        self.as_volumes().pads_along(from, to, time, report);
    }

    fn pad(&self, pad: PadId) -> Option<PadAim<'_>> {
        self.as_volumes().aim(pad)
    }
}
