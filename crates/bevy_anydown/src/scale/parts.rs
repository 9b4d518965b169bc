//! Scales each kind of part of a level, with its placement.

use anydown::collision::Material;
use anydown::field::Falloff;
use anydown::glam::{Quat, Vec3};
use anydown::scene::{CameraZone, NavArea, NavLink, Pad, Rail, Trigger, Water};
use anydown::shape::Path;
use anydown::{Area, Placement, Solid, Source};

use super::Scale;
use crate::Refusal;

impl Scale {
    pub(crate) fn solid(&self, solid: &Solid) -> Result<Solid, Refusal> {
        let mut scaled = solid.clone();
        let (placement, inner) = self.placement(&solid.placement)?;
        scaled.placement = placement;
        scaled.material = inner.material(solid.material);
        if solid.shell.is_some() && inner.uniform_factor().is_none() {
            scaled.shape = inner.surface(solid)?;
            scaled.shell = None;
        } else {
            scaled.shape = inner.shape(&solid.shape)?;
            scaled.shell = solid.shell.map(|thickness| thickness * self.length_factor);
        }
        Ok(scaled)
    }

    /// Turns the material's directions as the surface turns. A belt keeps its speed.
    pub(crate) fn material(&self, mut material: Material) -> Material {
        material.belt = self.velocity(material.belt);
        material.one_way = material.one_way.map(|direction| self.gravity(direction));
        material
    }

    /// Turns the velocity of a belt or a current, and keeps its speed.
    fn velocity(&self, velocity: Vec3) -> Vec3 {
        match self.uniform_factor() {
            Some(factor) => velocity * factor.signum(),
            None => self
                .point(velocity)
                .try_normalize()
                .map_or(velocity, |direction| direction * velocity.length()),
        }
    }

    pub(crate) fn trigger(&self, trigger: &Trigger) -> Result<Trigger, Refusal> {
        let mut scaled = trigger.clone();
        let (placement, inner) = self.placement(&trigger.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&trigger.shape)?;
        Ok(scaled)
    }

    pub(crate) fn water(&self, water: &Water) -> Result<Water, Refusal> {
        let mut scaled = water.clone();
        let (placement, inner) = self.placement(&water.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&water.shape)?;
        scaled.current = inner.velocity(water.current);
        Ok(scaled)
    }

    /// Scales a pad, but not its target, which may be in another entity's frame.
    pub(crate) fn pad(&self, pad: &Pad) -> Result<Pad, Refusal> {
        let mut scaled = pad.clone();
        let (placement, inner) = self.placement(&pad.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&pad.shape)?;
        Ok(scaled)
    }

    /// Scales a zone's shape and its viewpoint. Its other lengths belong to the camera, and stay.
    pub(crate) fn camera_zone(&self, zone: &CameraZone) -> Result<CameraZone, Refusal> {
        let mut scaled = zone.clone();
        let (placement, inner) = self.placement(&zone.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&zone.shape)?;
        scaled.shot.viewpoint = zone.shot.viewpoint.map(|point| inner.point(point));
        Ok(scaled)
    }

    pub(crate) fn nav_area(&self, area: &NavArea) -> Result<NavArea, Refusal> {
        let mut scaled = area.clone();
        let (placement, inner) = self.placement(&area.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&area.shape)?;
        Ok(scaled)
    }

    pub(crate) fn nav_link(&self, link: &NavLink) -> Result<NavLink, Refusal> {
        let mut scaled = link.clone();
        let (placement, inner) = self.placement(&link.placement)?;
        scaled.placement = placement;
        scaled.from = inner.point(link.from);
        scaled.to = inner.point(link.to);
        Ok(scaled)
    }

    pub(crate) fn rail(&self, rail: &Rail) -> Result<Rail, Refusal> {
        let mut scaled = rail.clone();
        let (placement, inner) = self.placement(&rail.placement)?;
        scaled.placement = placement;
        if !inner.approx_eq(&Self::ONE) {
            scaled.path = inner.path(&rail.path)?.into();
        }
        Ok(scaled)
    }

    /// Scales the line of a path exactly, and its radius by the smallest factor.
    pub(super) fn path(&self, path: &Path) -> Result<Path, Refusal> {
        let mut style = path.style();
        // The line has been smoothed already.
        style.smooth = false;
        let line = path.line().iter().map(|&point| self.point(point));
        Ok(Path::new(line, path.radius() * self.length_factor, style)?)
    }

    pub(crate) fn area(&self, area: &Area) -> Result<Area, Refusal> {
        let mut scaled = area.clone();
        let (placement, inner) = self.placement(&area.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&area.shape)?;
        scaled.fade *= self.length_factor;
        Ok(scaled)
    }

    pub(crate) fn source(&self, source: &Source) -> Result<Source, Refusal> {
        let mut scaled = source.clone();
        let (placement, inner) = self.placement(&source.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&source.shape)?;
        scaled.direction = source.direction.map(|direction| inner.gravity(direction));
        scaled.thickness *= self.length_factor;
        scaled.offset *= self.length_factor;
        scaled.smoothing *= self.length_factor;
        scaled.core_radius = source.core_radius.map(|radius| radius * self.length_factor);
        for layer in scaled.above.iter_mut().chain(&mut scaled.below) {
            layer.until = layer.until.map(|height| height * self.length_factor);
            if layer.falloff == Falloff::Linear {
                layer.factor /= self.length_factor;
            }
        }
        if let Some(bounds) = &mut scaled.bounds {
            bounds.pose.position = inner.point(bounds.pose.position);
            bounds.shape = inner
                .in_rotated_frame(bounds.pose.rotation)
                .shape(&bounds.shape)?;
            bounds.fade *= self.length_factor;
        }
        Ok(scaled)
    }

    /// The scaled placement, and the scale that is left for what it places.
    pub(crate) fn placement(&self, placement: &Placement) -> Result<(Placement, Self), Refusal> {
        self.check_nonzero()?;
        let mut scaled = placement.clone();
        let mut outer = *self;
        if let Some(parent) = &placement.parent {
            let (parent, inner) = self.placement(parent)?;
            scaled = scaled.child_of(&parent);
            outer = inner;
        }
        let motion = &mut scaled.motion;
        let axes = [Some(motion.spin), motion.orbit.map(|orbit| orbit.axis)];
        if !axes
            .into_iter()
            .flatten()
            .all(|axis| outer.is_symmetric_about(axis))
        {
            return Err(Refusal::UnevenMotion);
        }
        motion.velocity = outer.point(motion.velocity);
        if let Some(orbit) = &mut motion.orbit {
            orbit.center = outer.point(orbit.center);
        }
        if let Some(shuttle) = &mut motion.shuttle {
            shuttle.offset = outer.point(shuttle.offset);
        }
        scaled.pose.position = outer.point(placement.pose.position);
        Ok((scaled, outer.in_rotated_frame(placement.pose.rotation)))
    }

    /// Whether turning about `axis` leaves this scale as it is. That is so of any scale if the axis is zero.
    fn is_symmetric_about(&self, axis: Vec3) -> bool {
        // A scale that a quarter turn leaves alone is left alone by every turn.
        let quarter_turn =
            |axis: Vec3| Quat::from_vec4(axis.extend(1.0) * std::f32::consts::FRAC_1_SQRT_2);
        axis.try_normalize()
            .is_none_or(|axis| self.in_rotated_frame(quarter_turn(axis)).approx_eq(self))
    }
}
