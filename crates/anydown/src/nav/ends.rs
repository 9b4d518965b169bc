//! Connects the start or the goal of a search to the graph, like a navmesh's nearest-polygon query.
//!
//! 1. Snap the point to a nearby surface. Failing that, leave it in the air if the agent can fly
//!    there, or raycast down to the ground.
//! 2. Link it to the nearest nodes that the agent can reach, widening the radius until there are
//!    enough.

use glam::Vec3;

use super::Move;
use super::atlas::Atlas;
use super::graph::{Graph, Id};
use super::survey::{Link, Node, Survey};
use crate::collision::{Collision, Ray};
use crate::space::Aabb;

/// A point within this many metres of a surface means that surface.
const SNAP: f32 = 1.0;
/// Metres under a point in the air within which it means the ground, to an agent that cannot stay there.
const FALL: f32 = 300.0;
/// Nodes that an end is joined to if it can be, and the most that are tried.
const ENOUGH: usize = 8;
const MAX_TRIED: usize = 60;

#[derive(Clone, Debug)]
pub(super) struct End {
    pub(super) node: Node,
    pub(super) links: Vec<(Id, Link)>,
}

impl End {
    /// None if the agent cannot be there.
    pub(super) fn new(
        point: Vec3,
        survey: &Survey<'_>,
        graph: &Graph,
        atlas: &Atlas,
    ) -> Option<Self> {
        let node = Some(point)
            .filter(|point| point.is_finite())
            .and_then(|point| place(point, survey, atlas))?;
        let agent = &atlas.agent;
        let is_usable = |link: &Link, other: &Node| {
            (agent.steers() && agent.can_fly(link)) || agent.on_foot(link, &node, other).is_some()
        };
        let (mut links, mut tried) = (Vec::new(), Vec::new());
        for reach in [1.0, 4.0, 14.0] {
            let mut near = Vec::new();
            graph.nodes_in(&Aabb::around([node.aloft()]).grown(reach), |id, _| {
                let other = graph.node(id);
                let is_behind = (node.aloft() - other.point).dot(other.normal) < -1.0
                    || other.normal.dot(node.normal) < -0.9
                        && (other.point - node.point).dot(node.normal) < 0.1;
                if atlas.region_of(id).is_some() && !is_behind && !tried.contains(&id) {
                    near.push((other.aloft().distance(node.aloft()), id));
                }
            });
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            near.truncate(MAX_TRIED);
            for batch in near.chunks(ENOUGH * 2) {
                let ends = batch
                    .iter()
                    .map(|&(_, id)| graph.node(id).aloft())
                    .chain([node.aloft()]);
                let patch = survey.patch(&Aabb::around(ends).grown(Link::MARGIN));
                for &(distance, id) in batch {
                    let link =
                        survey.link(&patch, &node, graph.node(id), (distance * 0.25).max(0.6));
                    links.extend(
                        link.filter(|link| is_usable(link, graph.node(id)))
                            .map(|link| (id, link)),
                    );
                    tried.push(id);
                }
                if links.len() >= ENOUGH {
                    return Some(Self { node, links });
                }
            }
        }
        Some(Self { node, links })
    }
}

fn place(point: Vec3, survey: &Survey<'_>, atlas: &Atlas) -> Option<Node> {
    let (world, agent) = (&survey.level.world, &atlas.agent);
    let on = |point: Vec3, normal: Vec3| {
        let node = survey.on_surface(
            &survey.patch(&Aabb::around([point]).grown(Link::MARGIN)),
            point,
            normal,
        )?;
        Some(node).filter(|node| {
            (agent.can_be_on(node) || agent.has(Move::Fly))
                && !world.is_buried(node.aloft(), survey.time)
        })
    };
    let near = world.nearest(point, 48.0, survey.time);
    let is_adrift =
        near.is_none_or(|near| near.distance > if agent.has(Move::Fly) { 0.6 } else { SNAP });
    if is_adrift && agent.steers() {
        let node = survey.in_air(point, near.map_or(48.0, |near| near.distance));
        if !node.is_warded || agent.has(Move::Fly) {
            return Some(node);
        }
    }
    let below = |from: Vec3, length: f32| {
        let hit = world.cast(&Ray::new(from, -survey.up(from), length), survey.time)?;
        on(hit.point, hit.normal)
    };
    let Some(near) = near.filter(|_| !is_adrift) else {
        return below(point, FALL);
    };
    (near.distance > -SNAP).then_some(())?;
    let foot = point - near.normal * near.distance;
    // Just under a surface is how a point on it often comes out. One in a corner may mean the floor.
    let behind = || on(foot, -near.normal).filter(|_| near.distance.abs() < 0.3);
    let is_under = near.distance < 0.05
        && survey
            .level
            .world
            .nearest(foot, 0.01, survey.time)
            .is_some_and(|face| face.normal.dot(near.normal) < -0.9);
    let floor = || {
        below(
            foot + near.normal * 0.35 + survey.up(foot + near.normal * 0.35) * 0.35,
            SNAP + 1.0,
        )
    };
    is_under
        .then(behind)
        .flatten()
        .or_else(|| on(foot, near.normal))
        .or_else(behind)
        .or_else(floor)
}
