//! Answers the queries of [`Volumes`] by going through the lists.

use std::ops::Range;

use glam::Vec3;

use super::overlap::{gap, sweep_each};
use super::{SceneVolumes, id_at};
use crate::collision::Capsule;
use crate::motion::{
    CameraZoneSample, PadAim, PadId, RailId, RailTrack, TriggerId, Volumes, WaterSample,
};

impl Volumes for SceneVolumes<'_> {
    fn water(&self, point: Vec3, reach: f32, time: f64) -> Option<WaterSample> {
        let mut nearest = None;
        let mut max_distance = reach;
        for water in self.waters {
            let frame = water.placement.at_time(time);
            let local = frame.pose.to_local(point);
            if water.shape.bounds().distance(local) > max_distance.max(0.0) {
                continue;
            }
            let distance = water.shape.measure_near_surface(local).distance;
            if distance <= max_distance {
                max_distance = distance;
                nearest = Some(WaterSample {
                    distance,
                    velocity: frame.velocity_at(point) + frame.pose.rotation * water.current,
                    density: water.density,
                });
            }
        }
        nearest
    }

    fn rails_near(&self, point: Vec3, reach: f32, time: f64, report: &mut dyn FnMut(RailId)) {
        for (index, rail) in self.rails.iter().enumerate() {
            let local = rail.placement.at_time(time).pose.to_local(point);
            if rail.path.nearest(local).surface.distance <= reach {
                report(id_at(index, RailId, self.rail_ids));
            }
        }
    }

    fn rail(&self, rail: RailId, time: f64) -> Option<RailTrack<'_>> {
        self.track(rail, time)
    }

    fn triggers_along(
        &self,
        from: &Capsule,
        to: &Capsule,
        time: Range<f64>,
        report: &mut dyn FnMut(TriggerId, f32),
    ) {
        let volumes = (self.triggers.iter()).map(|trigger| (&trigger.shape, &trigger.placement));
        sweep_each(volumes, from, to, &time, |index, fraction| {
            report(id_at(index, TriggerId, self.trigger_ids), fraction);
        });
    }

    fn overlaps_trigger(&self, trigger: TriggerId, capsule: &Capsule, time: f64) -> bool {
        self.trigger(trigger).is_some_and(|trigger| {
            let frame = trigger.placement.at_time(time);
            gap(&trigger.shape, &frame, capsule).is_none()
        })
    }

    fn camera_zones(&self, point: Vec3, time: f64, report: &mut dyn FnMut(CameraZoneSample)) {
        for zone in self.camera_zones {
            if let Some(weight) = zone.weight(point, time) {
                report(CameraZoneSample {
                    shot: zone.shot.placed(&zone.placement.at_time(time).pose),
                    weight,
                    priority: zone.priority,
                    blend_time: zone.blend_time,
                });
            }
        }
    }

    fn pads_along(
        &self,
        from: &Capsule,
        to: &Capsule,
        time: Range<f64>,
        report: &mut dyn FnMut(PadId, f32),
    ) {
        let volumes = self.pads.iter().map(|pad| (&pad.shape, &pad.placement));
        sweep_each(volumes, from, to, &time, |index, fraction| {
            report(id_at(index, PadId, self.pad_ids), fraction);
        });
    }

    fn pad(&self, pad: PadId) -> Option<PadAim<'_>> {
        self.aim(pad)
    }
}
