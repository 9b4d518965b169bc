//! Keeps the part of a navigation mesh that is being drawn, so that it is not queried in every frame.
//!
//! What is kept of a ship or a planet is moved with it until the next query.

use std::collections::BTreeMap;

use anydown::collision::{Collision, SurfaceId};
use anydown::nav::{AgentId, MeshLink, MeshPolygon, Move};
use anydown::space::Aabb;
use anydown::{Pose, glam};

use super::NavigationView;

/// The mesh is queried this much farther than it is drawn, as a fraction of the range.
const MARGIN: f32 = 0.25;
/// The scene time after which the mesh is queried again, for the movers that have come into range, in seconds.
const MAX_AGE: f64 = 1.0;

/// The polygons and links that [`NavigationGizmos`](super::NavigationGizmos) is drawing.
///
/// Keep one for each mesh that you draw, in a `Local` for example. It is refilled once a second,
/// and sooner if the navigation data is updated or the view moves by a quarter of its range.
#[derive(Debug, Default)]
pub struct NavigationLines {
    subject: Option<Subject>,
    /// The scene time of the query, in seconds.
    time: f64,
    /// The middle of the region that was queried.
    center: glam::Vec3,
    /// The mover that `center` goes with, which is that of the nearest polygon.
    center_mover: Option<SurfaceId>,
    /// The pose of each mover at the time of the query.
    poses: BTreeMap<SurfaceId, Pose>,
    /// The polygons at the time of the query, sorted by mover.
    pub(super) polygons: Vec<MeshPolygon>,
    /// The links at the time of the query.
    pub(super) links: Vec<MeshLink>,
}

/// What was queried, apart from where and when.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Subject {
    agent: AgentId,
    revision: u64,
    range: f32,
}

/// The way in which a mover has moved since the query.
#[derive(Clone, Copy)]
pub(super) struct Displacement {
    then: Pose,
    now: Pose,
}

impl Displacement {
    const NONE: Self = Self {
        then: Pose::IDENTITY,
        now: Pose::IDENTITY,
    };

    pub(super) fn apply(&self, point: glam::Vec3) -> glam::Vec3 {
        self.now.to_world(self.then.to_local(point))
    }
}

impl NavigationLines {
    /// Returns whether a link or a polygon near the view has the colour of this move, for a legend.
    pub fn shows(&self, kind: Move) -> bool {
        let has_color = |polygon: &MeshPolygon| polygon.is_floor && polygon.kind == kind;
        self.links.iter().any(|link| link.kind == kind)
            || (kind != Move::Walk && self.polygons.iter().any(has_color))
    }

    /// Queries the mesh again, unless what is kept still covers `range` metres round `center`.
    pub(super) fn refresh(&mut self, view: &NavigationView, center: glam::Vec3, range: f32) {
        let NavigationView {
            navigation,
            level,
            agent,
            time,
            ..
        } = *view;
        let subject = Some(Subject {
            agent,
            revision: navigation.revision(),
            range,
        });
        let old_center = self
            .displacement(view, self.center_mover)
            .apply(self.center);
        if self.subject == subject
            && (time - self.time).abs() < MAX_AGE
            && old_center.distance(center) <= range * MARGIN
        {
            return;
        }
        let reach = range * (1.0 + MARGIN);
        let region = Aabb::new(center - reach, center + reach);
        let mut polygons = navigation.polygons(level, agent, region, time);
        polygons.sort_by_key(|polygon| polygon.mover);
        let links = navigation.links(level, agent, region, time);

        let movers = polygons.iter().map(|polygon| polygon.mover);
        let link_movers = links
            .iter()
            .flat_map(|link| [link.from_mover, link.to_mover]);
        let mut poses = BTreeMap::new();
        for mover in movers.chain(link_movers).flatten() {
            if !poses.contains_key(&mover)
                && let Some(frame) = level.world.frame(mover, time)
            {
                poses.insert(mover, frame.pose);
            }
        }
        *self = Self {
            subject,
            time,
            center,
            center_mover: nearest(&polygons, center).and_then(|polygon| polygon.mover),
            poses,
            polygons,
            links,
        };
    }

    /// Returns how `mover` has moved between the query and the view's time.
    pub(super) fn displacement(
        &self,
        view: &NavigationView,
        mover: Option<SurfaceId>,
    ) -> Displacement {
        let of_mover = |mover| {
            Some(Displacement {
                then: *self.poses.get(&mover)?,
                now: view.level.world.frame(mover, view.time)?.pose,
            })
        };
        mover.and_then(of_mover).unwrap_or(Displacement::NONE)
    }
}

/// Returns the polygon with the nearest corner to `point`.
fn nearest(polygons: &[MeshPolygon], point: glam::Vec3) -> Option<&MeshPolygon> {
    let distance = |polygon: &MeshPolygon| {
        let distances = polygon
            .corners
            .iter()
            .map(|corner| corner.distance_squared(point));
        distances.fold(f32::INFINITY, f32::min)
    };
    polygons
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
