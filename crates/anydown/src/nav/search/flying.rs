//! The edges of the search that are flights: takeoffs, steps between voxels and gates, and landings.

use glam::Vec3;

use super::airways::Airways;
use super::astar::AStar;
use super::rivals::Strategy;
use super::walking::Walk;
use super::{Context, End, Node, Place, Via};
use crate::nav::air::Air;
use crate::nav::mesh::Location;

/// The heuristic in the air, as a fraction of that on a surface.
const AIR_HEURISTIC_FRACTION: f32 = 0.6;
/// The seconds that it costs to stop flying and stand.
pub(in crate::nav) const LANDING_COST: f32 = 0.3;
/// A flight to or from a gate takes at least this fraction of the time from rest to rest.
const GATE_TIME_FRACTION: f32 = 0.8;
/// A flight between voxels needs this many radii of clearance.
const FLIGHT_CLEARANCE_RADII: f32 = 1.5;

impl AStar {
    /// Offers each flight from a node.
    pub(super) fn fly_on(
        &mut self,
        context: &Context<'_>,
        air: &Air,
        airways: &Airways,
        node: &Node,
    ) {
        let mesh = context.mesh;
        let radius = mesh.dimensions.radius;
        let mut flight = Flight {
            search: self,
            context,
            air,
            airways,
            node: *node,
            from: node.point,
            room: radius,
        };
        if node.parent == 0 {
            let takeoff_cost = if node.place == Place::Start {
                0.0
            } else {
                context.takeoff_cost()
            };
            flight.leave(
                airways.start.center,
                airways.start.room,
                Node {
                    cost: takeoff_cost,
                    ..*node
                },
            );
            if airways.is_direct {
                let cost = takeoff_cost
                    + context
                        .agent
                        .flight_time(flight.from.distance(airways.goal.center))
                    + context.flight_toll(flight.from, airways.goal.center);
                flight.search.frontier.offer(
                    mesh,
                    Node {
                        place: Place::Goal,
                        via: Via::Flight,
                        cost,
                        estimate: cost,
                        ..*node
                    },
                    0,
                );
            }
            airways
                .start
                .joins
                .iter()
                .for_each(|&place| flight.to(place));
            if let End::Air {
                landing: Some(landing),
                ..
            } = flight.search.start
            {
                flight.land(landing);
            }
        }
        match node.place {
            Place::Polygon(id) => {
                let walk = Walk::new(context, id, mesh.polygon(id), node);
                let voxels = mesh.tile(id).takeoffs_from(id.index).map(|takeoff| {
                    (
                        mesh.landings[takeoff.voxel as usize],
                        Place::Voxel(takeoff.voxel),
                    )
                });
                let gates = (0..)
                    .zip(&airways.gates)
                    .map(|(index, gate)| (gate.landing, Place::Gate(index)));
                let goal_landing = match flight.search.goal {
                    End::Air { landing, .. } => landing,
                    End::Surface(_) => None,
                };
                for (landing, place) in voxels.chain(gates).chain([(goal_landing, Place::Goal)]) {
                    if let Some(landing) = landing.filter(|landing| landing.polygon == id)
                        && let Some(arrival) = walk.to(landing.point)
                    {
                        flight.leave(
                            context.body_at(landing),
                            radius,
                            Node {
                                cost: arrival.cost + context.takeoff_cost(),
                                ..arrival
                            },
                        );
                        flight.to(place);
                    }
                }
                return;
            }
            Place::Voxel(index) => {
                flight.leave(node.point, air.voxels[index as usize].clearance, *node);
                air.visit_neighbours(index, radius * FLIGHT_CLEARANCE_RADII, |other, _| {
                    flight.to(Place::Voxel(other))
                });
                mesh.landings[index as usize]
                    .into_iter()
                    .for_each(|landing| flight.land(landing));
                for (gate, _) in (0..)
                    .zip(&airways.gates)
                    .filter(|(_, gate)| gate.voxel == Some(index))
                {
                    flight.to(Place::Gate(gate));
                }
            }
            Place::Gate(index) => {
                let gate = &airways.gates[usize::from(index)];
                flight.leave(node.point, gate.clearance, *node);
                gate.voxel
                    .into_iter()
                    .for_each(|voxel| flight.to(Place::Voxel(voxel)));
                gate.landing
                    .into_iter()
                    .for_each(|landing| flight.land(landing));
                for (other_index, other) in (0..).zip(&airways.gates) {
                    if gate.is_beside(other) || airways.bridge == Some([index, other_index]) {
                        flight.to(Place::Gate(other_index));
                    }
                }
            }
            Place::Start | Place::Goal => return,
        }
        if airways.goal.joins.contains(&node.place) {
            flight.to(Place::Goal);
        }
    }
}

/// The flights from one point.
struct Flight<'a> {
    search: &'a mut AStar,
    context: &'a Context<'a>,
    air: &'a Air,
    airways: &'a Airways,
    /// The node as it is on leaving.
    node: Node,
    /// The start in the world, and the room there in metres.
    from: Vec3,
    room: f32,
}

impl Flight<'_> {
    fn leave(&mut self, from: Vec3, room: f32, node: Node) {
        self.from = from;
        self.room = room;
        self.node = Node {
            via: Via::Flight,
            ..node
        };
    }

    #[inline]
    fn cost_to(&self, point: Vec3, room: f32) -> f32 {
        let speed = self.context.agent.air_speed((self.room + room) * 0.5);
        self.node.cost
            + self.from.distance(point) / speed
            + self.context.flight_toll(self.from, point)
    }

    #[inline]
    fn to(&mut self, place: Place) {
        let cell = self.search.frontier.cell(self.context.mesh, place, 0);
        let is_barred = self.search.strategy == Strategy::AlongFloors && place != Place::Goal;
        if is_barred || self.search.frontier.is_closed(cell) {
            return;
        }
        let (point, room) = match place {
            Place::Voxel(index) => (
                self.air.voxels[index as usize].center,
                self.air.voxels[index as usize].clearance,
            ),
            Place::Gate(index) => (
                self.airways.gates[usize::from(index)].point,
                self.airways.gates[usize::from(index)].clearance,
            ),
            Place::Goal => (self.airways.goal.center, self.airways.goal.room),
            Place::Polygon(_) | Place::Start => return,
        };
        let is_in_octree =
            matches!(place, Place::Voxel(_)) || matches!(self.node.place, Place::Voxel(_));
        if is_in_octree && self.airways.is_blocked(self.context, self.from, point) {
            return;
        }
        let mut cost = self.cost_to(point, room);
        if matches!(place, Place::Gate(_)) || matches!(self.node.place, Place::Gate(_)) {
            // A way round a mover turns sharply at each gate.
            cost = cost.max(
                self.node.cost
                    + self.context.agent.flight_time(self.from.distance(point))
                        * GATE_TIME_FRACTION,
            );
        }
        let estimate = if place == Place::Goal {
            cost
        } else {
            cost + self.search.heuristic(point) * AIR_HEURISTIC_FRACTION
        };
        self.search.frontier.offer_in(
            cell,
            Node {
                place,
                point,
                cost,
                estimate,
                ..self.node
            },
        );
    }

    fn land(&mut self, landing: Location) {
        let center = self.context.body_at(landing);
        let cost = self.cost_to(center, self.context.mesh.dimensions.radius) + LANDING_COST;
        let estimate = cost + self.search.heuristic(center);
        self.search.frontier.offer(
            self.context.mesh,
            Node {
                place: Place::Polygon(landing.polygon),
                point: landing.point,
                cost,
                estimate,
                ..self.node
            },
            0,
        );
    }
}
