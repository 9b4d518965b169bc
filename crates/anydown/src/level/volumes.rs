//! Answers the queries for water, rails, triggers and pads from a scene's lists of them.
//!
//! A trigger or a pad is tested by sphere tracing its distance function along the capsule's axis, and is
//! swept by conservative advancement in its own frame.

use std::ops::Range;

use glam::Vec3;

use super::Level;
use crate::collision::{Capsule, Collision, World};
use crate::motion::{
    CameraZoneSample, PadAim, PadId, RailId, RailTrack, TriggerId, Volumes, WaterSample,
};
use crate::scene::{CameraZone, Pad, Rail, Scene, Trigger, Water};
use crate::shape::Shape;
use crate::space::{Moving, Placement};

/// The shortest step along a capsule's axis, in radii. A deeper overlap than 0.2% of the radius
/// cannot lie between two steps.
const MIN_AXIS_STEP_RADII: f32 = 0.125;
/// The shortest step of a sweep, in radii.
const MIN_SWEEP_STEP_RADII: f32 = 0.25;
/// The maximum number of steps along an axis or a sweep.
const MAX_STEPS: f32 = 4096.0;
/// The number of times that the last step of a sweep is halved, to put close triggers in order.
const BISECTIONS: u32 = 6;

/// Water, rails, triggers and pads in plain slices, for an engine that keeps its own lists.
///
/// Each query goes through the whole of a slice. By default, the id of a rail, a trigger or a pad
/// is its index.
#[derive(Clone, Copy, Debug, Default)]
pub struct SceneVolumes<'a> {
    waters: &'a [Water],
    rails: &'a [Rail],
    triggers: &'a [Trigger],
    camera_zones: &'a [CameraZone],
    rail_ids: Option<&'a [RailId]>,
    trigger_ids: Option<&'a [TriggerId]>,
    pads: &'a [Pad],
    pad_ids: Option<&'a [PadId]>,
    /// The solids that flights from the pads must clear.
    obstacles: Option<&'a World>,
}

impl<'a> SceneVolumes<'a> {
    /// Creates the volumes of these lists, each item of which must pass its `check`.
    pub fn new(waters: &'a [Water], rails: &'a [Rail], triggers: &'a [Trigger]) -> Self {
        Self {
            waters,
            rails,
            triggers,
            ..Self::default()
        }
    }

    /// Adds launch pads, whose flights must clear `obstacles`, or else each character's own collision.
    #[must_use]
    pub fn with_pads(self, pads: &'a [Pad], obstacles: Option<&'a World>) -> Self {
        Self {
            pads,
            obstacles,
            ..self
        }
    }

    /// Gives each pad the id at its index, as [`Self::with_ids`] does for rails and triggers.
    #[must_use]
    pub fn with_pad_ids(self, pad_ids: &'a [PadId]) -> Self {
        Self {
            pads: &self.pads[..self.pads.len().min(pad_ids.len())],
            pad_ids: Some(pad_ids),
            ..self
        }
    }

    /// Gives each rail and each trigger the id at its index, so that ids survive changes to the
    /// lists. An item with no id is left out.
    #[must_use]
    pub fn with_ids(self, rail_ids: &'a [RailId], trigger_ids: &'a [TriggerId]) -> Self {
        Self {
            rails: &self.rails[..self.rails.len().min(rail_ids.len())],
            triggers: &self.triggers[..self.triggers.len().min(trigger_ids.len())],
            rail_ids: Some(rail_ids),
            trigger_ids: Some(trigger_ids),
            ..self
        }
    }

    /// Adds camera zones, each of which must pass its `check`.
    #[must_use]
    pub fn with_camera_zones(self, camera_zones: &'a [CameraZone]) -> Self {
        Self {
            camera_zones,
            ..self
        }
    }

    /// Returns whether there is no volume of any kind.
    pub fn is_empty(&self) -> bool {
        self.waters.is_empty()
            && self.rails.is_empty()
            && self.triggers.is_empty()
            && self.camera_zones.is_empty()
            && self.pads.is_empty()
    }

    /// Returns the trigger that an event names.
    pub fn trigger(&self, id: TriggerId) -> Option<&'a Trigger> {
        self.triggers.get(index_of(id, id.0, self.trigger_ids)?)
    }

    /// Returns the pad that an event names.
    pub fn find_pad(&self, id: PadId) -> Option<&'a Pad> {
        self.pads.get(index_of(id, id.0, self.pad_ids)?)
    }

    fn aim(&self, id: PadId) -> Option<PadAim<'a>> {
        Some(PadAim {
            obstacles: self.obstacles.map(|world| world as &dyn Collision),
            ..self.find_pad(id)?.aim()
        })
    }

    fn track(&self, id: RailId, time: f64) -> Option<RailTrack<'a>> {
        let rail = self.rails.get(index_of(id, id.0, self.rail_ids)?)?;
        Some(RailTrack {
            line: rail.path.line(),
            radius: rail.path.radius(),
            speed: rail.speed,
            frame: rail.placement.at_time(time),
        })
    }
}

/// Returns the index of `id` in `ids`, or its `number` if there is no such list.
fn index_of<Id: PartialEq>(id: Id, number: u64, ids: Option<&[Id]>) -> Option<usize> {
    match ids {
        Some(ids) => ids.iter().position(|other| *other == id),
        None => usize::try_from(number).ok(),
    }
}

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
                report(self.rail_ids.map_or(RailId(index as u64), |ids| ids[index]));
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
        for (index, trigger) in self.triggers.iter().enumerate() {
            if let Some(fraction) = sweep(&trigger.shape, &trigger.placement, from, to, &time) {
                let numbered = TriggerId(index as u64);
                report(
                    self.trigger_ids.map_or(numbered, |ids| ids[index]),
                    fraction,
                );
            }
        }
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
        for (index, pad) in self.pads.iter().enumerate() {
            if let Some(fraction) = sweep(&pad.shape, &pad.placement, from, to, &time) {
                let id = self.pad_ids.map_or(PadId(index as u64), |ids| ids[index]);
                report(id, fraction);
            }
        }
    }

    fn pad(&self, pad: PadId) -> Option<PadAim<'_>> {
        self.aim(pad)
    }
}

/// Returns a lower bound on the gap between a shape and a capsule, or `None` if they overlap.
fn gap(shape: &Shape, frame: &Moving, capsule: &Capsule) -> Option<f32> {
    let start = frame.pose.to_local(capsule.a);
    let (axis, length) = (frame.pose.to_local(capsule.b) - start).normalize_and_length();
    let middle = start + axis * (length * 0.5);
    let bounds_gap = shape.bounds().distance(middle) - length * 0.5 - capsule.radius;
    if bounds_gap > capsule.radius {
        return Some(bounds_gap);
    }

    let min_step = (capsule.radius * MIN_AXIS_STEP_RADII).max(length / MAX_STEPS);
    let mut along = 0.0;
    let mut min_gap = f32::INFINITY;
    loop {
        let distance = shape.measure_near_surface(start + axis * along).distance;
        let sphere_gap = distance - capsule.radius;
        if sphere_gap <= 0.0 {
            return None;
        }
        // Up to the next sample, the gap can shrink by no more than the step.
        let step = (sphere_gap * 0.5).max(min_step);
        min_gap = min_gap.min(sphere_gap - step.min(length - along));
        if along >= length || !step.is_normal() {
            return Some(min_gap.max(0.0));
        }
        along = (along + step).min(length);
    }
}

/// Returns the fraction of a move at which the capsule first overlaps a shape.
fn sweep(
    shape: &Shape,
    placement: &Placement,
    from: &Capsule,
    to: &Capsule,
    time: &Range<f64>,
) -> Option<f32> {
    let frame_at = |time: f64| placement.at_time(time);
    let start_frame = frame_at(time.start);
    let Some(mut clearance) = gap(shape, &start_frame, from) else {
        return Some(0.0);
    };
    let duration = time.end - time.start;
    let end_frame = if placement.is_still() {
        start_frame
    } else {
        frame_at(time.end)
    };

    // The travel is bounded by the faster of the relative velocities at the two ends of the move.
    let mut travel = 0.0_f32;
    for (start, end) in [(from.a, to.a), (from.b, to.b)] {
        for (frame, point) in [(&start_frame, start), (&end_frame, end)] {
            travel = travel.max((end - start).distance(frame.velocity_at(point) * duration as f32));
        }
        let in_frame = end_frame.pose.to_local(end) - start_frame.pose.to_local(start);
        travel = travel.max(in_frame.length());
    }

    let gap_at = |fraction: f32| {
        if fraction >= 1.0 {
            return gap(shape, &end_frame, to);
        }
        let capsule = Capsule {
            a: from.a.lerp(to.a, fraction),
            b: from.b.lerp(to.b, fraction),
            radius: to.radius,
        };
        let frame = frame_at(time.start + duration * f64::from(fraction));
        gap(shape, &frame, &capsule)
    };
    let min_step = (to.radius * MIN_SWEEP_STEP_RADII / travel).max(1.0 / MAX_STEPS);
    let mut clear = 0.0;
    while clear < 1.0 {
        let next = (clear + (clearance / travel).max(min_step)).min(1.0);
        match gap_at(next) {
            Some(gap) => clearance = gap,
            None => return Some(bisect(clear..next, |fraction| gap_at(fraction).is_none())),
        }
        clear = next;
    }
    None
}

/// Returns where in `range` the capsule begins to overlap, given that it does at the end.
fn bisect(mut range: Range<f32>, overlaps: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..BISECTIONS {
        let middle = range.start.midpoint(range.end);
        if overlaps(middle) {
            range.end = middle;
        } else {
            range.start = middle;
        }
    }
    range.end
}

impl Level {
    /// Returns the scene's water, rails, triggers, pads and camera zones.
    pub fn volumes(&self) -> SceneVolumes<'_> {
        SceneVolumes::new(&self.scene.waters, &self.scene.rails, &self.scene.triggers)
            .with_camera_zones(&self.scene.camera_zones)
            .with_pads(&self.scene.pads, Some(&self.world))
    }

    /// Returns the trigger that an event names.
    pub fn trigger(&self, id: TriggerId) -> Option<&Trigger> {
        self.volumes().trigger(id)
    }
}

/// Builds whatever the first query of each volume would, so that no tick allocates.
pub(super) fn prepare(scene: &Scene) {
    for water in &scene.waters {
        water.shape.prepare();
    }
    for trigger in &scene.triggers {
        trigger.shape.prepare();
    }
    for zone in &scene.camera_zones {
        zone.shape.prepare();
    }
    for pad in &scene.pads {
        pad.shape.prepare();
    }
}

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
