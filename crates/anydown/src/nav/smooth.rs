//! Path smoothing.
//!
//! 1. String pulling: from each kept waypoint, binary search for the farthest one that can be
//!    reached in a straight line.
//! 2. Move each remaining corner toward the line between its neighbours, as far as the path stays
//!    clear.
//! 3. In a backward pass, set the speed at which each corner in the air can be taken.

use glam::Vec3;

use super::survey::{KNEE, Link, Node, Survey, corner};
use super::{Agent, Move, Route, Step, Toll};
use crate::collision::{Collision, Ray};
use crate::shape::triangle::along_segment;
use crate::space::Aabb;

/// Metres of the longest straight piece along a surface.
const LONGEST_STRIDE: f32 = 30.0;
/// Metres to spare round a flying body, and round one that is fast, which is this far from both ends.
const MARGIN: [f32; 2] = [0.14, 0.9];
const SLOW_ENDS: f32 = 5.0;
/// A corner is drawn in if it adds this part to the length of the whole route, and in so many passes.
const SLACK: f32 = 0.025;
const PASSES: usize = 3;
/// Units of work that trying one shortcut counts as.
const TRYING: i64 = 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    /// How it is come to.
    pub(super) kind: Move,
    pub(super) node: Node,
    /// A flight ends here.
    pub(super) lands: bool,
    /// As in [`Step`].
    pub(super) run: Option<Vec3>,
}

impl Waypoint {
    pub(super) fn new(kind: Move, node: Node) -> Self {
        Self {
            kind,
            node,
            lands: false,
            run: None,
        }
    }

    fn is_steered(&self) -> bool {
        !self.kind.is_on_foot() && self.run.is_none()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Smoother {
    points: Vec<Waypoint>,
    kept: Vec<Waypoint>,
    /// The index of the last that is kept.
    at: usize,
    /// The farthest that is known to be reached from it, and the nearest that is thought not to be.
    bracket: Option<(usize, usize)>,
    /// How many corners have been drawn in, over all passes.
    tightened: usize,
    cost: f32,
}

impl Smoother {
    pub(super) fn new(points: Vec<Waypoint>, cost: f32) -> Self {
        Self {
            kept: vec![points[0]],
            points,
            at: 0,
            bracket: None,
            tightened: 0,
            cost,
        }
    }

    /// The end of the run of moves that are like the next one.
    fn end_of_run(&self) -> usize {
        let (from, next) = (&self.points[self.at], &self.points[self.at + 1]);
        let is_alike = |pair: &[Waypoint]| match next.kind {
            _ if next.run.is_some() || pair[1].run.is_some() => false,
            Move::Walk | Move::Step | Move::SurfaceRun => {
                let node = &pair[1].node;
                pair[1].kind.is_on_foot()
                    && (pair[1].kind == Move::SurfaceRun) == (next.kind == Move::SurfaceRun)
                    && node.point.distance(from.node.point) < LONGEST_STRIDE
                    && node.normal.dot(from.node.normal) > 0.75
            }
            _ => pair[1].kind == next.kind && !pair[0].lands,
        };
        self.at
            + 1
            + self.points[self.at + 1..]
                .windows(2)
                .take_while(|pair| is_alike(pair))
                .count()
    }

    /// The farthest is tried first, and then the search halves.
    pub(super) fn advance(
        &mut self,
        survey: &Survey<'_>,
        agent: &Agent,
        tolls: &[Toll],
        left: &mut i64,
    ) -> Option<Route> {
        while self.at + 1 < self.points.len() {
            (*left > 0).then_some(())?;
            let is_first = self.bracket.is_none();
            let (good, bad) = self
                .bracket
                .take()
                .unwrap_or_else(|| (self.at + 1, self.end_of_run() + 1));
            if good + 1 == bad {
                self.kept.push(self.points[good]);
                self.at = good;
                continue;
            }
            *left -= TRYING;
            let to = if is_first {
                bad - 1
            } else {
                good.midpoint(bad)
            };
            let shortcut = self.shortcut(to, survey, agent, tolls);
            self.bracket = Some(if shortcut.is_some() {
                (to, bad)
            } else {
                (good, to)
            });
            self.points[to].kind = shortcut.unwrap_or(self.points[to].kind);
        }
        let corners = self.kept.len().saturating_sub(2);
        while self.tightened < corners * PASSES {
            (*left > 0).then_some(())?;
            *left -= self.tighten(1 + self.tightened % corners, survey, agent, tolls);
            self.tightened += 1;
        }
        Some(self.route(agent))
    }

    /// The move that goes straight to the point at `to`, if one does at no greater toll.
    fn shortcut(
        &self,
        to: usize,
        survey: &Survey<'_>,
        agent: &Agent,
        tolls: &[Toll],
    ) -> Option<Move> {
        let ends = [self.points[self.at], self.points[to]];
        (toll(&ends, tolls) <= toll(&self.points[self.at..=to], tolls))
            .then(|| straight(ends, survey, agent))?
    }

    /// Draws the corner at `index` in toward the line between its neighbours, as far as the way stays clear.
    /// Returns the work that took.
    fn tighten(&mut self, index: usize, survey: &Survey<'_>, agent: &Agent, tolls: &[Toll]) -> i64 {
        let old @ [before, corner, after] =
            [self.kept[index - 1], self.kept[index], self.kept[index + 1]];
        let [a, b, c] = old.map(|point| point.node.aloft());
        let whole: f32 = self
            .kept
            .windows(2)
            .map(|pair| pair[0].node.point.distance(pair[1].node.point))
            .sum();
        let is_flat = [before, after]
            .iter()
            .all(|point| point.node.normal.dot(corner.node.normal) > 0.9);
        let is_loose = match corner.kind.is_on_foot() {
            true => after.kind.is_on_foot() && is_flat,
            false => corner.is_steered() && after.is_steered() && !corner.lands,
        };
        if !is_loose || a.distance(b) + b.distance(c) - a.distance(c) < whole * SLACK {
            return 0;
        }
        let (target, mut part) = (a.lerp(c, along_segment(b, a, c)), 0.0);
        for stride in [0.5, 0.25, 0.125] {
            let point = b.lerp(target, part + stride);
            let node = match corner.kind.is_on_foot() {
                true => survey.on_surface(
                    &survey.patch(&Aabb::around([point]).grown(Link::MARGIN)),
                    point - corner.node.normal * KNEE,
                    corner.node.normal,
                ),
                false => Some(
                    survey.in_air(
                        point,
                        survey
                            .level
                            .world
                            .nearest(point, 3.0, survey.time)
                            .map_or(3.0, |near| near.distance),
                    ),
                ),
            };
            let moved = node
                .map(|node| Waypoint { node, ..corner })
                .filter(|&moved| toll(&[before, moved, after], tolls) <= toll(&old, tolls));
            let keeps_its_move =
                |ends: [Waypoint; 2]| straight(ends, survey, agent) == Some(ends[1].kind);
            if let Some(moved) = moved
                .filter(|&moved| keeps_its_move([before, moved]) && keeps_its_move([moved, after]))
            {
                (self.kept[index], part) = (moved, part + stride);
            }
        }
        TRYING * 6
    }

    fn route(&self, agent: &Agent) -> Route {
        let mut steps = Vec::new();
        for (index, pair) in self.kept.windows(2).enumerate() {
            let (from, to) = (&pair[0], &pair[1]);
            let is_last = index + 2 == self.kept.len();
            let is_on_surface = to.node.is_surface() && (!to.is_steered() || to.lands || is_last);
            let (position, normal) = if is_on_surface {
                (to.node.point, Some(to.node.normal))
            } else {
                (to.node.aloft(), None)
            };
            let is_held = is_on_surface && agent.stands_on(&to.node);
            let step = Step {
                kind: to.kind,
                position,
                normal,
                is_held,
                run: to.run,
                room: to.node.room,
                exit_speed: 0.0,
            };
            if let Some((edge, mitre)) =
                corner(&from.node, &to.node).filter(|_| to.kind.is_on_foot())
            {
                steps.push(Step {
                    position: edge,
                    normal: Some(mitre.normalize()),
                    ..step
                });
            }
            let is_whole_flight = to.is_steered()
                && to.lands
                && from.node.is_surface()
                && (!from.is_steered() || from.lands);
            let fall = is_whole_flight
                .then(|| free_fall(&from.node, &to.node, agent))
                .flatten();
            steps.push(fall.map_or(step, |kind| Step {
                kind,
                run: Some(Vec3::ZERO),
                ..step
            }));
        }
        let start = &self.kept[0].node;
        set_speeds(start.aloft(), &mut steps, agent);
        let points = || {
            [start.point]
                .into_iter()
                .chain(steps.iter().map(|step| step.position))
        };
        let length = points()
            .zip(points().skip(1))
            .map(|(a, b)| a.distance(b))
            .sum();
        Route {
            start: start.point,
            start_normal: start.normal,
            steps,
            length,
            cost: self.cost,
            is_partial: false,
        }
    }
}

fn toll(points: &[Waypoint], tolls: &[Toll]) -> f32 {
    points
        .windows(2)
        .map(|pair| Toll::along(tolls, pair[0].node.aloft(), pair[1].node.aloft()))
        .sum()
}

/// The move, like the one by which the second is come to, that goes straight there from the first with room to spare.
fn straight([from, to]: [Waypoint; 2], survey: &Survey<'_>, agent: &Agent) -> Option<Move> {
    let (a, b, kind) = (&from.node, &to.node, to.kind);
    if kind.is_on_foot() {
        let link = survey.link(
            &survey.patch(&Aabb::around([a.point, b.point]).grown(Link::MARGIN)),
            a,
            b,
            1.0,
        )?;
        let is_roomy = f32::from(link.stride.knee)
            > (agent.settings.radius + MARGIN[0]).min(KNEE - 0.15) * 100.0;
        return agent
            .on_foot(&link, a, b)
            .map(|(gait, _)| gait)
            .filter(|&gait| is_roomy && (gait != Move::SurfaceRun || kind == gait));
    }
    let span = b.aloft() - a.aloft();
    let is_clear = |inset: f32, margin: f32| {
        let ray = Ray::new(
            a.aloft() + span.normalize_or_zero() * inset,
            span,
            span.length() - inset * 2.0,
        );
        ray.length <= 0.0
            || survey
                .level
                .world
                .cast(&ray.radius(agent.settings.radius + margin), survey.time)
                .is_none()
    };
    let is_allowed = kind == Move::Fly || !survey.is_warded(a.aloft(), b.aloft());
    (is_allowed && is_clear(SLOW_ENDS, MARGIN[1]) && is_clear(0.0, MARGIN[0])).then_some(kind)
}

/// A flight that is one straight line, steeply onto a surface, need not be braked if it can be rolled out of.
fn free_fall(from: &Node, to: &Node, agent: &Agent) -> Option<Move> {
    let (way, metres) = (to.point - from.point).normalize_and_length();
    let (square, overhead) = (-way.dot(to.normal), way.dot(from.normal));
    let braked = agent.shift_cost + 2.0 * (metres / agent.thrust()).sqrt();
    let suited = [
        (Move::Flip, square > 0.9995 && overhead > 0.9995),
        (Move::PlaneShift, square > 0.9995),
        (Move::Tether, square > 0.5 && metres > 3.0),
    ];
    suited
        .into_iter()
        .find(|&(kind, suits)| {
            suits
                && agent
                    .fall_cost(kind, metres)
                    .is_some_and(|cost| cost < braked)
        })
        .map(|(kind, _)| kind)
}

/// From the end back: each corner is taken slowly enough to stay in its room, and to brake for the next.
fn set_speeds(start: Vec3, steps: &mut [Step], agent: &Agent) {
    for index in (0..steps.len().saturating_sub(1)).rev() {
        let (step, next) = (steps[index], steps[index + 1]);
        if step.normal.is_some() || next.kind != step.kind {
            continue;
        }
        let before = index
            .checked_sub(1)
            .map_or(start, |before| steps[before].position);
        let (ahead, metres) = (next.position - step.position).normalize_and_length();
        let swerve = (step.position - before)
            .normalize_or_zero()
            .distance(ahead)
            .max(0.05);
        let cornering =
            (agent.thrust() * 0.6 * (step.room - agent.settings.radius).clamp(0.1, 1.5)).sqrt()
                / swerve;
        steps[index].exit_speed =
            cornering.min((next.exit_speed * next.exit_speed + agent.thrust() * metres).sqrt());
    }
}
