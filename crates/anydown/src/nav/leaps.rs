//! Generates off-mesh links: jumps and drops in the field's gravity, and single falls by a power.
//!
//! These moves cannot be steered, and each link goes one way only.
//!
//! 1. From each surface node, probe for a ledge or a wall in the headings in which no walk
//!    continues.
//! 2. Simulate the ballistic arc from there with sphere casts. For a power, cast along its straight
//!    fall.
//! 3. Join the landing point to the nearest node that can be walked to from it.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::graph::{Graph, Id};
use super::survey::{KNEE, Link, Node, Survey};
use super::{Agent, Move};
use crate::collision::{Collision, Hit, Ray};
use crate::field::Sample;
use crate::space::{Aabb, quat};

/// Headings that are tried from a node.
const HEADINGS: usize = 8;
/// Seconds that each piece of an arc lasts, and that a whole one may.
const PIECE: f32 = 0.12;
const LONGEST_ARC: f32 = 8.0;
/// Metres that a fall by a power may go.
const LONGEST_FALL: f32 = 1000.0;
/// Metres between feels for an edge.
const FEEL: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leap {
    pub(super) from: u8,
    pub(super) to: Id,
    pub(super) kind: Move,
    /// With the walks from the one node to `takeoff`, and from `landing` to the other.
    pub(super) cost: f32,
    pub(super) takeoff: Vec3,
    /// Along the ground, as a part of full speed.
    pub(super) run: Vec3,
    pub(super) landing: Node,
}

pub(super) struct Leaper<'a> {
    pub(super) survey: &'a Survey<'a>,
    pub(super) graph: &'a Graph,
    pub(super) agent: &'a Agent,
}

fn headings(normal: Vec3) -> impl Iterator<Item = Vec3> {
    let turn = quat::from_axis_angle(normal, std::f32::consts::TAU / HEADINGS as f32);
    std::iter::successors(Some(normal.any_orthonormal_vector()), move |&last| {
        Some(turn * last)
    })
    .take(HEADINGS)
}

impl Leaper<'_> {
    /// In order of `from`.
    pub(super) fn leaps(&self, chunk: usize) -> Vec<Leap> {
        let (agent, mut leaps, mut tried) = (self.agent, Vec::new(), FxHashSet::default());
        self.graph.chunks[chunk].nodes_in(&Aabb::EVERYWHERE, |index, cube| {
            let (id, node) = (
                Id::new(chunk, index),
                &self.graph.chunks[chunk].nodes[index],
            );
            if (agent.steers() && !node.is_warded) || agent.has(Move::Fly) || !agent.can_be_on(node)
            {
                return;
            }
            // Where nodes are close together, one speaks for those round it.
            let mut is_first = |what: usize, spacing: f32| {
                tried.insert((
                    what,
                    (node.point / spacing).floor().as_ivec3(),
                    (node.normal * 1.4).round().as_ivec3(),
                ))
            };
            let mut found = Vec::new();
            if agent.stands_on(node) && (agent.has(Move::Jump) || agent.has(Move::Drop)) {
                let open = self
                    .unwalked(id)
                    .filter(|&(heading, _)| is_first(heading, 2.5));
                open.for_each(|(_, heading)| self.arcs(node, heading, cube.size, &mut found));
                if self.is_handover_near(node) && is_first(HEADINGS, 2.0) {
                    let runs = headings(node.normal).step_by(2).chain([Vec3::ZERO]);
                    found.extend(
                        runs.filter_map(|run| self.arc(node, Move::Jump, node.point, run))
                            .filter(|leap| leap.landing.up.dot(node.up) < 0.5),
                    );
                }
            }
            if !node.is_warded
                && !agent.steers()
                && is_first(HEADINGS + 1, (cube.size * 1.25).max(4.0))
            {
                self.falls(node, &mut found);
            }
            leaps.extend(found.into_iter().filter_map(|leap| self.complete(id, leap)));
        });
        leaps.sort_by(|a, b| {
            (a.from, a.to)
                .cmp(&(b.from, b.to))
                .then(a.cost.total_cmp(&b.cost))
        });
        leaps.dedup_by_key(|leap| (leap.from, leap.to));
        leaps
    }

    /// The headings, with their numbers, in which no walk leads on.
    fn unwalked(&self, id: Id) -> impl Iterator<Item = (usize, Vec3)> {
        let node = self.graph.node(id);
        let walks = self.graph.edges(id).iter().filter(|edge| {
            self.agent
                .on_foot(&edge.link, node, self.graph.node(edge.to))
                .is_some()
        });
        let ways = Vec::from_iter(
            walks.map(|edge| (self.graph.node(edge.to).point - node.point).normalize_or_zero()),
        );
        headings(node.normal)
            .enumerate()
            .filter(move |(_, heading)| ways.iter().all(|way| way.dot(*heading) < 0.72))
    }

    fn apex(&self, node: &Node) -> f32 {
        let speed = self.agent.settings.jump_speed;
        speed * speed / (2.0 * self.survey.gravity(node.aloft()).length())
    }

    /// Whether a jump reaches other gravity.
    fn is_handover_near(&self, node: &Node) -> bool {
        self.agent.has(Move::Jump)
            && self
                .survey
                .up(node.aloft() + node.up * self.apex(node))
                .dot(node.up)
                < 0.7
    }

    /// Walks along `heading` to an edge or a wall, and leaps there.
    fn arcs(&self, node: &Node, heading: Vec3, voxel: f32, found: &mut Vec<Leap>) {
        let (settings, reach) = (&self.agent.settings, voxel + 1.0);
        let patch = self
            .survey
            .patch(&Aabb::around([node.point, node.point + heading * reach]).grown(Link::MARGIN));
        let mut here = node.point;
        for _ in 0..(reach / FEEL) as u32 {
            let (knee, ahead) = (
                here + node.up * KNEE,
                here + heading * FEEL + node.up * KNEE,
            );
            if patch.gap(knee, ahead, [settings.radius.min(0.5), KNEE]) == 0.0 {
                let top = knee + node.up * self.apex(node);
                let back = here.move_towards(node.point, 0.7);
                if patch.ray(top, heading, 1.2).is_none() {
                    found.extend([0.45, 1.0].into_iter().find_map(|part| {
                        self.arc(node, Move::Jump, back, heading * part)
                            .filter(|leap| (leap.landing.point - here).dot(heading) > 0.2)
                    }));
                }
                return;
            }
            match patch
                .ray(ahead, -node.up, KNEE + FEEL + 0.05)
                .filter(|(ground, normal)| {
                    self.agent.stands_on(&Node {
                        point: *ground,
                        normal: *normal,
                        ..*node
                    })
                }) {
                Some((ground, _)) => here = ground,
                None => {
                    let tries = [(Move::Drop, 0.5), (Move::Jump, 1.0), (Move::Jump, 0.6)];
                    return found.extend(
                        tries
                            .into_iter()
                            .filter_map(|(kind, part)| self.arc(node, kind, here, heading * part)),
                    );
                }
            }
        }
    }

    fn sweep(&self, from: Vec3, travel: Vec3, radius: f32) -> Option<Hit> {
        self.survey.level.world.cast(
            &Ray::new(from, travel, travel.length()).radius(radius),
            self.survey.time,
        )
    }

    /// Where it is not known yet which nodes it joins.
    fn loose(&self, kind: Move, takeoff: Vec3, run: Vec3, hit: &Hit, cost: f32) -> Option<Leap> {
        // A bounce would end the move somewhere else.
        if hit.material.bounce > 0.0 {
            return None;
        }
        let landing = self.survey.on_surface(
            &self
                .survey
                .patch(&Aabb::around([hit.point]).grown(Link::MARGIN)),
            hit.point,
            hit.normal,
        )?;
        Some(Leap {
            from: 0,
            to: Id::new(0, 0),
            kind,
            cost,
            takeoff,
            run,
            landing,
        })
        .filter(|_| self.agent.can_be_on(&landing))
    }

    fn arc(&self, node: &Node, kind: Move, takeoff: Vec3, run: Vec3) -> Option<Leap> {
        let settings = &self.agent.settings;
        self.agent.has(kind).then_some(())?;
        let (mut center, mut velocity) = (
            takeoff + node.normal * (settings.radius + 0.04),
            run * settings.walk_speed,
        );
        match kind {
            Move::Jump => velocity += node.up * settings.jump_speed,
            _ => center += run.normalize_or_zero() * (FEEL + settings.radius * 0.5),
        }
        for piece in 1..=(LONGEST_ARC / PIECE) as u32 {
            let pull = self
                .survey
                .level
                .field
                .sample(crate::Query::new(center, self.survey.time));
            let up = -pull.gravity.normalize_or_zero();
            let acceleration = self.acceleration_over_piece(&pull, center, velocity);
            let travel = (velocity + acceleration * (PIECE * 0.5)) * PIECE;
            let is_rising = piece < 5 && velocity.dot(up) > 0.0;
            (!is_rising
                || self
                    .sweep(
                        center + up * (settings.height - settings.radius * 2.0),
                        travel,
                        settings.radius * 0.8,
                    )
                    .is_none())
            .then_some(())?;
            if let Some(hit) = self.sweep(center, travel, settings.radius) {
                let cost =
                    piece as f32 * PIECE + 0.4 + self.agent.landing_cost(-velocity.dot(up))?;
                return self.loose(kind, takeoff, run, &hit, cost).filter(|leap| {
                    self.agent.stands_on(&leap.landing) && hit.normal.dot(leap.landing.normal) > 0.9
                });
            }
            velocity = ((velocity + acceleration * PIECE)
                * libm::expf(-(pull.drag + settings.air_drag) * PIECE))
            .clamp_length_max(settings.max_fall_speed);
            center += travel;
        }
        None
    }

    /// The mean acceleration over the piece of an arc that starts at `center`, where the sample is `pull`.
    /// Spin gravity changes with both position and velocity, so it is taken at the piece's midpoint.
    fn acceleration_over_piece(&self, pull: &Sample, center: Vec3, velocity: Vec3) -> Vec3 {
        if pull.spin == Vec3::ZERO {
            return pull.gravity;
        }
        let half_piece = PIECE * 0.5;
        let mid_velocity = velocity + (pull.gravity + pull.coriolis(velocity)) * half_piece;
        self.survey.gravity(center + velocity * half_piece) + pull.coriolis(mid_velocity)
    }

    fn falls(&self, node: &Node, found: &mut Vec<Leap>) {
        let (agent, start) = (self.agent, node.aloft());
        if [
            Move::Flip,
            Move::PlaneShift,
            Move::Tether,
            Move::DirectionalShift,
        ]
        .iter()
        .all(|&kind| !agent.has(kind))
        {
            return;
        }
        let look = |way: Vec3| {
            let hit = self.sweep(
                start,
                way * LONGEST_FALL,
                (agent.settings.radius + 0.15).min(node.room - 0.02),
            )?;
            (hit.distance > 1.0 && !self.survey.is_warded(start, hit.point)).then_some(hit)
        };
        let fall = |kind: Move, hit: &Hit| {
            self.loose(
                kind,
                node.point,
                Vec3::ZERO,
                hit,
                agent.fall_cost(kind, hit.distance + KNEE)?,
            )
        };
        let overhead = if agent.stands_on(node) {
            node.up
        } else {
            node.normal
        };
        found.extend(
            look(overhead)
                .filter(|hit| hit.normal.dot(overhead) < -0.8)
                .and_then(|hit| fall(Move::Flip, &hit)),
        );
        let slants = headings(node.normal)
            .flat_map(|heading| [0.1, 0.9].map(|rise| (heading + node.normal * rise).normalize()));
        let mut planes = Vec::new();
        for (way, hit) in slants
            .chain([node.normal])
            .filter_map(|way| Some((way, look(way)?)))
        {
            if agent.has(Move::PlaneShift)
                && planes.iter().all(|&normal| hit.normal.dot(normal) < 0.99)
            {
                planes.push(hit.normal);
                found.extend(
                    look(-hit.normal)
                        .filter(|square| square.normal.dot(hit.normal) > 0.99)
                        .and_then(|square| fall(Move::PlaneShift, &square)),
                );
            }
            let is_steep = |least: f32| -hit.normal.dot(way) > least;
            found.extend(
                fall(Move::Tether, &hit)
                    .filter(|_| is_steep(0.5))
                    .or_else(|| fall(Move::DirectionalShift, &hit).filter(|_| is_steep(0.8))),
            );
        }
    }

    /// Joins a leap from `id` to the nearest node that can be walked to from its landing.
    fn complete(&self, id: Id, leap: Leap) -> Option<Leap> {
        let (landing, mut near) = (&leap.landing, Vec::new());
        self.graph
            .nodes_in(&Aabb::around([landing.point]).grown(1.5), |other, _| {
                near.extend(
                    (self.graph.node(other).normal.dot(landing.normal) > 0.7).then_some(other),
                )
            });
        let distance = |other: Id| self.graph.node(other).point.distance(landing.point);
        near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        near.truncate(3);
        let patch = self.survey.patch(
            &Aabb::around(
                near.iter()
                    .map(|&other| self.graph.node(other).point)
                    .chain([landing.point]),
            )
            .grown(Link::MARGIN),
        );
        let (to, pace) = near.into_iter().find_map(|to| {
            let link = self
                .survey
                .link(&patch, landing, self.graph.node(to), 0.8)?;
            Some((
                to,
                self.agent.on_foot(&link, landing, self.graph.node(to))?.1,
            ))
        })?;
        let walked = distance(to) + leap.takeoff.distance(self.graph.node(id).point);
        (to != id).then_some(Leap {
            from: id.index() as u8,
            to,
            cost: leap.cost + walked * pace,
            ..leap
        })
    }
}
