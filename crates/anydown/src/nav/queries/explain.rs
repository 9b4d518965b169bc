//! Says why a request has no route.
//!
//! If the goal is cut off, points along the border of its part of the mesh are each matched with the
//! nearest ground that can be reached. The closest pairs are probed, to say what lies between them.

use std::fmt;

use glam::Vec3;

use super::spots::Reachable;
use crate::Level;
use crate::collision::{Collision, Ray};
use crate::nav::links::{Site, edge_sites};
use crate::nav::mesh::{Location, PolygonId};
use crate::nav::search::{BadEnd, Context, End};
use crate::nav::{Navigation, Request};

/// Points of the goal's border are tried this many radii apart.
const SPACING_RADII: f32 = 1.0;
/// The reachable ground is looked for this many radii away first, and then this many times farther each time.
const FIRST_REACH_RADII: f32 = 6.0;
const REACH_GROWTH: f32 = 4.0;
/// At most this many points are tried beyond the first reach.
const MAX_FAR_POINTS: usize = 2000;
/// This many of the closest pairs are probed. One with a solid wall between is the last resort.
const MAX_PROBED: usize = 4000;
/// The ground beyond an obstacle is looked for within this many radii.
const MAX_OBSTACLE_RADII: u32 = 32;

/// Why a request has no route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoRoute {
    /// The request's agent was not added to this navigation.
    UnknownAgent,
    /// The start is no place for the agent.
    Start {
        /// What is wrong with it.
        cause: BadEnd,
        /// The nearest point of the agent's mesh, if it has any.
        nearest: Option<Vec3>,
    },
    /// The goal is no place for the agent.
    Goal {
        /// What is wrong with it.
        cause: BadEnd,
        /// The nearest point of the agent's mesh, if it has any.
        nearest: Option<Vec3>,
    },
    /// No move of the agent's leads to the goal's part of the level. This is where the two come closest.
    Disconnected(Option<Break>),
    /// Every way passes through a forbidden area or link, or an infinite toll.
    Forbidden,
    /// Every way needs a move that the agent lacks, more energy than it has, or a jump that its controller does not make.
    BeyondAgent,
}

/// The place where the ground that an agent can reach comes closest to the goal's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Break {
    /// The last point that the agent can reach.
    pub near: Vec3,
    /// The first point on the goal's side.
    pub far: Vec3,
    /// What lies between them.
    pub kind: BreakKind,
}

/// What keeps an agent from crossing a [`Break`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BreakKind {
    /// An opening is too narrow.
    Narrow,
    /// An opening is too low.
    Low,
    /// The far side is this many metres higher.
    Rise(f32),
    /// The far side is this many metres lower.
    Drop(f32),
    /// There is no ground for this many metres that the agent can stand on.
    Gap(f32),
    /// An obstacle or a heavy body is in the way.
    Obstacle,
    /// A solid is in the way.
    Wall,
}

impl Navigation {
    /// Returns why `request` has no route, or `None` if it has one.
    pub fn explain(&self, level: &Level, request: &Request) -> Option<NoRoute> {
        let mut request = Request {
            partial: false,
            ..request.clone()
        };
        if self.route(level, &request).is_some() {
            return None;
        }
        let Some(context) = Context::new(self, level, &request) else {
            return Some(NoRoute::UnknownAgent);
        };
        let nearest = |point: Vec3| {
            Some(context.mesh.to_world(
                &context.probe,
                &context.nearest_location(point, |_, _| true)?,
            ))
        };
        let (start, goal) = match (context.end(request.from), context.end(request.to)) {
            (Err(cause), _) => {
                return Some(NoRoute::Start {
                    cause,
                    nearest: nearest(request.from),
                });
            }
            (_, Err(cause)) => {
                return Some(NoRoute::Goal {
                    cause,
                    nearest: nearest(request.to),
                });
            }
            (Ok(start), Ok(goal)) => (start, goal),
        };
        let is_connected = context
            .reachable(&start)
            .zip(goal.location())
            .is_some_and(|(reachable, goal)| reachable.contains(goal.polygon));
        if !is_connected {
            return Some(NoRoute::Disconnected(nearest_break(
                &context, &start, &goal,
            )));
        }
        request.tolls.clear();
        request.costs = level
            .scene
            .nav_areas
            .iter()
            .map(|area| (area.name.clone(), 1.0))
            .collect();
        Some(if self.route(level, &request).is_some() {
            NoRoute::Forbidden
        } else {
            NoRoute::BeyondAgent
        })
    }
}

fn nearest_break(context: &Context<'_>, start: &End, goal: &End) -> Option<Break> {
    let Context { mesh, probe, .. } = context;
    let reachable = context.reachable(start)?;
    let islands = context.islands();
    let goal_island = islands.of_polygon(mesh, goal.location()?.polygon);
    let leads_to_goal =
        |id: PolygonId| !reachable.contains(id) && islands.of_polygon(mesh, id) == goal_island;
    let beyond_goal = context.reachable(goal)?;
    let mut border = Vec::new();
    for tile in 0..mesh.tiles.len() {
        if (0..mesh.tiles[tile].polygons.len() as u16).any(|index| {
            leads_to_goal(PolygonId {
                tile: tile as u16,
                index,
            })
        }) {
            let mut sites = edge_sites(mesh, tile, SPACING_RADII, |_| true);
            sites.retain(|site| {
                leads_to_goal(site.location.polygon) && beyond_goal.contains(site.location.polygon)
            });
            border.extend(sites);
        }
    }
    let past_obstacles = border
        .iter()
        .filter_map(|site| past_obstacle(context, &reachable, site));
    let length = |found: &Break| found.near.distance(found.far);
    if let Some(found) = past_obstacles.min_by(|a, b| length(a).total_cmp(&length(b))) {
        return Some(found);
    }

    let mut reach = mesh.dimensions.radius * FIRST_REACH_RADII;
    let mut stride = 1;
    let mut pairs: Vec<(f32, Location, Location)> = Vec::new();
    while pairs.is_empty() && reach < probe.survey.bounds.size().length() * REACH_GROWTH {
        for far in border.iter().step_by(stride).map(|site| site.location) {
            let point = mesh.to_world(probe, &far);
            if let Some((near, _)) =
                mesh.nearest_anywhere(probe, point, reach, |id, _| reachable.contains(id))
            {
                pairs.push((mesh.to_world(probe, &near).distance(point), near, far));
            }
        }
        reach *= REACH_GROWTH;
        stride = border.len().div_ceil(MAX_FAR_POINTS).max(1);
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut breaks = pairs
        .iter()
        .take(MAX_PROBED)
        .map(|&(_, near, far)| examine(context, near, far));
    breaks
        .clone()
        .find(|found| found.kind != BreakKind::Wall)
        .or_else(|| breaks.next())
}

/// Returns the break at a site, if only an obstacle lies between it and ground that can be reached.
fn past_obstacle(context: &Context<'_>, reachable: &Reachable<'_>, site: &Site) -> Option<Break> {
    let Context { mesh, probe, .. } = context;
    if probe.survey.obstacles.is_empty() {
        return None;
    }
    let radius = mesh.dimensions.radius;
    let rotation = probe.frame_pose(mesh.frame_of(&site.location)).rotation;
    let far = mesh.to_world(probe, &site.location);
    let knees = far + rotation * site.axis * (mesh.dimensions.step_height + radius);
    let stride = rotation * site.outward * radius;
    probe
        .cast(knees, stride * 2.0, 0.0)
        .filter(|hit| hit.loose)?;
    let (near, _) = (1..MAX_OBSTACLE_RADII).find_map(|count| {
        mesh.nearest_anywhere(probe, far + stride * count as f32, radius, |id, _| {
            reachable.contains(id)
        })
    })?;
    let near = mesh.to_world(probe, &near);
    let way = Ray::new(knees, near - far, near.distance(far));
    probe
        .level
        .world
        .cast(&way, probe.time)
        .is_none()
        .then_some(Break {
            near,
            far,
            kind: BreakKind::Obstacle,
        })
}

fn examine(context: &Context<'_>, near: Location, far: Location) -> Break {
    let Context { mesh, probe, .. } = context;
    let dimensions = &mesh.dimensions;
    let axis = probe.frame_pose(mesh.frame_of(&near)).rotation * mesh.polygon(near.polygon).axis;
    let is_back_to_back = mesh
        .polygon(near.polygon)
        .axis
        .dot(mesh.polygon(far.polygon).axis)
        < 0.0;
    let [near, far] =
        [near, far].map(|location| mesh.to_world(probe, &mesh.grounded(probe, location)));
    let rise = (far - near).dot(axis);
    let across = (far - near).reject_from_normalized(axis);
    let higher = near + axis * rise.max(0.0);
    let knees = higher + axis * (dimensions.step_height + dimensions.radius);
    let head = higher + axis * (dimensions.min_height - dimensions.radius);
    let is_floor_between =
        rise.abs() > dimensions.min_height && across.length() < dimensions.radius;
    let kind = match probe.cast(knees, across, 0.0) {
        Some(hit) if hit.loose => BreakKind::Obstacle,
        Some(_) => BreakKind::Wall,
        None if is_floor_between || is_back_to_back => BreakKind::Wall,
        None if rise.abs() > dimensions.step_height.max(across.length() * 0.5) => {
            if rise > 0.0 {
                BreakKind::Rise(rise)
            } else {
                BreakKind::Drop(-rise)
            }
        }
        None if probe
            .cast(head + axis * (dimensions.radius * 0.9), across, 0.0)
            .is_some() =>
        {
            BreakKind::Low
        }
        None => match [knees, head]
            .into_iter()
            .find_map(|center| probe.cast(center, across, dimensions.radius * 0.94))
        {
            Some(hit) if hit.loose => BreakKind::Obstacle,
            Some(_) => BreakKind::Narrow,
            None if across.length() <= dimensions.ledge_margin() * 2.0 => BreakKind::Narrow,
            None => BreakKind::Gap(across.length() - dimensions.ledge_margin() * 2.0),
        },
    };
    Break { near, far, kind }
}

/// Formats a point to the centimetre.
struct Point(Vec3);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self
            .0
            .to_array()
            .map(|part| (part * 100.0).round() / 100.0 + 0.0);
        write!(f, "({x}, {y}, {z})")
    }
}

impl fmt::Display for BadEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFinite => "is not a finite point",
            Self::OutOfBounds => "is outside the bounds of the navigation data",
            Self::Buried => "is inside a solid",
            Self::Unwalkable => "is on a surface that is too steep or too cramped for the agent",
            Self::NoGround => "is in the air, with no ground under it that the agent can stand on",
        })
    }
}

impl fmt::Display for BreakKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Narrow => f.write_str("an opening that is too narrow"),
            Self::Low => f.write_str("an opening that is too low"),
            Self::Rise(metres) => write!(f, "a rise of {metres:.2} m"),
            Self::Drop(metres) => write!(f, "a drop of {metres:.2} m"),
            Self::Gap(metres) => write!(
                f,
                "{metres:.2} m with no ground that the agent can stand on"
            ),
            Self::Obstacle => f.write_str("an obstacle or a heavy body"),
            Self::Wall => f.write_str("a wall"),
        }
    }
}

impl fmt::Display for NoRoute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut end = |name: &str, cause: &BadEnd, nearest: &Option<Vec3>| {
            write!(f, "the {name} {cause}")?;
            nearest.map_or(Ok(()), |nearest| {
                write!(
                    f,
                    "; the nearest ground for the agent is at {}",
                    Point(nearest)
                )
            })
        };
        match self {
            Self::Start { cause, nearest } => end("start", cause, nearest),
            Self::Goal { cause, nearest } => end("goal", cause, nearest),
            Self::UnknownAgent => f.write_str("the agent was not added to this navigation data"),
            Self::Disconnected(None) => f.write_str("the goal is cut off from the start"),
            Self::Disconnected(Some(Break { near, far, kind })) => {
                write!(f, "the goal is cut off; the nearest break is {kind}, from {} to {}", Point(*near), Point(*far))
            }
            Self::Forbidden => f.write_str("every way to the goal passes through a forbidden area, link or toll"),
            Self::BeyondAgent => f.write_str("every way to the goal needs a move that the agent lacks, more energy than it has, or a jump that it cannot make"),
        }
    }
}

impl std::error::Error for NoRoute {}
