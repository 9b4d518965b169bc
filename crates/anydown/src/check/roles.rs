//! The tests of whether each source, spawn and socket can do its job: a source must lead somewhere, a
//! spawn must be clear of solids, and spawns and sockets must be reachable.

use glam::Vec3;
use rayon::prelude::*;

use super::checker::Checker;
use super::finding::Failure;
use super::sampling::Samples;
use crate::collision::Capsule;
use crate::field::{Query, Source, SourceId};
use crate::invalid::Invalid;
use crate::nav::{Agent, Navigation, PLACED_LINK_REACH_RADII, Request};
use crate::scene::Fault;
use crate::space::{Aabb, Pose};

/// The number of points that are tried in each region where a source might lead.
const POINTS_PER_REGION: u32 = 1000;
/// The number of times at which those points are tried, since sources may move.
const TIME_COUNT: u32 = 8;
/// The interval between those times, in seconds.
const TIME_INTERVAL: f64 = 7.3;
/// The region round a source extends this many metres past its shape.
const SHAPE_MARGIN: f32 = 1.0;
/// Each point is also tried at this many metres above the source's ground.
const PROBE_HEIGHT: f32 = 0.2;
/// A source leads at a point only if there is room there for a sphere of this radius, in metres.
const PROBE_RADIUS: f32 = 0.05;
/// A route has reached its goal if it ends within this many metres of it.
const ARRIVAL_DISTANCE: f32 = 2.5;

/// A position that an agent must be able to reach.
struct Goal {
    /// The words by which a message names the goal.
    label: String,
    position: Vec3,
}

/// Creates a failure that is never clustered with another.
fn isolated(kind: Fault, position: Vec3, message: String) -> Failure {
    Failure {
        kind,
        position,
        severity: 0.0,
        cluster_distance: 0.0,
        message,
    }
}

impl Checker<'_> {
    pub(super) fn role_failures(&self, air: &Samples<Vec3>) -> Result<Vec<Failure>, Invalid> {
        let mut failures = self.sources_that_never_lead(air);
        for (index, spawn) in self.level.scene.spawns.iter().enumerate() {
            let spawn = spawn.at_time(self.check.time);
            if self.is_buried(spawn.position) {
                let message = format!("spawn {index} is inside a solid");
                failures.push(isolated(Fault::BuriedSpawn, spawn.position, message));
            }
        }
        if let Some(agent) = &self.check.agent {
            failures.extend(self.unreachable_goals(agent)?);
        }
        Ok(failures)
    }

    fn sources_that_never_lead(&self, air: &Samples<Vec3>) -> Vec<Failure> {
        let failure = |source: &Source| {
            let position = source.placement.at_time(self.check.time).pose.position;
            let name = &source.name;
            let message = format!("`{name}` is nowhere the source that contributes most");
            isolated(Fault::NeverWins, position, message)
        };
        let sources: Vec<(SourceId, &Source)> = self.level.field.sources().collect();
        sources
            .into_par_iter()
            .filter(|&(id, source)| source.enabled && !self.ever_leads(id, source, air))
            .map(|(_, source)| failure(source))
            .collect()
    }

    /// Returns whether `source` contributes most at some clear point, at one of several times.
    fn ever_leads(&self, id: SourceId, source: &Source, air: &Samples<Vec3>) -> bool {
        let scene_extent = self.level.scene.shape_extent(self.check.time);
        let channel = source.channels.first().or(self.check.channel.as_ref());
        let channel = channel.map(String::as_str);

        for index in 0..TIME_COUNT {
            let time = self.check.time + TIME_INTERVAL * f64::from(index);
            let pose = source.placement.at_time(time).pose;
            let leads_at = |point: Vec3| {
                let query = Query::new(point, time).channel(channel);
                self.level.field.sample(query).source == Some(id)
                    && self.has_room_at_time(point, PROBE_RADIUS, time)
            };

            for region in self.regions_of(source, time, scene_extent) {
                let mut points = (0..POINTS_PER_REGION).map(|index| region.spread(index));
                if points
                    .any(|point| leads_at(near_ground(source, &pose, point)) || leads_at(point))
                {
                    return true;
                }
            }
            if air.points.iter().copied().any(leads_at) {
                return true;
            }
        }
        false
    }

    /// Returns the finite regions in which `source` is most likely to lead: round its shape, in its
    /// bounds, and in each area that lists it. An endless shape gives `scene_extent`.
    fn regions_of(&self, source: &Source, time: f64, scene_extent: Aabb) -> Vec<Aabb> {
        let pose = source.placement.at_time(time).pose;
        let round_shape = source.shape.bounds().placed(&pose).grown(SHAPE_MARGIN);
        let mut regions = vec![round_shape.finite_or(scene_extent)];
        if let Some(bounds) = &source.bounds {
            regions.push(bounds.shape.bounds().placed(&pose.then(&bounds.pose)));
        }
        for area in self.level.field.areas() {
            if area.sources.contains(&source.name) {
                let area_pose = area.placement.at_time(time).pose;
                regions.push(area.shape.bounds().placed(&area_pose));
            }
        }
        regions.retain(Aabb::is_finite);
        regions
    }

    /// Returns whether a character with its feet at `feet` is too deep in a solid to depenetrate.
    ///
    /// A character is pushed out of anything that overlaps it by less than half its radius.
    fn is_buried(&self, feet: Vec3) -> bool {
        let settings = &self.check.settings;
        let up = -self.sample(feet).gravity.normalize_or_zero();
        // With no gravity the character has no orientation, so only its feet are tested.
        let radius = if up == Vec3::ZERO {
            0.0
        } else {
            settings.radius * 0.5
        };
        let capsule = Capsule {
            a: feet + up * settings.radius,
            b: feet + up * (settings.height - settings.radius),
            radius,
        };
        !self.level.is_clear(&capsule, self.check.time)
    }

    fn unreachable_goals(&self, agent: &Agent) -> Result<Vec<Failure>, Invalid> {
        let level = self.level;
        let time = self.check.time;
        let mut navigation = Navigation::new(level, time)?;
        let agent_id = navigation.add_agent(level, *agent, time)?;
        let start = level.spawn(time).position;

        let is_unreachable = |goal: &Goal| {
            let request = Request {
                time,
                ..Request::new(agent_id, start, goal.position)
            };
            navigation
                .route(level, &request)
                .is_none_or(|route| route.end().distance(goal.position) > ARRIVAL_DISTANCE)
        };
        let failure = |goal: Goal| {
            let message = format!("there is no route from the first spawn to {}", goal.label);
            isolated(Fault::Unreachable, goal.position, message)
        };
        let goals = self.goals().into_par_iter();
        let mut failures: Vec<Failure> = goals.filter(is_unreachable).map(failure).collect();
        for (index, link) in level.scene.nav_links.iter().enumerate() {
            for end in link.ends(time) {
                let request = Request {
                    time,
                    ..Request::new(agent_id, end, end)
                };
                let reach = agent.settings.radius * PLACED_LINK_REACH_RADII;
                if navigation
                    .nearest_point(level, &request)
                    .is_none_or(|ground| ground.distance(end) > reach)
                {
                    let message = format!(
                        "this end of nav_link {index} is over {reach:.1} m from any ground for the agent, so no route uses the link"
                    );
                    failures.push(isolated(Fault::Unreachable, end, message));
                }
            }
        }
        Ok(failures)
    }

    /// Returns every spawn but the first, and then every socket.
    fn goals(&self) -> Vec<Goal> {
        let scene = &self.level.scene;
        let mut goals = Vec::new();
        for (index, spawn) in scene.spawns.iter().enumerate().skip(1) {
            goals.push(Goal {
                label: format!("spawn {index}"),
                position: spawn.at_time(self.check.time).position,
            });
        }
        for marker in &scene.markers {
            if self.check.sockets.contains(&marker.tag) {
                goals.push(Goal {
                    label: format!("this `{}` marker", marker.tag),
                    position: marker.position(self.check.time),
                });
            }
        }
        goals
    }
}

/// Projects `point` to just above the ground of `source`, which is at `pose`.
fn near_ground(source: &Source, pose: &Pose, point: Vec3) -> Vec3 {
    let surface = source.shape.measure(pose.to_local(point));
    let target_distance = if source.inside {
        -PROBE_HEIGHT
    } else {
        PROBE_HEIGHT
    };
    point + pose.rotation * surface.normal * (target_distance - surface.distance)
}
