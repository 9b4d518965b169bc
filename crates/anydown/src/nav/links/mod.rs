//! Off-mesh links: the moves from one polygon to another that are not walks.
//!
//! | module | finds |
//! | --- | --- |
//! | [`arcs`] | jumps and drops from ledges, in the field's gravity |
//! | [`walls`] | hops and mantles up walls, and ways out of water |
//! | [`ladders`] | climbs up and down climbable faces |
//! | [`falls`] | single falls by a power |
//! | [`rides`] | ways onto and off lifts and other movers |
//! | [`placed`] | the links of the scene |
//!
//! Casts find the candidates. Simulating them all would take many times as long as the rest of the
//! build, so the real controller confirms each one when a search first wants it: see [`confirm`].

mod arcs;
mod confirm;
mod falls;
mod ladders;
mod placed;
mod rides;
mod sites;
mod walls;

use std::sync::OnceLock;

use glam::Vec3;

pub(super) use self::confirm::confirm;
#[cfg(feature = "check")]
pub(crate) use self::placed::PLACED_LINK_REACH_RADII;
pub(super) use self::placed::placed_links;
pub(super) use self::rides::{max_ride_gap, ride_links};
pub(super) use self::sites::{Site, edge_sites, inner_points};
use super::mesh::{Gait, Location, NavMesh, Polygon};
use super::probe::Probe;
use super::route::Manner;
use super::zones::{ZoneKind, Zones};
use super::{Agent, Move};
use crate::collision::Hit;
use crate::space::Aabb;

/// Two links between the same polygons are both kept only if they start this many radii apart.
const MIN_SPACING_RADII: f32 = 20.0;

/// What made a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// It was found in one frame, and must be confirmed.
    Found,
    Ride,
    /// It is the scene's link with this index.
    Placed(u32),
}

/// A link, which goes one way only.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub(super) from: Location,
    pub(super) to: Location,
    pub(super) kind: Move,
    /// How it is travelled. Its directions are in the frame of `to`.
    pub(super) manner: Manner,
    /// Its cost in seconds.
    pub(super) cost: f32,
    /// The fraction of the agent's energy that it takes.
    pub(super) strain: f32,
    pub(super) origin: Origin,
    /// Whether the real controller makes it, once that has been tried.
    verdict: OnceLock<bool>,
}

impl Link {
    fn new(from: Location, to: Location, kind: Move, manner: Manner, cost: f32) -> Self {
        Self {
            from,
            to,
            kind,
            manner,
            cost,
            strain: 0.0,
            origin: Origin::Found,
            verdict: OnceLock::new(),
        }
    }

    /// Makes the controller try the link again when it is next wanted.
    pub(super) fn doubt(&mut self) {
        self.verdict.take();
    }
}

/// Finds the links that start in one frame, and stay in it.
struct Finder<'a> {
    /// The probe of that frame.
    probe: Probe<'a>,
    zones: &'a Zones<'a>,
    mesh: &'a NavMesh,
    agent: &'a Agent,
    frame: u16,
}

impl Finder<'_> {
    /// Returns the location of a hit on ground that does not bounce.
    fn landing(&self, hit: &Hit) -> Option<Location> {
        if hit.material.bounce > 0.0 || hit.loose {
            return None;
        }
        self.mesh
            .locate(self.probe.survey, self.frame, hit.point, hit.normal)
    }

    /// Returns the location of a hit on a floor.
    fn floor_landing(&self, hit: &Hit) -> Option<Location> {
        let landing = self.landing(hit)?;
        let polygon = self.mesh.polygon(landing.polygon);
        let is_floor = polygon.is_floor()
            && hit.normal.dot(polygon.axis) >= self.mesh.dimensions.min_floor_cosine;
        is_floor.then(|| self.mesh.grounded(&self.probe, landing))
    }

    fn can_walk(&self, from: Location, to: Location) -> bool {
        from.polygon == to.polygon
            || self
                .mesh
                .raycast(from, to.point, |_, _| true)
                .location
                .polygon
                == to.polygon
    }
}

/// Returns how far from a change in the level a link's start can be, for the change to make it or spoil it.
pub(super) fn link_reach(agent: &Agent) -> f32 {
    /// A jump is taken to last this many seconds.
    const JUMP_SECONDS: f32 = 1.2;
    agent.settings.walk_speed * JUMP_SECONDS
}

/// Returns whether an agent has a move by which it leaves a floor's edge.
fn leaves_edges(agent: &Agent) -> bool {
    [Move::Jump, Move::Drop, Move::Climb, Move::Swim]
        .into_iter()
        .any(|kind| agent.has(kind))
}

/// Returns whether an agent can have found links outside wards.
pub(super) fn has_links_anywhere(agent: &Agent) -> bool {
    !agent.steers() && (leaves_edges(agent) || falls::FALLS.into_iter().any(|kind| agent.has(kind)))
}

/// Returns the links that start in the part of a tile that is in `region`.
pub(super) fn find_links(
    probe: &Probe<'_>,
    zones: &Zones<'_>,
    mesh: &NavMesh,
    agent: &Agent,
    tile: usize,
    region: &Aabb,
) -> Vec<Link> {
    let mut links = Vec::new();
    let leaves_mesh = leaves_edges(agent);
    if mesh.tiles[tile].polygons.is_empty() || (!leaves_mesh && !agent.has_power()) {
        return links;
    }
    let frame = mesh.tiles[tile].frame;
    let finder = Finder {
        probe: probe.within(frame),
        zones,
        mesh,
        agent,
        frame,
    };
    // An agent that can steer through the air needs links only where it may not: into, in and out of wards.
    let reach = link_reach(agent);
    let pose = finder.probe.pose;
    let wards = Vec::from_iter(
        zones
            .near(mesh.tiles[tile].bounds().grown(reach).placed(&pose))
            .filter(|zone| zone.kind == ZoneKind::Ward),
    );
    let needs_links = |point: Vec3| {
        !agent.steers()
            || wards
                .iter()
                .any(|ward| ward.distance(pose.to_world(point)) < reach)
    };
    if leaves_mesh && !(agent.steers() && wards.is_empty()) {
        for site in edge_sites(mesh, tile, sites::SPACING_RADII, Polygon::is_floor) {
            if region.distance_squared(site.location.point) > 0.0
                || !needs_links(site.location.point)
            {
                continue;
            }
            let site = Site {
                location: mesh.grounded(probe, site.location),
                ..site
            };
            match mesh.polygon(site.location.polygon).terrain.gait {
                Gait::Swim => links.extend(finder.out_of_water(&site)),
                Gait::Crouch | Gait::Cling | Gait::Closed => {}
                Gait::Walk => match finder.wall_ahead(&site) {
                    Some(wall) => links.extend(finder.up_wall(&site, &wall)),
                    None => finder.off_ledge(&site, &mut links),
                },
            }
        }
    }
    if agent.has(Move::Climb) && !(agent.steers() && wards.is_empty()) {
        finder.climbs(tile, region, &mut links);
    }
    if agent.steers() {
        let is_warded = |end: Location| mesh.polygon(end.polygon).terrain.is_warded;
        links.retain(|link| is_warded(link.from) || is_warded(link.to));
    } else {
        finder.to_other_gravity(tile, region, &mut links);
        finder.falls(tile, region, &mut links);
    }
    links.retain(|link| !finder.can_walk(link.from, link.to) || link.kind.power().is_some());
    without_repeats(links, mesh.dimensions.radius * MIN_SPACING_RADII)
}

fn without_repeats(mut links: Vec<Link>, spacing: f32) -> Vec<Link> {
    let polygons = |link: &Link| (link.from.polygon, link.to.polygon);
    links.sort_by(|a, b| {
        polygons(a)
            .cmp(&polygons(b))
            .then(a.cost.total_cmp(&b.cost))
    });
    let mut kept: Vec<Link> = Vec::new();
    for link in links {
        let mut rivals = kept
            .iter()
            .rev()
            .take_while(|other| polygons(other) == polygons(&link));
        if !rivals.any(|other| {
            other.kind == link.kind && other.from.point.distance(link.from.point) < spacing
        }) {
            kept.push(link);
        }
    }
    kept
}
