//! Links up walls: a hop onto a crate or over a fence, a mantle, and the way out of water.
//!
//! Each looks over the wall at the highest that the agent's feet can get, and then down for ground.

use glam::Vec3;

use super::arcs::LEAP_COST;
use super::sites::Site;
use super::{Finder, Link};
use crate::collision::Hit;
use crate::nav::Move;
use crate::nav::mesh::Location;
use crate::nav::route::Manner;
use crate::nav::zones::ZoneKind;

/// An edge is at a wall if one is within this many radii of the agent's side.
const WALL_REACH_RADII: f32 = 0.6;
/// The ground beyond a wall is looked for this many radii from the edge: on top, and past a fence.
const LANDING_DISTANCES_RADII: [f32; 2] = [2.6, 5.0];
/// A hop is planned to at most this fraction of the height of a jump.
const HOP_FRACTION: f32 = 0.95;
/// A swimmer climbs a bank of this fraction of its height above the water.
const BANK_FRACTION: f32 = 0.6;
/// Water is followed upward in steps of this many radii, for at most this many steps.
const RISE_STEP_RADII: f32 = 1.0;
const MAX_RISE_STEPS: u32 = 400;

impl Finder<'_> {
    /// Returns the wall beyond a site, if the edge is not a ledge.
    pub(super) fn wall_ahead(&self, site: &Site) -> Option<Hit> {
        let radius = self.mesh.dimensions.radius;
        let center =
            site.location.point + site.axis * (self.mesh.dimensions.step_height + radius * 0.5);
        self.probe.cast(
            center,
            site.outward * (radius * (0.5 + WALL_REACH_RADII)),
            radius * 0.5,
        )
    }

    pub(super) fn up_wall(&self, site: &Site, wall: &Hit) -> Option<Link> {
        // A character that jumps at a wall that it can climb takes hold of it.
        let is_climbed = wall.material.climbable && self.agent.has(Move::Climb);
        if wall.loose || is_climbed || !self.agent.has(Move::Jump) {
            return None;
        }

        let settings = &self.agent.settings;
        let feet = site.location.point;
        let hop_height = self
            .jump_height(feet + site.axis * settings.radius)
            .min(settings.height * 100.0)
            * HOP_FRACTION;
        let seconds = 4.0 * hop_height / settings.jump_speed + LEAP_COST;
        if let Some(to) = self.ground_beyond(site, feet, hop_height) {
            return Some(Link::new(
                site.location,
                to,
                Move::Jump,
                Manner::Leap { run: Vec3::ZERO },
                seconds,
            ));
        }
        if !self.agent.has(Move::Mantle) {
            return None;
        }
        let to = self.ground_beyond(site, feet, hop_height + settings.mantle_height)?;
        Some(Link::new(
            site.location,
            to,
            Move::Mantle,
            Manner::Scramble,
            seconds + settings.mantle_time,
        ))
    }

    pub(super) fn out_of_water(&self, site: &Site) -> Option<Link> {
        let settings = &self.agent.settings;
        let step = site.axis * (settings.radius * RISE_STEP_RADII);
        let mut points = (1..MAX_RISE_STEPS).map(|count| site.location.point + step * count as f32);
        let surface = points.find(|&point| {
            !self
                .zones
                .contains(ZoneKind::Water, self.probe.pose.to_world(point))
        })? - step * 0.5;
        let to = self.ground_beyond(
            site,
            surface - step,
            settings.height * BANK_FRACTION + step.length(),
        )?;
        Some(Link::new(
            site.location,
            to,
            Move::Mantle,
            Manner::Scramble,
            settings.mantle_time + LEAP_COST,
        ))
    }

    /// Returns the first ground beyond a site that feet at `feet` come to, if they can rise `height` metres.
    pub(super) fn ground_beyond(&self, site: &Site, feet: Vec3, height: f32) -> Option<Location> {
        let dimensions = &self.mesh.dimensions;
        let apex = feet + site.axis * height;
        for distance in LANDING_DISTANCES_RADII {
            let across = site.outward * (dimensions.radius * distance);
            if self.probe.cast(apex, across, 0.0).is_some() {
                return None;
            }
            let below = self.probe.cast(
                apex + across,
                site.axis * -(height + dimensions.standing_height),
                0.0,
            );
            if let Some(landing) = below.and_then(|hit| self.floor_landing(&hit))
                && (landing.point - feet).dot(site.outward) > dimensions.radius
                // Ground just behind a fence is too close to come down on.
                && (distance > LANDING_DISTANCES_RADII[0] || (landing.point - feet).dot(site.axis) > dimensions.step_height)
            {
                // The head must have room on the way up.
                let rise = (landing.point - feet)
                    .dot(site.axis)
                    .max(dimensions.step_height);
                let head = feet + site.axis * (dimensions.standing_height - dimensions.radius);
                return self
                    .probe
                    .cast(head, site.axis * (rise + dimensions.radius), 0.0)
                    .is_none()
                    .then_some(landing);
            }
        }
        None
    }
}
