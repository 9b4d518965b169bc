//! The edges of the search that stay on the mesh: portals and links.
//!
//! A polygon has one node, at the point where it is entered. That is the point of the portal that is
//! best for going on to the goal, which keeps costs close to those of the taut path. A polygon that is
//! large beside a toll in it has more nodes, so that a route can go round the toll.

use glam::Vec3;

use super::astar::AStar;
use super::frontier::Cell;
use super::rivals::Strategy;
use super::{Context, End, Node, Place, Via};

use crate::nav::mesh::{Gait, Location, PolygonId, PolygonRef, Portal, PortalKind};
use crate::nav::survey::WORLD;
use crate::nav::{Move, Toll};
use crate::space::Pose;

/// The seconds that it costs to run round a corner onto another surface.
pub(in crate::nav) const HINGE_COST: f32 = 0.5;
/// Near a toll, a portal is also crossed at points that are this fraction of the toll's width apart.
const TOLL_SPACING_FRACTION: f32 = 0.5;
/// There are at most this many of those.
const MAX_TOLLED_CROSSINGS: u32 = 6;
/// A route keeps this many radii from a toll that it goes round.
const TOLL_MARGIN_RADII: f32 = 0.7;
/// The slots of the nodes round a toll start here, above those of the crossings.
const FIRST_RING_SLOT: u32 = 0x1000_0000;

impl AStar {
    /// Offers each portal and link of a polygon. `node` is the node that is expanded, as its children's parent.
    #[inline]
    pub(super) fn walk_on(&mut self, context: &Context<'_>, id: PolygonId, node: &Node) {
        let tile = context.mesh.tile(id);
        let pose = (tile.frame != WORLD).then(|| context.probe.frame_pose(tile.frame));
        let target = pose.map_or(self.target, |pose| pose.to_local(self.target));
        let walk = Walk::new(context, id, tile.polygon(id.index), node);
        let goal_polygon = self.goal.location().map(|goal| goal.polygon);

        if let End::Surface(goal) = self.goal
            && goal.polygon == id
            && let Some(arrival) = walk.to(goal.point)
        {
            self.frontier.offer(
                context.mesh,
                Node {
                    place: Place::Goal,
                    estimate: arrival.cost,
                    ..arrival
                },
                0,
            );
        }
        let is_plain = context.request.tolls.is_empty();
        for (index, portal) in (0..).zip(walk.polygon.portals) {
            let crossing = || {
                let (right, left) = walk.polygon.ends(portal);
                best_crossing(node.point, target, right, left)
            };
            if !is_plain {
                self.cross_near_tolls(&walk, pose, index, portal, crossing());
                continue;
            }
            if portal.is_detour
                && Some(portal.to) != goal_polygon
                && !context.has_other_exits(portal.to)
            {
                continue;
            }
            let cell = self
                .frontier
                .cell(context.mesh, Place::Polygon(portal.to), 0);
            if !self.frontier.is_closed(cell) {
                self.cross(&walk, pose, index, portal, crossing(), cell);
            }
        }
        if walk.is_tolled {
            self.go_round_tolls(&walk);
        }
        if !tile.links.is_empty()
            && !matches!(self.strategy, Strategy::Reversed | Strategy::Proving)
        {
            self.take_links(&walk);
        }
    }

    /// Offers the polygon beyond the portal at `index`, entered at `point`.
    #[inline(always)]
    fn cross(
        &mut self,
        walk: &Walk<'_>,
        pose: Option<Pose>,
        index: u16,
        portal: &Portal,
        point: Vec3,
        cell: Cell,
    ) {
        if let Some(arrival) = walk.to(point) {
            let is_slowed = portal.kind == PortalKind::Hinge && !walk.context.mesh.dimensions.flies;
            let cost = arrival.cost + if is_slowed { HINGE_COST } else { 0.0 };
            let estimate = cost + self.heuristic(pose.map_or(point, |pose| pose.to_world(point)));
            self.frontier.offer_in(
                cell,
                Node {
                    place: Place::Polygon(portal.to),
                    via: Via::Portal(index),
                    cost,
                    estimate,
                    ..arrival
                },
            );
        }
    }

    fn cross_near_tolls(
        &mut self,
        walk: &Walk<'_>,
        pose: Option<Pose>,
        index: u16,
        portal: &Portal,
        best: Vec3,
    ) {
        let (right, left) = walk.polygon.ends(portal);
        let tolls = walk
            .context
            .tolls_near(walk.id)
            .chain(walk.context.tolls_near(portal.to));
        let spacing = tolls.map(Toll::width).fold(f32::INFINITY, f32::min) * TOLL_SPACING_FRACTION;
        let count = ((right.distance(left) / spacing) as u32).min(MAX_TOLLED_CROSSINGS);
        let mut cross = |point: Vec3, slot: u32| {
            let cell = self
                .frontier
                .cell(walk.context.mesh, Place::Polygon(portal.to), slot);
            self.cross(walk, pose, index, portal, point, cell);
        };
        if count < 2 {
            return cross(best, 0);
        }
        let portal_number =
            u32::from(walk.id.index) << 9 ^ u32::from(walk.id.tile) << 5 ^ u32::from(index);
        let first_slot = (portal_number << 3) % FIRST_RING_SLOT + 1;
        cross(best, first_slot);
        for step in 0..count {
            cross(
                right.lerp(left, step as f32 / (count - 1) as f32),
                first_slot + 1 + step,
            );
        }
    }

    /// Offers the points of a polygon at which a route can turn to pass a toll.
    fn go_round_tolls(&mut self, walk: &Walk<'_>) {
        let context = walk.context;
        let margin = context.mesh.dimensions.radius * TOLL_MARGIN_RADII;
        let size = walk.polygon.bounds().size().length();
        let pose = context.probe.frame_pose(context.mesh.tile(walk.id).frame);
        let body = context.body_at(Location {
            polygon: walk.id,
            point: walk.polygon.center(),
        });
        let small_tolls = context
            .tolls_near(walk.id)
            .filter(|toll| toll.width() * TOLL_SPACING_FRACTION < size);
        let rings = small_tolls
            .flat_map(|toll| toll.ring(body, pose.rotation * walk.polygon.normal, margin));
        for (slot, point) in (FIRST_RING_SLOT..).zip(rings) {
            let point = pose.to_local(point);
            let inside = walk.polygon.closest_point(point);
            if inside.distance(walk.polygon.on_plane(point)) < margin
                && let Some(arrival) = walk.to(inside)
            {
                let estimate = arrival.cost + self.heuristic(pose.to_world(inside));
                self.frontier.offer(
                    context.mesh,
                    Node {
                        estimate,
                        ..arrival
                    },
                    slot,
                );
            }
        }
    }

    fn take_links(&mut self, walk: &Walk<'_>) {
        let context = walk.context;
        for (index, link) in context.mesh.tile(walk.id).links_from(walk.id.index) {
            let Some(arrival) = walk.to(link.from.point) else {
                continue;
            };
            let strain = arrival.strain + link.strain;
            if strain > 1.0 || self.refuted.contains(&(walk.id.tile, index as u32)) {
                continue;
            }
            let cost = arrival.cost + context.link_cost(link);
            let estimate = cost + self.heuristic(context.mesh.to_world(&context.probe, &link.to));
            let place = Place::Polygon(link.to.polygon);
            // A teleporter may lead to another part of the polygon that it starts in.
            let slot = u32::from(link.kind == Move::Custom);
            self.frontier.offer(
                context.mesh,
                Node {
                    place,
                    point: link.to.point,
                    via: Via::Link(index as u32),
                    cost,
                    estimate,
                    strain,
                    ..arrival
                },
                slot,
            );
        }
    }
}

/// Returns the point of a portal through which the way from `from` to `target` is shortest.
#[inline]
fn best_crossing(from: Vec3, target: Vec3, right: Vec3, left: Vec3) -> Vec3 {
    let span = left - right;
    let length_squared = span.length_squared();
    let measure = |point: Vec3| {
        let offset = point - right;
        let along = offset.dot(span);
        (
            along,
            (offset.length_squared() * length_squared - along * along)
                .max(0.0)
                .sqrt(),
        )
    };
    let (near_along, near_aside) = measure(from);
    let (far_along, far_aside) = measure(target);
    let along = near_along * far_aside + far_along * near_aside;
    right
        + span
            * (along / ((near_aside + far_aside) * length_squared).max(f32::MIN_POSITIVE))
                .clamp(0.0, 1.0)
}

/// The walks from one node across its polygon.
pub(super) struct Walk<'a> {
    context: &'a Context<'a>,
    id: PolygonId,
    polygon: PolygonRef<'a>,
    node: Node,
    pace: f32,
    /// The fraction of the agent's endurance that a metre takes.
    strain_per_metre: f32,
    is_tolled: bool,
}

impl<'a> Walk<'a> {
    #[inline]
    pub(super) fn new(
        context: &'a Context<'a>,
        id: PolygonId,
        polygon: PolygonRef<'a>,
        node: &Node,
    ) -> Self {
        let is_tolled = context.is_tolled(id);
        let agent = context.agent;
        let mut node = Node {
            via: Via::Walk,
            ..*node
        };
        let mut pace = context.pace(&polygon);
        if node.parent == 0 && !pace.is_finite() {
            // An agent that starts where it may not be must be able to leave.
            pace = context.best_pace();
        }
        let mut strain_per_metre = 0.0;
        if polygon.terrain.gait == Gait::Cling {
            strain_per_metre = agent.clinging_power().map_or(0.0, |power| {
                agent.strain_rate(power) / agent.settings.walk_speed
            });
        } else if node.strain > 0.0 && agent.settings.power_recharge > 0.0 {
            // The agent rests until it has its energy back.
            node.cost +=
                node.strain * agent.settings.power_energy / agent.settings.power_recharge * 0.5;
            node.strain = 0.0;
        }
        Self {
            context,
            id,
            polygon,
            node,
            pace,
            strain_per_metre,
            is_tolled,
        }
    }

    /// Returns the node at `point`, with no estimate yet, unless the agent's energy would run out first.
    #[inline(always)]
    pub(super) fn to(&self, point: Vec3) -> Option<Node> {
        let distance = self.node.point.distance(point);
        let mut cost = self.node.cost
            + if distance > 0.0 {
                distance * self.pace
            } else {
                0.0
            };
        if self.is_tolled {
            let [from, to] = [self.node.point, point].map(|point| {
                self.context.body_at(Location {
                    polygon: self.id,
                    point,
                })
            });
            cost += Toll::along(&self.context.request.tolls, from, to);
        }
        let strain = self.node.strain + distance * self.strain_per_metre;
        (strain <= 1.0).then_some(Node {
            point,
            cost,
            strain,
            ..self.node
        })
    }
}
