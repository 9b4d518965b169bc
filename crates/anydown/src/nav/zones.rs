//! Zones: the volumes that change what ground or air means to an agent.
//!
//! A *ward* is an area of the field that refuses powers.

use std::sync::OnceLock;

use glam::Vec3;

use super::survey::{Facet, tessellate};
use crate::Level;
use crate::scene::piece::Piece;
use crate::shape::Shape;
use crate::space::{Aabb, Placement, Pose};

/// No power is planned within this many metres of a ward.
pub(super) const WARD_MARGIN: f32 = 0.45;
/// The shortest step of a march toward a ward, in metres.
const MIN_MARCH_STEP: f32 = 0.2;
/// The most names that a scene's navigation areas can have between them.
pub(super) const MAX_AREA_TYPES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ZoneKind {
    Ward,
    Water,
    /// A navigation area, with the bit of its type.
    Area(u32),
}

pub(super) struct Zone<'a> {
    pub(super) kind: ZoneKind,
    shape: &'a Shape,
    pub(super) pose: Pose,
    /// The zone's box in the world.
    pub(super) bounds: Aabb,
    facets: OnceLock<Vec<Facet>>,
}

impl<'a> Zone<'a> {
    fn new(kind: ZoneKind, shape: &'a Shape, placement: &Placement, time: f64) -> Self {
        let pose = placement.at_time(time).pose;
        let bounds = shape.bounds().placed(&pose).grown(WARD_MARGIN);
        Self {
            kind,
            shape,
            pose,
            bounds,
            facets: OnceLock::new(),
        }
    }

    /// Returns the signed distance to the zone from a point in the world.
    pub(super) fn distance(&self, point: Vec3) -> f32 {
        self.shape.measure(self.pose.to_local(point)).distance
    }

    /// Returns the zone's surface, in its own frame. An endless one covers at least `world_bounds`.
    pub(super) fn facets(&self, world_bounds: &Aabb) -> &[Facet] {
        self.facets.get_or_init(|| {
            let piece = Piece {
                pose: Pose::IDENTITY,
                shape: self.shape.clone(),
                shell: None,
            };
            tessellate(&piece, &world_bounds.placed(&self.pose.inverse()))
        })
    }
}

/// Returns the name of each type of area in the level, in the order of their bits.
pub(super) fn area_types(level: &Level) -> Vec<&str> {
    let mut names = Vec::new();
    for area in &level.scene.nav_areas {
        if !names.contains(&area.name.as_str()) {
            names.push(area.name.as_str());
        }
    }
    names
}

#[derive(Default)]
pub(super) struct Zones<'a>(Vec<Zone<'a>>);

impl<'a> Zones<'a> {
    pub(super) fn wards(level: &'a Level, time: f64) -> Self {
        let wards = level.field.areas().filter(|area| area.refuses_powers);
        Self(
            wards
                .map(|area| Zone::new(ZoneKind::Ward, &area.shape, &area.placement, time))
                .collect(),
        )
    }

    pub(super) fn all(level: &'a Level, time: f64) -> Self {
        let Self(mut zones) = Self::wards(level, time);
        for water in &level.scene.waters {
            zones.push(Zone::new(
                ZoneKind::Water,
                &water.shape,
                &water.placement,
                time,
            ));
        }
        for (bit, name) in area_types(level)
            .into_iter()
            .enumerate()
            .take(MAX_AREA_TYPES)
        {
            for area in level
                .scene
                .nav_areas
                .iter()
                .filter(|area| area.name == name)
            {
                zones.push(Zone::new(
                    ZoneKind::Area(1 << bit),
                    &area.shape,
                    &area.placement,
                    time,
                ));
            }
        }
        Self(zones)
    }

    /// Returns the zones whose boxes overlap a region of the world.
    pub(super) fn near(&self, region: Aabb) -> impl Iterator<Item = &Zone<'a>> {
        self.0
            .iter()
            .filter(move |zone| zone.bounds.overlaps(&region))
    }

    pub(super) fn contains(&self, kind: ZoneKind, point: Vec3) -> bool {
        self.near(Aabb::around([point]))
            .any(|zone| zone.kind == kind && zone.distance(point) < 0.0)
    }

    /// Returns whether powers are refused anywhere on a segment in the world.
    pub(super) fn is_warded(&self, from: Vec3, to: Vec3) -> bool {
        let crosses = |zone: &Zone<'_>| {
            let length = from.distance(to);
            let mut travelled = 0.0;
            loop {
                let gap = zone.distance(from.move_towards(to, travelled)) - WARD_MARGIN;
                if gap < 0.0 || travelled + gap >= length {
                    return gap < 0.0;
                }
                travelled += gap.max(MIN_MARCH_STEP);
            }
        };
        self.near(Aabb::around([from, to]))
            .any(|zone| zone.kind == ZoneKind::Ward && crosses(zone))
    }
}
